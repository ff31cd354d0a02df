"""Where a descent ended, and why."""

import math
from fractions import Fraction
from functools import cached_property

import numpy as np

from steptrace.algorithms.common.descent import Descent, Outcome
from steptrace.algorithms.regression.gradient_descent.landscape import Landscape, thinned
from steptrace.algorithms.regression.gradient_descent.steps import HUGE, position, trouble
from steptrace.algorithms.regression.gradient_descent.surface import is_usable
from steptrace.errors import InputError
from steptrace.maths.calculation import apart
from steptrace.maths.functions import Array
from steptrace.maths.linear import Vector
from steptrace.maths.names import symbol
from steptrace.maths.number import Number, inexact, number
from steptrace.maths.words import listed, plural, rows_word, sentences
from steptrace.trace.flow import answer
from steptrace.trace.step import Context, Frames, Step, Working
from steptrace.trace.views import marks
from steptrace.trace.views.axes import Axis
from steptrace.trace.views.plot import Plot

_RECHECKED = 50


def _rounded(x: float) -> Number:
    return number(Fraction(f"{x:.4g}")).as_decimal() if math.isfinite(x) else inexact(x)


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
            stuck = f"{where} There {trouble(surface, self.point)}, so the descent cannot go on."
            if self.value is None and max(abs(x.f) for x in self.point) <= HUGE:
                return f"{stuck} The slope gives no warning of where a function ends. A smaller learning rate may help."
            if self.value is None or self.value > self.first_value:
                return f"{stuck} {self._too_fast()}"
            return f"{stuck} It was still going downhill: there may be no minimum that way."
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
            if self.outcome == "diverged" or last.slope.whole or self._overshoots_a_batch():
                return self._too_fast()
            return (
                "The steps are not too long for their own batches. But a batch sees only part of the data, and a step"
                " that helps it can raise the loss on the whole."
            )
        if self.outcome == "diverged":
            return "It falls without end, so there is no minimum that way."
        if not last.slope.whole:
            return "That is the loss on all the data. " + self._pull_of_batches(value)
        surface = self.landscape.surface
        first, now = (math.hypot(*surface.steepness(point)) for point in (surface.start, self.point))
        if now < 1e-4 * first:
            return self._nearly_level()
        if value > last.slope.value:
            return "The last update overshot, and went uphill. " + self._too_fast()
        return sentences(
            "It stopped because the updates ran out, and not because it found a minimum.",
            now < first / 2 and f"The slope is now {inexact(now / first):%} as steep as at the start.",
            self._bends[1] and self._bottom is not None and f"The minimum is at {self._bottom_said()}.",
        )

    def _overshoots_a_batch(self) -> bool:
        """Whether any of the latest updates raised the loss of its own batch, or crossed to where it is as high."""
        surface, path = self.landscape.surface, self.landscape.path
        return any(
            path[t] != path[t - 1] and answer(surface.slope(path[t], t)).value >= self.descent.values[t - 1]
            for t in range(1, self.updates + 1)[-_RECHECKED:]
        )

    def _pull_of_batches(self, value: Number) -> str:
        surface, optimiser = self.landscape.surface, self.descent.last.optimiser
        if not value:
            return sentences(
                f"Every {rows_word(1)} is fitted exactly, so no batch pulls on the point.", self._carried_on()
            )
        slope, found = surface.steepness(self.point), surface.curvature(self.point)
        if found and np.isfinite(found[0]).all():
            gain = slope @ np.linalg.lstsq(found[0], slope, rcond=None)[0] / 2
            if math.isclose(gain, value.f, rel_tol=1e-9):
                return "One model fits all of it exactly, or all but, so the batches agree on where to settle."
        return "Each batch pulls towards its own best fit, so " + (
            "the point jitters, though less as the rate decays."
            if optimiser.rate(2) < optimiser.learning_rate
            else "with a fixed rate the point jitters and need not settle."
        )

    def _carried_on(self) -> str:
        """Where the ground is level, an optimiser's memory can still move the point far."""
        last, surface, optimiser = self.descent.last, self.landscape.surface, self.descent.last.optimiser
        slopes = map(inexact, surface.steepness(self.point))
        try:
            kept = [
                optimiser.update(*each, last.number)[1]
                for each in zip(last.before, last.slope.gradient, last.memories, strict=True)
            ]
            ahead = tuple(
                [optimiser.update(*each, last.number + 1)[0] for each in zip(self.point, slopes, kept, strict=True)]
            )
        except InputError:
            return ""
        here = [x.f for x in self.point]
        next_step, so_far = (math.dist(here, [x.f for x in other]) for other in (ahead, surface.start))
        if optimiser.acts_plainly or not next_step > 1e-3 * so_far:
            return ""
        return (
            "But it is only passing through: what is kept from earlier updates would next carry it to"
            f" {position(surface, ahead)}."
        )

    @cached_property
    def _bottom(self) -> Array | None:
        """The lowest point of the bowl that has this slope and this curvature, if they make one."""
        surface, bends = self.landscape.surface, self._bends[0]
        if not (bends and bends[0] > 1e-12 * bends[-1] > 0 and (found := surface.curvature(self.point))):
            return None
        here = np.array(self.point, dtype=float)
        bottom: Array = here - np.linalg.solve(found[0], surface.steepness(self.point))
        bottom[np.abs(bottom) < 1e-9 * np.abs(here)] = 0
        return bottom if np.isfinite(bottom).all() else None

    def _bottom_said(self) -> str:
        surface, bottom = self.landscape.surface, self._bottom
        return listed([f"{surface.name(i)} ≈ {_rounded(x)}" for i, x in enumerate(() if bottom is None else bottom)], 5)

    def _nearly_level(self) -> str:
        """A small slope is also found in a long valley, and on a tail that never ends."""
        surface, bottom, said = self.landscape.surface, self._bottom, "The slope has all but vanished"
        if onward := self._carried_on():
            return f"{said} at this point. {onward}"
        if bottom is None:
            return f"{said}, so the point hardly moves. {self._kind_of_rest()}"
        here, start = np.array(self.point, dtype=float), np.array(surface.start, dtype=float)
        near = (np.abs(bottom - here) <= 1e-2 * np.maximum(np.abs(bottom), np.abs(bottom - start))).all()
        if self._bends[1] and not near:
            return (
                f"{said}, but this is the floor of a long, shallow valley: the minimum is at {self._bottom_said()}."
                " Scaling the variables, or momentum, would get there sooner."
            )
        ours, theirs = (surface.curvature(point) for point in (self.point, tuple(map(inexact, bottom))))
        if ours and theirs and np.abs(ours[0] - theirs[0]).max() <= 0.1 * np.abs(ours[0]).max():
            return f"{said}, so it has as good as converged. {self._kind_of_rest()}"
        return f"{said}, so the point hardly moves. The ground is too flat to tell whether a minimum is near."

    @cached_property
    def _bends(self) -> tuple[list[float], bool]:
        return self.landscape.surface.bends(self.point)

    def _kind_of_rest(self) -> str:
        bends, constant = self._bends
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
        (bends, constant), whole = self._bends, self.descent.last.slope.whole
        limit = 2 / bends[-1] if constant and bends[-1] > 0 and whole else math.inf
        if optimiser.has_velocity and self.updates > 1 and optimiser.rate(self.updates).f < limit:
            return (
                "The velocity that has built up can carry the point past the low point, so the path swings. A smaller"
                " momentum or learning rate damps that."
            )
        if optimiser.acts_plainly and limit < math.inf:
            now = optimiser.rate(self.updates + 1)
            here = (
                f"Here {name} = {now}."
                if now == optimiser.learning_rate
                else f"Here {name} began at {optimiser.learning_rate} and has decayed to {now:~}, "
                + (
                    "which is under that limit, so more updates would go downhill."
                    if now.f < limit
                    else "and in time the decay will bring it under that limit."
                )
            )
            return (
                f"{said} Plain descent settles only if {name} is below {_rounded(limit)}, which is 2 over the greatest"
                f" curvature, {_rounded(bends[-1])}. {here}"
            )
        return f"{said} Try a smaller learning rate than {optimiser.learning_rate}."

    def working(self) -> Working:
        if self.value is not None and self.value.finite:
            yield from self.landscape.surface.value_working(self.point, self.value, "final-value", self.updates)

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
