"""Matches the parts of an index to the axes of an array."""

import math
import operator
from typing import Any, Literal, NamedTuple

import numpy as np

from steptrace.algorithms.programs.array_slice.grammar import Test
from steptrace.algorithms.programs.array_slice.problem import MOST_AXES, MOST_CELLS
from steptrace.errors import InputError
from steptrace.maths.formula import formula
from steptrace.maths.functions import Array
from steptrace.maths.words import listed, plural

_SIGNS = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "==": operator.eq,
    "!=": operator.ne,
}


class Part(NamedTuple):
    kind: Literal["position", "slice", "list", "mask", "new-axis", "rest"]
    typed: Any
    key: Any
    """What NumPy is given."""
    axis: int
    sizes: tuple[int, ...]
    """The lengths of the axes that it uses up."""

    @property
    def picks(self) -> tuple[int, ...]:
        """The shape that a list or a mask brings."""
        return (int(self.key.sum()),) if self.kind == "mask" else tuple(self.key.shape)


def written(typed: Any) -> str:
    if isinstance(typed, slice):
        ends = [typed.start, typed.stop, *[typed.step] * (typed.step is not None)]
        return ":".join("" if end is None else str(end) for end in ends)
    if isinstance(typed, Test):
        return f"a{f' % {typed.modulus}' * (typed.modulus is not None)} {typed.sign} {typed.value}"
    return "..." if typed is ... else "newaxis" if typed is None else str(typed)


@formula
def positions(typed: slice, size: int) -> range:
    return range(size)[typed]


@formula
def position(typed: int, size: int) -> int:
    return typed + size if typed < 0 else typed


def _refusal(cause: str) -> InputError:
    return InputError(f"index: {cause}", "index")


def _as_array(typed: Any, cells: Array) -> Array:
    if isinstance(typed, Test):
        if cells.dtype.kind == "U" or typed.modulus == 0:
            raise _refusal(f"{written(typed)} needs an array of numbers, and no division by 0")
        mask: Array = _SIGNS[typed.sign](cells if typed.modulus is None else cells % typed.modulus, typed.value)
        return mask
    try:
        key = np.array(typed)
    except ValueError:
        raise _refusal("the lists inside a list of positions must all be the same length") from None
    if key.size and key.dtype.kind not in "ib":
        raise _refusal("a list can hold only whole numbers, or True and False")
    return key if key.size else key.astype(int)


def _in_range(typed: int, axis: int, size: int) -> None:
    if not -size <= typed < size:
        span = f"0 to {size - 1}, or -{size} to -1 from the end" if size else "none"
        raise _refusal(f"{typed} is out of range for axis {axis}, which has length {size}. Its positions are {span}")


def _part(typed: Any, key: Any, axis: int, sizes: tuple[int, ...]) -> Part:
    if typed is None or typed is ...:
        return Part("new-axis" if typed is None else "rest", typed, typed, axis, sizes)
    if isinstance(typed, slice):
        if typed.step == 0:
            raise _refusal(f"the step of {written(typed)} is 0, so it would never move")
        run = positions(typed, sizes[0])
        return Part(
            "slice",
            typed,
            slice(run[0], None if run.stop < 0 else run.stop, run.step) if run else slice(0, 0),
            axis,
            sizes,
        )
    if isinstance(typed, int):
        _in_range(typed, axis, sizes[0])
        return Part("position", typed, position(typed, sizes[0]), axis, sizes)
    if key.dtype == bool:
        if key.shape != sizes:
            raise _refusal(f"the mask has shape {key.shape}, but from axis {axis} the array has shape {sizes}")
        return Part("mask", typed, key, axis, sizes)
    for each in key.ravel().tolist():
        _in_range(each, axis, sizes[0])
    return Part("list", typed, key, axis, sizes)


def _check_size(parts: list[Part]) -> None:
    shapes = [part.picks for part in parts if part.kind in ("list", "mask")]
    try:
        shape = list(np.broadcast_shapes(*shapes))
    except ValueError:
        raise _refusal(f"lists are paired off item by item, but the shapes {listed(shapes)} do not match") from None
    for part in parts:
        shape += {"rest": part.sizes, "new-axis": (1,)}.get(part.kind, ())
        shape += [len(range(part.sizes[0])[part.key])] if part.kind == "slice" else []
    if math.prod(max(size, 1) for size in shape) > MOST_CELLS or len(shape) > 2 * MOST_AXES:
        raise _refusal(f"the selection is past the limit of {MOST_CELLS:,} cells or {2 * MOST_AXES} axes")


def matched(subscript: tuple[Any, ...], shape: tuple[int, ...], cells: Array) -> list[Part]:
    """Axes that are not mentioned make a last part, whose `typed` is None. A test looks at `cells`."""
    if any(type(typed) is bool for typed in subscript):
        raise _refusal("True and False belong in a list with one for each position, such as [True, False, True]")
    if sum(typed is ... for typed in subscript) > 1:
        raise _refusal("it can hold only one ellipsis (...)")
    keys: list[Any] = [_as_array(typed, cells) if isinstance(typed, list | Test) else typed for typed in subscript]
    uses = [
        0 if key is None or key is ... else key.ndim if getattr(key, "dtype", None) == np.bool_ else 1 for key in keys
    ]
    if (spare := len(shape) - sum(uses)) < 0:
        raise _refusal(f"it picks along {plural(sum(uses), 'axis', 'axes')}, but what it indexes has {len(shape)}")
    parts, axis = [], 0
    for typed, key, count in zip(subscript, keys, uses, strict=True):
        count = spare if typed is ... else count
        parts.append(_part(typed, key, axis, shape[axis : axis + count]))
        axis += count
    if axis < len(shape):
        parts.append(Part("rest", None, ..., axis, shape[axis:]))
    _check_size(parts)
    return parts
