"""The most general unifier of two terms."""

from collections.abc import Iterator
from random import Random

from pydantic import Field

from steptrace.algorithms.reasoning._logic import unify
from steptrace.algorithms.reasoning._logic.grammar import Source
from steptrace.algorithms.reasoning._logic.reading import Sentence, bare_names, with_variables
from steptrace.algorithms.reasoning._logic.steps import Onwards, Summary
from steptrace.algorithms.reasoning._logic.syntax import (
    VARIABLE,
    Substitution,
    TooLargeError,
    Tree,
    substitute,
    variables,
)
from steptrace.algorithms.reasoning._logic.unify import Move
from steptrace.algorithms.reasoning._logic.writing import bound, braces, brief, line, text, texts
from steptrace.errors import InputError
from steptrace.inputs.problem import Conventions, Problem
from steptrace.maths.words import agree, listed, plural, sentences
from steptrace.trace.algorithm import Algorithm
from steptrace.trace.exercise import Ask, Draft, Mistake, Practice
from steptrace.trace.flow import Steps, each, fold
from steptrace.trace.step import Context, Frames, Record, Step, Working
from steptrace.trace.views.diagram import Diagram, edge, node
from steptrace.trace.views.layouts import tree as tree_layout
from steptrace.trace.views.picture import Frame

_MOST_NODES = 40


class Terms(Problem):
    left: Sentence = Field(
        description="A term, such as Knows(John, x). Variables are lower-case names that take no arguments."
    )
    right: Sentence = Field(description="The term to unify it with.")

    def terms(self) -> tuple[Tree, Tree]:
        left, right = Source(self.left, ("left",)).term(), Source(self.right, ("right",)).term()
        names = {name for name in bare_names(left, right) if name[0].islower()}
        return with_variables(left, names), with_variables(right, names)


class Result(Record):
    unifiable: bool
    substitution: dict[str, str] | None
    unified: str | None
    """What both terms become."""


def unification(problem: Terms) -> Steps[Result]:
    terms = problem.terms()
    yield ReadTerms(variables(*terms), terms)
    try:
        moves = list(unify.moves(*terms, {}))
        last = moves[-1]
        unified = None if last.rule in ("clash", "occurs") else unify.updated(terms[0], last.bindings)
    except TooLargeError:
        raise InputError(
            f"the bindings make a term past the limit of {unify.LARGEST:,} symbols or {unify.DEEPEST} levels", "right"
        ) from None
    earlier: list[Substitution] = [{}, *(move.bindings for move in moves)]
    steps = [_STEPS[move.rule](place, move, earlier[place - 1], terms) for place, move in enumerate(moves, 1)]
    yield from fold(each(*steps), Summary("pairs"), first=10, last=2)
    if unified is None:
        return Result(False, None, None)
    result = Result(True, texts(last.bindings), text(unified))
    yield Unifier(texts(last.bindings), last.bindings, unified, terms)
    return result


def _picture(
    name: str, terms: tuple[Tree, Tree], bindings: Substitution, marked: tuple[Tree, ...] = (), failed: bool = False
) -> Frame:
    """Both terms as trees under the bindings so far, with the leftmost place where they read as `marked` picked out."""
    left, right = (substitute(term, bindings) for term in terms)
    waiting = [("left", left), ("right", right)]
    nodes, edges, parts = [], [], {}
    for id, part in waiting:
        parts[id] = part
        room = len(waiting) + len(part.parts) <= _MOST_NODES
        variable = part.op == VARIABLE
        nodes.append(
            node(
                id,
                part.name if room else brief(part, 16),
                "round" if variable else "box",
                group="variable" if variable else "symbol",
            )
        )
        for place, child in enumerate(part.parts if room else ()):
            waiting.append((f"{id}.{place}", child))
            edges.append(edge(f"to-{id}.{place}", id, f"{id}.{place}"))
    pairs = [(id, id.replace("left", "right")) for id in sorted(parts) if id.startswith("left")]
    ids = next((pair for pair in pairs if {parts.get(id) for id in pair} == set(marked)), ())
    said = f"The trees of {brief(left)} and {brief(right)}."
    diagram = Diagram(name, "The two terms", said, nodes, edges, tree_layout, ["symbol", "variable"])
    return diagram.frame(said, rejected=ids) if failed else diagram.frame(said, current=ids)


class ReadTerms(Step):
    kind = "read-terms"
    variables: list[str]
    terms: Context[tuple[Tree, Tree]]

    def title(self) -> str:
        return "Find the variables"

    def text(self) -> str:
        shared = [name for name in variables(self.terms[0]) if name in variables(self.terms[1])]
        return sentences(
            "To unify two terms is to make them identical by putting terms in place of variables. Nothing else may"
            " change.",
            (
                f"Here {listed(self.variables)} may be replaced."
                if self.variables
                else "There are no variables, so they unify only if they are identical already."
            ),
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
        return (
            f"With {braces(self.earlier)} put in, the next pair is {' and '.join(self.sides())}."
            if self.earlier
            else ""
        )

    def frames(self) -> Frames:
        failed = self.move.rule in ("clash", "occurs")
        yield _picture(f"pair-{self.pair}", self.terms, self.earlier, (self.move.left, self.move.right), failed)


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
            bool(changed) and f"The earlier value of {listed(changed)} mentions {name}, so replace it there too.",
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


_STEPS: dict[str, type[_Compare]] = {"same": Same, "split": Split, "bind": Bind, "clash": Clash, "occurs": Occurs}


def conclusion(_: Terms, result: Result) -> str:
    if result.substitution is None:
        return "The terms do not unify."
    pairs = listed([f"{name}/{value}" for name, value in result.substitution.items() if len(value) < 100], 8)
    return f"The terms unify, with {pairs}." if pairs != "none" else "The terms unify."


def conventions(problem: Terms, result: Result) -> Conventions:
    left, right = problem.terms()
    yield (
        "variables",
        "Lower-case names that take no arguments are variables, a and b too. Give a constant a capital letter.",
    )
    yield (
        "substitution",
        (
            "x/t puts t in place of x. Bindings are applied to each other in full, and of two variables the left one is"
            " bound."
        ),
    )
    if not result.unifiable and set(variables(left)) & set(variables(right)):
        yield (
            "shared-variables",
            (
                "A name that is on both sides is one variable. A prover would first rename the variables of one side,"
                " which can let the terms unify."
            ),
        )


def asks(problem: Terms, result: Result) -> Iterator[Ask]:
    yield Ask(
        ("result", "unifiable"),
        "Do the two terms unify?",
        "Go from left to right, and put each binding into the rest before you go on.",
        before="read-terms",
    )
    left, right = problem.terms()
    options = list(dict.fromkeys([*(result.substitution or {}).values(), *map(text, left.parts + right.parts)]))[:8]
    for name in list(result.substitution or ())[:4]:
        yield Ask(
            ("result", "substitution", name),
            f"What does the unifier put in place of {name}?",
            "Apply later bindings to earlier ones, until no bound variable is left.",
            [each for each in options if each != name],
            before="read-terms",
        )


def draft(random: Random) -> Draft:
    x, y, z = random.sample(["x", "y", "z"], 3)
    a, b = random.sample(["A", "B", "C"], 2)
    f, g = random.sample(["f", "g", "h"], 2)
    last = random.choice([(z, a), (f"{g}({z})", f"{g}({b})"), (z, a), (z, f"{g}({x})"), (y, a)])
    pairs = [(x, f"{f}({y})"), (y, random.choice([z, f"{g}({z})"])), last]
    sides = zip(*(random.sample(pair, 2) for pair in pairs), strict=True)
    left, right = (f"P({', '.join(side)})" for side in sides)
    return Draft(
        f"Find the most general unifier of {left} and {right}, or show that there is none. The variables are x, y"
        " and z.",
        {"left": left, "right": right},
    )


MISTAKES: list[Mistake[Terms]] = [
    Mistake(
        "no-occurs-check",
        "That binds a variable to a term that contains it. Check for this before each binding.",
        "occurs-check",
        swaps={unify.occurs: lambda *_: False},
    ),
    Mistake(
        "earlier-bindings-not-updated",
        "That still holds a variable that was bound later. Put each new binding into the earlier ones.",
        "bind-variable",
        swaps={unify.composed: lambda bindings, new: {**bindings, **new}},
    ),
]

ALGORITHM = Algorithm(
    title="Unification",
    summary="Finds the most general substitution that makes two terms identical, or shows why there is none.",
    formula="unify(s, t) = θ, where sθ = tθ",
    terms={
        "substitution": "A set of bindings x/t, each of which puts a term in place of a variable.",
        "most general unifier": "A unifier that binds no more than it must. Every other one is a special case of it.",
        "occurs check": "The test that a variable is not bound to a term that contains it.",
    },
    references=["Robinson, A Machine-Oriented Logic Based on the Resolution Principle, Journal of the ACM, 1965"],
    examples={
        "teacher": {"left": "Teaches(x, Child(x), Logic)", "right": "Teaches(Ada, y, z)"},
        "later-binding": {"left": "P(x, g(y), y)", "right": "P(f(z), z, A)"},
        "occurs-check": {"left": "Q(x, f(x))", "right": "Q(y, y)"},
        "shared-variable": {"left": "Likes(Ada, x)", "right": "Likes(x, Tea)"},
    },
    problem=Terms,
    result=Result,
    work=unification,
    steps=[ReadTerms, *_STEPS.values(), Onwards, Unifier],
    conclusion=conclusion,
    conventions=conventions,
    practice=Practice(asks, MISTAKES, draft),
)
