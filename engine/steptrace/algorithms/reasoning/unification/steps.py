"""The steps of unification."""

from steptrace.algorithms.reasoning._logic.naming import bare_names
from steptrace.algorithms.reasoning._logic.syntax import (
    VARIABLE,
    Substitution,
    Tree,
    substitute,
    variables,
)
from steptrace.algorithms.reasoning._logic.unify import Move
from steptrace.algorithms.reasoning._logic.writing import bound, braces, brief, line
from steptrace.maths.words import agree, listed, plural, sentences
from steptrace.trace.step import Context, Frames, Step, Working
from steptrace.trace.views.diagram import Diagram, edge, node
from steptrace.trace.views.layouts import tree as tree_layout
from steptrace.trace.views.picture import Frame

_MOST_NODES = 40


def _picture(name: str, terms: tuple[Tree, Tree], bindings: Substitution, move: Move | None = None) -> Frame:
    """Both terms as trees under the bindings so far, with the pair that is compared picked out."""
    left, right = (substitute(term, bindings) for term in terms)
    waiting = [("left", left), ("right", right)]
    nodes, edges = [], []
    for id, part in waiting:
        room = len(waiting) + len(part.parts) <= _MOST_NODES
        variable = part.op == VARIABLE
        nodes.append(
            node(
                id,
                part.name if room else brief(part, 16),
                "round" if variable else "box",
                "" if "." in id else id,
                group="variable" if variable else "symbol",
            )
        )
        for place, child in enumerate(part.parts if room else ()):
            waiting.append((f"{id}.{place}", child))
            edges.append(edge(f"to-{id}.{place}", id, f"{id}.{place}"))
    pair = [".".join(map(str, (side, *move.path))) for side in ("left", "right")] if move else []
    ids = [id for id, _ in waiting if id in pair]
    said = f"The trees of {brief(left)} and {brief(right)}."
    diagram = Diagram(name, "The two terms", said, nodes, edges, tree_layout, ["symbol", "variable"])
    return diagram.frame(said, rejected=ids) if move and move.failed else diagram.frame(said, current=ids)


def _at(term: Tree, path: tuple[int, ...]) -> Tree:
    """The part that the path leads to, or the variable that stands over it."""
    return _at(term.parts[path[0]], path[1:]) if path and term.parts else term


class ReadTerms(Step):
    kind = "read-terms"
    variables: list[str]
    renamed: Context[Substitution]
    terms: Context[tuple[Tree, Tree]]

    def title(self) -> str:
        return "Find the variables"

    def text(self) -> str:
        right = variables(self.terms[1])
        shared = [name for name in variables(self.terms[0]) if name in right]
        fixed = bare_names(*self.terms)
        return sentences(
            "To unify two terms is to make them identical by putting terms in place of variables. Nothing else may"
            " change.",
            bool(self.renamed)
            and f"The two sides' variables are unrelated, so first apply {braces(self.renamed)} on the right.",
            (
                f"Here {listed(self.variables)} may be replaced."
                if self.variables
                else "There are no variables, so they unify only if they are identical already."
            ),
            bool(fixed and self.variables)
            and f"{listed(fixed)} {agree(len(fixed), 'is a constant', 'are constants')}, and may not.",
            bool(shared)
            and f"{listed(shared)} {agree(len(shared), 'is', 'are')} on both sides, and must take the same value on"
            f" each.",
        )

    def working(self) -> Working:
        yield line("left", "left", self.terms[0])
        yield line("right", "right", self.terms[1])

    def frames(self) -> Frames:
        yield _picture("terms", self.terms, {})


class _Compare(Step):
    pair: int
    move: Context[Move]
    earlier: Context[Substitution]
    terms: Context[tuple[Tree, Tree]]

    def sides(self) -> tuple[str, str]:
        return brief(self.move.left, 50), brief(self.move.right, 50)

    def so_far(self) -> str:
        """Says which earlier bindings have changed this pair."""
        typed = [_at(term, self.move.path) for term in self.terms]
        used = {name: self.earlier[name] for name in variables(*typed) if name in self.earlier}
        return f"With {braces(used)} put in, the next pair is {' and '.join(self.sides())}." if used else ""

    def frames(self) -> Frames:
        yield _picture(f"pair-{self.pair}", self.terms, self.earlier, self.move)


class Same(_Compare):
    kind = "skip-identical"

    def title(self) -> str:
        return f"Pass over {self.sides()[0]}"

    def text(self) -> str:
        return sentences(self.so_far(), "The two sides are identical already, so they need no binding.")


class Split(_Compare):
    kind = "compare-arguments"

    def title(self) -> str:
        return f"Match the arguments of {self.move.left.name}"

    def text(self) -> str:
        term = self.move.left
        return sentences(
            self.so_far(),
            f"Both sides are {term.name} with {plural(len(term.parts), 'argument')}, so they are equal exactly when"
            " their arguments are, place by place.",
        )

    def working(self) -> Working:
        for place, (a, b) in enumerate(zip(self.move.left.parts[:12], self.move.right.parts, strict=False), 1):
            yield line(("pair", self.pair, place), f"argument {place}", a, " = ", b)


class Bind(_Compare):
    kind = "bind-variable"

    def title(self) -> str:
        return "Bind {} to {}".format(*self.sides())

    def text(self) -> str:
        (name, value), term = self.sides(), self.move.right
        changed = [each for each, old in self.earlier.items() if old != self.move.bindings[each]]
        if term.op == VARIABLE:
            why = f"Both are variables, so one can stand for the other. Binding {value} to {name} would do as well."
        elif term.ground:
            why = f"{name} is a variable with no value yet, and only {value} will make the pair equal."
        else:
            why = f"{name} does not occur inside {value}, so the occurs check passes, and {name} can stand for it."
        return sentences(
            self.so_far(),
            why,
            bool(changed)
            and f"Replace {name} in the {agree(len(changed), 'value', 'values')} of {listed(changed)} too.",
        )

    def working(self) -> Working:
        yield line(("bindings", self.pair), "θ", *bound(self.move.bindings))


class Clash(_Compare):
    kind = "clash"

    def title(self) -> str:
        return "Fail: {} cannot match {}".format(*self.sides())

    def text(self) -> str:
        a, b = self.move.left, self.move.right
        if a.name == b.name:
            why = (
                f"{a.name} has {plural(len(a.parts), 'argument')} on the left and {len(b.parts)} on the right, and no"
                " substitution changes that."
            )
        else:
            why = f"{a.name} and {b.name} are different symbols, and a substitution replaces only variables."
        return sentences(self.so_far(), why, "So there is no unifier.")


class Occurs(_Compare):
    kind = "occurs-check"

    def title(self) -> str:
        return "Fail the occurs check: {} is inside {}".format(*self.sides())

    def text(self) -> str:
        name, value = self.sides()
        return sentences(
            self.so_far(),
            f"Whatever replaces {name} also goes inside {value}, which therefore stays the longer of the two. No finite"
            " term contains itself, so there is no unifier.",
        )

    def working(self) -> Working:
        variable, term = self.move.left, self.move.right
        yield line(
            "endless",
            "binding it would give",
            variable,
            " = ",
            term,
            " = ",
            substitute(term, {variable.name: term}),
            " = …",
        )


class Unifier(Step):
    kind = "unifier"
    substitution: dict[str, str]
    bindings: Context[Substitution]
    unified: Context[Tree]
    terms: Context[tuple[Tree, Tree]]

    def title(self) -> str:
        return "Check the unifier"

    def text(self) -> str:
        free = variables(self.unified)
        return sentences(
            f"No pairs are left, and θ turns both terms into {brief(self.unified)}.",
            (
                "Every binding was forced, so θ is the most general unifier."
                if self.bindings
                else "They were identical from the start, so θ is empty."
            ),
            bool(free) and f"It leaves {listed(free)} open: any other unifier comes from filling in more.",
        )

    def working(self) -> Working:
        yield line("unifier", "θ", *bound(self.bindings))
        yield line("unified", "both sides", self.unified)

    def frames(self) -> Frames:
        yield _picture("unified", self.terms, self.bindings)


COMPARISONS: dict[str, type[_Compare]] = {"same": Same, "split": Split, "bind": Bind, "clash": Clash, "occurs": Occurs}
