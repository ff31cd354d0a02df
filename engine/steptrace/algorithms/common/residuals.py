"""How far numeric predictions miss."""

from collections.abc import Sequence
from typing import Any

from steptrace.maths.calculation import Calculation, calc
from steptrace.maths.formula import formula
from steptrace.maths.functions import V
from steptrace.maths.names import Name
from steptrace.maths.number import Number
from steptrace.maths.terms import Key, Term
from steptrace.maths.words import rows, rows_word
from steptrace.trace.exercise import Mistake
from steptrace.trace.views import table

WORKED = 10
"""How many terms of a sum, or coefficients of a model, are written out."""


@formula
def mean_square(sse: V, size: V) -> V:
    return sse / size


@formula
def r_squared(sse: V, sst: V) -> V:
    return 1 - sse / sst


def r_squared_meaning(r2: Number | None, target: object) -> str:
    if r2 is None:
        return f"R² is undefined: {target} never varies, so SST is 0 and there is no spread to explain."
    if r2 == 1:
        return f"R² is 1: the predictions hit every {rows_word(1)}."
    if r2 < 0:
        return f"R² is {r2:~}. It is no square, and below 0 means worse than always guessing the mean of {target}."
    if not r2:
        return f"R² is 0: no better than always guessing the mean of {target}."
    return f"The predictions remove {r2:%} of the squared error of always guessing the mean of {target}."


def tidied(x: Number) -> Number:
    """Written as a decimal where that soon ends."""
    return x.as_decimal() if x.d and 10_000 % x.d == 0 else x


def cancels(value: Number, *parts: Number) -> bool:
    """Whether a sum of these parts loses so many digits that a calculator could not redo it."""
    return max(abs(part.f) for part in parts) > max(1e3, 1e6 * abs(value.f))


def summed(key: Key, label: Name | str, working: Term, value: Number, *parts: Number, **how: Any) -> Calculation:
    """As `calc`, for a sum of `parts`. Where they cancel too far, it gives the value alone."""
    return calc(key, label, value, value) if cancels(value, *parts) else calc(key, label, working, value, **how)


def listing(
    name: str,
    title: str,
    headings: Sequence[str],
    lines: Sequence[Sequence[object]],
    sums: Sequence[object],
    size: int,
    names: Sequence[str] = (),
) -> table.Table:
    """A line for each of the first rows of `size`, and perhaps a last one of sums."""
    names = names or [str(place + 1) for place in range(len(lines))]
    body = [table.row(f"row:{row}", [row, *line]) for row, line in zip(names, lines, strict=False)]
    body += [table.row("sum", ["Σ", *sums])] if sums else []
    note = f"The first {len(lines)} of {rows(size)}{'; the sums cover them all' * bool(sums)}." * (size > len(lines))
    return table.Table(name, title, f"{title}, for each {rows_word(1)}.", [rows_word(1), *headings], body, note=note)


def scoring_mistakes(mse_step: str, r2_step: str) -> list[Mistake[Any]]:
    return [
        Mistake(
            "sum-not-mean",
            "That is the sum of the squared errors. Divide it by n for their mean.",
            mse_step,
            swaps={mean_square: lambda sse, _: sse},
        ),
        Mistake(
            "divided-by-n-minus-1",
            "That divides by n − 1. MSE is a plain mean, so divide by n.",
            mse_step,
            swaps={mean_square: lambda sse, size: sse / (size - 1)},
        ),
        Mistake(
            "unexplained-share",
            "That is SSE/SST, the share that is not explained. Take it from 1.",
            r2_step,
            swaps={r_squared: lambda sse, sst: sse / sst},
        ),
    ]
