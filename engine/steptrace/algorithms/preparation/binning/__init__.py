"""Binning by equal width or equal frequency, and smoothing within the bins."""

from bisect import bisect_right
from collections.abc import Iterator
from random import Random

from steptrace.algorithms.preparation._pictures import WORKED
from steptrace.algorithms.preparation._sample import in_order
from steptrace.algorithms.preparation.binning import smoothing, steps
from steptrace.algorithms.preparation.binning.problem import Result, Values
from steptrace.algorithms.preparation.binning.steps import bin_width, in_brackets, on_edges
from steptrace.algorithms.preparation.binning.work import binning, count_below
from steptrace.inputs.problem import Conventions
from steptrace.maths.words import agree, listed
from steptrace.trace.algorithm import Algorithm
from steptrace.trace.exercise import Ask, Draft, Mistake, Practice


def conventions(problem: Values, result: Result) -> Conventions:
    if result.edges is not None:
        moved = on_edges(result.bins, result.edges)
        other = f" With (low, high], as in pandas.cut, {listed(moved)} would be one bin lower." if moved else ""
        yield "edges", f"Bins are [low, high), and the last is closed, as in NumPy's histogram.{other}"
    else:
        taker = "the last bin takes" if problem.depth else "earlier bins take"
        yield "remainder", f"Bins are filled by position, and {taker} any remainder."
    if problem.smooth == "boundary":
        yield "boundary", "A bin's boundaries are its least and greatest values. A value midway goes to the lower."


def conclusion(problem: Values, result: Result) -> str:
    smoothed = f" Smoothing gives {in_brackets(result.smoothed)}." * (problem.smooth != "none")
    return f"The {agree(len(result.bins), 'bin is', 'bins are')} {in_brackets(result.bins)}.{smoothed}"


def asks(problem: Values, result: Result) -> Iterator[Ask]:
    if problem.method == "width" and problem.bins:
        yield Ask("width", "How wide is each bin?", "Share the range equally.")
    if 0 < len(first := result.bins[0]) <= WORKED:
        yield Ask(
            ("result", "bins", 0),
            "Which values go in the first bin, in order?",
            "Sort them, and find where the bin ends.",
            before="fill-bins",
        )
        if problem.smooth in ("mean", "median"):
            yield Ask(
                (problem.smooth, 1),
                f"What does {first[0]} become after smoothing?",
                "Use only the values in its own bin.",
            )
        elif problem.smooth == "boundary":
            yield Ask(
                ("result", "smoothed", 0),
                "What does the first bin hold after smoothing?",
                "Compare each value's distances to the two ends of its bin.",
                before="smooth-bins",
            )


def draft(random: Random) -> Draft:
    low, width = random.randint(2, 9), random.choice((8, 10, 12))
    values = [low, low + 3 * width, low + width, *random.sample(range(low + 1, low + 3 * width), 6)]
    random.shuffle(values)
    method, smooth = random.choice(("width", "frequency")), random.choice(("mean", "median", "boundary"))
    by = "boundaries, sending a value midway to the lower" if smooth == "boundary" else f"{smooth}s"
    edges = " A value on an edge goes in the bin above." * (method == "width")
    statement = f"Put {listed(values, 9)} in 3 bins of equal {method}, and smooth them by bin {by}.{edges}"
    return Draft(statement, {"values": values, "bins": 3, "method": method, "smooth": smooth})


def suits(problem: Values, result: Result) -> bool:
    return len(set(problem.values)) == 9 and len(result.bins[0]) > 2 and result.smoothed[0][0].d <= 2


MISTAKES: list[Mistake[Values]] = [
    Mistake(
        "width-for-frequency",
        "That is the other kind of bin. Equal width shares out the range, and equal frequency shares out the values.",
        "fill-bins",
        lambda problem: {"method": "width" if problem.method == "frequency" else "frequency"} if problem.bins else None,
    ),
    Mistake(
        "not-sorted",
        "That takes the values as they were given. Sort them first.",
        "sort-values",
        lambda problem: {} if problem.method == "frequency" else None,
        {in_order: lambda values: values},
    ),
    Mistake(
        "edge-in-lower-bin",
        "That puts a value that lies on an edge in the bin below. Here it goes in the bin above.",
        "fill-bins",
        swaps={count_below: bisect_right},
    ),
    Mistake(
        "width-from-max",
        "That divides the maximum. Divide the range, max − min.",
        "find-edges",
        swaps={bin_width: lambda _, high, count: high / count},
    ),
]


ALGORITHM = Algorithm(
    title="Binning",
    summary="Groups numbers into bins of equal width or equal frequency, and smooths them within each bin.",
    formula="width = (max − min)/k, depth = n/k",
    terms={
        "bin": "A group of values that are neighbours in size.",
        "edge": "Where one bin ends and the next begins.",
        "depth": "The number of values in a bin.",
        "smoothing": "Replacing values by one that stands for their bin, to remove noise.",
    },
    references=["Han, Kamber and Pei, Data Mining: Concepts and Techniques, 3rd edition, Morgan Kaufmann, 2011"],
    examples={
        "equal-width": {"values": [23, 5, 12, 35, 8, 19, 27, 14, 31], "bins": 3, "smooth": "mean"},
        "equal-frequency": {
            "values": [3, 7, 8, 13, 20, 20, 22, 26, 30, 41],
            "bins": 3,
            "method": "frequency",
            "smooth": "boundary",
        },
        "on-an-edge": {"values": [0.1, 0.2, 0.3, 0.4, 0.6, 0.7], "bins": 3},
        "skewed": {"values": [2, 3, 5, 6, 8, 9, 92], "bins": 3, "smooth": "median"},
    },
    problem=Values,
    result=Result,
    work=binning,
    steps=[steps, smoothing],
    conclusion=conclusion,
    conventions=conventions,
    practice=Practice(asks, MISTAKES, draft, suits),
)
