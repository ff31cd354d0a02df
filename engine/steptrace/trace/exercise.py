"""What an algorithm declares for practice: what to ask, the usual slips, and how to invent a problem."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from random import Random
from typing import Any, NamedTuple

from steptrace.maths.formula import Swaps
from steptrace.maths.terms import Key


@dataclass(frozen=True)
class Ask:
    """A checkpoint. The value decides its kind: a number, a label or truth value (choice), or a list (sequence).

    A `prediction` of None beside a `tied` list is the answer "tie".
    """

    key: Key
    """A calculation's full id, or a path such as ("result", "posteriors", label)."""
    prompt: str
    hint: str
    """Points the way without giving the answer."""
    options: Sequence[str] = ()
    """The labels to choose from. Those that mistakes give are added."""
    unordered: bool = False
    """The answer is a set: tick all that apply."""
    before: str | None = None
    """The kind of step that gives a result away (its last one). A calculation's own step is known already."""
    where: Mapping[str, Any] = field(default_factory=dict)
    """Picks among several steps of that kind by their facts: `before="vote", where={"k": 3}`."""


@dataclass(frozen=True)
class Mistake[P]:
    """A usual slip, found by replaying the algorithm with other inputs, or with formulas swapped."""

    name: str
    text: str
    """Tells the student what they did, and what to do instead."""
    step: str
    """The kind of step where it happens."""
    inputs: Mapping[str, Any] | Callable[[P], Mapping[str, Any] | None] = field(default_factory=dict)
    """Valid values for `Problem.but`. A function gives None where the slip cannot arise."""
    swaps: Swaps = field(default_factory=dict)
    """For each `@formula`, the mistaken version, which must take terms as well as numbers."""


class Draft(NamedTuple):
    statement: str
    """The problem in words. It holds every number that is not in a table of the input."""
    input: dict[str, Any]


@dataclass(frozen=True)
class Practice[P, R]:
    asks: Callable[[P, R], Iterable[Ask]]
    mistakes: Sequence[Mistake[P]]
    draft: Callable[[Random], Draft]
    """A problem with small, pleasant numbers. Draw from lists, never from sets, whose order changes between runs."""
    suits: Callable[[P, R], bool] = lambda *_: True
    """Whether a draft has one clear answer and the point of the lesson. Others, and refused ones, are drawn again."""
    unordered: Sequence[str] = ()
    """Fields of the result whose lists are sets, such as `support_vectors`, so that any order is right."""
