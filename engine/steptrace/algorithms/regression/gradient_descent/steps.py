import math
from fractions import Fraction

import numpy as np

from steptrace.algorithms.common.descent import Descent, Move, Outcome, Repeat
from steptrace.algorithms.regression.gradient_descent.landscape import Landscape, thinned
from steptrace.algorithms.regression.gradient_descent.surface import SHOWN, Surface, is_usable
from steptrace.maths.calculation import apart, calc
from steptrace.maths.linear import Vector
from steptrace.maths.names import symbol
from steptrace.maths.number import Number, inexact, number
from steptrace.maths.terms import named, term
from steptrace.maths.words import listed, plural, sentences
from steptrace.trace.step import Context, Frames, Step, Working
from steptrace.trace.views import marks
from steptrace.trace.views.axes import Axis
from steptrace.trace.views.plot import Plot


def position(surface: Surface, point: Vector) -> str:
    return listed([f"{surface.name(i)} {x.as_decimal():=}" for i, x in enumerate(point)], 5)


def _rounded(x: float) -> Number:
    return number(Fraction(f"{x:.4g}")).as_decimal() if math.isfinite(x) else inexact(x)


def _trouble(surface: Surface, point: Vector) -> str:
    if max(abs(x.f) for x in point) > 1e6 or math.isinf(surface.value(point).f):
        return "the numbers are too large to work with"
    return "the function has no " + ("slope" if surface.value(point).finite else "value")


class Update(Step):
    kind = "update"
    point: Vector
    move: Context[Move]
    landscape: Context[Landscape]

    def title(self) -> str:
        return "Step downhill" if is_usable(self.move.slope) else "Stop"

    def text(self) -> str:
        move, surface = self.move, self.landscape.surface
        if not is_usable(move.slope):
            return f"Here {_trouble(surface, move.before)}, so no step can be taken."
        if move.after == move.before:
            return (
                "With no slope there is no step: the point stays where it is."
                if not any(move.slope.gradient)
                else "The step is too small to move the point."
            )
        changes = [
            "{} goes from {} to {}".format(surface.name(i), *apart(a.as_decimal(), b.as_decimal()))
            for i, (a, b) in enumerate(zip(move.before[:4], move.after[:4], strict=True))
            if a != b
        ]
        rate = move.optimiser.rate(move.number)
        return sentences(
            move.number == 1 and move.optimiser.why,
            move.number == 1 and move.optimiser.name != "plain" and "In the working, g is the slope.",
            move.number == 1 and len(move.before) > 1 and "All the slopes were found before anything moves.",
            rate != move.optimiser.learning_rate and f"The learning rate has decayed to {rate:~}.",
            f"So {listed(changes, 4)}." if changes else "Only later parameters move.",
        )

    def working(self) -> Working:
        move, surface = self.move, self.landscape.surface
        if not is_usable(move.slope):
            return
        optimiser = move.optimiser
        if optimiser.settings and optimiser.settings.decay and move.number > 1:
            working = term(optimiser.learning_rate) / (1 + term(optimiser.settings.decay) * (move.number - 1))
            yield calc("rate", symbol("learning_rate", "η"), working, optimiser.rate(move.number))
        for index, key in enumerate(surface.keys[:SHOWN]):
            name = surface.partial(index) if optimiser.name == "plain" else "g"
            slope = named(name, move.slope.gradient[index], ("gradient", key))
            yield from move.working(
                index, ("update", key), surface.name(index), slope, formula=move.number == 1 and not index
            )

    def frames(self) -> Frames:
        return self.landscape.frames(1) if self.move.number == 1 else ()


class Iteration(Repeat):
    kind = "iteration"
    landscape: Context[Landscape]

    def title(self) -> str:
        return f"Update {self.move.number}"

    def text(self) -> str:
        move, surface = self.move, self.landscape.surface
        if not is_usable(move.slope):
            return f"The last update led to {position(surface, move.before)}, where {_trouble(surface, move.before)}."
        turned = ""
        if move.number > 1 and move.slope.whole:
            last = self.landscape.path[move.number - 2]
            along = sum((b.f - a.f) * g.f for a, b, g in zip(last, move.before, move.slope.gradient, strict=True))
            turned = "It passed the lowest point on its way, so the slope now points back." * (along > 0)
        return sentences(
            move.trend(surface.noun) or f"On the next batch the loss is {move.slope.value:~}.",
            turned,
            (
                f"The new slope leads to {position(surface, move.after)}."
                if move.after != move.before
                else "The point stays where it is."
            ),
        )

    def frames(self) -> Frames:
        return self.landscape.frames(self.move.number)


class Finish(Step):
    kind = "finish"
    outcome: Outcome
    updates: int
    value: Number | None
    first_value: Number
    point: Context[Vector]
    descent: Context[Descent]
    landscape: Context[Landscape]

    def title(self) -> str:
        return "See why it diverged" if self.outcome == "diverged" else "See where it ended"

    def text(self) -> str:
        surface = self.landscape.surface
        where = f"After {plural(self.updates, 'update')}, {position(surface, self.point)}."
        if self.value is None or not self.value.finite or not is_usable(self.descent.last.slope):
            return f"{where} There {_trouble(surface, self.point)}, so the descent cannot go on. " + (
                self._too_fast()
                if self.value is None or self.value > self.first_value
                else "It was still going downhill: there may be no minimum that way."
            )
        old, new = apart(self.first_value.as_decimal(), self.value.as_decimal())
        if self.value == self.first_value:
            change = f"The {surface.noun} is {new}, as it was at the start."
        else:
            change = (
                f"The {surface.noun} has {'fallen' if self.value < self.first_value else 'risen'} from {old} to {new}."
            )
        return sentences(where, change, self._verdict(self.value))

    def _verdict(self, value: Number) -> str:
        last = self.descent.last
        if self.outcome == "converged":
            return "The slope is 0, so more updates would change nothing. " + self._kind_of_rest()
        if value > self.first_value or (value == self.first_value and last.after != last.before):
            return self._too_fast()
        if self.outcome == "diverged":
            return "It falls without end, so there is no minimum that way."
        if not last.slope.whole:
            return (
                "That is the loss on all the data. Each batch pulls towards its own best fit, so with a fixed rate the"
                " point jitters and need not settle."
            )
        first, now = (math.hypot(*[x.f for x in move.slope.gradient]) for move in (self.descent.first, last))
        if now < 1e-4 * first:
            return "The slope has all but vanished, so it has as good as converged. " + self._kind_of_rest()
        if value > last.slope.value:
            return "The last update overshot, and went uphill. " + self._too_fast()
        if self.updates > 1 and now < first:
            return (
                f"It stopped because the updates ran out. The last slope was {inexact(now / first):%} as steep as the"
                " first: the ground is levelling out."
            )
        return "It stopped because the updates ran out, and not because it found a minimum."

    def _bends(self) -> tuple[list[float], bool]:
        found = self.landscape.surface.curvature(self.point)
        return (np.linalg.eigvalsh(found[0]).tolist(), found[1]) if found else ([], False)

    def _kind_of_rest(self) -> str:
        bends, constant = self._bends()
        if bends and bends[0] > 1e-9 * bends[-1] > 0:
            return "It curves upwards all round, so this is a minimum" + (
                ", and the only one." if constant else ", though there may be a lower one elsewhere."
            )
        if bends and bends[0] < -1e-9 * abs(bends[-1]):
            return (
                f"But this is a {'maximum' if bends[-1] < 0 else 'saddle point'}, not a minimum: start a little to one"
                " side, and it would slide away."
            )
        return "The slope alone cannot tell whether this is the lowest point."

    def _too_fast(self) -> str:
        optimiser, name = self.descent.last.optimiser, symbol("learning_rate", "η")
        said = (
            "The slope only describes the ground close by, and these steps are long enough to jump over the low point."
        )
        bends, constant = self._bends()
        if constant and bends[-1] > 0 and optimiser.name == "plain" and self.descent.last.slope.whole:
            steepest, limit = (_rounded(x) for x in (bends[-1], 2 / bends[-1]))
            return (
                f"{said} Plain descent settles only if {name} is below {limit}, which is 2 over the greatest curvature,"
                f" {steepest}. Here {name} = {optimiser.learning_rate}."
            )
        return f"{said} Try a smaller learning rate than {optimiser.learning_rate}."

    def working(self) -> Working:
        if self.value is not None and self.value.finite:
            yield from self.landscape.surface.value_working(self.point, self.value, "final-value")

    def frames(self) -> Frames:
        surface, whole = self.landscape.surface, self.descent.last.slope.whole
        yield from self.landscape.frames(self.updates, arrow=False)
        values = [*self.descent.values[: self.updates], *[self.value] * whole]
        heights = [each.f for each in values if each is not None and each.finite]
        if heights:
            shown = thinned(len(heights))
            drawn = [marks.curve("values", shown, [heights[k] for k in shown])]
            if len(shown) <= 30:
                drawn.append(marks.points("dots", [f"after:{k}" for k in shown], shown, heights))
            what = surface.noun if whole else "loss of the batch"
            said = f"The {what} against the number of updates made."
            yield Plot("progress", "Progress", said, Axis("updates", whole=True), Axis(what), drawn, height=220).frame(
                said
            )
        if self.outcome != "diverged":
            yield from surface.last_frames(self.point)
