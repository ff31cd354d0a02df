"""The input, the result and the formulas."""

from collections.abc import Sequence
from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from steptrace import limits
from steptrace.algorithms.text._vectors import MOST_DIMENSIONS, WordVectors
from steptrace.inputs import problem
from steptrace.inputs.fields import Label
from steptrace.maths.formula import formula
from steptrace.maths.functions import V, total
from steptrace.maths.linear import Vector
from steptrace.maths.number import Number
from steptrace.trace.step import Record


def _listed(value: Any) -> Any:
    return [value] if isinstance(value, str) else value


Words = Annotated[tuple[Label, ...], Field(max_length=10), BeforeValidator(_listed)]
Sentence = Annotated[str, Field(max_length=5000)]


class Problem(problem.Problem):
    vectors: WordVectors = Field(
        description=f"Each word's vector: up to {MOST_DIMENSIONS:,} numbers each, and {limits.CELLS:,} in all."
    )
    add: Words = Field((), description="The words to add. One alone finds its nearest neighbour.")
    subtract: Words = Field((), description="The words to subtract.")
    sentences: tuple[Sentence, Sentence] | None = Field(
        None, description="In place of add and subtract: two texts to average and compare."
    )


class Result(Record):
    """An analogy has the first four fields, and two sentences have the last two."""

    target: Vector | None
    nearest: str | None
    tied: tuple[str, ...]
    similarities: dict[str, Number | None]
    means: tuple[Vector, ...] = ()
    similarity: Number | None = None


@formula
def combined(added: Sequence[V], taken: Sequence[V]) -> V:
    """In the order that an analogy is read: king − man + woman."""
    return total([*added[:1], *[-each for each in taken], *added[1:]])


@formula
def eligible(word: str, given: Sequence[str]) -> bool:
    return word not in given
