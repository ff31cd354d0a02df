"""Feature scaling."""

from collections.abc import Iterator
from random import Random

from steptrace.algorithms.common.examples import table_of
from steptrace.algorithms.common.scaling import rescaled
from steptrace.algorithms.preparation import _statistics
from steptrace.algorithms.preparation._sample import WORKED, other_variance, standard_deviation
from steptrace.algorithms.preparation.scale import steps
from steptrace.algorithms.preparation.scale.problem import Problem, Result
from steptrace.algorithms.preparation.scale.work import range_of, scale
from steptrace.inputs.problem import Conventions
from steptrace.maths.functions import sqrt
from steptrace.maths.number import Number, ratio
from steptrace.maths.words import listed, plural, rows
from steptrace.trace.algorithm import Algorithm
from steptrace.trace.exercise import Ask, Draft, Mistake, Practice


def conclusion(problem: Problem, result: Result) -> str:
    if problem.data is not None:
        return (
            f"{problem.method.capitalize()} scaling has been applied to"
            f" {plural(len(problem.dataset.features), 'feature')} in {rows(len(result.scaled))}."
        )
    parts = zip((problem.values or (), problem.new_columns()[0]), (result.scaled, result.applied), strict=True)
    said = [
        f"{listed(old, 8)} {'becomes' if len(old) == 1 else 'become'} {listed(new, 8)}" for old, new in parts if old
    ]
    return f"With {problem.method} scaling, {'; '.join(said)}."


def conventions(problem: Problem, result: Result) -> Conventions:
    if problem.method == "z-score" and problem.mean is None:
        said, size, other = (
            _statistics.variance_rule(problem.variance),
            len(result.scaled),
            other_variance(problem.variance),
        )
        if size > 1 and not any(None in row for row in result.scaled if isinstance(row, tuple)):
            factor = sqrt(ratio(size - 1, size) if other == "sample" else ratio(size, size - 1))
            said += f" With the {other} one, every z-score would be {factor:~} times as large"
            first = result.scaled[0]
            said += (
                f": {first * factor:~} in place of {first} for the first."
                if isinstance(first, Number) and first
                else "."
            )
        yield "variance", said
    elif problem.method == "robust":
        yield (
            "quartiles",
            (
                "Quartiles are interpolated linearly, as in NumPy and scikit-learn. Medians of the halves can give"
                " another IQR."
            ),
        )
    elif problem.method == "log":
        if isinstance(problem.base, str):
            yield "base", "The logarithm is the natural one. For base 10, divide each result by ln 10 ≈ 2.303."
        else:
            yield "base", f"The logarithm is to base {problem.base}. For ln, multiply each result by ln {problem.base}."
    elif problem.method == "decimal":
        yield (
            "power",
            "The divisor is the least of 1, 10, 100 and so on that leaves every value strictly below 1 in size.",
        )
    elif problem.method == "min-max":
        yield (
            "range",
            (
                f"The minimum goes to {problem.range[0]} and the maximum to {problem.range[1]}. A constant feature goes"
                f" to {problem.range[0]}."
            ),
        )
    else:
        yield "summary", "The mean and the standard deviation are taken as given."


_HINTS = {
    "z-score": "Find how far it is from the mean, in standard deviations.",
    "min-max": "Find how far it is from the minimum, as a share of the range.",
    "robust": "Find how far it is from the median, in interquartile ranges.",
    "decimal": "Move the decimal point until even the largest value is a proper fraction.",
    "log": "Ask what power of the base gives this value.",
}


def asks(problem: Problem, result: Result) -> Iterator[Ask]:
    hint = _HINTS[problem.method]
    if problem.data is not None:
        for column in problem.dataset.features[:2]:
            if column.cells[0] is not None:
                yield Ask((column.name, "scaled", 1), f"What does {column} = {column.text(0)} become?", hint)
        return
    if problem.method == "z-score" and problem.mean is None:
        yield Ask("mean", "What is the mean?", "Add the values, and share the total equally.")
        yield Ask("std", f"What is the {problem.variance} standard deviation?", "Square each distance from the mean.")
    values = (problem.values or ())[:WORKED]
    if values:
        place = min(1, len(values) - 1)
        yield Ask(("scaled", place + 1), f"What does {values[place]} become?", hint)
    for x in problem.new_columns()[0][:1]:
        yield Ask(("applied", 1), f"What does the new value {x} become?", hint)


_DEVIATIONS = (
    [-3, -1, 0, 1, 3],
    [-7, -1, 1, 7],
    [-1, -1, -1, -1, 4],
    [-3, -1, -1, -1, 0, 0, 2, 4],
    [-4, -4, 1, 1, 2, 4],
)
"""Each adds up to 0, and has a whole standard deviation."""


def draft(random: Random) -> Draft:
    if random.random() < 0.5:
        deviations = random.choice(_DEVIATIONS)
        centre, unit = random.randint(8, 20) * 5, random.choice((-2, -1, 1, 2, 5))
        values = [centre + unit * d for d in random.sample(deviations, len(deviations))]
        new, method, how = (
            centre + unit * random.choice((-5, 5, 6)),
            "z-score",
            "to z-scores, with the population standard deviation",
        )
    else:
        low, unit = random.randint(1, 8) * 5, random.choice((2, 4, 5))
        inner = random.sample(range(1, 10), 3)
        values = [low + unit * step for step in (inner[0], inner[1], 10, 0, inner[2])]
        new, method, how = low + unit * random.randint(11, 15), "min-max", "to run from 0 to 1 by min-max scaling"
    statement = f"Scale the training values {listed(values, 9)} {how}. Then scale the new value {new} in the same way."
    return Draft(statement, {"values": values, "method": method, "apply_to": [new]})


MISTAKES: list[Mistake[Problem]] = [
    Mistake(
        "wrong-variance",
        "That uses the other variance. The population variance divides by n, and the sample variance by n − 1.",
        "find-std",
        lambda problem: {"variance": other_variance(problem.variance)},
    ),
    Mistake(
        "root-left-out",
        "That is the variance. Take its square root to get the standard deviation.",
        "find-std",
        swaps={standard_deviation: lambda variance: variance},
    ),
    Mistake(
        "not-centred",
        "That only divides. Subtract the centre (the mean, minimum or median) first.",
        "scale-values",
        swaps={rescaled: lambda x, _, spread: x / spread},
    ),
    Mistake(
        "subtracted-backwards",
        "That takes the value from the centre. Take the centre from the value, so that small values come out low.",
        "scale-values",
        swaps={rescaled: lambda x, centre, spread: (centre - x) / spread},
    ),
    Mistake(
        "divided-by-max",
        "That divides by the maximum. Divide by the range, max − min.",
        "find-range",
        swaps={range_of: lambda _, high: high},
    ),
]

ALGORITHM = Algorithm(
    title="Feature scaling",
    summary="Puts numbers on a common scale by z-scores, min-max, robust, decimal or log scaling.",
    formula="z = (x − μ)/σ, y = (x − min)/(max − min)",
    terms={
        "z-score": "How many standard deviations a value lies above the mean.",
        "range": "The maximum less the minimum.",
        "IQR": "The interquartile range: the width of the middle half of the values.",
        "leakage": "Letting test data shape anything that is learnt, a scaling rule included.",
    },
    references=["Han, Kamber and Pei, Data Mining: Concepts and Techniques, 3rd edition, Morgan Kaufmann, 2011"],
    examples={
        "z-scores": {"values": [52, 46, 58, 54, 50, 40, 64], "apply_to": [61]},
        "outlier-squeezes": {"values": [3, 5, 6, 8, 103], "method": "min-max", "apply_to": [123]},
        "robust": {"values": [3, 5, 6, 8, 103], "method": "robust"},
        "given-summary": {"mean": 170, "std": 8, "apply_to": [182, 166]},
        "two-features": {
            "data": table_of("age, income; 25, 30000; 35, 70000; 45, 40000; 65, 50000"),
            "method": "min-max",
        },
    },
    problem=Problem,
    result=Result,
    work=scale,
    steps=[_statistics, steps],
    conclusion=conclusion,
    conventions=conventions,
    practice=Practice(asks, MISTAKES, draft),
)
