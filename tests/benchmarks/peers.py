"""The same problems in other libraries, in the same process."""

import json
from dataclasses import asdict
from importlib import import_module
from importlib.util import find_spec
from statistics import geometric_mean

import numpy as np
import sympy

import steptrace
from steptrace.trace import registry
from steptrace.trace.records import every_step
from tests import samples
from tests.benchmarks.timing import fresh, heading, ms, paired, row, times, traced
from tests.samples import LARGE, TEXTBOOK

CORE = ("knn", "naive-bayes", "lda", "svm", "decision-tree", "linear-regression", "k-means", "pca")


def bare(id):
    peer = samples.module(id).peer
    return lambda text: json.dumps(peer(json.loads(text)))


def scikit_learn():
    heading(
        "Speed against scikit-learn's bare answer",
        "",
        "trace, ms",
        "textbook",
        "`detail=answer`",
        "trace, ms",
        "1,500 rows",
    )
    ratios = []
    for id in CORE:
        small, answer, peer = paired(fresh(id, TEXTBOOK), traced(id), traced(id, detail="answer"), bare(id))
        large, large_peer = paired(fresh(id, LARGE), traced(id), bare(id))
        ratios.append((peer / small, peer / answer, large_peer / large))
        row(f"`{id}`", ms(small), *map(times, ratios[-1][:2]), ms(large), times(ratios[-1][2]))
    means = [times(geometric_mean(column)) for column in zip(*ratios, strict=True)]
    row("geometric mean", "", *means[:2], "", means[2])


def panels():
    heading("The two lesson panels, against scikit-learn", "", "trace, ms", "speed")
    for id in CORE[:2]:
        input = dict(registry.algorithm(id).example())
        if isinstance(input["query"], dict):
            input["query"] = list(input["query"].values())
        ours, theirs = paired([json.dumps(input)] * 61, traced(id), bare(id))
        row(f"`{id}`", ms(ours), times(theirs / ours))


_SYMPY = {
    "Subtract": lambda a, b: a - b,
    "Divide": lambda a, b: a / b,
    "Negate": lambda a: -a,
    "Power": sympy.Pow,
    "Ln": sympy.log,
    "Log": sympy.log,
    "Sqrt": sympy.sqrt,
    "Exp": sympy.exp,
    "Multiply": sympy.Mul,
    **{head: getattr(sympy, head) for head in ("Add", "Rational", "Abs", "Max", "Min")},
}


def _in_sympy(expression):
    if isinstance(expression, list):
        return _SYMPY[expression[0]](*map(_in_sympy, expression[1:]))
    return sympy.pi if expression == "Pi" else sympy.Rational(str(expression))


def _scalar_lines(id, text):
    """The trace's lines that hold no matrix and no unknown. Ours is timed on all its lines, prose and pictures."""
    steps = every_step(steptrace.run(id, json.loads(text), math="expression").record()["steps"])
    lines = [line["expression"] for step in steps for line in step["calculations"] if line["value"]["type"] == "number"]
    return [line for line in lines if "List" not in str(line)]


def _sympy_working(lines):
    written = []
    for line in lines:
        with sympy.evaluate(False):
            working = _in_sympy(line)
        written.append(f"{sympy.latex(working)} = {sympy.latex(_in_sympy(line))}")
    return json.dumps(written)


def exact_working():
    heading("Speed against SymPy with `latex()`, on the same lines", "", "SymPy, ms", "speed")
    ratios = []
    for id in CORE:
        lines = {text: _scalar_lines(id, text) for text in fresh(id, TEXTBOOK, 11)}
        ours, theirs = paired(lines, traced(id), lambda text, lines=lines: _sympy_working(lines[text]))
        ratios.append(theirs / ours)
        row(f"`{id}`", ms(theirs), times(ratios[-1]))
    row("geometric mean", "", times(geometric_mean(ratios)))


def optimumai():
    if not find_spec("optimumai"):
        print("\noptimumai is not installed, so its traces were not timed.")
        return

    def labelled(input):
        x, y = samples.split(input["data"])
        return x, np.unique(y, return_inverse=True)[1]

    arguments = {
        "knn": lambda input: (*labelled(input), input["query"], input["k"]),
        "decision-tree": lambda input: (*labelled(input), 20, "entropy"),
        "linear-regression": lambda input: samples.split(input["data"]),
        "pca": lambda input: (input["data"]["rows"],),
    }
    heading("Speed against optimumai's shorter, floating-point traces", "", "optimumai, ms", "speed")
    for id, given in arguments.items():
        name = id.replace("-", "_")
        function = getattr(import_module(f"optimumai.ml.{name}"), f"{name}_trace")

        def theirs(text, function=function, given=given):
            return json.dumps(
                asdict(function(*given(json.loads(text)))), default=lambda value: np.asarray(value).tolist()
            )

        ours, other = paired(fresh(id, TEXTBOOK), traced(id), theirs)
        row(f"`{id}`", ms(other), times(other / ours))
