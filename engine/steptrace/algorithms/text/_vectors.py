"""Word vectors as an input, and in a line of working."""

from collections.abc import Mapping, Sequence
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, Field

from steptrace import limits
from steptrace.algorithms.text._words import words
from steptrace.errors import InputError, quoted
from steptrace.inputs.fields import Num, Text
from steptrace.inputs.labels import key_of
from steptrace.maths.calculation import text_of
from steptrace.maths.linear import Vector

MOST_DIMENSIONS = 1024
MOST_SHOWN = 8
"""Longer vectors are worked by their first entries."""


def _few_enough(vectors: Any) -> Any:
    if (
        isinstance(vectors, dict)
        and sum(len(each) for each in vectors.values() if isinstance(each, list | tuple)) > limits.CELLS
    ):
        raise ValueError(f"it is past the limit of {limits.CELLS:,} numbers")
    return vectors


def _alike(vectors: dict[str, Vector]) -> dict[str, Vector]:
    first = next(iter(vectors))
    for word, vector in vectors.items():
        if len(vector) != len(vectors[first]):
            raise ValueError(
                f"the vector of {quoted(word)} has length {len(vector)}, but that of {quoted(first)} has length"
                f" {len(vectors[first])}"
            )
    return vectors


WordVectors = Annotated[
    dict[Text, Annotated[tuple[Num, ...], Field(min_length=1, max_length=MOST_DIMENSIONS)]],
    Field(min_length=1, max_length=limits.ROWS),
    BeforeValidator(_few_enough),
    AfterValidator(_alike),
]


def spellings(vectors: Mapping[str, Sequence[object]], field: str) -> dict[str, str]:
    """From a word as the tokeniser gives it to the name of its vector."""
    found: dict[str, str] = {}
    for name in vectors:
        if found.setdefault(as_token(name), name) != name:
            raise InputError(
                f"{quoted(found[as_token(name)])} and {quoted(name)} are the same word, as texts are lower-cased",
                field,
                name,
            )
    return found


def as_token(name: str) -> str:
    """A name that is not just one word, such as "C++" or "New York", keeps its other characters."""
    found = words(name)
    return found[0] if len(found) == 1 and len(found[0]) == len(name.strip()) else key_of(name)


def written(vector: Vector) -> str:
    return text_of(vector) if len(vector) <= MOST_SHOWN else text_of(vector[:MOST_SHOWN])[:-1] + ", …)"
