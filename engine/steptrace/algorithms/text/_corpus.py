"""The inputs that text algorithms share, and how documents become lists of words."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import cache, cached_property
from itertools import chain
from typing import Annotated, Literal

from pydantic import Field

from steptrace import limits
from steptrace.algorithms.text import _languages as languages
from steptrace.algorithms.text._words import quotes, words
from steptrace.errors import InputError, quoted
from steptrace.inputs.fields import Count, Text
from steptrace.inputs.problem import Conventions, Problem
from steptrace.maths.words import plural
from steptrace.trace.views import table

MOST_CHARACTERS = 500_000
MOST_WORDS = 20_000
"""Different words."""
SIZE = f"In all, at most {MOST_CHARACTERS:,} characters and {MOST_WORDS:,} different words."
Document = Annotated[str, Field(max_length=MOST_CHARACTERS)]
Bag = Annotated[dict[Text, Count], Field(max_length=MOST_WORDS)]


def check_vocabulary(found: Iterable[str], field: str) -> None:
    if (size := len(set(found))) > MOST_WORDS:
        raise InputError(f"there are {size:,} different words, past the limit of {MOST_WORDS:,}", field)


def one_word(name: str, *at: str | int) -> str:
    """A key of a table of words."""
    found = words(name, *at)
    if len(found) != 1:
        raise InputError(f"{quoted(name)} is not one word: use only letters and digits", *at, name)
    return found[0]


def _length(document: str | Bag) -> int:
    """In characters, were it written out."""
    if isinstance(document, str):
        return len(document)
    return sum((len(word) + 1) * count for word, count in document.items())


def _words_of(document: str | Bag, *at: str | int) -> list[str]:
    if isinstance(document, str):
        return words(document, *at)
    return [word for name, count in document.items() for word in [one_word(name, *at)] * count]


class TextProblem(Problem):
    language: Text = Field("english", description="The language of the stems, the lemmas and the standard stop words.")
    stop_words: Annotated[tuple[Text, ...], Field(max_length=limits.ROWS)] | Text | None = Field(
        None, description='The words to drop: a list, "none", or "standard" for the usual list of the language.'
    )
    reduce: Literal["none", "stem", "lemma"] = Field(
        "none", description="Whether words become their stems or their dictionary forms."
    )

    @cached_property
    def stops(self) -> frozenset[str]:
        given = self.stop_words or ()
        if not isinstance(given, str):
            return frozenset(word for entry in given for word in words(entry, "stop_words"))
        name = languages.name_of(given)
        if name == "standard":
            return languages.stop_list(languages.name_of(self.language), "language")
        return frozenset() if name == "none" else languages.stop_list(name, "stop_words")

    @cached_property
    def root(self) -> Callable[[str], str]:
        if self.reduce == "none":
            return str
        make = languages.stemmer if self.reduce == "stem" else languages.lemmatiser
        return cache(make(languages.name_of(self.language)))

    def cleaned(self, found: Iterable[str]) -> tuple[str, ...]:
        return tuple([self.root(word) for word in found if word not in self.stops])

    def tokens(self, text: str, field: str) -> tuple[str, ...]:
        found = words(text, field)
        check_vocabulary(found, field)
        return self.cleaned(found)

    def reading(self) -> Conventions:
        yield (
            "words",
            "Text is lower-cased. A word is a run of letters, marks and digits, with any apostrophe inside it.",
        )
        if self.stops:
            source = (
                f"the standard list of {len(self.stops)}"
                if isinstance(self.stop_words, str)
                else quotes(sorted(self.stops))
            )
            yield (
                "stop_words",
                f"Stop words are dropped{' before words are reduced' * (self.reduce != 'none')}: {source}.",
            )
        if self.reduce == "lemma":
            yield "reduce", "Each lemma is looked up in simplemma's dictionary, without regard to the sentence."
        elif self.reduce == "stem":
            english = languages.name_of(self.language) == "english"
            yield (
                "reduce",
                (
                    "Stems are Porter's, of 1980. Words of one or two letters stay."
                    if english
                    else "Stems are Snowball's."
                ),
            )


class Corpus:
    """Documents as words. They are called D1, D2 and so on."""

    def __init__(self, documents: Sequence[tuple[str, ...]]) -> None:
        self.documents = documents
        self.counts = [Counter(document) for document in documents]
        self.frequencies = Counter(chain.from_iterable(self.counts))
        """How many documents hold each word."""
        self.vocabulary = tuple(sorted(self.frequencies))
        self.size = sum(map(len, documents))

    def described(self) -> str:
        return (
            f"{plural(self.size, 'word')} in {plural(len(self.documents), 'document')}, with a vocabulary of"
            f" {plural(len(self.vocabulary), 'different word')}"
        )

    @cached_property
    def shown(self) -> tuple[str, ...]:
        """The words that a table has room for: the commonest."""
        return tuple(
            sorted(word for word, _ in Counter(chain.from_iterable(self.documents)).most_common(table.MOST_ROWS))
        )


class CorpusProblem(TextProblem):
    documents: tuple[Document | Bag, ...] = Field(
        min_length=1,
        max_length=limits.ROWS,
        description=f"Each is a text, or {{word: count}}. {SIZE}",
    )

    @cached_property
    def corpus(self) -> Corpus:
        if (size := sum(map(_length, self.documents))) > MOST_CHARACTERS:
            raise InputError(
                f"the documents have {size:,} characters, past the limit of {MOST_CHARACTERS:,}", "documents"
            )
        found = [_words_of(text, "documents", place) for place, text in enumerate(self.documents)]
        check_vocabulary(chain.from_iterable(found), "documents")
        corpus = Corpus([self.cleaned(each) for each in found])
        if not corpus.size:
            raise InputError(f"the documents hold no words{' but stop words' * any(found)}", "documents")
        return corpus


def passes_within(asked: int | None, most: int, job: str, usual: int = 50) -> int:
    """How many passes to make over a text that leaves time for `most`."""
    if (1 if asked is None else asked) > most:
        if not most:
            raise InputError(f"one pass over {job} is past the limit on work. Use less text", "documents")
        raise InputError(f"iterations is {asked:,}, but the limit for {job} is {most:,}", "iterations")
    return min(usual, most) if asked is None else asked


def numbered(documents: Iterable[str]) -> str:
    """Documents in the statement of a practice problem."""
    return "; ".join(f"D{place}: “{text}”" for place, text in enumerate(documents, 1))
