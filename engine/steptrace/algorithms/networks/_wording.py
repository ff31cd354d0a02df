"""Nodes and runs of like steps, in words."""

from collections.abc import Iterable, Sequence

from steptrace.maths.number import Number
from steptrace.maths.words import agree, listed
from steptrace.trace.flow import Skipped
from steptrace.trace.step import Context, Step

MOST_LINES = 12
"""How many nodes get a line of working in one step, and how many terms of a sum are written out."""


def called(nodes: str | Iterable[str], word: str = "node", most: int = 6) -> str:
    """Nodes in a sentence: "A and B", but "node 3" and "nodes 1 and 2", which would else read as amounts."""
    names = [nodes] if isinstance(nodes, str) else list(nodes)
    numbered = any(map(str.isdigit, names))
    return f"{agree(len(names), word, word + 's')} " * numbered + listed(names, most)


def in_full(value: Number) -> str:
    """As in "703/1769 ≈ 0.397", or "about 0.394"."""
    said = f"{value:=}"
    return said[2:] if said.startswith("=") else f"about {said[2:]}"


def braces(names: Sequence[str]) -> str:
    more = f" and {len(names) - 6} more" if len(names) > 8 else ""
    return "{" + ", ".join(names[: 6 if more else 8]) + more + "}"


class More(Step):
    """Stands for a run of repeats that differ from those shown only in their numbers."""

    kind = "more"
    count: int
    things: Context[str]
    said: Context[str]

    @classmethod
    def of(cls, skipped: Skipped, things: str, said: str) -> More:
        return cls(skipped.size, things, said)

    def title(self) -> str:
        return f"{self.count:,} more {self.things}"

    def text(self) -> str:
        return self.said
