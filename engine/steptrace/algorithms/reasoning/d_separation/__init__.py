"""Reading independence off a Bayesian network's graph."""

from collections.abc import Iterator
from itertools import combinations
from random import Random

from steptrace.algorithms.reasoning.d_separation import steps
from steptrace.algorithms.reasoning.d_separation.paths import blocked_at, blocks, every_path, spread
from steptrace.algorithms.reasoning.d_separation.problem import Problem, Result
from steptrace.algorithms.reasoning.d_separation.steps import CheckPath, Decide, FindPaths, MorePaths, Scene, triples
from steptrace.inputs.problem import Conventions
from steptrace.maths.formula import original
from steptrace.trace.algorithm import Algorithm
from steptrace.trace.exercise import Ask, Draft, Mistake, Practice
from steptrace.trace.flow import Steps, each, fold


def d_separation(problem: Problem) -> Steps[Result]:
    problem.check()
    scene, (paths, complete), (witness, reached) = Scene(problem), every_path(problem), spread(problem)
    yield FindPaths(len(paths) if complete else None, scene)
    if witness and not complete:
        paths = list(dict.fromkeys([witness, *paths[:5]]))
    checks = []
    for path in paths if complete else paths[:6]:
        blockers = tuple(triple[1] for triple in triples(path) if blocked_at(problem, *triple))
        checks.append(CheckPath(blockers, not blockers, path, scene))
    yield from fold(each(*checks), MorePaths.of, first=10)
    yield Decide(witness is None, witness, reached, checks, complete, scene)
    counts = (len(checks), sum(check.open for check in checks)) if complete else (None, None)
    return Result(witness is None, *counts)


def conclusion(problem: Problem, result: Result) -> str:
    scene = Scene(problem)
    verdict = "are independent" if result.independent else "are not d-separated, and so may be dependent,"
    return f"{scene.x}{',' * (len(problem.xs) + len(problem.ys) > 2)} and {scene.y} {verdict} {scene.given}."


def conventions(problem: Problem, result: Result) -> Conventions:
    yield "edges", "Each edge runs from a parent to its child."
    if len(problem.xs) + len(problem.ys) > 2:
        yield (
            "paths",
            "A path through another node of x or y is not listed: if it is open, so is a shorter one that is.",
        )
    if problem.observed and (spread(problem.but(given=[]))[0] is None) != result.independent:
        yield "given", f"With nothing given they would {'not ' * result.independent}be d-separated."


def asks(problem: Problem, result: Result) -> Iterator[Ask]:
    scene = Scene(problem)
    if result.paths:
        yield Ask(
            ("result", "paths"),
            f"How many paths join {scene.x} to {scene.y}?",
            "A path may go against an arrow, but not through a node twice.",
            before="find-paths",
        )
        yield Ask(
            ("result", "open_paths"),
            f"How many of the paths from {scene.x} to {scene.y} are open, {scene.given}?",
            "Name each inner node as a chain, a fork or a collider.",
            before="find-paths",
        )
    yield Ask(
        ("result", "independent"),
        f"Is {scene.x} d-separated from {scene.y}, {scene.given}?",
        "Think about how many paths have to be blocked.",
        before="decide",
    )


MISTAKES: list[Mistake[Problem]] = [
    Mistake(
        "descendant-ignored",
        "A collider is also opened by a descendant that is given.",
        "check-path",
        swaps={blocks: lambda kind, observed, _: original(blocks)(kind, observed, observed)},
    ),
    Mistake(
        "collider-as-chain",
        "That treats a collider like a chain. It works the other way: it blocks unless it, or a descendant, is given.",
        "check-path",
        swaps={blocks: lambda _, observed, __: observed},
    ),
    Mistake(
        "given-ignored",
        "That is the answer with nothing given. Observing a node changes what it lets through.",
        "check-path",
        {"given": []},
    ),
]


def draft(random: Random) -> Draft:
    edges = sorted(random.sample(list(combinations("ABCDEF", 2)), 6))
    x, y, *given = random.sample("ABCDEF", random.choice((3, 3, 4)))
    statement = (
        f"A Bayesian network has the edges {', '.join(map('→'.join, edges))}. Is {x} d-separated from {y}, given"
        f" {' and '.join(sorted(given))}?"
    )
    return Draft(statement, {"edges": [list(edge) for edge in edges], "x": x, "y": y, "given": sorted(given)})


def suits(problem: Problem, result: Result) -> bool:
    """There are a few paths, and what is given changes the answer."""
    return result.paths in (2, 3) and (spread(problem.but(given=[]))[0] is None) != result.independent


_LATE = [["Rain", "Jam"], ["Works", "Jam"], ["Jam", "Late"], ["Rain", "Umbrella"]]
_DIAMOND = [["Season", "Rain"], ["Season", "Hose"], ["Rain", "Wet"], ["Hose", "Wet"], ["Wet", "Slip"]]

ALGORITHM = Algorithm(
    title="d-separation",
    summary="Decides from a Bayesian network's graph alone whether two variables are independent given others.",
    formula="X ⊥ Y | Z if Z blocks every path from X to Y",
    terms={
        "chain": "A → B → C. It is blocked when B is given.",
        "fork": "A ← B → C. It is blocked when B is given.",
        "collider": "A → B ← C. It is blocked unless B or a descendant of B is given.",
        "open path": "One that no node blocks. It is also called active.",
    },
    references=["Pearl, Probabilistic Reasoning in Intelligent Systems, Morgan Kaufmann, 1988"],
    examples={
        "common-cause": {"edges": _DIAMOND, "x": "Rain", "y": "Hose", "given": ["Season"]},
        "explaining-away": {"edges": _DIAMOND, "x": "Rain", "y": "Hose", "given": ["Season", "Wet"]},
        "descendant-of-a-collider": {"edges": _LATE, "x": "Umbrella", "y": "Works", "given": ["Late"]},
    },
    problem=Problem,
    result=Result,
    work=d_separation,
    steps=[steps],
    conclusion=conclusion,
    conventions=conventions,
    practice=Practice(asks, MISTAKES, draft, suits),
)
