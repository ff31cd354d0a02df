"""What each part of an index does to its axis."""

from collections.abc import Iterator

import numpy as np

from steptrace.algorithms.programs.array_slice.axes import Part, written
from steptrace.algorithms.programs.array_slice.grammar import Test
from steptrace.algorithms.programs.array_slice.pictures import Grid
from steptrace.maths.calculation import calc
from steptrace.maths.functions import Array, ceil
from steptrace.maths.terms import named, term
from steptrace.maths.words import agree, listed, plural, sentences
from steptrace.trace.step import Context, Frames, Step, Working


def _called(part: Part, axes: int) -> str:
    if len(part.sizes) > 1:
        return f"axes {listed(range(part.axis, part.axis + len(part.sizes)))}"
    return f"axis {part.axis}" + (f" (the {('rows', 'columns')[part.axis]})" if axes == 2 else "")


class MatchAxes(Step):
    kind = "match-axes"
    shape: tuple[int, ...]
    parts: Context[list[Part]]
    grid: Context[Grid]

    def title(self) -> str:
        return "Match the index to the axes"

    def _matches(self) -> Iterator[str]:
        for part in self.parts:
            count = len(part.sizes)
            if part.kind == "new-axis":
                yield "A newaxis uses no axis, and puts a new one of length 1 in its place."
            elif part.kind != "rest":
                yield f"The part {written(part.typed)[:80]} works on {_called(part, len(self.shape))}."
            elif part.typed is None:
                yield (
                    f"Nothing is said of {_called(part, len(self.shape))}, so {agree(count, 'it is', 'they are')} taken"
                    " whole."
                )
            else:
                yield (
                    f"The ellipsis takes the whole of {_called(part, len(self.shape))}."
                    if count
                    else "No axis is left for the ellipsis to take."
                )

    def text(self) -> str:
        commas = len(self.shape) > 1 and "Commas divide the index into parts, which take the axes from the left."
        return sentences(
            f"The array has shape {self.shape}, and positions count from 0.", commas, *dict.fromkeys(self._matches())
        )

    def frames(self) -> Frames:
        yield self.grid.frame()


class AxisStep(Step):
    axis: int
    part: Context[Part]
    grid: Context[Grid]

    def title(self) -> str:
        return f"Apply {written(self.part.typed)[:60]} to {_called(self.part, self.grid.values.ndim)}"

    def frames(self) -> Frames:
        values, key = self.grid.values, self.part.key
        places: Array = np.arange(values.size).reshape(values.shape)
        key = np.unique(key) if self.part.kind == "list" else key
        yield self.grid.frame(
            "The cells that this part alone would keep are marked.",
            np.asarray(places[(*[slice(None)] * self.axis, key)]),
        )


class ResolveSlice(AxisStep):
    kind = "resolve-slice"
    start: int
    stop: int
    step: int
    count: int

    def _end(self, name: str, typed: int | None, found: int) -> str:
        size, forwards = self.part.sizes[0], self.step > 0
        if typed is None:
            if name == "start":
                return f"With no start, it begins at the {'first' if forwards else 'last'} position."
            return "With no stop, it runs to the end." if forwards else "With no stop, it runs back through position 0."
        counted = typed + size if typed < 0 else typed
        if counted != found:
            return (
                f"The {name} {typed} lies outside the axis, which is no error in a slice: it is pulled in to the edge."
            )
        if found < 0:
            outcome = "it runs back through position 0" if name == "stop" else "there is nothing to run back over"
            return f"The {name} {typed} counts from the end to just before position 0, so {outcome}."
        if typed < 0:
            return f"The {name} {typed} counts from the end, so it is {found}."
        return (
            f"It starts at {found}."
            if name == "start"
            else f"It stops before {found}: the stop itself is always left out."
        )

    def text(self) -> str:
        typed, size, run = self.part.typed, self.part.sizes[0], range(self.start, self.stop, self.step)
        if typed == slice(None):
            return f"A bare colon keeps the whole axis, of length {size}."
        if run:
            outcome = f"That picks {agree(len(run), 'position', 'positions')} {listed(run, 10)}."
        else:
            outcome = (
                f"The start is not {'before' if self.step > 0 else 'after'} the stop, so nothing is picked. That is an"
                " empty result, and no error."
            )
        return sentences(
            f"A slice is start:stop:step, and this axis has length {size}.",
            (
                f"The step is {self.step}, so it goes backwards."
                if self.step < 0
                else self.step > 1 and f"It moves {self.step} at a time."
            ),
            self._end("start", typed.start, self.start),
            self._end("stop", typed.stop, self.stop),
            outcome,
            len(run) == 1 and "Unlike a plain number, a slice keeps its axis even for one position.",
        )

    def working(self) -> Working:
        typed, size = self.part.typed, self.part.sizes[0]
        ends = []
        for name, given, found in (("start", typed.start, self.start), ("stop", typed.stop, self.stop)):
            from_end = given is not None and given < 0 and given + size == found
            label = "stop (before the first)" if name == "stop" and found < 0 else name
            yield calc((name, self.axis), label, term(size) - -given if from_end else term(found), found)
            ends.append(named(name, found, (name, self.axis)))
        if self.count:
            span = ends[1] - ends[0]
            yield calc(
                ("count", self.axis),
                "count",
                span if self.step == 1 else ceil(span / named("step", self.step)),
                self.count,
                formula=True,
            )


class PickPosition(AxisStep):
    kind = "pick-position"
    position: int

    def text(self) -> str:
        typed, at = self.part.typed, self.position
        return sentences(
            typed < 0 and f"A negative position counts from the end, so {typed} is position {at}.",
            f"A plain number picks that one position and removes the axis from the result. The slice {at}:{at + 1}"
            " would pick the same cells but keep the axis.",
        )

    def working(self) -> Working:
        if self.part.typed < 0:
            yield calc(("position", self.axis), "position", term(self.part.sizes[0]) - -self.part.typed, self.position)


class PickMany(AxisStep):
    kind = "pick-many"
    count: int

    def text(self) -> str:
        part = self.part
        if part.kind == "list":
            places = (part.key.ravel() % max(part.sizes[0], 1)).tolist()
            return sentences(
                f"A list picks positions in the order that it names them: {listed(places, 10)}.",
                bool((part.key < 0).any()) and "Negative ones count from the end.",
                len(set(places)) < len(places) and "A position that is named twice is picked twice.",
            )
        return sentences(
            isinstance(part.typed, Test)
            and "The comparison is made for every cell, which gives a mask of True and False.",
            f"A mask keeps the places where it is True: here {self.count:,} of {plural(part.key.size, 'place')}.",
            part.key.ndim > 1 and "They need not make a rectangle, so they are laid out along one axis, row by row.",
        )
