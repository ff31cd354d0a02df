"""Stop words, stems and lemmas. Each library is imported only when it is needed."""

from collections.abc import Callable, Collection
from importlib import import_module

lazy from simplemma import lemmatize

from steptrace.algorithms.text._words import words
from steptrace.errors import InputError, quoted, suggestion

_CODES = {
    name: code
    for name, _, code in (
        pair.partition(":")
        for pair in (  # noqa: SIM905
            "english:en albanian:sq arabic:ar armenian:hy bulgarian:bg catalan:ca czech:cs danish:da dutch:nl "
            "esperanto:eo estonian:et finnish:fi french:fr galician:gl georgian:ka german:de greek:el hebrew:he "
            "hindi:hi hungarian:hu icelandic:is indonesian:id irish:ga italian:it latin:la latvian:lv lithuanian:lt "
            "malay:ms malayalam:ml norwegian:nb persian:fa polish:pl portuguese:pt romanian:ro russian:ru slovak:sk "
            "slovenian:sl spanish:es swahili:sw swedish:sv tagalog:tl turkish:tr ukrainian:uk welsh:cy"
        ).split()
    )
}
_NAMES = {code: name for name, code in _CODES.items()}


def name_of(language: str) -> str:
    """From "English" or "en" to "english"."""
    language = language.strip().casefold()
    return _NAMES.get(language, language)


def _require(language: str, known: Collection[str], what: str, field: str = "language") -> None:
    if language not in known:
        raise InputError(f"there is no {what} for {quoted(language)}. {suggestion(language, known)}", field)


def stop_list(language: str, field: str) -> frozenset[str]:
    library = import_module("stopwords")
    spelt = {name.replace("ukranian", "ukrainian"): name for name in library.AVAILABLE_LANGUAGES}
    _require(language, spelt, "list of stop words", field)
    entries = map(words, library.get_stopwords(spelt[language]))
    return frozenset(entry[0] for entry in entries if len(entry) == 1)


def stemmer(language: str) -> Callable[[str], str]:
    library = import_module("snowballstemmer")
    _require(language, library.algorithms(), "stemmer")
    stem = library.stemmer("porter" if language == "english" else language).stemWord
    # Porter's own program leaves words of one or two letters alone.
    return lambda word: word if len(word) <= 2 else stem(word) or word


def lemmatiser(language: str) -> Callable[[str], str]:
    _require(language, _CODES, "dictionary of lemmas")

    def lemma(word: str) -> str:
        found = lemmatize(word, lang=_CODES[language], low_memory=True).lower()
        # The dictionary also gives "do" for "don't", "its" for "it's", and "nineteen-nineties" for "1990s".
        misleads = word.endswith("n't") or found == word.replace("'", "") or any(map(str.isdigit, word))
        return word if misleads else found

    return lemma
