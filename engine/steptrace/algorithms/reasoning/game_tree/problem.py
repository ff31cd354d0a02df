from dataclasses import dataclass, field
from functools import cached_property
from string import ascii_uppercase
from typing import Annotated, Any, Literal

from pydantic import Field, PlainSerializer, PlainValidator, WithJsonSchema

from steptrace import limits
from steptrace.algorithms.reasoning._unbounded import read_unbounded, write_unbounded
from steptrace.errors import InputError
from steptrace.inputs import problem
from steptrace.inputs.fields import Flag
from steptrace.maths.number import Number
from steptrace.trace.step import Record

DEEPEST = 20
MOST_NODES = 2 * limits.ROWS


def _read(tree: Any) -> Any:
    count = 0

    def read(value: Any, at: tuple[int, ...]) -> Any:
        nonlocal count
        count += 1
        if count > MOST_NODES or len(at) > DEEPEST:
            raise ValueError(f"it is past the limit of {MOST_NODES:,} nodes or {DEEPEST} moves deep")
        try:
            if not isinstance(value, list | tuple):
                return read_unbounded(value)
            if not value:
                raise ValueError("the list is empty, but a position needs a move or a value")
        except ValueError as error:
            raise InputError(f"tree{''.join(f', item {place + 1}' for place in at)}: {error}", *at) from None
        return [read(child, (*at, place)) for place, child in enumerate(value)]

    if not isinstance(tree, list | tuple):
        raise ValueError("expected a list with an item for each first move, such as [[3, 5], [2, 9]]")
    return read(tree, ())


def _written(tree: Any) -> Any:
    return [_written(child) for child in tree] if isinstance(tree, list) else write_unbounded(tree)


@dataclass(slots=True, eq=False)
class Position:
    maximises: bool
    depth: int
    move: int
    """Its place among its parent's children, from 1."""
    leaves: range
    """The places of the leaves at or below it, from 1."""
    worth: Number
    """Its true minimax value."""
    children: list[Position] = field(default_factory=list)
    name: str = ""

    @property
    def player(self) -> str:
        return "MAX" if self.maximises else "MIN"


def _position(tree: Any, maximises: bool, depth: int, move: int, first: int) -> Position:
    if not isinstance(tree, list):
        return Position(maximises, depth, move, range(first, first + 1), tree, name=f"leaf {first}")
    children, end = [], first
    for place, child in enumerate(tree, 1):
        children.append(_position(child, not maximises, depth + 1, place, end))
        end = children[-1].leaves.stop
    worth = (max if maximises else min)(child.worth for child in children)
    return Position(maximises, depth, move, range(first, end), worth, children)


class Problem(problem.Problem):
    tree: Annotated[
        Any,
        PlainValidator(_read),
        PlainSerializer(_written),
        WithJsonSchema({"type": "array", "minItems": 1, "items": {"type": ["array", "number", "string"]}}),
    ] = Field(
        description=(
            "Nested lists. A list is a position with its moves, and a number is a leaf's value to MAX: inf is a sure"
            " win."
        )
    )
    first: Literal["max", "min"] = Field("max", description="Who moves at the root.")
    pruning: Literal["alpha-beta", "none"] = Field("alpha-beta", description="none is plain minimax.")
    strict: Flag = Field(False, description="Cut only when α > β, and not when they are equal.")

    @cached_property
    def root(self) -> Position:
        """Positions are lettered level by level."""
        inner = [_position(self.tree, self.first == "max", 0, 0, 1)]
        for place, each in enumerate(inner):
            each.name = ascii_uppercase[place % 26] + str(place // 26 or "")
            inner += [child for child in each.children if child.children]
        return inner[0]


class Result(Record):
    value: Number
    move: int
    pruned: tuple[int, ...]
    best_moves: tuple[int, ...]
    """Every move that is truly worth `value`."""
