"""How much nearer each row is to its own cluster than to the next."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from steptrace.algorithms.clustering._cloud import Cloud
from steptrace.algorithms.clustering._measuring import TABLED
from steptrace.algorithms.clustering._space import Space
from steptrace.algorithms.common.winners import leaders
from steptrace.maths.calculation import calc
from steptrace.maths.formula import formula
from steptrace.maths.functions import Array, V, largest, mean, total
from steptrace.maths.names import Name
from steptrace.maths.number import ZERO, Number
from steptrace.maths.terms import Term, named, term, terms
from steptrace.maths.words import agree, rows_word, sentences, spoken
from steptrace.trace.flow import Skipped
from steptrace.trace.step import Context, Frames, Step, Working
from steptrace.trace.views import marks
from steptrace.trace.views.axes import Axis
from steptrace.trace.views.plot import Plot

_BARS = 200


@formula
def silhouette(a: V, b: V) -> V:
    return (b - a) / largest([a, b])


@formula
def mates(size: int) -> int:
    """How many distances a row has inside its own cluster."""
    return size - 1


@dataclass(frozen=True, eq=False)
class Clustering:
    space: Space
    cloud: Cloud
    labels: Sequence[str]
    owners: Array
    groups: list[Array]

    @cached_property
    def _means(self) -> Array:
        found = np.array([self.space.floats[members].mean(axis=0) for members in self.groups])
        found[self.owners, range(len(self.owners))] = np.inf
        return found

    def score(self, row: int) -> Silhouette:
        space, own, name = self.space, self.groups[self.owners[row]], self.space.original.names[row]
        if len(own) == 1:
            return Silhouette(name, None, None, ZERO, row, -1, False, self)

        def to(cluster: int) -> Number:
            return space.total([row], self.groups[cluster]) / len(self.groups[cluster])

        # In a long table, clusters that floats cannot tell apart give the same b to every digit that is kept.
        column = self._means[:, row]
        nearest, *level = (
            space.lowest(column, to) if len(self.groups) <= TABLED else np.flatnonzero(column == column.min()).tolist()
        )
        a, b = space.total([row], own) / mates(len(own)), to(nearest)
        return Silhouette(name, a, b, silhouette(a, b) if a or b else ZERO, row, nearest, bool(level), self)


class Silhouette(Step):
    kind = "silhouette"
    name: str
    a: Number | None
    b: Number | None
    s: Number
    row: Context[int]
    nearest: Context[int]
    tied: Context[bool]
    clustering: Context[Clustering]

    def title(self) -> str:
        return f"Find the silhouette of {self.clustering.cloud.called(self.row)}"

    def notable(self) -> bool:
        return self.s < 0 and len(self.clustering.space) <= 2 * TABLED

    def _verdict(self) -> str:
        if self.s < 0:
            return "it would fit better there"
        if self.s.f < 0.25:
            return "it sits on the border"
        return "it leans towards its own" if self.s.f <= 0.5 else "it is well placed"

    def text(self) -> str:
        if self.a is None or self.b is None:
            return "It is alone in its cluster, so it has no a. By convention its silhouette is 0."
        labels = self.clustering.labels
        return sentences(
            f"Its mean distance from the rest of cluster {spoken(labels[self.clustering.owners[self.row]])} is a"
            f" {self.a:=}, and from the {'joint ' * self.tied}nearest other, {spoken(labels[self.nearest])}, it is b"
            f" {self.b:=}.",
            f"So s {self.s:=}: {self._verdict()}." if self.a or self.b else "Both are 0, so s is taken as 0.",
        )

    def _mean(self, members: Array, value: Number) -> Term:
        others = [other for other in members.tolist() if other != self.row]
        if len(others) > TABLED:
            return term(value * len(others)) / len(others)
        distances = terms([self.clustering.space.distance(self.row, other) for other in others])
        return mean(distances) if len(others) > 1 else distances[0]

    def working(self) -> Working:
        if self.a is None or self.b is None:
            return
        groups, tag = self.clustering.groups, self.clustering.cloud.tag(self.row)
        yield calc(
            ("a", self.name), Name("a({})", tag), self._mean(groups[self.clustering.owners[self.row]], self.a), self.a
        )
        yield calc(("b", self.name), Name("b({})", tag), self._mean(groups[self.nearest], self.b), self.b)
        if self.a or self.b:
            yield calc(
                ("s", self.name),
                Name("s({})", tag),
                silhouette(named("a", self.a, ("a", self.name)), named("b", self.b, ("b", self.name))),
                self.s,
                formula=True,
            )

    def frames(self) -> Frames:
        found, cloud = self.clustering, self.clustering.cloud
        if self.a is not None and len(cloud) <= 2 * TABLED:
            own, at = int(found.owners[self.row]), cloud.xy[self.row]
            links = [
                *cloud.links("own", at, found.groups[own], own),
                *cloud.links("other", at, found.groups[self.nearest], self.nearest),
            ]
            yield cloud.plot.frame(
                f"The distances from {cloud.called(self.row)} that make a and b.",
                current=cloud.ids([self.row]),
                set=cloud.coloured(found.owners),
                add=links,
            )


class MoreSilhouettes(Step):
    kind = "more-silhouettes"
    count: int

    @classmethod
    def of(cls, skipped: Skipped) -> MoreSilhouettes:
        return cls(skipped.size)

    def title(self) -> str:
        return f"{self.count} more {rows_word()}"

    def text(self) -> str:
        return "Each has its a, b and s found in the same way."


class Silhouettes(Step):
    kind = "silhouettes"
    scores: Context[list[Number]]
    clustering: Context[Clustering]

    def title(self) -> str:
        return f"Score each {rows_word(1)}"

    def text(self) -> str:
        cloud, misfits = self.clustering.cloud, [row for row, s in enumerate(self.scores) if s < 0]
        worst = leaders({row: -s for row, s in enumerate(self.scores)})
        return sentences(
            f"A well placed {rows_word(1)} is near its own cluster and far from the next. With a as its mean distance"
            " from the rest of its own, and b from the nearest other, its silhouette s = (b − a)/max(a, b) runs from"
            " −1 to 1.",
            (
                f"Here {cloud.each(misfits)} {agree(len(misfits), 'scores', 'score')} below 0, being nearer to another"
                " cluster."
                if misfits
                else f"None is below 0; the lowest is {self.scores[worst[0]]:~}, for {cloud.each(worst)}."
            ),
        )

    def frames(self) -> Frames:
        cloud = self.clustering.cloud
        misfits = [row for row, s in enumerate(self.scores) if s < 0][: 2 * TABLED]
        yield cloud.plot.frame(
            "The clusters, with any negative scores marked.",
            current=cloud.ids(misfits),
            set=cloud.coloured(self.clustering.owners),
        )


class MeanSilhouette(Step):
    kind = "mean-silhouette"
    silhouette: Number | None
    scores: Context[list[Number]]
    clustering: Context[Clustering]

    def title(self) -> str:
        return "Average the silhouettes" if self.scores else "One cluster has no silhouette"

    def text(self) -> str:
        if self.silhouette is None:
            return (
                f"The silhouette compares a {rows_word(1)}'s own cluster with the nearest other one. There is no other,"
                " so it is undefined."
            )
        s = self.silhouette.f
        verdict = "strong" if s > 0.7 else "reasonable" if s > 0.5 else "weak" if s > 0.25 else "next to no"
        return (
            f"The mean over all the {rows_word()} scores the whole clustering: {self.silhouette:~}, which by the usual"
            f" rule of thumb shows {verdict} structure. It does not rise just because there are more clusters, so it"
            " can be used to choose k."
        )

    def working(self) -> Working:
        if self.silhouette is not None:
            names, size = self.clustering.space.original.names, len(self.scores)
            parts = (
                [named("s", s, ("s", name)) for s, name in zip(self.scores, names, strict=True)]
                if size <= TABLED
                else [term(total(self.scores))]
            )
            yield calc("silhouette", "silhouette", total(parts) / size, self.silhouette)

    def frames(self) -> Frames:
        if self.silhouette is None:
            return
        found, cloud = self.clustering, self.clustering.cloud
        order = sorted(range(len(self.scores)), key=lambda row: (found.owners[row], -round(self.scores[row].f, 9)))[
            :: len(self.scores) // _BARS + 1
        ][::-1]
        bars = marks.bars(
            "bars",
            cloud.ids(order),
            [self.scores[row] for row in order],
            [cloud.group(found.owners[row]) for row in order],
            across=True,
        )
        line = marks.line("mean", (self.silhouette, -0.6), (self.silhouette, len(order) - 0.4), dashed=True)
        few = len(order) <= 16
        said = f"A bar for each silhouette, cluster by cluster, and a dashed line at the mean, {self.silhouette:~}."
        y = Axis("", names=list(map(cloud.tag, order))) if few else Axis(rows_word(), -1, len(order), names=[])
        yield Plot(
            "silhouettes",
            "Silhouettes and their mean",
            said,
            Axis("silhouette", high=1),
            y,
            [bars, line],
            cloud.classes,
            height=max(160, 60 + 20 * len(order)) if few else 340,
        ).frame(said)
