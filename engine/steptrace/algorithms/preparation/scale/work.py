"""Fits a rule to each feature, then applies it."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from steptrace.algorithms.preparation._sample import Sample
from steptrace.algorithms.preparation._statistics import FindMean, GivenSummary, mean_and_std, sorted_quartiles
from steptrace.algorithms.preparation.scale.fitting import FindDeviation, FindPower, FindRange
from steptrace.algorithms.preparation.scale.problem import Cells, Problem, Result
from steptrace.algorithms.preparation.scale.rule import Rule
from steptrace.algorithms.preparation.scale.steps import (
    ApplyScale,
    LeaveOutText,
    MoreFeatures,
    ScaledTable,
    ScaleFeature,
    ScaleValues,
)
from steptrace.errors import InputError, quoted
from steptrace.inputs.column import FEW_ROWS, Column
from steptrace.inputs.fields import base_of
from steptrace.maths.formula import formula
from steptrace.maths.number import ONE, ZERO, Number, inexact, ratio
from steptrace.trace.flow import Steps, fold, section


class Feature(NamedTuple):
    scaled: Cells
    applied: Cells
    only_shifted: bool


def scale(problem: Problem) -> Steps[Result]:
    problem.check()
    new = problem.new_columns()
    if problem.data is None:
        only = yield from _one_feature(problem, Column("value", problem.values or (), True), new[0], True)
        return Result(only.scaled, only.applied)
    if problem.worded:
        yield LeaveOutText(tuple([column.name for column in problem.worded]), problem.worded)
    found = yield from fold(_every_feature(problem, new), lambda run: MoreFeatures(run.size), first=4)
    scaled = tuple(zip(*(each.scaled for each in found), strict=True))
    applied = tuple(zip(*(each.applied for each in found), strict=True))
    shifted = [column for column, each in zip(problem.dataset.features, found, strict=True) if each.only_shifted]
    yield ScaledTable(problem.dataset, scaled, problem.method, shifted)
    return Result(scaled, applied)


def _every_feature(problem: Problem, new: Sequence[Cells]) -> Steps[list[Feature]]:
    found: list[Feature] = []
    for column, more in zip(problem.dataset.features, new, strict=True):
        if all(cell is None for cell in column.cells):
            raise InputError(f"column {quoted(column.name)} is empty, so there is nothing to scale", "data")
        steps = _one_feature(problem, column, more, explain=not found)
        found.append((yield from section(steps, ScaleFeature(column.name, column, not found), (column.name,))))
    return found


def _one_feature(problem: Problem, column: Column, new: Cells, explain: bool) -> Steps[Feature]:
    known = [row for row, cell in enumerate(column.cells) if cell is not None]
    sample = Sample(column.take(known))
    fresh = [x for x in new if x is not None]
    if problem.method == "log":
        _check_positive(sample.values, "values" if problem.data is None else "data", column.name)
        _check_positive(fresh, "apply_to", column.name)
    rule = yield from _fit(problem, sample, explain)
    if len(sample) > FEW_ROWS and not rule.spread.rational:
        rule = replace(rule, spread=inexact(rule.spread.f))  # No quotient is rational, and floats are far quicker.
    scaled, applied = tuple(map(rule, sample.values)), tuple(map(rule, fresh))
    if scaled:
        yield ScaleValues(rule.method, rule, sample, scaled, explain)
    if applied:
        yield ApplyScale(rule.method, rule, sample, fresh, applied, explain)
    return Feature(_with_gaps(scaled, column.cells), _with_gaps(applied, new), not rule.spread and any(scaled))


def _with_gaps(values: Sequence[Number], like: Sequence[object]) -> Cells:
    rest = iter(values)
    return tuple([None if cell is None else next(rest) for cell in like])


def _check_positive(values: Sequence[Number], field: str, name: str) -> None:
    for x in values:
        if x <= 0:
            where = f"column {quoted(name)}" if field == "data" else field
            raise InputError(
                f"{where} holds {x}, but only a positive number has a logarithm. Add a constant first, as in log(x"
                " + 1)",
                field,
            )


@formula
def range_of(low: Number, high: Number) -> Number:
    return high - low


def _fit(problem: Problem, sample: Sample, explain: bool) -> Steps[Rule]:
    method = problem.method
    if method == "log":
        return Rule(method, base=base_of(problem.base), fitted=False)
    if problem.mean is not None and problem.std is not None:
        yield GivenSummary(problem.mean, problem.std)
        return Rule(method, problem.mean, problem.std, fitted=False)
    if method == "z-score":
        return Rule(method, *(yield from mean_and_std(sample, problem.variance, explain)))
    if method == "mean-deviation":
        yield FindMean(sample.mean, sample, explain)
        yield FindDeviation(sample.mean_deviation, sample, explain)
        return Rule(method, sample.mean, sample.mean_deviation)
    if method == "robust":
        *_, iqr = yield from sorted_quartiles(sample, "linear", explain)
        return Rule(method, sample.median, iqr)
    if problem.min is not None and problem.max is not None:
        low, high, source = problem.min, problem.max, None
    else:
        low, high, source = sample.ordered[0], sample.ordered[-1], sample
    if method == "min-max":
        width = range_of(low, high)
        yield FindRange(low, high, width, source, explain)
        return Rule(
            method, low, width, None if problem.range == (ZERO, ONE) else problem.range, fitted=not problem.summarised
        )
    largest, power = max(abs(low), abs(high)), 0
    while largest >= ratio(10**power):
        power += 1
    yield FindPower(largest, power, source, explain)
    return Rule(method, spread=ratio(10**power), fitted=not problem.summarised)
