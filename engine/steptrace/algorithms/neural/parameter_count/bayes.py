"""Counting the probabilities of a naive Bayes model."""

from collections import Counter
from collections.abc import Callable, Sequence
from math import prod
from typing import Literal

from steptrace.maths.calculation import calc
from steptrace.maths.formula import formula
from steptrace.maths.functions import V, total
from steptrace.maths.names import sub
from steptrace.maths.number import ratio
from steptrace.maths.terms import Term, named, term
from steptrace.maths.words import plural, sentences
from steptrace.trace.flow import Steps
from steptrace.trace.step import Context, Frames, Step, Working
from steptrace.trace.views import layouts
from steptrace.trace.views.diagram import Diagram, edge, node

Kind = int | Literal["gaussian"]
"""A feature's number of values, unless it is numeric."""
_DRAWN = 6
_MOST_COMPARED = 30


@formula
def free_of(outcomes: V) -> V:
    """Probabilities that add up to 1 leave the last one no choice."""
    return outcomes - 1


def _free_in(kind: Kind, lift: Callable[[int], V]) -> V:
    """For one feature in one class."""
    return lift(2) if kind == "gaussian" else free_of(lift(kind))


def _diagram(classes: int, values: Sequence[Kind]) -> Diagram:
    features = [
        node(f"x:{i}", f"x{sub(i + 1)}", note=f"{classes} × {_free_in(kind, ratio)}")
        for i, kind in enumerate(values[:_DRAWN])
    ]
    nodes = [node("class", f"class\n{classes - 1} free", "box"), *features]
    edges = [edge(f"to:{each['id']}", "class", each["id"], directed=True) for each in features]
    said = "The class points at each feature, and each holds its own free parameters."
    title = "The model" if len(values) <= _DRAWN else f"The class and the first {_DRAWN} features"
    return Diagram("model", title, said, nodes, edges, layouts.tree)


class CountPriors(Step):
    kind = "count-priors"
    free: int
    classes: Context[int]

    def title(self) -> str:
        return "Count the priors"

    def text(self) -> str:
        return (
            f"There is a prior for each class, but they add up to 1, so the last follows from the others: {self.free}"
            " to estimate."
        )

    def working(self) -> Working:
        yield calc("priors", "free priors", free_of(named("classes", self.classes)), self.free, formula=True)


class CountLikelihoods(Step):
    kind = "count-likelihoods"
    free: int
    classes: Context[int]
    values: Context[Sequence[Kind]]

    def title(self) -> str:
        return "Count the likelihoods"

    def text(self) -> str:
        counts = [kind for kind in self.values if isinstance(kind, int)]
        return sentences(
            "Naive Bayes models each feature by itself within each class, so the features' counts add up, and the"
            " number of classes multiplies them.",
            bool(counts) and "A feature's probabilities add up to 1 in each class, so again the last is not free.",
            len(counts) < len(self.values) and "A Gaussian feature needs 2 numbers: a mean and a variance.",
        )

    def working(self) -> Working:
        groups: list[Term] = [count * _free_in(kind, term) for kind, count in Counter(self.values).items()]
        each = calc("per-class", "free in one class", total(groups))
        yield each
        working = named("classes", self.classes) * named("free in one class", each.value, "per-class")
        yield calc("likelihoods", "free likelihoods", working, self.free, formula=True)

    def frames(self) -> Frames:
        diagram = _diagram(self.classes, self.values)
        yield diagram.frame(diagram.description, current=[each["id"] for each in diagram.nodes[1:]])


class AddUp(Step):
    kind = "add-free-parameters"
    free: int
    total: int
    parts: Context[tuple[int, int]]
    classes: Context[int]
    values: Context[Sequence[Kind]]

    def title(self) -> str:
        return "Add them up"

    def text(self) -> str:
        counts = [kind for kind in self.values[:_MOST_COMPARED] if isinstance(kind, int)]
        joint = self.classes * prod(counts) - 1 if len(counts) == len(self.values) else 0
        return sentences(
            f"The model has {plural(self.free, 'free parameter')}.",
            joint > self.free
            and f"Without the naive assumption, a table of every combination of class and values"
            f" would have {ratio(joint)}.",
        )

    def working(self) -> Working:
        working = named("priors", self.parts[0], "priors") + named("likelihoods", self.parts[1], "likelihoods")
        yield calc("free", "free parameters", working, self.free)


def count_naive_bayes(classes: int, values: Sequence[Kind]) -> Steps[AddUp]:
    priors = int(free_of(ratio(classes)))
    yield CountPriors(priors, classes)
    likelihoods = classes * sum(count * int(_free_in(kind, ratio)) for kind, count in Counter(values).items())
    yield CountLikelihoods(likelihoods, classes, values)
    held = sum(2 if kind == "gaussian" else kind for kind in values)
    step = AddUp(priors + likelihoods, classes + classes * held, (priors, likelihoods), classes, values)
    yield step
    return step
