"""NumPy does the indexing, on an array of the cells' own places, so the trace knows where each came from."""

from typing import Any, NamedTuple

import numpy as np

from steptrace.algorithms.programs.array_slice.axes import Part, matched, positions, written
from steptrace.algorithms.programs.array_slice.grammar import subscripts
from steptrace.algorithms.programs.array_slice.outcome import Assign, Select
from steptrace.algorithms.programs.array_slice.pictures import Grid
from steptrace.algorithms.programs.array_slice.problem import Problem, Result
from steptrace.algorithms.programs.array_slice.steps import MatchAxes, PickMany, PickPosition, ResolveSlice
from steptrace.errors import InputError
from steptrace.maths.functions import Array
from steptrace.trace.flow import Steps, section
from steptrace.trace.step import Step

_MOST_SUBSCRIPTS = 8


class Selection(NamedTuple):
    grid: Grid
    places: Array
    """Where each cell lies in the flattened array."""
    view: bool
    key: tuple[Any, ...] = ()


class Subscript(Step):
    kind = "subscript"
    number: int
    index: str
    shape: tuple[int, ...]

    def title(self) -> str:
        return f"Apply [{self.index}]"

    def text(self) -> str:
        on = (
            "Brackets are applied one after another. The first works on the array"
            if self.number == 1
            else "This works on the last result, starting again at that result's axis 0"
        )
        return f"{on}, and gives shape {self.shape}."


def _resolve(part: Part, grid: Grid) -> Steps[None]:
    if part.kind == "slice":
        run = positions(part.typed, part.sizes[0])
        yield ResolveSlice(part.axis, part, grid, run.start, run.stop, run.step, len(run))
    elif part.kind == "position":
        yield PickPosition(part.axis, part, grid, part.key)
    elif part.kind in ("list", "mask"):
        yield PickMany(part.axis, part, grid, int(np.prod(part.picks)))


def _apply(subscript: tuple[Any, ...], source: Selection, cells: Array) -> Steps[Selection]:
    values = source.grid.values
    if not values.ndim:
        raise InputError("index: it subscripts a single value, which has no axes", "index")
    parts = matched(subscript, values.shape, cells)
    yield MatchAxes(values.shape, parts, source.grid)
    for part in parts:
        yield from _resolve(part, source.grid)
    key = tuple(part.key for part in parts)
    picked = np.arange(values.size).reshape(values.shape)[key]
    view = isinstance(picked, np.ndarray) and not any(part.kind in ("list", "mask") for part in parts)
    grid = Grid("selection", "The selection", np.asarray(values[key]))
    yield Select(picked.shape, view, parts, np.asarray(picked), source.grid, grid)
    return Selection(grid, np.asarray(source.places[key]), source.view and view, key)


def _assign(problem: Problem, chain: list[Selection]) -> Steps[Array]:
    given, after = np.array(problem.assign), problem.cells.copy()
    if given.size and (given.dtype.kind == "U") != (after.dtype.kind == "U"):
        raise InputError("assign and array must both hold numbers, or both hold text", "assign")
    if after.dtype.kind == "i" and given.size and np.abs(given.astype(float)).max() >= 2**63:
        raise InputError("assign is too large for an array of 64-bit whole numbers", "assign")
    target, last = after, chain[-1]
    for each in chain[1:-1]:
        target = target[each.key]
    try:
        target[last.key] = given if given.ndim else given.item()
        fits = bool(last.places.ndim or not given.ndim)
    except TypeError, ValueError:
        fits = False
    if not fits:
        raise InputError(
            f"assign has shape {given.shape}, which cannot be broadcast to the selection's shape {last.places.shape}",
            "assign",
        )
    lost = not chain[-2].view
    yield Assign(
        0 if lost else len(np.unique(last.places)),
        given,
        given.astype(after.dtype),
        last.places,
        lost,
        Grid("after", "The array afterwards", after),
    )
    return after


def array_slice(problem: Problem) -> Steps[Result]:
    cells, asked = problem.cells, subscripts(problem.index)
    if len(asked) > _MOST_SUBSCRIPTS:
        raise InputError(f"index is past the limit of {_MOST_SUBSCRIPTS} subscripts in a row", "index")
    chain = [Selection(Grid("array", "The array", cells), np.arange(cells.size).reshape(cells.shape), True)]

    def heading(found: Selection) -> Subscript:
        return Subscript(len(chain), ", ".join(map(written, asked[len(chain) - 1])), found.places.shape)

    for subscript in asked:
        steps = _apply(subscript, chain[-1], cells)
        chain.append((yield from steps if len(asked) == 1 else section(steps, heading, ("subscript", len(chain)))))
    values = chain[-1].grid.values if problem.assign is None else (yield from _assign(problem, chain))
    return Result(values.shape, values.tolist(), chain[-1].view)
