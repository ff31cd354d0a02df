"""The steps of gradient descent on the log loss."""

from steptrace.algorithms.classifiers.logistic_regression.model import Logistic, chance, miss
from steptrace.algorithms.classifiers.logistic_regression.pictures import Scene
from steptrace.algorithms.common.activations import exponentials, shift_of
from steptrace.algorithms.common.descent import Move, Repeat, Slope
from steptrace.algorithms.common.hyperplane import linear_score
from steptrace.algorithms.common.winners import foremost
from steptrace.maths.calculation import calc, text_of
from steptrace.maths.evaluate import evaluate
from steptrace.maths.functions import abridged, ln, total
from steptrace.maths.names import Name
from steptrace.maths.number import Number, inexact
from steptrace.maths.terms import Term, named, term, terms
from steptrace.maths.words import rows, rows_word, sentences, spoken
from steptrace.trace.step import Context, Frames, Step, Working
from steptrace.trace.views import table

_PARAMETERS = 6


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
        steepest, joint = foremost(map(abs, self.gradient))
        return sentences(
            f"The slopes of the logarithm and of the {'sigmoid' if model.binary else 'softmax'} cancel, which leaves"
            f" just the error p − y. A weight's gradient is the {settings.reduction} of error × its input, and the bias"
            f" {'has the input 1' if settings.fit_bias else 'stays fixed'}.",
            bool(settings.l2) and "The penalty adds λw for each weight, but nothing for the bias.",
            (
                f"The {joint}steepest is that of {self.scene.name(model, steepest)}, which should go"
                f" {'down' if self.gradient[steepest] > 0 else 'up'}."
                if any(self.gradient)
                else "Every gradient is 0, so this is already the minimum."
            ),
            (count := len(self.scene.objective.learning(model))) > _PARAMETERS
            and f"The first {_PARAMETERS} of the {count} are worked.",
        )

    def working(self) -> Working:
        scene, objective, model = self.scene, self.scene.objective, self.slope.detail
        points = [scene.plane.data.point(row) for row in scene.worked]
        outputs, size = [model.outputs(x) for x in points], len(model.units[0])
        for index in objective.learning(model)[:_PARAMETERS]:
            (unit, place), gradient = divmod(index, size), self.gradient[index]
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
        model = self.move.slope.detail
        for index in self.scene.objective.learning(model)[:_PARAMETERS]:
            name, gradient = self.scene.name(model, index), self.move.slope.gradient[index]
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
