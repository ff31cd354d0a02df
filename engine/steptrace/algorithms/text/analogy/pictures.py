"""Words in a plane, and the parallelogram of an analogy."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

import numpy as np

from steptrace.maths.functions import Array
from steptrace.maths.linear import Vector
from steptrace.maths.number import Number
from steptrace.trace.views import marks
from steptrace.trace.views.axes import Axis
from steptrace.trace.views.picture import Json
from steptrace.trace.views.plot import Plot

MOST_WORDS = 8


class Plane:
    """The vectors' own plane if they have two entries, and else one that holds the first two `directions`."""

    def __init__(self, directions: Sequence[Array]) -> None:
        size = len(directions[0])
        self.flat = size <= 2
        self._axes = np.eye(2, size)
        if not self.flat:
            found: list[Array] = []
            for direction in (*directions, *np.eye(3, size)):
                rest = direction - sum(axis * (axis @ direction) for axis in found)
                if np.linalg.norm(rest) > 1e-6 * np.linalg.norm(direction):
                    found.append(rest / np.linalg.norm(rest))
            self._axes = np.array(found[:2])

    def at(self, vector: Vector) -> list[float]:
        return marks.floats(self._axes @ array(vector))

    def plot(self, vectors: Mapping[str, Vector], more: Sequence[Json] = ()) -> Plot:
        places = {word: self.at(vector) for word, vector in vectors.items()}
        x, y = zip(*places.values(), strict=True)
        drawn = [*more, marks.points("words", [f"w:{word}" for word in places], x, y)]
        drawn += [marks.label(f"label:{word}", at, word) for word, at in places.items()]
        across, up = (
            ("first entry", "second entry") if self.flat else ("a direction of the plane", "at right angles to it")
        )
        title = "The words" if self.flat else "The words, projected on a plane"
        return Plot("words", title, "Each word is a point.", Axis(across), Axis(up), drawn, equal=True)


def array(vector: Vector) -> Array:
    return np.array(marks.floats(vector))


@dataclass(eq=False)
class Scene:
    vectors: Mapping[str, Vector]
    add: Sequence[str]
    subtract: Sequence[str]
    target: Vector
    ranked: Mapping[str, Number]

    @property
    def proportion(self) -> bool:
        """Whether it reads "a is to b as c is to what?"."""
        return (len(self.add), len(self.subtract)) == (2, 1)

    @cached_property
    def shown(self) -> dict[str, Vector]:
        return {word: self.vectors[word] for word in (*self.add, *self.subtract, *islice(self.ranked, MOST_WORDS))}

    @cached_property
    def plane(self) -> Plane:
        if self.proportion:
            return Plane([array(self.vectors[word]) - array(self.vectors[self.subtract[0]]) for word in self.add])
        return Plane([array(each) for each in (self.target, *self.shown.values())])

    @cached_property
    def plot(self) -> Plot:
        return self.plane.plot(self.shown)

    def path(self) -> list[Json]:
        """The parallelogram or, for any other sum, its arrows laid end to end."""
        at, end = self.plane.at, self.plane.at(self.target)
        if self.proportion:
            b, c, a = (at(self.vectors[word]) for word in (*self.add, *self.subtract))
            drawn = [
                marks.line("side", a, c, dashed=True),
                marks.line("other-side", b, end, dashed=True),
                marks.arrow("offset", a, b, role="current"),
                marks.arrow("copy", c, end, role="current"),
            ]
        else:
            moves = [
                np.array(at(self.vectors[word])) * sign
                for names, sign in ((self.add, 1), (self.subtract, -1))
                for word in names
            ]
            stops = np.cumsum([np.zeros(2), *moves], axis=0).tolist()
            drawn = [
                marks.arrow(f"move:{place}", *stops[place : place + 2], role="current") for place in range(len(moves))
            ]
        return [*drawn, marks.star("target", end), marks.label("target:label", end, "t")]
