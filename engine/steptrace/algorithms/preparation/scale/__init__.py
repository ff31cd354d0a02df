"""Feature scaling."""

from collections.abc import Iterator, Sequence
from random import Random

from steptrace.algorithms.common.examples import table_of
from steptrace.algorithms.common.scaling import rescaled
from steptrace.algorithms.common.variance import other_variance
from steptrace.algorithms.preparation import _statistics
from steptrace.algorithms.preparation._pictures import WORKED
from steptrace.algorithms.preparation._sample import Sample
from steptrace.algorithms.preparation.scale import fitting, steps
from steptrace.algorithms.preparation.scale.problem import Cells, Problem, Result
from steptrace.algorithms.preparation.scale.work import range_of, scale
from steptrace.inputs.problem import Conventions
from steptrace.maths.functions import sqrt
from steptrace.maths.number import Number, ratio
from steptrace.maths.words import agree, listed, rows_word
from steptrace.trace.algorithm import Algorithm
from steptrace.trace.exercise import Ask, Draft, Mistake, Practice


def conclusion(problem: Problem, result: Result) -> str:
    if problem.data is not None:
        new = f" The new {rows_word(len(result.applied))} {_become(result.applied)}." * bool(result.applied)
        return f"With {problem.method} scaling, the {rows_word(len(result.scaled))} {_become(result.scaled)}.{new}"
    parts = zip((problem.values or (), problem.new_columns()[0]), (result.scaled, result.applied), strict=True)
    return (
        f"With {problem.method} scaling, {'; '.join(f'{listed(old, 8)} {_become(new)}' for old, new in parts if old)}."
    )


def _become(found: Sequence[Cells | Number | None]) -> str:
    def written(each: Cells | Number | None) -> str:
        if not isinstance(each, tuple):
            return "?" if each is None else str(each)
        if len(each) == 1:
            return written(each[0])
        return f"({', '.join(map(written, each[:6]))}{', …' * (len(each) > 6)})"

    return f"{agree(len(found), 'becomes', 'become')} {listed([*map(written, found[:8]), *found[8:]], 8)}"


def _variance(problem: Problem, result: Result) -> str:
    """The other variance changes every z-score of a feature by one factor, so the first feature stands for all."""
    said, other = _statistics.variance_rule(problem.variance), other_variance(problem.variance)
    firsts = (row[0] if isinstance(row, tuple) else row for row in result.scaled)
    scores = [z for z in firsts if z is not None]
    if not any(scores):
        return said
    factor = sqrt(ratio(len(scores) - 1, len(scores))) ** (1 if other == "sample" else -1)
    z, whose = next(filter(None, scores)), "" if problem.data is None else f" of {problem.dataset.features[0]}"
    return (
        f"{said} With the {other} one, every z-score{whose} would be {factor:~} times as large: {z * factor:~} in place"
        f" of {z}."
    )


def _quartiles(problem: Problem) -> str:
    said = "Quartiles are interpolated linearly, as in NumPy and scikit-learn."
    if problem.values is None:
        return f"{said} Medians of the halves can give another IQR."
    sample = Sample.of(problem.values)
    (q1, q3), (low, high) = sample.quartiles("linear"), sample.quartiles("halves")
    return said + f" By the medians of the halves, the IQR would be {high - low}." * (high - low != q3 - q1)


def conventions(problem: Problem, result: Result) -> Conventions:
    if problem.method == "z-score" and problem.mean is None:
        yield "variance", _variance(problem, result)
    elif problem.method == "robust":
        yield "quartiles", _quartiles(problem)
    elif problem.method == "log":
        if isinstance(problem.base, str):
            yield "base", "The logarithm is the natural one. For base 10, divide each result by ln 10 ≈ 2.303."
        else:
            yield "base", f"The logarithm is to base {problem.base}. For ln, multiply each result by ln {problem.base}."
    elif problem.method == "decimal":
        what = "both given ends" if problem.summarised else "every value"
        yield "power", f"The divisor is the least of 1, 10, 100 and so on that leaves {what} strictly below 1 in size."
    elif problem.method == "min-max":
        yield "range", f"The minimum goes to {problem.range[0]} and the maximum to {problem.range[1]}."
    elif problem.method == "mean-deviation":
        yield (
            "deviation",
            "MAD is the mean of the distances from the mean, and not the median of those from the median.",
        )
    else:
        yield "summary", "The mean and the standard deviation are taken as given."


_HINTS = {
    "z-score": "Find how far it is from the mean, in standard deviations.",
    "mean-deviation": "Find how far it is from the mean, in mean absolute deviations.",
    "min-max": "Find how far it is from the minimum, as a share of the range.",
    "robust": "Find how far it is from the median, in interquartile ranges.",
    "decimal": "Move the decimal point until even the largest value is a proper fraction.",
    "log": "Ask what power of the base gives this value.",
}


def asks(problem: Problem, result: Result) -> Iterator[Ask]:
    hint = _HINTS[problem.method]
    if problem.method == "decimal" and problem.summarised:
        hint = "Move the decimal point until both given ends are proper fractions."
    if problem.data is not None:
        for column in problem.dataset.features[:2]:
            if column.cells[0] is not None:
                yield Ask((column.name, "scaled", 1), f"What does {column} = {column.text(0)} become?", hint)
        return
    if problem.method == "z-score" and problem.mean is None:
        yield Ask("mean", "What is the mean?", "Add the values, and share the total equally.")
        yield _statistics.std_ask(problem.variance)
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
    *_statistics.STD_MISTAKES,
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
    summary="Rescales numbers by standardisation (z-scores), min-max normalisation, or robust, decimal or log scaling.",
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
        "decimal-at-a-power-of-ten": {"values": [-45, 8, 100], "method": "decimal"},
        "given-summary": {"mean": 170, "std": 8, "apply_to": [182, 166]},
        "two-features": {
            "data": table_of("age, income; 25, 30000; 35, 70000; 45, 40000; 65, 50000"),
            "method": "min-max",
        },
    },
    problem=Problem,
    result=Result,
    work=scale,
    steps=[_statistics, fitting, steps],
    conclusion=conclusion,
    conventions=conventions,
    practice=Practice(asks, MISTAKES, draft),
)
