"""A decision tree: grown, pruned, and asked."""

from collections.abc import Iterator
from random import Random

import numpy as np

from steptrace.algorithms.common.examples import PLAY_TENNIS, table_of
from steptrace.algorithms.trees import _growing, _pruning, _query, _scoring
from steptrace.algorithms.trees._common import EXAMS, SPLIT_MISTAKES, small_table, split_conventions
from steptrace.algorithms.trees._drawing import Scene
from steptrace.algorithms.trees._growing import grow_tree
from steptrace.algorithms.trees._pruning import TreeSettings, prune
from steptrace.algorithms.trees._query import follow
from steptrace.algorithms.trees._search import Search
from steptrace.algorithms.trees._tree import Node, Tree
from steptrace.inputs.dataset import Dataset
from steptrace.inputs.problem import Conventions
from steptrace.inputs.reading import Needs
from steptrace.inputs.table import Table
from steptrace.inputs.tabular import Query, TableProblem
from steptrace.maths.number import Number
from steptrace.maths.words import column_name, labels, plural, sentences, spoken
from steptrace.trace.algorithm import Algorithm, Learner, Model
from steptrace.trace.exercise import Ask, Draft, Practice
from steptrace.trace.flow import Steps
from steptrace.trace.step import Record


class Problem(TreeSettings, TableProblem):
    data: Table
    query: Query | None = None

    def needs(self) -> Needs:
        return Needs(target="numbers" if self.regresses else "lenient")


class TreeNode(Record):
    """A node with no feature is a leaf."""

    id: int
    branch: str | None
    feature: str | None
    threshold: Number | None
    children: list[int]
    rows: int
    counts: dict[str, int] | None
    prediction: str | Number


class Result(Record):
    tree: list[TreeNode]
    root: str | None
    depth: int
    leaves: int
    prediction: str | Number | None
    tied: tuple[str | Number, ...]


def decision_tree(problem: Problem) -> Steps[Result]:
    query = None if problem.query is None else problem.asked(problem.query, partial=True)
    tree, scene = yield from learn(problem, problem.dataset)
    answers: tuple[str | Number, ...] = ()
    if query is not None:
        step = follow(tree, query, scene)
        yield step
        answers = step.answers
    nodes, leaves = [_described(tree, node) for node in tree.nodes()], tree.leaves()
    depth = max([leaf.place.depth for leaf in leaves])
    return Result(
        nodes,
        nodes[0].feature,
        depth,
        len(leaves),
        answers[0] if len(answers) == 1 else None,
        answers if len(answers) > 1 else (),
    )


def learn(settings: TreeSettings, data: Dataset) -> Steps[tuple[Tree, Scene]]:
    search = Search(data, settings, settings.min_samples_leaf)
    scene = Scene(data, search.criterion)
    tree = yield from grow_tree(search, settings, np.arange(len(data)), scene, shown=12 if len(data) <= 30 else 3)
    return (yield from prune(tree, settings, scene)), scene


def fit(settings: TreeSettings, data: Dataset) -> Steps[Model]:
    tree, _ = yield from learn(settings, data)
    return tree


def _described(tree: Tree, node: Node) -> TreeNode:
    place, children, classes = node.place, tree.below(node), tree.criterion.classes
    split = node.split if children else None
    return TreeNode(
        place.number,
        place.split.branches[place.branch] if place.split else None,
        split.feature if split else None,
        split.threshold if split else None,
        [child.place.number for child in children],
        tree.criterion.size(place.tally),
        dict(zip(classes, place.tally, strict=True)) if classes else None,
        place.answers[0],
    )


def conclusion(problem: Problem, result: Result) -> str:
    shape = f"has depth {result.depth} and {plural(result.leaves, 'leaf', 'leaves')}"
    return sentences(
        "The tree is a single leaf."
        if result.root is None
        else f"The tree tests {column_name(result.root)} first, and {shape}.",
        result.prediction is not None and f"For the query it predicts {spoken(result.prediction)}.",
        bool(result.tied) and f"For the query it is a tie between {labels(result.tied)}.",
    )


def conventions(problem: Problem, result: Result) -> Conventions:
    yield from split_conventions(problem, problem.dataset)
    yield "stopping", "A mixed node splits even at zero gain. Depth counts the tests on the longest path."
    if problem.prune != "none":
        error = "squared error" if problem.regresses else "error rate"
        yield "prune", f"Pruning goes by {error}, not impurity, and at a tie prefers the smaller tree."


def asks(problem: Problem, result: Result) -> Iterator[Ask]:
    if result.root is not None:
        features = [column.name for column in problem.dataset.features]
        yield Ask(
            ("result", "root"),
            "Which feature does the root test?",
            "Score each feature on all the rows.",
            features,
            before="split-node",
        )
        yield Ask(
            ("node-1", "gain", result.root), "What is the gain of the root's split?", "Weight each branch by its size."
        )
    yield Ask(
        ("result", "leaves"),
        "How many leaves has the finished tree?",
        "Go on splitting each branch that is still mixed.",
        before="make-leaf",
    )
    if problem.query is not None:
        classes = () if problem.regresses else problem.dataset.classes[:12]
        yield Ask(
            ("result", "prediction"),
            "What does the tree predict for the query?",
            "Start at the root.",
            classes,
            before="follow-query",
        )


def draft(random: Random) -> Draft:
    data = small_table(random)
    query = dict(zip(data["columns"], random.choice(data["rows"])[:-1], strict=False))
    said = " and ".join(f"{name} = {value}" for name, value in query.items())
    return Draft(
        f"Grow a decision tree by information gain, with a branch for each value, and classify {said}.",
        {"data": data, "query": query},
    )


def suits(problem: Problem, result: Result) -> bool:
    """Two levels, pure leaves, and a root that clearly wins."""
    scores = sorted(each.estimate for each in Search(problem.dataset, problem).at_root().candidates)
    pure = all(
        node.rows and node.counts and node.rows in node.counts.values() for node in result.tree if not node.children
    )
    return result.depth == 2 and pure and scores[1] - scores[0] > 0.05


_NOISY = table_of("hours, result; 1, fail; 2, fail; 3, fail; 4, pass; 5, pass; 6, pass; 7, fail; 8, pass; 9, pass")

ALGORITHM = Algorithm(
    title="Decision tree",
    summary="Splits the rows on the best feature, again and again, as ID3, C4.5 and CART do.",
    formula="at each node, split on the feature with the highest gain",
    terms={
        "node": "A place in the tree, with the rows that reach it.",
        "leaf": "A node that gives an answer and asks nothing.",
        "depth": "The number of tests on the longest path.",
        "pruning": "Turning a subtree back into a leaf, so that the tree fits less noise.",
        "ID3": "The tree that splits by information gain, with a branch for each category: the default here.",
        "C4.5": "It splits by gain ratio, as criterion gain-ratio does. Its own pruning is not offered here.",
        "CART": "The tree with binary splits, by Gini impurity or by variance, and cost-complexity pruning.",
    },
    references=[
        "Quinlan, Induction of decision trees, Machine Learning 1, 1986",
        "Breiman, Friedman, Olshen and Stone, Classification and Regression Trees, Wadsworth, 1984",
    ],
    examples={
        "play-tennis": {"data": PLAY_TENNIS, "query": ["rain", "hot", "normal", "strong"]},
        "boxes": {"data": EXAMS, "criterion": "gini", "query": [7, 4.5]},
        "xor": {"data": table_of("a, b, y; 0, 0, off; 0, 1, on; 1, 0, on; 1, 1, off")},
        "regression": {
            "data": table_of("area, rent; 30, 9; 40, 10; 55, 17; 60, 18; 80, 25"),
            "criterion": "variance",
            "max_depth": 2,
            "query": [58],
        },
        "reduced-error": {
            "data": _NOISY,
            "prune": "reduced-error",
            "validation": table_of("hours, result; 2, fail; 5, pass; 7, pass; 8, pass"),
        },
        "cost-complexity": {"data": _NOISY, "prune": "cost-complexity", "alpha": 0.1},
    },
    problem=Problem,
    result=Result,
    work=decision_tree,
    steps=[_growing, _scoring, _pruning, _query],
    conclusion=conclusion,
    conventions=conventions,
    practice=Practice(asks, SPLIT_MISTAKES, draft, suits),
    learner=Learner(TreeSettings, fit, lambda settings: settings.regresses, lambda _: False),
)
