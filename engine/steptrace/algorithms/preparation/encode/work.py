"""Gives each category a code, then looks up each value."""

from collections.abc import Mapping, Sequence

from steptrace import limits
from steptrace.algorithms.preparation._sample import Sample
from steptrace.algorithms.preparation.encode.problem import Code, Result, Values
from steptrace.algorithms.preparation.encode.steps import ListCategories, NumberCategories, OneHot, Replace, TargetMeans
from steptrace.errors import InputError
from steptrace.maths.formula import formula
from steptrace.maths.number import Number
from steptrace.maths.parse import typed
from steptrace.trace.flow import Steps


@formula
def sorted_categories(found: Sequence[str]) -> list[str]:
    try:
        return sorted(found, key=typed)
    except ValueError:
        return sorted(found)


@formula
def code_of(targets: Sample) -> Number:
    return targets.mean


def encode(problem: Values) -> Steps[Result]:
    problem.check()
    values = problem.categories
    categories = tuple(problem.order or sorted_categories(list(dict.fromkeys(values))))
    members: dict[str, list[int]] = {name: [] for name in categories}
    for row, value in enumerate(values):
        members[value].append(row)
    yield ListCategories(categories, members, problem)
    codes = yield from _codes(problem, members)
    encoded = tuple([codes[value] for value in values])
    columns = categories[problem.drop_first :] if problem.method == "one-hot" else ("code",)
    yield Replace(values, columns, encoded)
    return Result(categories, encoded)


def _codes(problem: Values, members: dict[str, list[int]]) -> Steps[Mapping[str, Code]]:
    if problem.method == "one-hot":
        columns = list(members)[problem.drop_first :]
        if not columns:
            raise InputError("there is only one category, so drop_first would leave no column", "drop_first")
        if len(problem.values) * len(columns) > limits.CELLS:
            raise InputError(
                f"{len(columns):,} columns of {len(problem.values):,} rows are past the limit of {limits.CELLS:,}"
                " cells. Use another method",
                "values",
            )
        bits = {name: tuple([int(name == other) for other in columns]) for name in members}
        yield OneHot(problem.drop_first, bits)
        return bits
    if problem.method == "target":
        outcomes, positive = problem.outcomes()
        groups = {name: Sample.of([outcomes[row] for row in own]) for name, own in members.items() if own}
        means = {name: code_of(group) for name, group in groups.items()}
        yield TargetMeans(means, groups, positive)
        return means
    numbers = {name: problem.start + place for place, name in enumerate(members)}
    yield NumberCategories(problem.method, problem.start, numbers, problem.order is not None)
    return numbers
