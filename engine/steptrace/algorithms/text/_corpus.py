"""The inputs that text algorithms share, and how documents become lists of words."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache, cached_property
from itertools import chain
from typing import Annotated, Literal, TypeAlias

from pydantic import Field

from steptrace import limits
from steptrace.algorithms.text import _languages as languages
from steptrace.algorithms.text._words import quotes, words
from steptrace.errors import InputError
from steptrace.inputs.fields import Text
from steptrace.inputs.problem import Conventions, Problem
from steptrace.maths.words import plural
from steptrace.trace.views import table

MOST_CHARACTERS = 500_000
MOST_WORDS = 20_000
"""Different words."""
Document: TypeAlias = Annotated[str, Field(max_length=MOST_CHARACTERS)]


def check_vocabulary(found: Iterable[str], field: str) -> None:
    if (size := len(set(found))) > MOST_WORDS:
        raise InputError(f"there are {size:,} different words, past the limit of {MOST_WORDS:,}", field)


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
    documents: tuple[Document, ...] = Field(
        min_length=1, max_length=limits.ROWS, description=f"The texts: {MOST_CHARACTERS:,} characters at most, in all."
    )

    @cached_property
    def corpus(self) -> Corpus:
        if (size := sum(map(len, self.documents))) > MOST_CHARACTERS:
            raise InputError(
                f"the documents have {size:,} characters, past the limit of {MOST_CHARACTERS:,}", "documents"
            )
        found = [words(text, "documents", place) for place, text in enumerate(self.documents)]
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


def word_table(
    name: str,
    title: str,
    shown: Sequence[str],
    columns: Sequence[tuple[str, Mapping[str, object]]],
    whole: int,
    heat: bool = True,
) -> table.Table:
    """A row for each word, whose id is `w:<word>`. What a column lacks is 0. `whole` counts all the words."""
    kept = columns[: table.MOST_COLUMNS - 1]
    cells = [[values.get(word, 0) for _, values in kept] for word in shown]
    sizes = [[float(each) if heat and hasattr(each, "__float__") else 0.0 for each in line] for line in cells]
    top = max((abs(size) for line in sizes for size in line), default=0)
    rows = [
        table.row(f"w:{word}", [word, *line], [None, *(size / top for size in size_of)] if top else None)
        for word, line, size_of in zip(shown, cells, sizes, strict=True)
    ]
    notes = [f"{len(shown)} of the {whole:,} words."] * (len(shown) < whole)
    notes += [f"The first {len(kept)} of {len(columns):,} columns."] * (len(kept) < len(columns))
    return table.Table(
        name,
        title,
        f"{title}, with a row for each word.",
        ["word", *(head for head, _ in kept)],
        rows,
        note=" ".join(notes),
    )


def numbered(documents: Iterable[str]) -> str:
    """Documents in the statement of a practice problem."""
    return "; ".join(f"D{place}: “{text}”" for place, text in enumerate(documents, 1))
