"""What the steps share: names for the centres, and the picture."""

from collections.abc import Sequence
from dataclasses import dataclass

from steptrace.algorithms.clustering._cloud import Cloud
from steptrace.algorithms.clustering._coordinates import Coordinates
from steptrace.algorithms.clustering.k_means.lloyd import Assignment
from steptrace.algorithms.common.distance import Metric
from steptrace.maths.calculation import calc
from steptrace.maths.functions import Array, mean
from steptrace.maths.linear import Matrix, Vector
from steptrace.maths.names import sub
from steptrace.maths.number import Number
from steptrace.maths.style import STYLE
from steptrace.maths.terms import term, terms
from steptrace.maths.words import listed, plural
from steptrace.trace.step import Working
from steptrace.trace.views import marks
from steptrace.trace.views.marks import Mark

WORKED = 8
"""The most centres, and the most rows of a cluster, that are worked in full."""


def mu(cluster: int) -> str:
    return "μ" + sub(cluster + 1)


def bare(point: Vector) -> Vector | Number:
    return point if len(point) > 1 else point[0]


def _is(point: Vector) -> str:
    """As in "= (1, 2)" or "≈ (0.333, 2)"."""
    figures = [x.figure(STYLE.get().decimals) for x in point]
    text = ", ".join([each.text for each in figures])
    return f"{'≈' if any(each.rounded for each in figures) else '='} {f'({text})' if len(point) > 1 else text}"


def where(centres: Matrix) -> str:
    if len(centres[0]) > 4:
        return plural(len(centres), "centre")
    return listed([f"{mu(place)} {_is(each)}" for place, each in enumerate(centres[:6])] + list(centres[6:]))


@dataclass(frozen=True, eq=False)
class Scene:
    points: Coordinates
    cloud: Cloud
    metric: Metric

    @property
    def on_a_line(self) -> bool:
        """Whether distance is just the size of a difference."""
        return len(self.points.spreads) == 1 and self.metric.name in ("manhattan", "chebyshev")

    def keys(self, centre: Vector, rows: Sequence[int]) -> list[Number]:
        """What is compared to find each row's nearest centre."""
        if self.metric.symbol == "d²":
            return self.points.squares_from(centre, rows)
        return [self.metric.key(self.points.point(row), centre) for row in rows]

    def averaging(self, scope: str, groups: Sequence[Array], centres: Matrix) -> Working:
        """Each centre as the mean of its rows, or in a large cluster from their sums."""
        for place, (members, centre) in enumerate(zip(groups[:WORKED], centres, strict=False)):
            size = len(members)
            if not size or len(centre) > WORKED:
                continue
            if size * len(centre) <= 3 * WORKED:
                columns = zip(*map(self.points.point, members.tolist()), strict=True)
                parts = [mean(terms(each)) if size > 1 else term(each[0]) for each in columns]
            else:
                parts = [term(each * size) / size for each in centre]
            yield calc((scope, "centre", place + 1), mu(place), parts if len(parts) > 1 else parts[0], bare(centre))

    def placed(self, centres: Matrix) -> Array:
        """On a line, the centres stand below the rows, which they would hide."""
        return self.cloud.placed(centres) - [0, 0.4 * (self.cloud.dimensions == 1)]

    def crosses(self, centres: Matrix, found: Assignment | None = None) -> list[Mark]:
        """The centres, with a spoke to each of their rows."""
        cloud, at, places = self.cloud, self.placed(centres).tolist(), range(len(centres))
        (x, y), ids = zip(*at, strict=True), [f"centre:{place + 1}" for place in places]
        drawn: list[Mark] = [marks.crosses("centres", ids, x, y, list(map(cloud.group, places)))]
        for place, members in enumerate(found.groups if found else ()):
            drawn += cloud.links(f"spokes:{place + 1}", at[place], members, place)
        return drawn
