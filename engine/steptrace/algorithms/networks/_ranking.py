"""Scores of nodes: who leads, and the step that ranks them."""

from collections.abc import Iterable, Mapping
from heapq import nlargest

from steptrace.algorithms.common.graphs import GraphPicture
from steptrace.algorithms.common.winners import leaders, order_of
from steptrace.algorithms.networks._wording import MOST_LINES, called, in_full
from steptrace.maths.number import Number
from steptrace.maths.words import agree, listed
from steptrace.trace.step import Context, Frames, Step
from steptrace.trace.views import marks
from steptrace.trace.views.axes import Axis
from steptrace.trace.views.plot import Plot

Scores = dict[str, Number]


def ranked(scores: Mapping[str, Number], most: int | None = None) -> list[str]:
    return nlargest(most or len(scores), scores, key=scores.__getitem__)


def worth_a_line(scores: Mapping[str, Number]) -> list[str]:
    """Every node of a small graph, or the leaders of a large one."""
    return list(scores) if len(scores) <= MOST_LINES else ranked(scores, MOST_LINES)


def notes(scores: Mapping[str, object], picture: GraphPicture) -> dict[str, str]:
    return {name: str(scores[name]) for name in picture.shown if name in scores}


def scores_said(scores: Mapping[str, object], names: Iterable[str] | None = None) -> str:
    return listed([f"{name}: {scores[name]}" for name in list(names or scores)[:MOST_LINES]], MOST_LINES)


def winners_said(scores: Scores, what: str) -> str:
    top = leaders(scores)
    if len(top) == len(scores) > 1:
        return f"Every node has the same {what}, {in_full(scores[top[0]])}."
    return f"{called(top, 'Node')} {agree(len(top), 'has', 'tie for')} the highest {what}, {in_full(scores[top[0]])}."


class Rank(Step):
    kind = "rank-nodes"
    top: tuple[str, ...]
    scores: Context[Scores]
    measure: Context[str]
    remark: Context[str]
    picture: Context[GraphPicture]

    def title(self) -> str:
        return "Rank the nodes"

    def text(self) -> str:
        order = ranked(self.scores)
        by = " of the nodes" * any(map(str.isdigit, order[:10]))
        said = f" The order{by} is {order_of(self.scores, 10)}."
        return f"{winners_said(self.scores, self.measure)}{said * (len(self.top) < len(order))} {self.remark}".strip()

    def frames(self) -> Frames:
        names = ranked(self.scores)[:MOST_LINES]
        decimals = {name: f"{self.scores[name]:~}" for name in (*names, *self.picture.shown)}
        said = f"The {self.measure} of the leading nodes. {scores_said(decimals, names)}."
        yield self.picture.frame(said, chosen=self.top, notes=notes(decimals, self.picture))
        bars = marks.bars("scores", [f"bar:{name}" for name in names], [self.scores[name] for name in names])
        plot = Plot("scores", "Scores", said, Axis("", names=names), Axis(self.measure, low=0), [bars], height=220)
        yield plot.frame(said, chosen=[f"bar:{name}" for name in names if name in self.top])
