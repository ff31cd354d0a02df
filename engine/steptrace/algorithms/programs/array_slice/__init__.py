"""Indexing and slicing an array, as NumPy does."""

from collections.abc import Iterator
from random import Random

import numpy as np

from steptrace.algorithms.programs.array_slice import outcome, steps, work
from steptrace.algorithms.programs.array_slice.axes import position, positions
from steptrace.algorithms.programs.array_slice.pictures import shown
from steptrace.algorithms.programs.array_slice.problem import Problem, Result
from steptrace.inputs.problem import Conventions
from steptrace.maths.formula import original
from steptrace.trace.algorithm import Algorithm
from steptrace.trace.exercise import Ask, Draft, Mistake, Practice


def conclusion(problem: Problem, result: Result) -> str:
    values = shown(np.array(result.values).reshape(result.shape))
    return f"The selection is {values}." if problem.assign is None else f"The array becomes {values}."


def conventions(problem: Problem, result: Result) -> Conventions:
    yield (
        "numpy",
        "The rules are NumPy's. A plain Python list slices in the same way, but along one axis only, and into a copy.",
    )
    if problem.index.strip().startswith("[") and problem.index.count("[") == 1 and not result.view:
        yield "index", "The index is what stands inside a[ ], so its square brackets make a list of positions."


def asks(problem: Problem, result: Result) -> Iterator[Ask]:
    values = np.array(result.values)
    if problem.assign is None:
        for axis in range(min(len(result.shape), 3)):
            yield Ask(
                ("result", "shape", axis),
                f"How long is axis {axis} of the result?",
                "Write out the positions that are picked.",
                before="match-axes",
            )
    if values.size:
        noun, step = ("result", "select") if problem.assign is None else ("array afterwards", "assign")
        corners = {"first": (0,) * values.ndim, "last": tuple(size - 1 for size in values.shape)}
        for word, corner in list(corners.items())[: values.size]:
            yield Ask(
                ("result", "values", *corner),
                f"What is the {word} value in the {noun}?",
                "Positions count from 0, and the stop is left out.",
                before=step,
            )


def _with_stop(typed: slice, size: int) -> range:
    run = original(positions)(typed, size)
    return range(run.start, max(-1, min(size, run.stop + (1 if run.step > 0 else -1))), run.step)


def _from_one(typed: slice, size: int) -> range:
    start, stop = (end - 1 if end and end > 0 else end for end in (typed.start, typed.stop))
    return original(positions)(slice(start, stop, typed.step), size)


MISTAKES: list[Mistake[Problem]] = [
    Mistake(
        "stop-included",
        "That takes in the stop. A slice ends just before it.",
        "resolve-slice",
        swaps={positions: _with_stop},
    ),
    Mistake(
        "counted-from-1",
        "That counts positions from 1. The first is 0.",
        "resolve-slice",
        swaps={positions: _from_one, position: lambda typed, size: original(position)(typed - (typed > 0), size)},
    ),
    Mistake(
        "step-ignored",
        "That takes every position. The third number of a slice says how far to move each time.",
        "resolve-slice",
        swaps={
            positions: lambda typed, size: original(positions)(
                slice(typed.start, typed.stop, -1 if (typed.step or 1) < 0 else 1), size
            )
        },
    ),
]


def draft(random: Random) -> Draft:
    height, width = random.choice(((4, 5), (5, 4), (5, 5), (4, 6)))
    values = random.sample(range(10, 60), height * width)
    array = [values[start : start + width] for start in range(0, len(values), width)]
    parts = [
        f"{random.randint(0, 1)}:{random.choice((3, -1))}",
        random.choice(("::2", "1::2", "::-2", "-2:", "3:0:-1", "-1:1:-1")),
    ]
    index = ", ".join(random.sample(parts, 2))
    return Draft(f"In NumPy, a = np.array({array}). What is a[{index}]?", {"array": array, "index": index})


_GRID = [[10, 11, 12, 13, 14], [20, 21, 22, 23, 24], [30, 31, 32, 33, 34], [40, 41, 42, 43, 44]]

ALGORITHM = Algorithm(
    title="Slicing an array",
    summary="Shows which cells a NumPy index picks, what shape they make, and what assigning to them does.",
    formula="a[start:stop:step] = a[start], a[start + step], …",
    terms={
        "axis": "One direction of an array. In a matrix, axis 0 counts rows and axis 1 columns.",
        "slice": "start:stop:step, which picks from start up to, but not including, stop.",
        "view": "An array that shares its cells with another.",
        "broadcast": "To repeat values along an axis so that they fill a larger shape.",
    },
    references=["Harris and others, Array programming with NumPy, Nature 585, 2020"],
    examples={
        "rows-and-columns": {"array": _GRID, "index": "1:3, ::2"},
        "backwards": {"array": [5, 10, 15, 20, 25, 30, 35], "index": "-2:1:-2"},
        "number-drops-an-axis": {"array": _GRID, "index": ":, -1"},
        "lists-pair-off": {"array": _GRID, "index": "[0, 2], [1, 4]"},
        "assign": {"array": _GRID, "index": "::2, 1:-1", "assign": 0},
    },
    problem=Problem,
    result=Result,
    work=work.array_slice,
    steps=[steps, outcome, work],
    conclusion=conclusion,
    conventions=conventions,
    practice=Practice(asks, MISTAKES, draft, lambda _, result: min(result.shape) >= 2),
)
