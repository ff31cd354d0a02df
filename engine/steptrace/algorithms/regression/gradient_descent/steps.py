import math

from steptrace.algorithms.common.descent import Move, Repeat
from steptrace.algorithms.regression.gradient_descent.landscape import Landscape
from steptrace.algorithms.regression.gradient_descent.surface import SHOWN, Surface, is_usable
from steptrace.maths.calculation import apart, calc
from steptrace.maths.linear import Vector
from steptrace.maths.names import symbol
from steptrace.maths.terms import named, term
from steptrace.maths.words import listed, sentences
from steptrace.trace.step import Context, Frames, Step, Working


def position(surface: Surface, point: Vector) -> str:
    return listed([f"{surface.name(i)} {x.as_decimal():=}" for i, x in enumerate(point)], 5)


HUGE = 1e6
"""Past this, a function that has no value is taken to have overflowed."""


def trouble(surface: Surface, point: Vector) -> str:
    if max(abs(x.f) for x in point) > HUGE or math.isinf(surface.value(point).f):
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
            return f"Here {trouble(surface, move.before)}, so no step can be taken."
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
            first, source = move.number == 1 and not index, surface.source(index, move.number - 1)
            yield from move.working(index, ("update", key), surface.name(index), slope, first, source)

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
            return f"The last update led to {position(surface, move.before)}, where {trouble(surface, move.before)}."
        turned, memory = "", ", with what is kept from earlier updates," * (not move.optimiser.acts_plainly)
        if move.number > 1 and move.slope.whole:
            last = self.landscape.path[move.number - 2]
            along = sum((b.f - a.f) * g.f for a, b, g in zip(last, move.before, move.slope.gradient, strict=True))
            turned = "It passed the lowest point on its way, so the slope now points back." * (along > 0)
        return sentences(
            move.trend(surface.noun) or f"On the next batch the loss is {move.slope.value:~}.",
            turned,
            (
                f"The new slope{memory} leads to {position(surface, move.after)}."
                if move.after != move.before
                else "The point stays where it is."
            ),
        )

    def frames(self) -> Frames:
        return self.landscape.frames(self.move.number)
