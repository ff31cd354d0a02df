"""A random forest: trees grown on resampled rows, and their vote."""

from collections.abc import Iterator
from random import Random

from steptrace.algorithms.trees import _growing, _pruning, _scoring
from steptrace.algorithms.trees._common import EXAMS, split_conventions
from steptrace.algorithms.trees.random_forest import steps
from steptrace.algorithms.trees.random_forest.work import Problem, Result, Settings, fit, judges, random_forest
from steptrace.inputs.problem import Conventions
from steptrace.maths.words import labels, listed, sentences, spoken
from steptrace.trace.algorithm import Algorithm, Learner
from steptrace.trace.exercise import Ask, Draft, Mistake, Practice


def conclusion(problem: Problem, result: Result) -> str:
    return sentences(
        result.prediction is not None and f"The forest predicts {spoken(result.prediction)}.",
        bool(result.tied) and f"The vote is a tie between {labels(result.tied)}.",
        "There is no out-of-bag error." if result.oob_error is None else f"The out-of-bag error {result.oob_error:=}.",
    )


def conventions(problem: Problem, result: Result) -> Conventions:
    yield from split_conventions(problem, problem.dataset)
    if problem.max_features is None:
        yield (
            "max_features",
            'Every node may use every feature, which is bagging. "max_features": "sqrt" is the usual forest.',
        )
    else:
        yield "max_features", "Features are drawn anew at each node, and more are drawn if those cannot split it."
    yield "votes", "Each tree has one vote. scikit-learn averages the leaves' class shares, which can differ."


def asks(problem: Problem, result: Result) -> Iterator[Ask]:
    if problem.query is not None:
        classes = () if problem.regresses else problem.dataset.classes[:12]
        yield Ask(
            ("result", "prediction"),
            "What does the forest predict?",
            "Send the query down each tree.",
            classes,
            before="vote",
        )
    if result.oob_error is not None:
        yield Ask("oob-error", "What is the out-of-bag error?", "Ask only the trees whose samples lack the row.")


def draft(random: Random) -> Draft:
    values = sorted(random.sample(range(1, 13), 5))
    rows = [
        [value, label]
        for value, label in zip(values, ("fail", "fail", *random.sample(("pass", "pass", "fail"), 3)), strict=True)
    ]
    samples, query = [sorted(random.choices("12345", k=5)) for _ in range(3)], random.randint(2, 11)
    statement = (
        "Grow three stumps (depth 1, Gini, cuts at midpoints) on the rows"
        f" {listed('{' + ', '.join(each) + '}' for each in samples)}. Find the forest's vote for hours = {query}, and"
        " its out-of-bag error. At any tie, the lowest cut or the class fail wins."
    )
    data = {"columns": ["hours", "result"], "rows": rows}
    return Draft(statement, {"data": data, "samples": samples, "max_depth": 1, "criterion": "gini", "query": [query]})


MISTAKES: list[Mistake[Problem]] = [
    Mistake(
        "every-tree-asked",
        "Trees that had seen a row were allowed to judge it. Use only those that missed it.",
        "out-of-bag",
        swaps={judges: lambda _, trees, seen: list(trees)},
    ),
    Mistake(
        "one-tree",
        "That is what the first tree says alone. All the trees have a vote.",
        "vote",
        lambda problem: {"trees": 1, "samples": problem.samples and problem.samples[:1]},
    ),
]

ALGORITHM = Algorithm(
    title="Random forest",
    summary="Grows several trees, each on a resample of the rows, and lets them vote.",
    formula="ŷ = the commonest answer among the trees",
    terms={
        "bootstrap sample": "As many rows as the table has, drawn with replacement.",
        "out of bag": "Not in a tree's sample.",
        "bagging": "Voting among models that were trained on bootstrap samples.",
    },
    references=["Breiman, Random forests, Machine Learning 45, 2001"],
    examples={
        "three-trees": {"data": EXAMS, "criterion": "gini", "max_features": 1, "max_depth": 1, "query": [7, 4.5]},
        "given-samples": {
            "data": EXAMS,
            "samples": [list("123456677"), list("113456889")],
            "max_depth": 1,
            "query": [7, 4],
        },
    },
    problem=Problem,
    result=Result,
    work=random_forest,
    steps=[steps, _growing, _scoring, _pruning],
    conclusion=conclusion,
    conventions=conventions,
    practice=Practice(
        asks, MISTAKES, draft, lambda _, result: bool(result.oob_error) and all((result.votes or {}).values())
    ),
    learner=Learner(Settings, fit, lambda settings: settings.regresses, lambda _: False),
)
