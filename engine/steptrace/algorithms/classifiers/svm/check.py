"""The steps that check every constraint, and measure the slack."""

from functools import cached_property

import numpy as np

from steptrace.algorithms.classifiers.svm.boundary import known, score_at
from steptrace.algorithms.classifiers.svm.pictures import WORKED, Scene
from steptrace.algorithms.common.hyperplane import hinge, place_of
from steptrace.maths.calculation import calc
from steptrace.maths.functions import abridged
from steptrace.maths.names import Name
from steptrace.maths.number import ZERO, Number
from steptrace.maths.terms import named, term
from steptrace.maths.words import agree, rows, rows_word, sentences
from steptrace.trace.step import Context, Frames, Step, Working
from steptrace.trace.views import marks, table
from steptrace.trace.views.marks import Mark


class CheckConstraints(Step):
    kind = "check-constraints"
    scene: Context[Scene]

    def title(self) -> str:
        return f"Check every {rows_word(1)}"

    @cached_property
    def _shown(self) -> list[int]:
        places = self.scene.machine.places
        if len(places) <= WORKED:
            return list(range(len(places)))
        return sorted(np.argsort(np.round(np.abs(places - 1), 9), kind="stable")[:6].tolist())

    def text(self) -> str:
        machine = self.scene.machine
        size, edge, inside = len(machine.places), len(machine.edge), len(machine.inside)
        beyond = size - edge - inside
        return sentences(
            "The guess is right only if y times the score is exactly 1 where α was solved for, and at least 1 where"
            " α = 0" + (", and at most 1 where α = C." if machine.c else "."),
            f"{'Both' if size == 2 else f'All {size}'} pass: {edge or 'none'} on an edge"
            + f", {inside} short of it" * bool(inside)
            + f" and {beyond or 'none'} beyond.",
            "The problem is convex, so these conditions (Karush–Kuhn–Tucker) prove that no other boundary is better.",
            machine.unique is False
            and (
                f"More {rows_word()} lie on the edges than it takes to fix them, so the multipliers are not unique:"
                " they can be shared out in other ways that give the same w."
            ),
            machine.unique is None
            and f"So many {rows_word()} lie on the edges that other multipliers may give the same w.",
            size > WORKED and f"The {len(self._shown)} nearest to an edge are worked.",
        )

    def working(self) -> Working:
        scene, machine, data = self.scene, self.scene.machine, self.scene.plane.original
        for row in self._shown:
            y, placed = machine.task.signs[row], machine.placed(row)
            working = y * score_at(scene, scene.point(row), placed * y)
            yield calc(("row", data.names[row]), Name("y·score at {}", data.called(row)), *known(working, placed))

    def frames(self) -> Frames:
        scene, machine, data = self.scene, self.scene.machine, self.scene.plane.original
        lines, touching = [], []
        for row in self._shown:
            placed = machine.placed(row)
            lines.append(
                table.row(
                    str(row),
                    [data.tag(row), machine.alphas.get(row, ZERO), placed, place_of(placed)],
                    group=data.labels[row],
                )
            )
            touching += [str(row)] * (placed <= 1)
        said = f"Each {rows_word(1)} with its multiplier and its place. The support vectors are marked."
        yield table.Table(
            f"{scene.plane.name}-check", "The check", said, [rows_word(1), "α", "y·score", "place"], lines, data.classes
        ).frame(said, chosen=touching)


class MeasureSlack(Step):
    kind = "measure-slack"
    slack: Number
    separable: bool | None
    scene: Context[Scene]

    def title(self) -> str:
        return "Measure the slack"

    def text(self) -> str:
        scene, machine = self.scene, self.scene.machine
        if not machine.inside:
            return (
                f"No {rows_word(1)} falls short of its edge, so every slack is 0. At this price it never pays to give"
                " way, and the answer is the hard margin's."
            )
        short, wrong = len(machine.inside), machine.wrong
        return sentences(
            f"The slack ξ = 1 − y·score says how far a {rows_word(1)} falls short of its edge: below 1 it is still on"
            " its own side, and above 1 it is misclassified.",
            f"Here {rows(short)} {agree(short, 'has', 'have')} slack, and {scene.called(wrong)}"
            f" {agree(len(wrong) or 1, 'is', 'are')} misclassified.",
            self.separable is True
            and (
                "A hard margin exists, but the slack costs less than the narrower margin would. A large enough C"
                " would remove it."
            ),
            self.separable is False and "No hard margin exists, so some slack is needed whatever C is.",
            short > WORKED and f"The first {WORKED} are worked.",
        )

    def working(self) -> Working:
        machine, data, parts = self.scene.machine, self.scene.plane.original, []
        for row in machine.inside[:WORKED]:
            key, slack = ("slack", data.names[row]), 1 - machine.placed(row)
            yield calc(key, Name("ξ at {}", data.called(row)), hinge(term(machine.placed(row))), slack)
            parts.append(named("ξ", slack, key))
        yield calc("slack", "Σξ", abridged(parts, self.slack, len(machine.inside) - len(parts)), self.slack)
        cost = named("‖w‖²", machine.squared_norm) / 2 + named("C", machine.c or ZERO) * named(
            "Σξ", self.slack, "slack"
        )
        yield calc("cost", "cost", cost, formula=True)

    def frames(self) -> Frames:
        scene, machine = self.scene, self.scene.machine
        drawn: list[Mark] = []
        roomy = scene.plane.data.planar and scene.plane.true_angles and len(machine.inside) <= WORKED
        if machine.w is not None and machine.margin and roomy:
            for row, slack in machine.slacks.items():
                start, reach = scene.plane.data.floats[row], slack.f * machine.task.signs[row] / machine.squared_norm.f
                end = [x + reach * weight.f for x, weight in zip(start, machine.w, strict=True)]
                drawn += [
                    marks.arrow(f"slack:{row}", start.tolist(), end),
                    marks.label(f"slack:{row}:label", end, f"ξ = {slack}"),
                ]
        said = f"The {rows_word()} with slack are marked" + (", each with an arrow to its own edge." if drawn else ".")
        yield scene.frame(said if machine.inside else "Nothing lies inside the margin.", machine.inside, add=drawn)
