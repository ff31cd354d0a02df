"""Counting the probabilities of a naive Bayes model."""

from collections import Counter
from collections.abc import Sequence

from steptrace.maths.calculation import calc
from steptrace.maths.formula import formula
from steptrace.maths.functions import V, total
from steptrace.maths.names import sub
from steptrace.maths.number import ratio
from steptrace.maths.terms import Term, named, term
from steptrace.maths.words import plural
from steptrace.trace.flow import Steps
from steptrace.trace.step import Context, Frames, Step, Working
from steptrace.trace.views import layouts
from steptrace.trace.views.diagram import Diagram, edge, node

_DRAWN = 6


@formula
def free_of(outcomes: V) -> V:
    """Probabilities that add up to 1 leave the last one no choice."""
    return outcomes - 1


def _diagram(classes: int, values: Sequence[int]) -> Diagram:
    features = [
        node(f"x:{i}", f"x{sub(i + 1)}", note=f"{classes} × {count - 1}") for i, count in enumerate(values[:_DRAWN])
    ]
    nodes = [node("class", f"class\n{classes - 1} free", "box"), *features]
    edges = [edge(f"to:{each['id']}", "class", each["id"], directed=True) for each in features]
    said = "The class points at each feature, and each holds its own free probabilities."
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
    values: Context[Sequence[int]]

    def title(self) -> str:
        return "Count the likelihoods"

    def text(self) -> str:
        return (
            "Naive Bayes keeps a separate table for each feature, so their sizes add and do not multiply. Within one "
            "class a feature's probabilities add up to 1, so again one of them is not free."
        )

    def working(self) -> Working:
        groups: list[Term] = [count * free_of(term(values)) for values, count in Counter(self.values).items()]
        yield calc("likelihoods", "free likelihoods", self.classes * total(groups), self.free)

    def frames(self) -> Frames:
        diagram = _diagram(self.classes, self.values)
        yield diagram.frame(diagram.description, current=[each["id"] for each in diagram.nodes[1:]])


class AddUp(Step):
    kind = "add-free-parameters"
    free: int
    total: int
    parts: Context[tuple[int, int]]

    def title(self) -> str:
        return "Add them up"

    def text(self) -> str:
        return (
            f"The model has {plural(self.free, 'free parameter')}. Its tables hold {self.total} probabilities in all,"
            " with those that follow from the others."
        )

    def working(self) -> Working:
        working = named("priors", self.parts[0], "priors") + named("likelihoods", self.parts[1], "likelihoods")
        yield calc("free", "free parameters", working, self.free)


def count_naive_bayes(classes: int, values: Sequence[int]) -> Steps[AddUp]:
    priors = int(free_of(ratio(classes)))
    yield CountPriors(priors, classes)
    likelihoods = classes * sum(int(free_of(ratio(count))) for count in values)
    yield CountLikelihoods(likelihoods, classes, values)
    step = AddUp(priors + likelihoods, classes + classes * sum(values), (priors, likelihoods))
    yield step
    return step
