"""The input, the result, and what the documents say of each class."""

from collections import Counter
from dataclasses import dataclass
from typing import Annotated, Literal, NamedTuple

from pydantic import Field

from steptrace import limits
from steptrace.algorithms.text._corpus import CorpusProblem, Document
from steptrace.inputs.fields import Label, NonNegative, Positive, Size, Text, default
from steptrace.maths.formula import formula
from steptrace.maths.functions import V, ln
from steptrace.maths.number import Number
from steptrace.trace.step import Record

MOST_CLASSES = 100


class Problem(CorpusProblem):
    labels: tuple[Label, ...] = Field(
        min_length=1,
        max_length=limits.ROWS,
        description=(
            f"The class of each document: up to {MOST_CLASSES} classes, and {limits.CELLS:,} likelihoods of a word in a"
            " class."
        ),
    )
    query: Document = Field(description="The text to classify. Words that no document holds are left out.")
    model: Literal["multinomial", "bernoulli"] = Field(
        "multinomial", description="Whether to count every occurrence of a word, or only whether a document holds it."
    )
    alpha: NonNegative = default(1, "What is added to every count.")
    priors: Annotated[dict[Text, Positive], Field(max_length=MOST_CLASSES)] | None = Field(
        None, description="Each class's prior. By default, its share of the documents."
    )
    vocabulary_size: Size | None = Field(
        None, description="For the multinomial model, where the vocabulary has more words than the documents show."
    )


class Result(Record):
    priors: dict[str, Number]
    likelihoods: dict[str, dict[str, Number]]
    """By class, for each word that enters the score."""
    scores: dict[str, Number]
    """Where a product is too small for a float, each is divided by the highest."""
    log_scores: dict[str, Number]
    posteriors: dict[str, Number] | None
    prediction: str | None
    tied: tuple[str, ...]


@formula
def factor(likelihood: V, times: int) -> V:
    """What a word that the query holds this many times puts into a score."""
    return 1 - likelihood if not times else likelihood if times == 1 else likelihood**times


def log_factor(likelihood: V, times: int) -> V:
    return times * ln(likelihood) if times > 1 else ln(factor(likelihood, times))


class Tally(NamedTuple):
    documents: int
    counts: Counter[str]
    size: int
    """What a count is out of: the class's words or, for Bernoulli, its documents."""


@dataclass(frozen=True, eq=False)
class Evidence:
    problem: Problem
    tallies: dict[str, Tally]
    query: Counter[str]
    times: dict[str, int]
    """The words that enter the score, the query's first, with how many times each counts."""

    @property
    def bernoulli(self) -> bool:
        return self.problem.model == "bernoulli"

    @property
    def outcomes(self) -> int:
        """How many counts share one denominator."""
        return 2 if self.bernoulli else self.problem.vocabulary_size or len(self.problem.corpus.vocabulary)
