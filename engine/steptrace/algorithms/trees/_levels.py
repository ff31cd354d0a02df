"""Decides every node of a tree. It goes a level at a time, so that the nodes of a level can share one pass of NumPy."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import count
from typing import Annotated

from pydantic import Field

from steptrace.algorithms.trees._criteria import Rows, Tally
from steptrace.algorithms.trees._search import Search, SplitSettings
from steptrace.algorithms.trees._splits import Contest, Split
from steptrace.errors import InputError
from steptrace.inputs.column import Column
from steptrace.inputs.fields import Size, between

type Draw = Callable[[], Sequence[Sequence[Column]]]
"""Gives the features that a node may use, and then wider sets in case those cannot split it."""
DEEPEST = 200
MOST_COUNTS = 2_500_000
"""The size of a tree: each node holds a count for each class, and about ten other things."""


class GrowthSettings(SplitSettings):
    max_depth: Annotated[int, between(0, DEEPEST)] | None = Field(
        None,
        description=f"A tree may grow to {MOST_COUNTS:,}/(classes + 10) nodes. This is the most tests on any path.",
    )
    min_samples_split: Size = Field(2, description="A node with fewer rows is a leaf.")
    min_samples_leaf: Size = Field(1, description="No split may leave a branch with fewer rows.")


@dataclass(eq=False, slots=True)
class Bud:
    """A node, with the contest that splits it, or else the reason that it is a leaf."""

    rows: Rows
    tally: Tally
    reason: str = ""
    contest: Contest | None = None
    split: Split | None = None
    offered: Sequence[Column] | None = None
    children: Sequence[Bud] = ()


def sprout(search: Search, settings: GrowthSettings, rows: Rows, draw: Draw | None) -> Bud:
    level = [root := Bud(rows, search.tally(rows))]
    nodes, most = 1, MOST_COUNTS // (len(search.criterion.classes) + 10)
    for depth in count():
        for bud in level:
            bud.reason = _reason_to_stop(bud, depth, search, settings)
        mixed = [bud for bud in level if not bud.reason]
        if not mixed:
            break
        screenings = search.screen([bud.rows for bud in mixed], [bud.tally for bud in mixed])
        for bud, own in zip(mixed, screenings, strict=True):
            for features in draw() if draw else [search.data.features]:
                contest = search.contest(bud.rows, bud.tally, features, own)
                if contest.candidates:
                    bud.split = split = contest.choice()
                    bud.contest, bud.offered = contest, features if draw else None
                    bud.children = list(map(Bud, search.parts(split, bud.rows), split.children, strict=True))
                    break
            else:
                bud.reason = "no-split"
            if (nodes := nodes + len(bud.children)) > most:
                raise InputError(
                    f"the tree grows past the limit of {most:,} nodes: set max_depth to {depth} or less", "max_depth"
                )
        level = [child for bud in mixed for child in bud.children]
    return root


def _reason_to_stop(bud: Bud, depth: int, search: Search, settings: GrowthSettings) -> str:
    if not len(bud.rows):
        return "empty"
    if search.criterion.is_pure(bud.tally):
        return "pure"
    if depth == settings.max_depth:
        return "depth"
    if depth == DEEPEST:
        raise InputError(f"the tree grows past the limit of {DEEPEST} levels: set max_depth", "max_depth")
    return "size" if len(bud.rows) < settings.min_samples_split else ""
