from dataclasses import dataclass

import numpy as np

from steptrace.algorithms.clustering._coordinates import vector
from steptrace.algorithms.clustering._embedding import WORKED, first_move
from steptrace.algorithms.clustering._maps import MapScene, heat_table, map_frame
from steptrace.algorithms.clustering._neighbours import squared_gaps
from steptrace.algorithms.clustering.umap.fuzzy import CLIP, Graph, closeness, force, gradient, membership, union
from steptrace.maths.calculation import calc
from steptrace.maths.functions import Array, log
from steptrace.maths.names import Name
from steptrace.maths.number import ONE, ZERO, Number, inexact
from steptrace.maths.terms import named, term
from steptrace.maths.words import agree, plural, rows_word, sentences
from steptrace.trace.step import Context, Frames, Step, Working
from steptrace.trace.views import marks
from steptrace.trace.views.axes import Axis
from steptrace.trace.views.plot import Plot

_MOST_EDGES = 300


def strength(value: float) -> Number:
    """A membership of 0 or 1 is exactly that."""
    return ONE if value == 1 else inexact(value) if value else ZERO


@dataclass(frozen=True, eq=False)
class Scene(MapScene):
    graph: Graph
    loss_name = "the loss"

    @property
    def others(self) -> list[int]:
        """The rows that the first is worked against."""
        found: list[int] = self.graph.neighbours[0, :WORKED].tolist()
        return found


class LocalScales(Step):
    kind = "local-scales"
    neighbours: int
    scene: Context[Scene]

    def title(self) -> str:
        return f"Give each {rows_word(1)} its own ρ and σ"

    def text(self) -> str:
        graph, cloud, k = self.scene.graph, self.scene.cloud, self.neighbours
        stuck = np.flatnonzero(np.abs(graph.directed.sum(axis=1) - np.log2(k)) > 1e-6)
        return sentences(
            f"Each {rows_word(1)} looks only at its {k} nearest, itself included, and gives each of the others a"
            " strength exp(−(d − ρ)/σ).",
            "Its ρ is the distance to the nearest that is not at the same place, which so gets the full 1: no"
            f" {rows_word(1)} is left alone.",
            f"Its σ is found by bisection, so that the strengths add up to log₂ {k}, in a crowd or in open country.",
            f"The {agree(k - 1, 'neighbour', 'neighbours')} of {cloud.called(0)} {agree(k - 1, 'is', 'are')}"
            f" {cloud.each(graph.neighbours[0])}.",
            bool(len(stuck))
            and (
                f"For {cloud.each(stuck)}, the nearest already give more than that, so σ stays at its floor, a "
                "thousandth of the mean distance."
            ),
        )

    def working(self) -> Working:
        scene, graph, cloud = self.scene, self.scene.graph, self.scene.cloud
        nearest = next((other for other in graph.neighbours[0].tolist() if scene.space.floats[0, other]), 0)
        rho, sigma = scene.space.distance(0, nearest), inexact(graph.sigmas[0])
        yield calc("rho", Name("ρ({})", cloud.tag(0)), rho)
        yield calc("target", "target", log(term(self.neighbours), 2))
        yield calc("sigma", Name("σ({})", cloud.tag(0)), sigma)
        for other in scene.others:
            working = membership(
                term(max(scene.space.distance(0, other), rho)), named("ρ", rho, "rho"), named("σ", sigma, "sigma")
            )
            label = Name("w({} → {})", cloud.tag(0), cloud.tag(other))
            yield calc(scene.pair("strength", other), label, working if graph.directed[0, other] else inexact(0))

    def frames(self) -> Frames:
        graph, cloud = self.scene.graph, self.scene.cloud
        yield self.scene.listing(
            "scales",
            "Local scales",
            f"Each {rows_word(1)}'s neighbours, nearest first, and its ρ and σ.",
            ["neighbours", "ρ", "σ"],
            lambda row: [cloud.set_of(graph.neighbours[row], 4), inexact(graph.rhos[row]), inexact(graph.sigmas[row])],
        )


class FuzzyGraph(Step):
    kind = "fuzzy-graph"
    edges: int
    scene: Context[Scene]

    def title(self) -> str:
        return "Join the two views of each edge"

    def text(self) -> str:
        chosen = self.scene.graph.directed > 0
        lone = int((chosen & ~chosen.T).sum())
        return sentences(
            "Two ends can disagree about their edge. Read each strength as the chance that the edge exists, and keep"
            " the chance that at least one end is right: μ = w + w′ − ww′.",
            f"That gives a fuzzy graph with {plural(self.edges, 'edge')}"
            + (f", {lone} of them chosen by one end only." if lone else ", each chosen by both ends."),
            "From here on UMAP uses only this graph, and forgets the distances.",
        )

    def working(self) -> Working:
        scene, directed = self.scene, self.scene.graph.directed
        for other in scene.others:
            there = named("w", strength(directed[0, other]), scene.pair("strength", other))
            yield calc(
                scene.pair("membership", other),
                scene.cloud.between("μ", 0, other),
                union(there, term(strength(directed[other, 0]))),
            )

    def frames(self) -> Frames:
        cloud, weights = self.scene.cloud, self.scene.graph.weights
        edges = np.argwhere(np.triu(weights) > (0.001 if self.edges <= _MOST_EDGES else 1 - 1e-9))[: 2 * _MOST_EDGES]
        lines = [
            marks.line(f"edge:{a}:{b}", cloud.xy[a], cloud.xy[b], dashed=bool(weights[a, b] < 1 - 1e-9))
            for a, b in edges
        ]
        yield cloud.plot.frame(
            "Solid edges have membership 1. Weaker ones are dashed, or left out where there are many.", add=lines
        )
        yield heat_table("memberships", "The memberships μ", weights, cloud)


class MapCurve(Step):
    kind = "map-curve"
    min_dist: Number
    a: Number
    b: Number
    started: Context[str]
    places: Context[Array]
    scene: Context[Scene]

    def title(self) -> str:
        return "Say what near means in the map"

    def text(self) -> str:
        return sentences(
            f"In the map, a pair should count as fully joined up to min_dist = {self.min_dist}, and then fade.",
            f"Descent needs a smooth curve, so fit q = 1/(1 + a(d²)^b) to that shape: a {self.a:=} and b {self.b:=}. A"
            " smaller min_dist packs groups more tightly.",
            self.started,
        )

    def frames(self) -> Frames:
        x = np.linspace(0, 3, 61)
        drawn = [
            marks.curve("wanted", x, np.exp(-np.maximum(x - self.min_dist.f, 0)), dashed=True, group="wanted"),
            marks.curve("fitted", x, closeness(x**2, self.a.f, self.b.f), group="fitted"),
        ]
        said = "Closeness falls from 1 as the distance in the map grows."
        yield Plot(
            "curve",
            "Closeness in the map",
            said,
            Axis("distance d", 0, 3),
            Axis("q", 0, 1.05),
            drawn,
            ["fitted", "wanted"],
            height=220,
        ).frame(said)
        yield map_frame("The map at the start", self.places, self.scene)


class Update(Step):
    kind = "update-map"
    rate: Number
    loss: Number
    curve: Context[tuple[float, float]]
    before: Context[Array]
    places: Context[Array]
    scene: Context[Scene]

    def title(self) -> str:
        return "Iteration 1: let edges pull, and all pairs push"

    def text(self) -> str:
        return sentences(
            "The loss is −Σ (μ ln q + r ln(1 − q)) over the pairs. Its first part pulls the ends of an edge together."
            " Its second pushes every pair apart with a small weight r, or the map would shrink to a point.",
            f"The gradient for {self.scene.cloud.called(0)} is Σ f(yᵢ − yⱼ), with f = 2b(μ(1 − q) − rq)/d². A positive"
            " f pulls. So that close pairs do not fly apart, the push adds 0.001 to d², and each part is kept within"
            f" ±{CLIP}.",
            f"All move at once, against their gradients, with η = {self.rate}, which then falls steadily towards 0. Now"
            f" the loss {self.loss:=}.",
        )

    def working(self) -> Working:
        scene, graph, cloud = self.scene, self.scene.graph, self.scene.cloud
        a, b = (term(inexact(x)) for x in self.curve)
        squared, springs = squared_gaps(self.before)[0], []
        for other in range(1, len(cloud)) if len(cloud) <= WORKED + 1 else scene.others:
            if squared[other] < 1e-6:
                continue
            gap, key = term(inexact(squared[other])), scene.pair("q", other)
            yield (q := calc(key, cloud.between("q", 0, other), closeness(gap, a, b)))
            weight = named("μ", strength(graph.weights[0, other]), scene.pair("membership", other))
            yield (
                f := calc(
                    scene.pair("force", other),
                    cloud.between("f", 0, other),
                    force(weight, term(inexact(graph.repulsions[0, other])), gap, named("q", q.value, key), b),
                )
            )
            if np.abs(f.value.f * (way := self.before[0] - self.before[other])).max() <= CLIP:
                springs.append(named("f", f.value, scene.pair("force", other)) * term(vector(way)))
        slope = gradient(graph, self.before, *self.curve)[0]
        yield from first_move(cloud, springs, slope, self.before[0], self.rate)

    def frames(self) -> Frames:
        yield map_frame("The map after iteration 1", self.places, self.scene, self.before)
