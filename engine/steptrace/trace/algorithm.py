"""What the registry knows of an algorithm."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from types import ModuleType
from typing import Any, Protocol

from steptrace.errors import UnknownNameError, quoted, suggestion
from steptrace.inputs.dataset import Dataset, Row
from steptrace.inputs.fields import Fields
from steptrace.inputs.problem import Conventions, Problem
from steptrace.maths.number import Number
from steptrace.trace.exercise import Practice
from steptrace.trace.flow import Steps
from steptrace.trace.step import Record, Step


class Model(Protocol):
    """What a learner has fitted."""

    def predict(self, row: Row) -> str | Number:
        """A label or a number. At a tie it has to go on, so the first class in input order wins."""

    def score(self, row: Row, label: str) -> Number:
        """Higher where the row is more likely to be of that class."""


@dataclass(frozen=True)
class Learner[S: Fields]:
    """Lets cross-validation and its kin train this algorithm on any rows."""

    settings: type[S]
    """The inputs other than the table and the query. The algorithm's own input inherits them."""
    fit: Callable[[S, Dataset], Steps[Model]]
    regresses: Callable[[S], bool] = lambda _: False
    numeric: Callable[[S], bool] = lambda _: True
    """Whether every feature must be a number."""


@dataclass(frozen=True)
class Algorithm[P: Problem, R: Record]:
    title: str
    summary: str
    formula: str
    """In Unicode, as the pattern of a `Name`."""
    terms: Mapping[str, str]
    references: Sequence[str]
    examples: Mapping[str, dict[str, Any]]
    """The plain one first, then one for each trap."""
    problem: type[P]
    result: type[R]
    work: Callable[[P], Steps[R]]
    steps: Sequence[type[Step] | ModuleType]
    """The classes of its steps. A module stands for all that it defines."""
    conclusion: Callable[[P, R], str]
    """The trace's `summary`."""
    conventions: Callable[[P, R], Conventions]
    practice: Practice[P, R]
    learner: Learner[Any] | None = None
    chaotic: tuple[str, ...] = ()
    """The result's fields and the kinds of step whose numbers depend on how a processor rounds, as in t-SNE."""

    @cached_property
    def step_classes(self) -> tuple[type[Step], ...]:
        found: list[type[Step]] = []
        for source in self.steps:
            if isinstance(source, ModuleType):
                own = [each for each in vars(source).values() if getattr(each, "__module__", "") == source.__name__]
                found += [each for each in own if isinstance(each, type) and issubclass(each, Step)]
            else:
                found.append(source)
        return tuple(each for each in dict.fromkeys(found) if hasattr(each, "kind"))

    @cached_property
    def kinds(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(each.kind for each in self.step_classes))

    def example(self, name: str | None = None) -> dict[str, Any]:
        name = next(iter(self.examples)) if name is None else name
        if name not in self.examples:
            raise UnknownNameError(f"there is no example {quoted(name)}. {suggestion(name, self.examples)}")
        return self.examples[name]
