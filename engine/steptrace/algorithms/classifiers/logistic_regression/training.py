"""The steps of gradient descent on the log loss."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from steptrace.algorithms.classifiers._linear import Plane, line_of
from steptrace.algorithms.classifiers.logistic_regression.model import Logistic, Objective, chance, miss
from steptrace.algorithms.common.activations import exponentials, shift_of
from steptrace.algorithms.common.descent import Move, Outcome, Repeat, Slope
from steptrace.algorithms.common.hyperplane import linear_score
from steptrace.algorithms.common.scatter import row_ids
from steptrace.maths.calculation import apart, calc, text_of
from steptrace.maths.evaluate import evaluate
from steptrace.maths.functions import Array, abridged, ln, sigmoid, total
from steptrace.maths.names import Name, sub
from steptrace.maths.number import HALF, Number, inexact
from steptrace.maths.terms import Term, named, term, terms
from steptrace.maths.words import plural, rows, rows_word, sentences, spoken
from steptrace.trace.step import Context, Frames, Step, Working
from steptrace.trace.views import marks, table
from steptrace.trace.views.axes import Axis
from steptrace.trace.views.marks import Mark
from steptrace.trace.views.plot import Plot

_ROWS, _PARAMETERS = 8, 6


@dataclass(frozen=True, eq=False)
class Scene:
    objective: Objective
    plane: Plane

    @property
    def worked(self) -> range:
        return range(len(self.plane.data) if len(self.plane.data) <= _ROWS else 3)

    def name(self, model: Logistic, index: int) -> str:
        """A parameter's symbol: with several units, the class's number comes first."""
        unit, place = divmod(index, len(model.units[0]))
        own = [] if model.binary else [unit + 1]
        return "w" + sub(*own, place + 1) if place < len(self.plane.features) else "b" + (sub(*own) if own else "")

    @cached_property
    def plot(self) -> Plot:
        """With one feature and two classes, the rows stand at heights 0 and 1, under the curve of the probability."""
        data, classes = self.plane.data, self.objective.classes
        if data.planar or len(classes) > 2:
            return self.plane.plot
        dots = marks.points("rows", row_ids(data), data.features[0].floats, self.objective.targets[0], data.labels)
        said, y = (
            f"The {rows(len(data))}, at height 1 for {classes[0]} and else 0.",
            Axis(f"P({classes[0]})", -0.1, 1.1),
        )
        return Plot(
            "plot", "The fitted curve", said, Axis(data.features[0].heading), y, [dots], data.classes, height=240
        )

    def boundary(self, model: Logistic, before: bool = False) -> list[Mark]:
        if model.binary:
            (*w, b), threshold = model.point, self.objective.settings.threshold
            cut = (
                line_of(
                    "before" if before else "boundary",
                    w,
                    b - ln(threshold / (1 - threshold)),
                    "" if before else f"p = {threshold}",
                    before,
                )
                if 0 < threshold < 1
                else []
            )
            if len(w) > 1:
                return cut
            curve = marks.graph_of("curve" + ":before" * before, lambda x: sigmoid(w[0].f * x + b.f), dashed=before)
            return [curve] if before else [curve, *cut]

        def decide(x: Array, y: Array) -> Array:
            found: Array = (model.floats @ [*[x, y][: len(self.plane.features)], np.ones(len(x))]).argmax(axis=0)
            return found

        return [] if before or not any(model.point) else [marks.regions("regions", decide, model.classes)]


class PredictRows(Step):
    kind = "predict-rows"
    stage: Context[int]
    """The number of the update that follows, or 0 after the last."""
    model: Context[Logistic]
    scene: Context[Scene]

    def title(self) -> str:
        return f"Find each {rows_word(1)}'s probability"

    def text(self) -> str:
        classes, scene = self.model.classes, self.scene
        return sentences(
            (
                f"The score z = w·x + b is read as the log-odds of {spoken(classes[0])} (y = 1), and the sigmoid σ(z) ="
                " 1/(1 + exp(−z)) turns it into a probability p."
                if self.model.binary
                else (
                    "Each class has its own score z = w·x + b, and softmax shares out the probability in proportion to"
                    f" exp(z). The lines work the first class, {spoken(classes[0])}."
                )
            ),
            not any(self.model.point)
            and f"With all weights 0 the model knows nothing, and every p is 1/{len(classes)}.",
            len(scene.worked) < len(scene.plane.data)
            and f"The first {len(scene.worked)} of the {rows(len(scene.plane.data))} are worked.",
        )

    def working(self) -> Working:
        model, data = self.model, self.scene.plane.original
        for row in self.scene.worked:
            x, unit = self.scene.plane.data.point(row), model.units[0]
            if model.binary:
                working = chance(linear_score(terms(unit[:-1]), terms(x), term(unit[-1])))
            else:
                powers = exponentials(terms(z := model.scores(x)), shift_of(z))
                working = powers[0] / total(powers)
            yield calc(
                ("p", data.names[row]),
                Name("p at {}", data.called(row)),
                working,
                model.outputs(x)[0].as_decimal(),
                expand=model.binary,
            )

    def frames(self) -> Frames:
        model, scene, lines = self.model, self.scene, []
        for row in scene.worked:
            x, y = scene.plane.data.point(row), int(scene.objective.targets[0, row])
            p = model.outputs(x)[0].as_decimal()
            lines.append([scene.plane.original.tag(row), y, model.scores(x)[0], p, miss(p, y)])
        said = f"The score, the probability of {model.classes[0]} and the error of each {rows_word(1)}."
        shown = [table.row(str(row), cells) for row, cells in enumerate(lines)]
        yield table.Table(
            f"rows-{self.stage}", "Predictions", said, [rows_word(1), "y", "z", "p", "p − y"], shown
        ).frame(said)


class FindLoss(Step):
    kind = "find-loss"
    loss: Number
    model: Context[Logistic]
    scene: Context[Scene]

    def title(self) -> str:
        return "Find the loss"

    def text(self) -> str:
        objective, losses = self.scene.objective, self.scene.objective.forward(self.model)[1]
        worst = int(losses.argmax())
        return sentences(
            f"Each {rows_word(1)} pays −ln of the probability given to its true class: little for being right, and"
            " without limit for being sure and wrong.",
            f"The {objective.settings.reduction} of these{', plus the penalty λ‖w‖²/2,' * bool(objective.settings.l2)}"
            f" is {self.loss}.",
            int((losses > losses[worst] * 0.999).sum()) == 1 < len(losses)
            and f"The most, {inexact(losses[worst])}, is paid by {self.scene.plane.original.called(worst)}.",
        )

    def working(self) -> Working:
        scene, model, objective = self.scene, self.model, self.scene.objective
        losses, parts = objective.forward(model)[1], []
        for row in scene.worked:
            label = scene.plane.data.labels[row]
            p = model.probabilities(scene.plane.data.point(row))[label].as_decimal()
            parts.append(-ln(term(p)) if 1e-9 < p.f < 1 - 1e-6 else term(inexact(losses[row])))
        working = abridged(parts, inexact(losses.sum()), len(losses) - len(parts))
        working = working / objective.divisor if objective.divisor > 1 else working
        if objective.settings.l2:
            working += (
                term(objective.settings.l2) * total([weight**2 for unit in model.units for weight in unit[:-1]]) / 2
            )
        yield calc("loss", "L", working, self.loss)


class FindGradient(Step):
    kind = "find-gradient"
    gradient: tuple[Number, ...]
    slope: Context[Slope]
    scene: Context[Scene]

    def title(self) -> str:
        return "Find the gradient"

    def text(self) -> str:
        settings, model = self.scene.objective.settings, self.slope.detail
        steepest = max(range(len(self.gradient)), key=lambda index: abs(self.gradient[index].f))
        return sentences(
            f"The slopes of the logarithm and of the {'sigmoid' if model.binary else 'softmax'} cancel, which leaves"
            f" just the error p − y. A weight's gradient is the {settings.reduction} of error × its input, and the bias"
            " has the input 1.",
            bool(settings.l2) and "The penalty adds λw for each weight, but nothing for the bias.",
            (
                f"The steepest is that of {self.scene.name(model, steepest)}, which should go"
                f" {'down' if self.gradient[steepest] > 0 else 'up'}."
                if any(self.gradient)
                else "Every gradient is 0, so this is already the minimum."
            ),
            len(self.gradient) > _PARAMETERS and f"The first {_PARAMETERS} of the {len(self.gradient)} are worked.",
        )

    def working(self) -> Working:
        scene, objective, model = self.scene, self.scene.objective, self.slope.detail
        points = [scene.plane.data.point(row) for row in scene.worked]
        outputs, size = [model.outputs(x) for x in points], len(model.units[0])
        for index, gradient in enumerate(self.gradient[:_PARAMETERS]):
            unit, place = divmod(index, size)
            parts: list[Term] = [
                miss(term(p[unit].as_decimal()), y)
                for p, y in zip(outputs, objective.targets[unit].tolist(), strict=False)
            ]
            l2 = objective.settings.l2 * (place < size - 1)
            parts = [part * x[place] for part, x in zip(parts, points, strict=True)] if place < size - 1 else parts
            working = abridged(
                parts, (gradient - l2 * model.point[index]) * objective.divisor, len(scene.plane.data) - len(parts)
            )
            working = working / objective.divisor if objective.divisor > 1 else working
            working = working + term(l2) * model.point[index] if l2 else working
            # Near the minimum the sum cancels, and floats keep fewer digits of it than a line could show.
            sound = abs(evaluate(working).f - gradient.f) <= 1e-10 * abs(gradient.f)
            yield calc(
                ("gradient", index + 1), f"∂L/∂{scene.name(model, index)}", working if sound else gradient, gradient
            )


class UpdateWeights(Step):
    kind = "update-weights"
    move: Context[Move]
    scene: Context[Scene]

    def title(self) -> str:
        return "Step downhill"

    def text(self) -> str:
        return f"{self.move.optimiser.why} All the gradients were found first, from the old weights."

    def working(self) -> Working:
        for index, gradient in enumerate(self.move.slope.gradient[:_PARAMETERS]):
            name = self.scene.name(self.move.slope.detail, index)
            yield from self.move.working(
                index, ("new", index + 1), Name(name), named(f"∂L/∂{name}", gradient, ("gradient", index + 1))
            )

    def frames(self) -> Frames:
        scene, before = self.scene, self.move.slope.detail
        if scene.plane.flat and (before.binary or self.move.number == 1):
            drawn = [*scene.boundary(before, True), *scene.boundary(Logistic(before.classes, self.move.after))]
            yield scene.plot.frame("The model after the update.", add=drawn)


class Update(Repeat):
    kind = "update"

    def title(self) -> str:
        return f"Update {self.move.number}"

    def text(self) -> str:
        after = self.move.after
        found = (
            f"Another step gives w = {text_of(after[:-1])} and b = {after[-1]}."
            if self.move.slope.detail.binary and len(after) < 8
            else "Take another step from there."
        )
        return sentences(self.move.trend("loss"), found)


class Trained(Step):
    kind = "finish-training"
    outcome: Outcome
    losses: Context[Sequence[Number]]
    """Before each update, and after the last."""
    model: Context[Logistic]
    scene: Context[Scene]

    def title(self) -> str:
        return "See where training ends"

    def _wrong(self) -> list[int]:
        objective = self.scene.objective
        outputs = objective.forward(self.model)[0]
        wrong = (
            (outputs[0] > objective.settings.threshold.f) != objective.targets[0]
            if self.model.binary
            else outputs.argmax(axis=0) != objective.targets.argmax(axis=0)
        )
        return list(np.flatnonzero(wrong).tolist())

    def text(self) -> str:
        (first, last), wrong, size = (
            apart(self.losses[0], self.losses[-1]),
            len(self._wrong()),
            len(self.scene.plane.data),
        )
        settings = self.scene.objective.settings
        rises = sum(b > a for a, b in zip(self.losses, self.losses[1:], strict=False))
        return sentences(
            f"Over {plural(len(self.losses) - 1, 'update')} the loss goes from {first} to {last}, and the model gets"
            f" {size - wrong} of {rows(size)} right.",
            (
                "The gradient is 0, and the loss is convex, so no other weights do better."
                if self.outcome == "converged"
                else (
                    f"The loss rose at {plural(rises, 'update')}: the steps are too long and overshoot. Use a smaller"
                    " learning rate, or scale the features."
                    if rises
                    else (
                        f"With no {rows_word(1)} wrong and no l2, larger weights always lower the loss, so training"
                        " would never come to rest."
                        if not wrong and not settings.l2 and settings.threshold == HALF
                        else (
                            "The loss has all but stopped falling."
                            if self.losses[-2].f - self.losses[-1].f < 1e-6 * self.losses[-1].f
                            else "It is still falling, so more updates would improve the fit."
                        )
                    )
                )
            ),
        )

    def frames(self) -> Frames:
        scene = self.scene
        if scene.plane.flat:
            yield scene.plot.frame(
                "The final model, with the points that are wrong marked.",
                rejected=row_ids(scene.plane.data, self._wrong()[:100]),
                add=scene.boundary(self.model),
            )
        said = f"The loss goes from {self.losses[0]} to {self.losses[-1]}."
        places = sorted({*range(0, len(self.losses), len(self.losses) // 100 * 2 + 1), len(self.losses) - 1})
        curve = marks.curve("loss", places, [self.losses[place] for place in places])
        yield Plot(
            "loss", "The loss", said, Axis("updates", whole=True), Axis("loss", low=0), [curve], height=220
        ).frame(said)
