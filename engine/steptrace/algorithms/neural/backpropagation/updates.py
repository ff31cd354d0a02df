"""The steps that change the weights."""

from collections.abc import Sequence

from steptrace.algorithms.common.descent import Descent, Move, Repeat
from steptrace.algorithms.neural._layers import Layer, indexed
from steptrace.algorithms.neural.backpropagation.gradients import worked_weights
from steptrace.algorithms.neural.backpropagation.steps import Pass
from steptrace.maths.calculation import apart, calc
from steptrace.maths.linear import Vector
from steptrace.maths.names import Name, symbol
from steptrace.maths.number import Number
from steptrace.maths.terms import named, terms
from steptrace.maths.words import listed, plural, sentences
from steptrace.trace.step import Context, Frames, Step, Working
from steptrace.trace.views import marks
from steptrace.trace.views.axes import Axis
from steptrace.trace.views.plot import Plot

_WORKED_LAYERS = 5


class Update(Step):
    kind = "update-weights"
    move: Context[Move]
    state: Context[Pass]
    after: Context[Sequence[Layer]]
    biases: Context[bool]

    def title(self) -> str:
        return "Update the weights"

    def text(self) -> str:
        rate = f"{symbol('learning_rate', 'η')} = {self.move.optimiser.learning_rate}"
        whole = all(len(worked_weights(each)) == len(each.weights) * len(each.weights[0]) for each in self.after)
        return sentences(
            f"Again each weight moves against its gradient, with {rate}."
            if self.state.again
            else "Only now that every gradient is known does any weight change. A gradient points uphill, so each"
            f" weight moves the other way, by {rate} times its gradient.",
            "So does each bias." if self.biases else "The biases are held fixed.",
            (len(self.after) > _WORKED_LAYERS or not whole) and "The first are worked, and the others go the same way.",
        )

    def working(self) -> Working:
        start = 0
        for number, layer in enumerate(self.after[:_WORKED_LAYERS], 1):
            units, width, pairs = len(layer.weights), len(layer.weights[0]), worked_weights(layer)
            places: list[tuple[int, str, str, tuple[int, ...]]] = [
                (start + i * width + j, "", indexed("w", number, i, j), (number, i + 1, j + 1)) for i, j in pairs
            ]
            if self.biases:
                places += [
                    (start + units * width + i, "bias-", indexed("b", number, i), (number, i + 1))
                    for i in range(pairs[-1][0] + 1)
                ]
            for index, kind, name, key in places:
                gradient = named("∂L/∂" + name, self.move.slope.gradient[index], (f"{kind}gradient", *key))
                yield from self.move.working(
                    index, ("bias" if kind else "weight", *key), Name(name), gradient, formula=not index
                )
            start += units * (width + self.biases)

    def frames(self) -> Frames:
        scene = self.state.scene
        yield scene.diagram.frame("The network with its new weights and biases.", set=scene.weighted(self.after))


class AnotherPass(Repeat):
    kind = "another-pass"

    def title(self) -> str:
        return f"Pass {self.move.number}"

    def text(self) -> str:
        state: Pass = self.move.slope.detail[0]
        return sentences(
            "The weights have changed, so the old gradients no longer hold: go forward and back again.",
            f"The output is now {listed(state.flows[-1].outputs)}.",
            self.move.trend("loss"),
        )

    def frames(self) -> Frames:
        state: Pass = self.move.slope.detail[0]
        yield state.scene.diagram.frame(f"The values in pass {self.move.number}.", set=state.values)


class LossAfter(Step):
    kind = "loss-after"
    loss: Number
    output: Vector
    run: Context[Descent]
    state: Context[Pass]

    def title(self) -> str:
        return "See what it did to the loss"

    def text(self) -> str:
        start = self.run.values[0]
        before, after = apart(start, self.loss)
        if self.run.outcome == "converged":
            loss = self.state.loss
            stuck = "squared" in loss.name and not loss.l2 and bool(self.loss)
            verdict = sentences(
                f"Every weight's gradient is 0, so nothing moves any more, and the loss stays at {after}.",
                stuck and "The output is still wrong, but gradient descent cannot leave a flat spot.",
            )
        elif self.run.outcome == "diverged":
            verdict = (
                f"The loss has run away from {before} to {after}: each step overshoots by more than the last. Use a"
                " smaller learning rate."
            )
        elif self.loss > start:
            verdict = (
                f"The loss has risen from {before} to {after}: a step was too long, and overshot. Try a smaller"
                " learning rate."
            )
        else:
            verdict = (
                f"The loss has fallen from {before} to {after}." if self.loss < start else f"The loss is still {after}."
            )
        return (
            f"After {plural(self.run.last.number, 'update')}, a new forward pass gives {listed(self.output)}. {verdict}"
        )

    def working(self) -> Working:
        yield calc(
            "loss-after", "new L", self.state.loss_working(terms(self.output)), self.loss, unlike=self.run.values[0]
        )

    def frames(self) -> Frames:
        yield self.state.scene.diagram.frame(
            f"The new values, which end in {listed(self.output)}.", set=self.state.values
        )
        losses = [*self.run.values, self.loss]
        if len(losses) > 2:
            at = sorted({*range(0, len(losses), 1 + len(losses) // 150), len(losses) - 1})
            said = f"The loss against the number of updates, from {losses[0]} to {self.loss}."
            curve = marks.curve("loss", at, [losses[n] for n in at])
            yield Plot("loss", "The loss", said, Axis("updates", whole=True), Axis("loss"), [curve], height=220).frame(
                said
            )
