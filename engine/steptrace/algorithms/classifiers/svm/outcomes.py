"""The steps that use a machine, compare two, or say why there is none."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from steptrace.algorithms.classifiers._linear import Plane, star_at
from steptrace.algorithms.classifiers._margin import ReadSign
from steptrace.algorithms.classifiers.svm.boundary import known, score_at
from steptrace.algorithms.classifiers.svm.dual import Overlap
from steptrace.algorithms.classifiers.svm.machine import Machine
from steptrace.algorithms.classifiers.svm.pictures import Scene, boundary_of
from steptrace.algorithms.common.scatter import row_ids
from steptrace.maths.calculation import apart, calc, text_of
from steptrace.maths.functions import Array
from steptrace.maths.linear import Vector
from steptrace.maths.number import Number
from steptrace.maths.words import labels, listed, plural, rows_word, sentences, spoken
from steptrace.trace.flow import Skipped
from steptrace.trace.step import Context, Frames, Step, Working
from steptrace.trace.views import marks, table


def described(found: Machine | Overlap) -> str:
    if isinstance(found, Overlap):
        return "No boundary separates the two classes."
    if found.margin is None:
        return "The best w is 0, so there is no boundary."
    model = (
        f"The boundary has w = {text_of(found.w)} and b = {found.b}, with"
        if found.w and len(found.w) < 7
        else "The boundary has"
    )
    return f"{model} {plural(len(found.support), 'support vector')} and a margin of {found.margin}."


class Classify(ReadSign):
    scene: Context[Scene]

    def working(self) -> Working:
        working = score_at(self.scene, self.query, self.score)
        yield calc("score", self.scene.score, *known(working, self.score))

    def frames(self) -> Frames:
        said = f"The query, a star, has the score {self.score}."
        if self.scene.plane.flat:
            yield self.scene.frame(said, add=[star_at(self.query)])
        else:
            yield self.scene.along.frame(said, add=[marks.star("query", (self.score, 0.5))])


class FitMachine(Step):
    kind = "fit-machine"
    heading: str
    vote: str | None
    found: Context[Machine | Overlap]
    plane: Context[Plane]

    def title(self) -> str:
        return self.heading

    def text(self) -> str:
        return sentences(described(self.found), self.vote is not None and f"It votes for {spoken(self.vote)}.")

    def frames(self) -> Frames:
        if isinstance(self.found, Machine) and self.plane.flat:
            yield Scene(self.found, self.plane).frame(described(self.found), self.found.support)


class MorePairs(Step):
    kind = "more-pairs"
    pairs: int

    @classmethod
    def of(cls, skipped: Skipped) -> MorePairs:
        return cls(skipped.size)

    def title(self) -> str:
        return f"Fit {self.pairs} more pairs"

    def text(self) -> str:
        return "Each is solved and checked in the same way. The result lists them all."


class FitAll(Step):
    kind = "fit-all-rows"
    support_vectors: tuple[str, ...]
    left_out: Context[str]
    found: Context[Machine | Overlap | None]
    plane: Context[Plane]

    def title(self) -> str:
        return f"First fit with every {rows_word(1)}"

    def text(self) -> str:
        said = (
            described(self.found)
            if self.found
            else f"The machines have {plural(len(self.support_vectors), 'support vector')} between them."
        )
        return f"{said} The steps after this one start again without {self.left_out}."

    def frames(self) -> Frames:
        if isinstance(self.found, Machine) and self.plane.flat:
            yield Scene(self.found, self.plane).frame(described(self.found), self.found.support)


class CompareFits(Step):
    kind = "leave-out"
    row: str
    moved: bool
    margin_before: Number | None
    margin_after: Number | None
    place: Context[int]
    before: Context[Machine | Overlap]
    after: Context[Machine | Overlap]
    plane: Context[Plane]
    """With every row."""
    pair: Context[str]
    """For the title, where there are several machines."""

    def title(self) -> str:
        return f"See what leaving out {self.plane.original.called(self.place)} did" + self.pair

    @cached_property
    def _only_rescaled(self) -> bool:
        """Whether every score changed by the same factor, which keeps the boundary and moves only the margin."""
        before, after = self.before, self.after
        if isinstance(before, Overlap) or isinstance(after, Overlap) or not (before.margin and after.margin):
            return False
        factor = after.margin.f / before.margin.f
        return before.margin != after.margin and np.allclose(
            np.delete(before.places, self.place), factor * after.places, rtol=1e-9, atol=1e-9
        )

    @property
    def _effect(self) -> str:
        if self.margin_after is None:
            return f"there is {'still ' * (self.margin_before is None)}no boundary"
        if self.margin_before is None:
            return "a boundary appears"
        if not self.moved:
            return "the boundary stays put"
        return "the boundary stays, but the edges of its margin move" if self._only_rescaled else "the boundary moves"

    def text(self) -> str:
        before, called = self.before, self.plane.original.called(self.place)
        if isinstance(self.after, Overlap):
            return f"The classes overlap without {called} too, so there is still no hard margin."
        if isinstance(before, Overlap):
            return (
                f"With {called} no boundary separated the classes, and without it one does. That one {rows_word(1)} was"
                " enough to ruin a hard margin."
            )
        if not self.moved:
            why = (
                f"It lay beyond the margin with α = 0, so {called} was no support vector and added nothing to w."
                if self.place not in before.support
                else f"Although {called} was a support vector, the others hold the margin in the same place without it."
            )
            return sentences(
                why,
                self._effect.capitalize()
                + ("." if self.margin_after is None else f", and the margin is still {self.margin_after}."),
            )
        if self.margin_before is None or self.margin_after is None:
            change = f"Before: {described(before)} After: {described(self.after)}"
        elif self.margin_before == self.margin_after:
            change = f"The margin keeps its width, {self.margin_after}."
        else:
            change = "The margin {} from {} to {}.".format(
                "widens" if self.margin_after > self.margin_before else "narrows",
                *apart(self.margin_before, self.margin_after),
            )
        return sentences(
            (
                f"With α = {before.alphas[self.place]}, {called} was pushing on the fit. Without it {self._effect}."
                if self.place in before.alphas
                else f"With α = 0, {called} added nothing to w, but it did limit b. Without it {self._effect}."
            ),
            change,
            before.c is None and "A hard margin can never get narrower by losing a constraint.",
        )

    def frames(self) -> Frames:
        if self.plane.flat:
            drawn = boundary_of(self.after) if isinstance(self.after, Machine) else []
            if self.moved and isinstance(self.before, Machine) and not self._only_rescaled:
                drawn += boundary_of(self.before, "before", edges=False)
            said = f"The {rows_word(1)} left out is marked. Without it {self._effect}."
            yield self.plane.plot.frame(said, rejected=row_ids(self.plane.data, [self.place]), add=drawn)


class Vote(Step):
    kind = "vote"
    votes: dict[str, int] | None
    top: Context[tuple[str, ...]]
    found: Context[Sequence[Machine | Overlap]]
    plane: Context[Plane]
    query: Context[Vector | None]

    def title(self) -> str:
        return "Put the machines together"

    def text(self) -> str:
        failed = sum(isinstance(each, Overlap) for each in self.found)
        said = (
            f"One boundary has only two sides, so each pair of classes has its own machine, {len(self.found)} in all,"
            " and a query goes to the class with the most votes."
        )
        if failed:
            return (
                f"{said} But for {plural(failed, 'pair')} there is no hard margin, so no vote can be held. Give c for"
                " soft margins."
            )
        if self.votes is None:
            return said
        outcome = (
            f"So the class is {spoken(self.top[0])}."
            if len(self.top) == 1
            else f"It is a tie between {labels(self.top)}."
        )
        return (
            f"{said} The votes are"
            f" {listed([f'{count} for {spoken(label)}' for label, count in self.votes.items()], 10)}. {outcome}"
        )

    def frames(self) -> Frames:
        machines = [each for each in self.found if isinstance(each, Machine)]
        classes = self.plane.data.classes
        if self.plane.flat and len(machines) == len(self.found):

            def decide(x: Array, y: Array) -> Array:
                votes = np.zeros((len(classes), len(x)))
                for machine in machines:
                    scores = machine.surface([x, y][: len(self.plane.features)])
                    for side, wins in zip(machine.task.sides, (scores > 0, scores < 0), strict=True):
                        votes[classes.index(side)] += wins
                return np.where((votes == votes.max(axis=0)).sum(axis=0) == 1, votes.argmax(axis=0), -1)

            drawn = [
                marks.regions("regions", marks.pointwise(decide), classes),
                *([star_at(self.query)] if self.query else []),
            ]
            yield self.plane.plot.frame("The plane, shaded by the class that wins the vote at each place.", add=drawn)
        elif self.votes:
            said = "The votes for each class."
            lines = [table.row(str(place), pair, group=pair[0]) for place, pair in enumerate(self.votes.items())]
            yield table.Table("votes", "Votes", said, ["class", "votes"], lines, classes).frame(said)
