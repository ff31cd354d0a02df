"""Filling missing cells."""

from collections.abc import Iterator
from random import Random

from steptrace.algorithms.common.examples import table_of
from steptrace.algorithms.preparation._statistics import not_sorted
from steptrace.algorithms.preparation.impute import regression, steps
from steptrace.algorithms.preparation.impute.problem import Problem, Result
from steptrace.algorithms.preparation.impute.work import impute, known_mean
from steptrace.inputs.problem import Conventions
from steptrace.maths.words import listed, rows, rows_word, spoken
from steptrace.trace.algorithm import Algorithm
from steptrace.trace.exercise import Ask, Draft, Mistake, Practice
from steptrace.trace.flow import answer


def conclusion(problem: Problem, result: Result) -> str:
    if result.dropped:
        return (
            f"Dropping {rows_word(len(result.dropped))} {listed(result.dropped)} leaves"
            f" {rows(len(problem.dataset) - len(result.dropped))}."
        )
    if not result.filled:
        return f"Nothing is missing from {listed(problem.searched, last='or')}."
    fills = [
        f"{rows_word(1)} {row} {'stays missing' if value is None else f'gets {spoken(value)}'}"
        for row, value in result.filled.items()
    ]
    return f"For {problem.gappy}, {listed(fills)}."


_RULES = {
    "mean": "The mean is of the known values alone.",
    "median": "The median of an even number of values is halfway between the middle two.",
    "mode": "Where values tie for the mode, the first to appear wins.",
    "regression": "The regression is linear, has an intercept, uses every other numeric feature, and adds no noise.",
    "drop": "A gap in any other column causes no drop.",
}


def conventions(problem: Problem, result: Result) -> Conventions:
    if problem.column is None and problem.gaps and problem.by is None:
        yield "column", f"No column was named, and the only gaps are in {listed(problem.searched)}."
    if problem.method != "drop" or problem.column is not None:
        yield "method", _RULES[problem.method]
    if problem.by is not None and problem.gaps and problem.method in ("mean", "median", "mode"):
        overall = next(iter(answer(impute(problem.but(by=None, column=problem.gappy.name))).filled.values()))
        yield "groups", f"Each group is filled on its own. Without the groups, every gap would get {spoken(overall)}."


_HINTS = {
    "mean": "Use only the cells that are known, and count only those.",
    "median": "Sort the cells that are known.",
    "mode": "Tally the cells that are known.",
    "regression": "Fit the equation to the complete part of the table first.",
}


def asks(problem: Problem, result: Result) -> Iterator[Ask]:
    if result.dropped:
        yield Ask(
            ("result", "dropped"),
            f"Which {rows_word()} are dropped?",
            "Look down the column for gaps.",
            problem.dataset.names[:20],
            unordered=True,
            before="find-gaps",
        )
    for row in [row for row, value in result.filled.items() if value is not None][:3]:
        column, groups = problem.gappy, problem.groups
        before = {"mode": "find-mode", "regression": "fit-regression"}.get(problem.method, "find-typical")
        where = {} if groups is None else {"group": groups.labels[problem.dataset.index(row)]}
        yield Ask(
            ("result", "filled", row),
            f"What fills {column} in {rows_word(1)} {row}?",
            _HINTS[problem.method],
            () if column.numeric else column.levels[:12],
            before=before,
            where=where,
        )


def draft(random: Random) -> Draft:
    method, grouped = random.choice(("mean", "median")), random.random() < 0.6
    cells: list[list[object]] = [
        [team, low + 3 * step] for team, low in (("north", 12), ("south", 30)) for step in random.sample(range(10), 3)
    ]
    cells.extend([team, None] for team in ("north", "south")[: 1 + grouped])
    random.shuffle(cells)
    source = "the known sales in its own region" if grouped else "all the known sales"
    input = {"data": {"columns": ["region", "sales"], "rows": cells}, "column": "sales", "method": method}
    return Draft(
        f"Fill each missing value of sales with the {method} of {source}.",
        {**input, "by": "region"} if grouped else input,
    )


MISTAKES: list[Mistake[Problem]] = [
    Mistake(
        "gaps-counted",
        "That counts the gaps as zeros. Divide by the number of known values.",
        "find-typical",
        swaps={known_mean: lambda known, gaps: known.column.total / (len(known) + gaps)},
    ),
    Mistake(
        "groups-ignored",
        "That uses the whole column. Use only the values in the same group.",
        "find-typical",
        lambda problem: None if problem.by is None else {"by": None},
    ),
    Mistake(
        "mean-and-median-swapped",
        "That mixes up the mean, which shares out the total, and the median, which is the middle value.",
        "find-typical",
        lambda problem: (
            {"method": "median" if problem.method == "mean" else "mean"}
            if problem.method in ("mean", "median")
            else None
        ),
    ),
    not_sorted("find-typical"),
]

_STAFF = table_of("team, pay; shop, 20; office, 44; shop, null; shop, 24; office, null; office, 50; shop, 25")

ALGORITHM = Algorithm(
    title="Filling missing values",
    summary="Fills the gaps in a column with a mean, median, mode or regression, overall or by group, or drops them.",
    formula="fill = (sum of the known values)/(number of known values)",
    terms={
        "imputation": "Putting an estimate in place of a missing value.",
        "median": "The middle one of the sorted values.",
        "mode": "The commonest value.",
    },
    references=["Little and Rubin, Statistical Analysis with Missing Data, 2nd edition, Wiley, 2002"],
    examples={
        "by-group": {"data": _STAFF, "column": "pay", "by": "team"},
        "mean-is-dragged": {"data": {"columns": ["rent"], "rows": [[8], [None], [11], [9], [72], [10]]}},
        "tied-mode": {
            "data": {"columns": ["drink"], "rows": [["tea"], ["coffee"], [None], ["coffee"], ["tea"], ["milk"]]},
            "method": "mode",
        },
        "regression": {
            "data": {"columns": ["hours", "mark"], "rows": [[2, 45], [4, 58], [5, None], [6, 62], [8, 75], [11, None]]},
            "method": "regression",
        },
        "drop": {"data": _STAFF, "column": "pay", "method": "drop"},
    },
    problem=Problem,
    result=Result,
    work=impute,
    steps=[steps, regression],
    conclusion=conclusion,
    conventions=conventions,
    practice=Practice(asks, MISTAKES, draft, unordered=("dropped",)),
)
