"""Outliers, by fences round the quartiles or round the mean."""

from collections.abc import Iterator
from random import Random
from typing import get_args

from steptrace.algorithms.common.variance import other_variance
from steptrace.algorithms.preparation import _statistics
from steptrace.algorithms.preparation._sample import Quartiles, fences
from steptrace.algorithms.preparation._statistics import (
    STD_MISTAKES,
    not_sorted,
    std_ask,
    variance_rule,
)
from steptrace.algorithms.preparation.outliers import steps
from steptrace.algorithms.preparation.outliers.problem import Result, Values
from steptrace.algorithms.preparation.outliers.work import find_outliers
from steptrace.inputs.problem import Conventions
from steptrace.maths.number import ONE
from steptrace.maths.words import agree, listed
from steptrace.trace.algorithm import Algorithm
from steptrace.trace.exercise import Ask, Draft, Mistake, Practice
from steptrace.trace.flow import answer

_RULES = {
    "linear": "linear interpolation (as in NumPy)",
    "halves": "the medians of the halves, leaving out any middle value",
    "halves-inclusive": "the medians of the halves, with any middle value in both",
    "n-plus-one": "the positions (n + 1)/4 and 3(n + 1)/4",
}


def _changed(result: Result, other: Result) -> str:
    if other.outliers == result.outliers:
        return "the verdict is the same"
    if not other.outliers:
        return "there would be no outlier"
    return f"the {agree(len(other.outliers), 'only outlier', 'outliers')} would be {listed(other.outliers)}"


def conventions(problem: Values, result: Result) -> Conventions:
    if problem.summarised:
        yield "summary", "The summary is taken as given, and not found from the values."
    elif problem.method == "iqr":
        said, seen = [f"Quartiles are found by {_RULES[problem.quartiles]}."], [(result.q1, result.q3)]
        for rule in get_args(Quartiles):
            other = result if rule == problem.quartiles else answer(find_outliers(problem.but(quartiles=rule)))
            if (other.q1, other.q3) not in seen:
                seen.append((other.q1, other.q3))
                said.append(f"By {_RULES[rule]}, they are {other.q1} and {other.q3}, and {_changed(result, other)}.")
        yield "quartiles", " ".join(said)
    else:
        said = [variance_rule(problem.variance)]
        if result.lower != result.upper:
            other = answer(find_outliers(problem.but(variance=other_variance(problem.variance))))
            said.append(
                f"With the {other_variance(problem.variance)} one, the fences are {other.lower:~} and {other.upper:~},"
                f" and {_changed(result, other)}."
            )
        yield "variance", " ".join(said)
    yield "fences", f"The factor is {problem.reach}, and a value exactly on a fence is not an outlier."


def conclusion(problem: Values, result: Result) -> str:
    if problem.values is None:
        return f"A value below {result.lower:~} or above {result.upper:~} is an outlier."
    count = len(result.outliers)
    found = f"The {agree(count, 'only outlier is', 'outliers are')} {listed(result.outliers)}"
    return f"The fences are {result.lower:~} and {result.upper:~}. {found if count else 'There is no outlier'}."


def asks(problem: Values, result: Result) -> Iterator[Ask]:
    if problem.method == "iqr" and not problem.summarised:
        yield Ask("q1", "What is the first quartile?", "Sort the values first.")
        yield Ask(
            "q3",
            "What is the third quartile?",
            "It is as far from the top of the sorted list as the first is from the bottom.",
        )
    elif not problem.summarised:
        yield std_ask(problem.variance)
    yield Ask("lower", "Where is the lower fence?", "Multiply the spread by the factor, and go down by that much.")
    yield Ask("upper", "Where is the upper fence?", "Multiply the spread by the factor, and go up by that much.")


def draft(random: Random) -> Draft:
    if random.random() < 0.25:
        mean, unit = 5 * random.randint(6, 16), random.choice((-3, -2, 2, 3))
        values = [mean + unit * gap for gap in random.sample((-3, -1, -1, -1, 0, 0, 2, 4), 8)]
        statement = (
            f"Check {listed(values, 8)} for outliers, with fences 1.5 population standard deviations each side of the"
            " mean."
        )
        return Draft(statement, {"values": values, "method": "z-score", "factor": 1.5})
    start = random.randint(10, 30)
    values = [*random.sample(range(start, start + 20), random.choice((6, 10))), start + random.randint(45, 70)]
    random.shuffle(values)
    statement = (
        f"Check {listed(values, 11)} for outliers, with fences 1.5 IQRs beyond the quartiles. Take the quartiles as the"
        " medians of the two halves, leaving out the middle value."
    )
    return Draft(statement, {"values": values, "quartiles": "halves"})


MISTAKES: list[Mistake[Values]] = [
    not_sorted("find-median"),
    Mistake(
        "other-quartiles",
        "That follows another rule for quartiles. Check whether to interpolate, and whether the halves include the"
        " middle value.",
        "find-quartiles",
        lambda problem: {"quartiles": "linear" if problem.quartiles == "halves" else "halves"},
    ),
    Mistake(
        "factor-left-out",
        "That goes out by the spread just once. Multiply it by the factor.",
        "place-fences",
        {"factor": ONE},
    ),
    Mistake(
        "quartiles-swapped",
        "That starts from the wrong quartile. Go down from Q₁, and up from Q₃.",
        "place-fences",
        swaps={fences: lambda low, high, spread, factor: (high - factor * spread, low + factor * spread)},
    ),
    *STD_MISTAKES,
]


ALGORITHM = Algorithm(
    title="Outliers",
    summary="Flags values that lie far from the rest, by the interquartile range or by z-scores, and caps them.",
    formula="x < Q₁ − 1.5 IQR or x > Q₃ + 1.5 IQR",
    terms={
        "quartile": "A value with a quarter (Q₁) or three quarters (Q₃) of the data below it.",
        "IQR": "The interquartile range, Q₃ − Q₁.",
        "fence": "A limit beyond which a value is an outlier.",
        "capping": "Moving each outlier to the nearer fence.",
    },
    references=["Tukey, Exploratory Data Analysis, Addison-Wesley, 1977"],
    examples={
        "one-far-value": {"values": [15, 8, 19, 38, 11, 16, 23, 14]},
        "on-the-fence": {"values": [0.1, 0.3, 0.4, 0.5, 0.8]},
        "rules-disagree": {"values": [2, 6, 7, 9, 10, 12, 20], "quartiles": "halves"},
        "given-quartiles": {"q1": 20, "q3": 35, "values": [13, 52, 70]},
        "z-score-is-masked": {"values": [10, 12, 11, 13, 14, 90], "method": "z-score"},
    },
    problem=Values,
    result=Result,
    work=find_outliers,
    steps=[_statistics, steps],
    conclusion=conclusion,
    conventions=conventions,
    practice=Practice(asks, MISTAKES, draft, lambda _, result: len(result.outliers) == 1, unordered=("outliers",)),
)
