"""Problems that the practice tests share, and a small algorithm with every sort of answer."""

from collections.abc import Iterator
from contextlib import contextmanager

from steptrace.inputs.fields import Numbers
from steptrace.inputs.problem import Problem
from steptrace.maths.calculation import calc, statement
from steptrace.maths.formula import formula
from steptrace.maths.functions import total
from steptrace.maths.number import Number
from steptrace.maths.terms import combination, named, relation, terms, unknown
from steptrace.practice.worked import working
from steptrace.trace import registry
from steptrace.trace.algorithm import Algorithm
from steptrace.trace.exercise import Ask, Draft, Mistake, Practice
from steptrace.trace.solve import problem_of
from steptrace.trace.step import Record, Step

POINTS = registry.algorithm("knn").example("eight-points")
SMOOTHED = registry.algorithm("naive-bayes").example()
DRY_WEEKDAY = {**SMOOTHED, "alpha": 0, "query": {"day": "weekday", "exam": "no exam", "weather": "dry"}}


class Values(Problem):
    x: Numbers


class Summary(Record):
    mean: Number
    centred: tuple[Number, ...]
    size: int
    spread: Number | None
    above: tuple[str, ...]
    order: tuple[str, ...]
    sides: tuple[tuple[str, ...], ...]
    balanced: bool
    grid: tuple[tuple[int, ...], ...]


@formula
def mean_of(whole, size):
    return whole / size


class Centre(Step):
    kind = "centre"
    x: tuple[Number, ...]
    mean: Number
    centred: tuple[Number, ...]

    def title(self):
        return "Centre"

    def text(self):
        return "Take the mean from each value."

    def working(self):
        whole = total(self.x)
        mean = named("mean", self.mean, "mean")
        yield calc("sum", "sum", total(terms(self.x)), whole)
        yield calc("mean", "mean", mean_of(named("sum", whole, "sum"), len(self.x)), self.mean)
        yield calc("centred", "c", self.x - mean, self.centred)
        yield calc("first", "100 c₁", 100 * named("c₁", self.centred[0], "centred"))
        yield calc("positive", "the test", relation(mean, ">", 0))
        yield statement("line", "y", combination([(2, unknown("x")), (self.mean, None)]))
        yield statement("mirror", "z", combination([(-2, unknown("x")), (self.mean, None)]))


def summarise(problem):
    x = problem.x
    mean = mean_of(total(x), len(x))
    centred = tuple(each - mean for each in x)
    yield Centre(x, mean, centred)
    named_values = dict(zip("ABCDEFGH", centred, strict=False))
    above = tuple(name for name, value in named_values.items() if value > 0)
    below = tuple(name for name in named_values if name not in above)
    order = tuple(sorted(named_values, key=named_values.get))
    return Summary(
        mean, centred, len(x), None, above, order, (above, below), len(above) == len(below), ((1, 2), (3, 4))
    )


def _asks(problem, result) -> Iterator[Ask]:
    yield Ask(("result", "above"), "Which are above?", "Compare.", sorted(result.order), unordered=True)
    yield Ask(("result", "order"), "In rising order?", "Sort.", result.order)
    yield Ask("folded/away", "What is not shown?", "Nothing.")


def _refused(*_):
    raise ZeroDivisionError


_MISTAKES = [
    Mistake("one-fewer", "Divide by n.", "centre", swaps={mean_of: lambda whole, size: whole / (size - 1)}),
    Mistake("fails", "Never seen.", "centre", swaps={mean_of: _refused}),
]
CENTRING = Algorithm(
    title="Centring",
    summary="",
    formula="c = x − mean",
    terms={},
    references=[],
    examples={},
    problem=Values,
    result=Summary,
    work=summarise,
    steps=[Centre],
    conclusion=lambda *_: "Done.",
    conventions=lambda *_: iter(()),
    practice=Practice(_asks, _MISTAKES, lambda random: Draft("Centre them.", {"x": [random.randint(1, 9), 2]})),
)


@contextmanager
def centring(*x):
    with working("centring", CENTRING, problem_of(CENTRING, {"x": list(x or (9, 1, 4, 6))})) as worked:
        yield worked
