from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

from steptrace.algorithms.classifiers._linear import Plane, line_of, side_of
from steptrace.algorithms.classifiers.perceptron.training import Slip, State, Trainer, corrected
from steptrace.algorithms.common.hyperplane import linear_score
from steptrace.algorithms.common.scatter import data_table, row_id, row_ids
from steptrace.maths.calculation import Calculation, calc, text_of
from steptrace.maths.linear import Vector
from steptrace.maths.names import symbol
from steptrace.maths.number import Number
from steptrace.maths.terms import Key, named, term, terms
from steptrace.maths.words import listed, plural, rows, rows_word, sentences, spoken
from steptrace.trace.flow import Skipped
from steptrace.trace.step import Context, Frames, Step, Working
from steptrace.trace.views import table
from steptrace.trace.views.marks import Mark

FEW = 12
"""Up to this many rows, a pass shows every visit. Past it, only its first mistakes."""


@dataclass(frozen=True, eq=False)
class Scene:
    trainer: Trainer
    plane: Plane
    sides: tuple[str, str]

    @property
    def sign_rule(self) -> bool:
        return self.trainer.settings.rule == "sign"

    def target(self, sign: int) -> str:
        return ("+1" if sign > 0 else "−1") if self.sign_rule else "1" if sign > 0 else "0"

    def said(self, point: Vector) -> str:
        return f"w = {text_of(point[:-1])} and b = {point[-1]}" if len(point) < 8 else f"b = {point[-1]}"

    def line(self, point: Vector, before: bool = False) -> list[Mark]:
        drawn = line_of("before" if before else "boundary", point[:-1], point[-1], before=before)
        shaded = drawn and not before and self.sides[0] in self.plane.plot.classes
        return [side_of(point[:-1], point[-1], self.sides[0]), *drawn] if shaded else drawn

    def movement(self, before: State, after: State) -> str:
        """What a change of weights does to the drawn line."""
        old, new = self.trainer.numbers(before), self.trainer.numbers(after)
        if old == new:
            return "the weights end as they began"
        if not any(new[:-1]):
            return "w is now 0, so there is no line"
        if not any(old[:-1]):
            return "the solid line appears, where there was none"
        if any(a * d != b * c for (a, b), (c, d) in combinations(zip(old, new, strict=True), 2)):
            return "the line moves from the dashed one to the solid one"
        return "the weights change, but the line stays in place"

    def score(self, key: Key, point: Vector, x: Vector) -> Calculation:
        return calc(key, "w·x + b", linear_score(terms(point[:-1]), terms(x), term(point[-1])))


class Start(Step):
    kind = "start"
    weights: Vector
    bias: Number
    scene: Context[Scene]

    def title(self) -> str:
        return "Set up the unit"

    def text(self) -> str:
        scene, settings, (one, other) = self.scene, self.scene.trainer.settings, map(spoken, self.scene.sides)
        rate = symbol("learning_rate", "η")
        return sentences(
            f"Set y = {scene.target(1)} for class {one}, and y = {scene.target(-1)} for class {other}.",
            (
                f"A {rows_word(1)} is a mistake when y(w·x + b) ≤ 0, and then {rate}yx is added to w."
                if scene.sign_rule
                else f"The unit fires, ŷ = 1, when w·x + b ≥ 0. After a mistake, {rate}(y − ŷ)x is added to w."
            ),
            "The bias learns like a weight whose input is always 1." if settings.fit_bias else "The bias stays fixed.",
            f"With {rate} = {settings.learning_rate}, go through the {rows_word()} in order, again and again, until a"
            " whole pass has no mistake.",
            not any(self.weights) and "The weights start at 0, so there is no line yet.",
        )

    def working(self) -> Working:
        yield calc("start/w", "w", self.weights, self.weights)
        yield calc("start/b", "b", self.bias, self.bias)

    def frames(self) -> Frames:
        plane, said = self.scene.plane, f"The {rows(len(self.scene.plane.data))} before any learning."
        yield (
            plane.plot.frame(said, add=self.scene.line(self.scene.trainer.start))
            if plane.flat
            else data_table(plane.data, said).frame(said)
        )


class Visit(Step):
    kind = "visit-row"
    row: str
    mistake: bool
    place: Context[int]
    before: Context[State]
    after: Context[State]
    scene: Context[Scene]

    def title(self) -> str:
        return f"{'Correct' if self.mistake else 'Try'} {self.scene.plane.original.called(self.place)}"

    def _score(self, state: State) -> Number:
        *w, b = self.scene.trainer.numbers(state)
        return linear_score(w, self.scene.plane.data.point(self.place), b)

    def text(self) -> str:
        scene, sign, score = self.scene, self.scene.trainer.signs[self.place], self._score(self.before)
        seen = (
            f"The score is {score}, and y = {scene.target(sign)}"
            if scene.sign_rule
            else f"The score is {score}, so ŷ = {int(score >= 0)}, and y = {scene.target(sign)}"
        )
        if not self.mistake:
            return f"{seen}. That is right, so nothing changes."
        new = self._score(self.after)
        return sentences(
            f"{seen}: a mistake"
            + (
                "."
                if score
                else (
                    ", because a score of 0 is on neither side."
                    if scene.sign_rule
                    else ", because a score of exactly 0 fires."
                )
            ),
            (
                f"The correction {'raises' if sign > 0 else 'lowers'} this {rows_word(1)}'s score, to {new}."
                if new != score
                else "But x is all zeros and the bias is fixed, so no correction can change its score."
            ),
            new != score and scene.trainer.is_wrong(new, sign) and "That is not yet enough to put it right.",
        )

    def working(self) -> Working:
        trainer, x = self.scene.trainer, self.scene.plane.data.point(self.place)
        before, after, sign = trainer.numbers(self.before), trainer.numbers(self.after), trainer.signs[self.place]
        yield self.scene.score(("score", self.row), before, x)
        if self.mistake:
            rate = named(symbol("learning_rate", "η"), trainer.settings.learning_rate)
            yield calc(("w", self.row), "new w", corrected(term(before[:-1]), rate, sign, x), after[:-1])
            if trainer.settings.fit_bias:
                yield calc(("b", self.row), "new b", corrected(term(before[-1]), rate, sign, 1), after[-1])

    def frames(self) -> Frames:
        scene, here = self.scene, [row_id(self.scene.plane.data, self.place)]
        if scene.plane.flat:
            line = scene.line(scene.trainer.numbers(self.after))
            if self.mistake:
                yield scene.plane.plot.frame(
                    f"The marked point was wrong. After the correction, {scene.movement(self.before, self.after)}.",
                    current=here,
                    add=[*scene.line(scene.trainer.numbers(self.before), True), *line],
                )
            else:
                yield scene.plane.plot.frame("The marked point is right, and nothing changes.", chosen=here, add=line)


class Pass(Step):
    kind = "pass"
    number: int
    mistakes: int
    total: Context[int]
    """The mistakes so far, with these."""
    before: Context[State]
    after: Context[State]
    slips: Context[Sequence[Slip]]
    """Only the first few."""
    scene: Context[Scene]

    def title(self) -> str:
        return f"Pass {self.number}: {plural(self.mistakes, 'mistake') if self.mistakes else 'no mistakes'}"

    def text(self) -> str:
        scene = self.scene
        if not self.mistakes:
            return f"Every {rows_word(1)} is classified correctly, so nothing changes, and nothing ever would again."
        names = [scene.plane.original.called(slip.row) for slip in self.slips]
        return sentences(
            f"The unit is wrong on {listed([*names, *range(self.mistakes - len(names))])}, and is corrected"
            f" {'each time' if self.mistakes > 1 else 'there'} before it goes on. It ends with"
            f" {scene.said(scene.trainer.numbers(self.after))}.",
            (
                ("The corrections cancel out." if self.mistakes > 1 else "That correction is 0, so nothing moves.")
                if self.after == self.before
                else self.number == 1
                and f"A correction can spoil {rows_word()} that were right, so another pass is needed to be sure."
            ),
        )

    def frames(self) -> Frames:
        scene, trainer, data = self.scene, self.scene.trainer, self.scene.plane.original
        if scene.plane.flat:
            drawn = [
                *scene.line(trainer.numbers(self.before), True) * bool(self.mistakes),
                *scene.line(trainer.numbers(self.after)),
            ]
            said = (
                f"Over this pass, {scene.movement(self.before, self.after)}."
                if self.mistakes
                else "Every point is classified correctly."
            )
            yield scene.plane.plot.frame(said, current=row_ids(data, [slip.row for slip in self.slips]), add=drawn)
        changes, point, lines = dict(self.slips), trainer.numbers(self.before), []
        for row in range(len(data)) if len(data) <= FEW else changes:
            score = linear_score(point[:-1], scene.plane.data.point(row), point[-1])
            point = trainer.numbers(changes[row]) if row in changes else point
            lines.append(
                table.row(
                    str(row),
                    [
                        data.tag(row),
                        scene.target(trainer.signs[row]),
                        score,
                        "wrong" if row in changes else "right",
                        text_of(point[:-1]) if len(point) < 8 else "…",
                        point[-1],
                    ],
                )
            )
        if lines:
            said, more = f"The score of each {rows_word(1)}, and the weights after it.", self.mistakes - len(changes)
            columns = [rows_word(1), "y", "score", "verdict", "w after", "b after"]
            yield table.Table(
                f"pass-{self.number}",
                f"Pass {self.number}",
                said,
                columns,
                lines,
                note=f"And {plural(more, 'more mistake')}." * bool(more),
            ).frame(said, current=list(map(str, changes)))


class MorePasses(Step):
    kind = "more-passes"
    skipped: Context[Skipped]

    def title(self) -> str:
        return f"Passes {self.skipped.first.number} to {self.skipped.last.number}"

    def text(self) -> str:
        first, last = self.skipped.first, self.skipped.last
        return (
            f"These go the same way, with {last.total - first.total + first.mistakes} corrections between them. They"
            f" end with {last.scene.said(last.scene.trainer.numbers(last.after))}."
        )
