"""How the trace being written shows its numbers and names. None of it changes a value."""

from collections.abc import Mapping
from contextvars import ContextVar
from dataclasses import dataclass, field


@dataclass(frozen=True, slots=True)
class Style:
    decimals: int = 3
    latex: bool = True
    mathml: bool = False
    expression: bool = False
    row: tuple[str, str] = ("row", "rows")
    names: Mapping[str, str] = field(default_factory=dict)
    symbols: Mapping[str, str] = field(default_factory=dict)


STYLE: ContextVar[Style] = ContextVar("style", default=Style())  # noqa: B039  (it is frozen)
