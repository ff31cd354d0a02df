"""The input, the result and the formulas."""

from typing import Literal, TypeAlias

from pydantic import Field

from steptrace.algorithms.text._corpus import CorpusProblem, Document
from steptrace.inputs.fields import Flag, LogBase, base_of
from steptrace.maths.formula import formula
from steptrace.maths.functions import Base, V, log
from steptrace.maths.number import Number, ratio
from steptrace.trace.step import Record

Weights: TypeAlias = dict[str, Number]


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


@formula
def cosine(overlap: V, one: V, other: V) -> V:
    """From the dot product and the two lengths, so that words which the texts do not share cost nothing."""
    return overlap / (one * other)
