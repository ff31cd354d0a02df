"""What descent needs of the thing that it minimises."""

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence

import numpy as np

from steptrace.algorithms.common.descent import Slope
from steptrace.maths.functions import Array
from steptrace.maths.linear import Vector
from steptrace.maths.names import Name
from steptrace.maths.number import Number, inexact
from steptrace.maths.terms import Key
from steptrace.trace.flow import Steps
from steptrace.trace.step import Frames, Working

NO_VALUE = inexact(math.nan)
SHOWN = 8
"""The most parameters whose working is written out."""


class Surface(ABC):
    keys: Sequence[str]
    """What the result calls each parameter."""
    start: Vector
    symbol: str
    noun: str
    effort: float
    """Roughly how many operations on Numbers one slope takes."""

    @abstractmethod
    def name(self, index: int) -> Name:
        """A parameter in a formula."""

    def partial(self, index: int) -> Name:
        return self.name(index).after(f"∂{self.symbol}/∂" if len(self.keys) > 1 else f"d{self.symbol}/d")

    def source(self, index: int, updates: int) -> Key | None:
        """The line that gave a parameter its value after so many updates. The first update stands in no section."""
        return (f"pass-{updates}" if updates > 1 else "", "update", self.keys[index]) if updates else None

    @abstractmethod
    def slope(self, point: Vector, number: int) -> Steps[Slope]:
        """For update `number`. A gradient of NO_VALUE ends the descent."""

    @abstractmethod
    def value(self, point: Vector) -> Number:
        """NO_VALUE where there is none."""

    @abstractmethod
    def value_working(self, point: Vector, value: Number, key: str, updates: int) -> Working:
        """The value at the point that so many updates led to."""

    @abstractmethod
    def heights(self, grids: Sequence[Array]) -> Array:
        """The value over a grid, for drawing."""

    @abstractmethod
    def curvature(self, point: Vector) -> tuple[Array, bool] | None:
        """The second derivatives, and whether they are the same everywhere. None where they are not known."""

    def bends(self, point: Vector) -> tuple[list[float], bool]:
        """The curvatures along the principal axes, least first, and whether they are the same everywhere."""
        found = self.curvature(point)
        return (np.linalg.eigvalsh(found[0]).tolist(), found[1]) if found else ([], False)

    @abstractmethod
    def steepness(self, point: Vector) -> Array:
        """The whole gradient, in floats."""

    def last_frames(self, point: Vector) -> Frames:
        return ()


def is_usable(slope: Slope) -> bool:
    return slope.value.finite and all(x.finite for x in slope.gradient)


def halted(slope: Slope) -> Slope:
    return slope if is_usable(slope) else slope._replace(gradient=(NO_VALUE,) * len(slope.gradient))
