"""The steps from a query to its class."""

from collections.abc import Sequence

from steptrace.algorithms.classifiers.logistic_regression.model import Logistic, chance
from steptrace.algorithms.common.activations import exponentials, shift_of
from steptrace.algorithms.common.bars import bar_chart
from steptrace.algorithms.common.hyperplane import linear_score
from steptrace.algorithms.common.winners import foremost
from steptrace.maths.calculation import apart, calc
from steptrace.maths.functions import exp, ln, sigmoid, total
from steptrace.maths.linear import Vector
from steptrace.maths.names import Name
from steptrace.maths.number import HALF, ONE, Number
from steptrace.maths.terms import named, term, terms
from steptrace.maths.words import labels, sentences, spoken
from steptrace.trace.step import Context, Frames, Step, Working
from steptrace.trace.views import marks, table
from steptrace.trace.views.axes import Axis
from steptrace.trace.views.picture import Frame
from steptrace.trace.views.plot import Plot


def _curve(name: str, z: Number, p: Number, threshold: Number | None = None) -> Frame:
    reach = max(6.0, 1.15 * abs(z.f))
    said = f"The S-shaped sigmoid, with a star at z = {z}, where it is {p}."
    drawn: list[marks.Mark] = [
        marks.graph_of("sigmoid", sigmoid),
        marks.star("query", (z, p)),
        marks.label("query:label", (z, p), f"p = {p}"),
    ]
    if threshold is not None:
        drawn += [
            marks.line("threshold", (-reach, threshold), (reach, threshold), dashed=True),
            marks.label("threshold:label", (-0.65 * reach, threshold), f"threshold {threshold}", side="above"),
        ]
    return Plot(
        name, "The sigmoid", said, Axis("log-odds z", -reach, reach), Axis("p", -0.08, 1.08), drawn, height=240
    ).frame(said)


class FindScores(Step):
    kind = "find-log-odds"
    scores: tuple[Number, ...]
    query: Context[Vector]
    features: Context[Sequence[Name]]
    model: Context[Logistic]
    scaled: Context[bool]

    def title(self) -> str:
        return "Find the query's log-odds" if self.model.binary else "Find the query's scores"

    def text(self) -> str:
        if not self.model.binary:
            return (
                "Each class weighs the features in its own way, and adds its own bias. Only the differences between"
                " these scores matter."
            )
        z, label = self.scores[0], spoken(self.model.classes[0])
        parts = [weight * x for weight, x in zip(self.model.point, self.query, strict=False)]
        most, joint = foremost(map(abs, parts))
        return sentences(
            f"The weighted sum z = {z} is the log-odds of {label}: ln(p/(1 − p)).",
            (
                f"It is above 0, so {label} is more likely than not."
                if z > 0
                else f"It is below 0, so {label} is less likely than not."
                if z
                else "At 0 the odds are even."
            ),
            bool(parts[most])
            and len(parts) > 1
            and f"Among the features, the {joint}largest part, {parts[most]}, comes from {self.features[most]}.",
            bool(parts[most])
            and abs(self.model.point[most].f) < 20
            and (
                f"Each further unit of {'scaled ' * self.scaled}{self.features[most]} multiplies the odds by"
                f" exp({self.model.point[most]}) {exp(self.model.point[most]):=}."
            ),
        )

    def working(self) -> Working:
        for label, unit, z in zip(self.model.classes, self.model.units, self.scores, strict=False):
            key, name = ("z", Name("z")) if self.model.binary else (("z", label), Name("z({})", label))
            yield calc(
                key,
                name,
                linear_score(terms(unit[:-1]), terms(self.query), term(unit[-1])),
                z,
                expand=len(self.query) < 10,
            )

    def frames(self) -> Frames:
        if self.model.binary:
            said = "What each feature adds to the log-odds."
            lines = [
                table.row(str(i), [name, weight, x, weight * x])
                for i, (name, weight, x) in enumerate(
                    zip(self.features[: table.MOST_ROWS], self.model.point, self.query, strict=False)
                )
            ]
            lines.append(table.row("bias", ["bias", self.model.point[-1], 1, self.model.point[-1]]))
            yield table.Table("parts", "The parts of z", said, ["", "w", "x", "w × x"], lines).frame(said)


class Squash(Step):
    kind = "apply-sigmoid"
    probability: Number
    z: Context[Number]
    label: Context[str]

    def title(self) -> str:
        return "Turn it into a probability"

    def text(self) -> str:
        return sentences(
            (
                "The odds are exp(z), and the sigmoid σ(z) = 1/(1 + exp(−z)) turns them into a probability, which"
                f" always lies between 0 and 1. For {spoken(self.label)} it is {self.probability:%}."
                if 0 < self.probability.f < 1
                else (
                    "The sigmoid σ(z) = 1/(1 + exp(−z)) never reaches 0 or 1, but this far out it is too close to"
                    f" {round(self.probability.f)} to tell apart."
                )
            ),
            abs(self.z.f) > 4 and "The curve is nearly flat here, so a change in z hardly moves p.",
        )

    def working(self) -> Working:
        z, p = named("z", self.z, "z"), self.probability
        if abs(self.z.f) < 30:
            yield calc("odds", "odds", exp(z))
        working = 1 / (1 + exp(-z)) if 0 < abs(self.z.f) < 30 and p == sigmoid(self.z) else chance(z)
        yield calc(
            "probability", "p", working, p, expand=abs(self.z.f) < 30, unlike=ONE if 1e-9 < 1 - p.f < 0.001 else None
        )

    def frames(self) -> Frames:
        yield _curve("sigmoid", self.z, self.probability)


class ApplyThreshold(Step):
    kind = "apply-threshold"
    prediction: str | None
    threshold: Number
    squash: Context[Squash]

    def title(self) -> str:
        return "Compare with the threshold"

    def text(self) -> str:
        p, label = self.squash.probability, spoken(self.squash.label)
        if self.prediction is None:
            return (
                f"The probability is exactly the threshold, {p}, so the query is on the boundary and it is a tie. Books"
                f" that test p ≥ {p} answer {label}."
            )
        if self.threshold in (0, 1):
            return (
                f"The sigmoid never quite reaches {self.threshold}, so with that threshold the class is always"
                f" {spoken(self.prediction)}."
            )
        above = self.prediction == self.squash.label
        return sentences(
            "The probability {} is {side} the threshold {},".format(
                *apart(p, self.threshold), side="above" if above else "below"
            ),
            f"so the class is {spoken(self.prediction)}.",
            (
                "That is the same as asking whether z is above 0, so the boundary is straight."
                if self.threshold == HALF
                else bool(self.squash.z)
                and above != (p > HALF)
                and "The usual threshold of 0.5 would give the other answer."
            ),
        )

    def working(self) -> Working:
        if 0 < self.threshold < 1 and self.threshold != HALF:
            yield calc("threshold-z", "z at the threshold", ln(term(self.threshold) / (1 - term(self.threshold))))

    def frames(self) -> Frames:
        yield _curve("threshold", self.squash.z, self.squash.probability, self.threshold)


class ApplySoftmax(Step):
    kind = "apply-softmax"
    probabilities: dict[str, Number]
    top: Context[tuple[str, ...]]
    scores: Context[Sequence[Number]]

    def title(self) -> str:
        return "Share out the probability"

    def text(self) -> str:
        best = self.probabilities[self.top[0]]
        return sentences(
            "Softmax raises e to each score, which makes them all positive, and divides by the sum.",
            bool(shift_of(self.scores))
            and "The largest score is first taken from all, which changes no share and keeps the powers small.",
            (
                f"The order is kept, so {spoken(self.top[0])} wins, with {best:%}."
                if len(self.top) == 1
                else f"It is a tie between {labels(self.top)}, at {best:%} each."
            ),
        )

    def working(self) -> Working:
        powers = exponentials(
            [named("z", z, ("z", label)) for label, z in zip(self.probabilities, self.scores, strict=True)],
            shift_of(self.scores),
        )
        whole = calc("sum", "Σ exp(z)", total(powers))
        yield whole
        for power, (label, p) in zip(powers, self.probabilities.items(), strict=True):
            yield calc(("probability", label), Name("P({})", label), power / named("sum", whole.value, "sum"), p)

    def frames(self) -> Frames:
        classes, said = list(self.probabilities), "A bar for the probability of each class."
        bars = {f"class:{label}": p for label, p in self.probabilities.items()}
        x, y = Axis("", names=classes), Axis("probability", 0, 1)
        plot = bar_chart("probabilities", "Probabilities", said, bars, x, y, classes=classes)
        yield plot.frame(said, chosen=[f"class:{label}" for label in self.top])
