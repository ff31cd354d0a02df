from dataclasses import dataclass

import numpy as np

from steptrace.algorithms.clustering._coordinates import vector
from steptrace.algorithms.clustering._embedding import WORKED, first_move
from steptrace.algorithms.clustering._maps import MapScene, heat_table, map_frame
from steptrace.algorithms.clustering.t_sne.affinities import bell, gradient, heavy_tail, joint, pull, weights_of
from steptrace.algorithms.common.distance import squared_distance
from steptrace.inputs.column import FEW_ROWS
from steptrace.maths.calculation import calc
from steptrace.maths.functions import Array, plogp, total
from steptrace.maths.names import Name
from steptrace.maths.number import Number, inexact
from steptrace.maths.parse import typed
from steptrace.maths.terms import named, term, terms
from steptrace.maths.words import rows_word, sentences
from steptrace.trace.step import Context, Frames, Step, Working
from steptrace.trace.views import marks


@dataclass(frozen=True, eq=False)
class Scene(MapScene):
    sigmas: Array
    given: Array
    """p(j | i), with a line for each i."""
    p: Array
    loss_name = "KL"

    @property
    def others(self) -> list[int]:
        """The rows that the first is worked against."""
        return sorted((np.argsort(self.space.floats[0, 1:], kind="stable")[:WORKED] + 1).tolist())


class Bandwidths(Step):
    kind = "choose-bandwidths"
    perplexity: Number
    scene: Context[Scene]

    def title(self) -> str:
        return f"Give each {rows_word(1)} its own σ"

    def _stuck(self) -> Array:
        """Which rows have a perplexity that σ does not settle."""
        given = self.scene.given
        reached = np.exp(-plogp(given, None).sum(axis=1))
        found: Array = (np.abs(reached / self.perplexity.f - 1) > 1e-6) | (
            np.abs(reached * given.max(axis=1) - 1) < 1e-8
        )
        return found

    def text(self) -> str:
        cloud, sigmas, stuck = self.scene.cloud, self.scene.sigmas, self._stuck()
        free = np.flatnonzero(~stuck)
        narrow, wide = (
            int(free[pick(np.round(np.log(sigmas[free]), 9))]) if len(free) else 0 for pick in (np.argmin, np.argmax)
        )
        nearest = [np.partition(self.scene.space.floats[row], 1)[1] for row in (narrow, wide)]
        crowded = nearest[0] < nearest[1] * (1 - 1e-9)
        trend = "So σ is small in crowds and large in open country," if crowded else "Here σ runs"
        return sentences(
            f"Let each {rows_word(1)} i pick a neighbour j by chance, with p(j | i) falling off as a bell curve of"
            " width σ.",
            f"Bisection finds the σ at which the perplexity, 2 to the power of the entropy, is {self.perplexity}: as if"
            " it chose among that many equal neighbours.",
            narrow != wide
            and (
                f"{trend} from {inexact(sigmas[narrow])} for "
                f"{cloud.called(narrow)} to {inexact(sigmas[wide])} for {cloud.called(wide)}."
            ),
            stuck.any().item()
            and (
                f"For {cloud.each(np.flatnonzero(stuck))}, no σ is the one: the closest that can be had is an equal "
                "share for the nearest, or for all."
            ),
        )

    def working(self) -> Working:
        scene, cloud = self.scene, self.scene.cloud
        sigma, distances = inexact(scene.sigmas[0]), scene.space.floats[0, 1:]
        whole = float(bell(distances**2, scene.sigmas[0]).sum())
        if self._stuck()[0] or whole < 1e-100:
            return
        yield calc("sigma", Name("σ({})", cloud.tag(0)), sigma)
        squares, width = {row: scene.space.distance(0, row) ** 2 for row in scene.others}, named("σ", sigma, "sigma")
        weights = {row: bell(term(squared), width) if squared else term(1) for row, squared in squares.items()}
        yield calc(
            "normaliser",
            "sum of the bells",
            total(weights.values()) if len(weights) == len(distances) else inexact(whole),
        )
        for other in scene.others[:3]:
            yield calc(
                scene.pair("conditional", other),
                Name("p({} | {})", cloud.tag(other), cloud.tag(0)),
                weights[other] / named("sum", inexact(whole), "normaliser"),
            )

    def frames(self) -> Frames:
        scene, cloud, stuck = self.scene, self.scene.cloud, self._stuck()
        if cloud.dimensions > 1 and len(cloud) <= FEW_ROWS and scene.space.metric.name == "euclidean":
            rings = [
                marks.circle(f"sigma:{row}", cloud.xy[row], sigma, role="muted")
                for row, sigma in enumerate(scene.sigmas)
                if not stuck[row] and sigma < scene.space.floats.max()
            ]
            yield cloud.plot.frame(f"A circle of radius σ round each {rows_word(1)}.", add=rings)
        yield scene.listing(
            "sigmas",
            "The widths",
            f"Each {rows_word(1)}'s σ, and the neighbour that it is likeliest to pick (of equals, the first).",
            ["σ", "likeliest pick", "its p"],
            lambda row: [
                "not fixed" if stuck[row] else inexact(scene.sigmas[row]),
                cloud.tag(int(np.round(scene.given[row], 9).argmax())),
                inexact(scene.given[row].max()),
            ],
        )


class Symmetrise(Step):
    kind = "joint-affinities"
    scene: Context[Scene]

    def title(self) -> str:
        return "Make the affinities mutual"

    def text(self) -> str:
        p, cloud = self.scene.p, self.scene.cloud
        a, b = divmod(int((level := np.round(p, 12)).argmax()), len(p))
        joint = "joint " * (int(np.count_nonzero(level == level[a, b])) > 2)
        return (
            "With different widths, i may pick j more readily than j picks i. So add the two and divide by 2n ="
            f" {2 * len(p)}: then P is symmetric, adds up to 1, and leaves no {rows_word(1)} without a say. The"
            f" {joint}strongest affinity is between {cloud.each((a, b))}, at {inexact(p[a, b])}."
        )

    def working(self) -> Working:
        scene = self.scene
        for other in scene.others[:3]:
            there = named("p(j | i)", inexact(scene.given[0, other]), scene.pair("conditional", other))
            yield calc(
                scene.pair("joint", other),
                scene.cloud.between("p", 0, other),
                joint(there, term(inexact(scene.given[other, 0])), len(scene.p)),
            )

    def frames(self) -> Frames:
        yield heat_table("p", "P, in the data", self.scene.p, self.scene.cloud)


class CompareMap(Step):
    kind = "map-affinities"
    kl: Number
    started: Context[str]
    places: Context[Array]
    scene: Context[Scene]

    def title(self) -> str:
        return "Measure the same affinities in the map"

    def text(self) -> str:
        return sentences(
            self.started,
            "There a pair has the weight w = 1/(1 + d²), and q is its share of all the weights. This Student t curve"
            " has a heavier tail than a bell, so middling distances can stretch, which makes room in a flat map.",
            f"The mismatch is KL = Σ p ln(p/q) {self.kl:=}, which is largest where neighbours are drawn far apart.",
        )

    def working(self) -> Working:
        scene, weights = self.scene, weights_of(self.places)
        first, whole = [typed(x) for x in self.places[0].tolist()], inexact(weights.sum())
        yield calc("weights", "Σw", whole)
        for other in scene.others[:3]:
            key = scene.pair("weight", other)
            line = calc(
                key,
                scene.cloud.between("w", 0, other),
                heavy_tail(squared_distance(terms(first), terms(map(typed, self.places[other].tolist())))),
            )
            yield line
            yield calc(
                scene.pair("q", other),
                scene.cloud.between("q", 0, other),
                named("w", line.value, key) / named("Σw", whole, "weights"),
            )

    def frames(self) -> Frames:
        scene, weights = self.scene, weights_of(self.places)
        q = weights / weights.sum()
        top = float(max(scene.p[:9, :9].max(), q[:9, :9].max()))
        yield map_frame("The map at the start", self.places, scene)
        yield heat_table("p", "P, in the data", scene.p, scene.cloud, top)
        yield heat_table("q", "Q, in the map", q, scene.cloud, top)


class Update(Step):
    kind = "update-map"
    rate: Number
    boost: Number
    kl: Number
    before: Context[Array]
    places: Context[Array]
    scene: Context[Scene]

    def title(self) -> str:
        return "Iteration 1: let every pair pull or push"

    def text(self) -> str:
        cloud, weights = self.scene.cloud, weights_of(self.before)[0]
        gaps = self.boost.f * self.scene.p[0] - weights / weights_of(self.before).sum()
        pulling, pushing = np.flatnonzero(gaps > 1e-12), np.flatnonzero(gaps < -1e-12)
        forces = [f"{how} by {cloud.each(who)}" for how, who in (("pulled", pulling), ("pushed", pushing)) if len(who)]
        return sentences(
            "The gradient of KL is a sum of springs, Σ f(yᵢ − yⱼ) with f = 4(p − q)w: a pair pulls together where p is"
            " above q, and pushes apart where it is below.",
            self.boost != 1
            and f"For the first quarter of the run, p is multiplied by {self.boost}, so that groups form early.",
            f"So {cloud.called(0)} is {', and '.join(forces) or 'neither pulled nor pushed'}.",
            f"All move at once, against their gradients, with η = {self.rate}. Then KL {self.kl:=}.",
        )

    def working(self) -> Working:
        scene, cloud, weights = self.scene, self.scene.cloud, weights_of(self.before)
        springs = []
        for other in scene.others:
            p = named(
                "p", inexact(self.boost.f * scene.p[0, other]), scene.pair("joint", other) if self.boost == 1 else None
            )
            q, w = (
                named("q", inexact(weights[0, other] / weights.sum()), scene.pair("q", other)),
                term(inexact(weights[0, other])),
            )
            yield (line := calc(scene.pair("force", other), cloud.between("f", 0, other), pull(p, q, w)))
            springs.append(
                named("f", line.value, scene.pair("force", other)) * term(vector(self.before[0] - self.before[other]))
            )
        slope = gradient(self.boost.f * scene.p, self.before)[0]
        yield from first_move(cloud, springs, slope, self.before[0], self.rate)

    def frames(self) -> Frames:
        yield map_frame("The map after iteration 1", self.places, self.scene, self.before)
