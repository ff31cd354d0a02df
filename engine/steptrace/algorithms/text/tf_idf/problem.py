"""The input, the result and the formulas."""

from collections.abc import Mapping
from functools import cached_property
from typing import Annotated, Literal

from pydantic import Field

from steptrace import limits
from steptrace.algorithms.text._corpus import MOST_WORDS, CorpusProblem, Document, one_word
from steptrace.errors import InputError, quoted
from steptrace.inputs.fields import Count, Flag, LogBase, Size, Text, base_of, same_length
from steptrace.maths.formula import formula
from steptrace.maths.functions import Base, V, log
from steptrace.maths.number import Number, ratio
from steptrace.trace.step import Record

Weights = dict[str, Number]


class Problem(CorpusProblem):
    tf: Literal["share", "count", "log"] = Field(
        "share", description="A word's count over the document's length, the count, or 1 + log(count)."
    )
    idf: Literal["plain", "smooth", "none"] = Field(
        "plain", description="log(N/df), scikit-learn's log((1 + N)/(1 + df)) + 1, or 1."
    )
    base: LogBase | None = Field(None, description='The base of the logarithms: 10 by default, and "e" with smooth.')
    normalise: Flag = Field(False, description="Whether each document's weights are scaled to length 1.")
    query: Document | None = Field(None, description="A text to compare with each document.")
    document_frequencies: Annotated[dict[Text, Size], Field(min_length=1, max_length=MOST_WORDS)] | None = Field(
        None, description="Each word's df, where the documents are only part of a collection."
    )
    collection_size: Size | None = Field(None, description="N, with document_frequencies: by default, the documents.")
    lengths: Annotated[tuple[Count, ...], Field(max_length=limits.ROWS)] | None = Field(
        None, description="How many words each document has, where only some of them are given."
    )

    @property
    def size(self) -> int:
        return self.collection_size or len(self.documents)

    @cached_property
    def holding(self) -> Mapping[str, int]:
        """The df of every word that has one, in alphabetical order."""
        if self.document_frequencies is None:
            if self.size != len(self.documents):
                raise InputError("collection_size needs document_frequencies, each word's df", "document_frequencies")
            return dict(sorted(self.corpus.frequencies.items()))
        found: dict[str, int] = {}
        for name, count in self.document_frequencies.items():
            at = "document_frequencies", name
            if count > self.size:
                raise InputError(f"the df of {quoted(name)} is {count:,}, but collection_size is {self.size:,}", *at)
            for word in self.cleaned([one_word(name, at[0])]):
                if found.setdefault(word, count) != count:
                    raise InputError(f"{quoted(word)} is given two different values of df", *at)
        if missing := [word for word in self.corpus.vocabulary if word not in found]:
            raise InputError(f"there is no df for {quoted(missing[0])}", "document_frequencies")
        return dict(sorted(found.items()))

    @cached_property
    def word_totals(self) -> tuple[int, ...]:
        counted = tuple(map(len, self.corpus.documents))
        if self.lengths is None:
            return counted
        same_length("documents", self.documents, "lengths", self.lengths)
        for place, (length, least) in enumerate(zip(self.lengths, counted, strict=True)):
            if length < least:
                raise InputError(f"the length of D{place + 1} is {length}, but it has {least} words", "lengths", place)
        return self.lengths

    @property
    def log_base(self) -> Number | None:
        if self.base is None:
            return None if self.idf == "smooth" else ratio(10)
        return base_of(self.base)


class Result(Record):
    """A document's counts and weights hold its own words. Every other word is 0."""

    vocabulary: tuple[str, ...]
    counts: list[dict[str, int]]
    idf: Weights
    weights: list[Weights]
    similarities: list[Number | None] | None


@formula
def term_frequency(count: V, length: V, kind: str, base: Base) -> V:
    return count / length if kind == "share" else 1 + log(count, base) if kind == "log" else count


@formula
def inverse_frequency(documents: V, holding: V, kind: str, base: Base) -> V:
    return log((1 + documents) / (1 + holding), base) + 1 if kind == "smooth" else log(documents / holding, base)


def weight(tf: V, idf: V) -> V:
    return tf * idf
