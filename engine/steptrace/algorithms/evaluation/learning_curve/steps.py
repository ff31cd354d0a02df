"""Explains learning curves."""

from collections.abc import Sequence

from steptrace.algorithms.common.validation.curves import curves
from steptrace.algorithms.common.validation.scoring import NAMES, give_or_take, merit, shown
from steptrace.algorithms.common.validation.steps import mean_line, tabled
from steptrace.algorithms.common.validation.trials import Run
from steptrace.algorithms.evaluation.learning_curve.problem import Curve, Problem
from steptrace.maths.calculation import calc
from steptrace.maths.number import Number, ratio
from steptrace.maths.terms import named
from steptrace.maths.words import rows, rows_word, sentences
from steptrace.trace.step import Context, Frames, Step, Working
from steptrace.trace.views.axes import Axis


class TrySize(Step):
    kind = "try-size"
    size: int
    train: Number | None
    validation: Number | None
    before: Context[Run | None]
    run: Context[Run]
    problem: Context[Problem]

    def title(self) -> str:
        return f"Train on {rows(self.size)}"

    def _change(self) -> str:
        if self.before is None or self.before.mean is None or self.validation is None:
            return ""
        was, now = (merit(score, self.problem.measure) for score in (self.before.mean, self.validation))
        if was == now:
            return "Validation has not changed."
        return f"Validation has {'improved' if now > was else 'worsened'}, from {self.before.mean:~}."

    def text(self) -> str:
        metric, plan = self.problem.measure, self.problem.plan
        perfect = self.train == (0 if metric == "mse" else 1)
        return sentences(
            self.before is None
            and f"To see what more data is worth, ration it: each {plan.unit} trains on the first {self.size} of its"
            f" training {rows_word()}, and keeps its whole test.",
            f"The mean {NAMES[metric]} is {shown(self.train)} on the {rows_word(self.size)} trained on, and"
            f" {shown(self.validation)} on the held-out {rows_word()}.",
            self._change(),
            perfect
            and self.train != self.validation
            and (self.before is None or self.before.training != self.train)
            and "The perfect training score shows only that the model can remember what it was given.",
            len(plan.classes) > 1
            and len(plan.counts(plan.train(0, self.size))) == 1
            and f"The first {plan.unit} meets only one class, so it cannot learn to tell the classes apart.",
        )

    def working(self) -> Working:
        yield from mean_line("train", "training score", [trial.training for trial in self.run.trials])
        yield from mean_line("validation", "validation score", self.run.scores)

    def frames(self) -> Frames:
        yield tabled(f"folds-{self.size}", self.run, self.problem.plan)


class MoreSizes(Step):
    kind = "more-sizes"
    first: int
    last: int

    def title(self) -> str:
        return f"Go on from {self.first} to {rows(self.last)}"

    def text(self) -> str:
        return "Each size adds a point to both curves in the same way."


class ReadCurves(Step):
    kind = "read-curves"
    gap: Number | None
    curve: Context[Curve]
    runs: Context[Sequence[Run]]
    problem: Context[Problem]

    def title(self) -> str:
        return "Read the gap between the curves"

    def _ends(self) -> list[int]:
        """The places of the largest size and of the next."""
        sizes = self.curve.sizes
        return [sizes.index(size) for size in sorted(set(sizes), reverse=True)[:2]]

    def text(self) -> str:
        curve, metric, (last, *before) = self.curve, self.problem.measure, self._ends()
        train, validation = curve.train[last], curve.validation[last]
        if train is None or validation is None or self.gap is None:
            return (
                "At the largest size a score is undefined, so there is no gap to read. Try larger folds, or another"
                " metric."
            )
        target = self.problem.rows.target
        # An error has units, so it is judged against that of always guessing the mean.
        unit = target.scatter(target) / len(target) if metric == "mse" else ratio(1)
        shortfall, wide = train if metric == "mse" else 1 - train, self.gap * 10 > unit
        if wide:
            meaning = (
                f"That is a wide gap: the model does much better on {rows_word()} that it has seen, so it overfits"
                " (high variance). More data or a simpler model should narrow it."
            )
        elif shortfall * 5 > unit:
            meaning = (
                f"The model is weak even on its training {rows_word()}, and not much worse on new ones, so it underfits"
                " (high bias). A richer model or better features should help more than further data."
            )
        else:
            meaning = (
                "The training score is good and validation is not much worse, so what the model has learnt carries"
                f" over to new {rows_word()}."
            )
        earlier = curve.validation[before[0]] if before else None
        trend = ""
        if earlier is not None:
            trend = (
                f"Validation was still improving at the end, from {earlier:~}."
                if merit(validation, metric) > merit(earlier, metric)
                else f"The last {rows_word()} added did not improve validation, which was {earlier:~} before."
            )
        scale = f"For scale, always guessing the mean would give {unit:~}." * (metric == "mse")
        return sentences(
            f"With {rows(curve.sizes[last])}, the model's {NAMES[metric]} is {train:~} in training and {validation:~}"
            " in validation.",
            give_or_take(self.runs[last].scores, self.problem.variance),
            scale,
            meaning,
            trend,
        )

    def working(self) -> Working:
        last = self._ends()[0]
        train, validation = self.curve.train[last], self.curve.validation[last]
        if train is not None and validation is not None:
            seen, unseen = named("training", train), named("validation", validation)
            yield calc("gap", "gap", unseen - seen if self.problem.measure == "mse" else seen - unseen, formula=True)

    def frames(self) -> Frames:
        plot = curves(
            "curves",
            "Learning curves",
            Axis(f"training {rows_word()}", whole=True),
            NAMES[self.problem.measure],
            self.curve.sizes,
            self.runs,
        )
        yield plot.frame(
            f"Both scores against the number of training {rows_word()}. They end with a gap of {shown(self.gap)}."
        )


class CurveOfModel(Step):
    kind = "curve-of-model"
    model: str
    validation: Number | None

    def title(self) -> str:
        return f"Draw the curves of {self.model}"

    def text(self) -> str:
        return (
            f"On the same splits and sizes as the others, it ends with a validation score of {shown(self.validation)}."
        )
