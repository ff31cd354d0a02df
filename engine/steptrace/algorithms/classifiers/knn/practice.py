from collections.abc import Iterator
from dataclasses import replace
from random import Random

from steptrace.algorithms.classifiers.knn.problem import Problem, Result
from steptrace.algorithms.classifiers.knn.ranking import Ranking, rank, weight
from steptrace.algorithms.common.distance import Metric, manhattan, squared_distance
from steptrace.inputs.dataset import Dataset, Row
from steptrace.maths.formula import original
from steptrace.maths.functions import sqrt, total
from steptrace.maths.words import rows_word
from steptrace.trace.exercise import Ask, Draft, Mistake, Practice


def asks(problem: Problem, result: Result) -> Iterator[Ask]:
    data, metric = problem.dataset, problem.measure
    name = result.neighbours[-1]
    if len(result.neighbours) <= 10:
        row = data.called(data.names.index(name))
        if data.planar and not data.named:
            row = f"{rows_word(1)} {name}, at {row}"
        yield Ask(
            ("distance", name),
            f"What is {metric.symbol} between the query and {row}?",
            f"Use {metric.meaning}" + (", but stop before the root." if metric.rooted else "."),
        )
        yield Ask(
            ("result", "neighbours"),
            f"With k = {problem.ks[-1]}, which {rows_word()} are the neighbours, nearest first?",
            "Sort by distance. Rows that are equally far keep their order in the table.",
            data.names if len(data) <= 12 else result.neighbours,
            before="sort-distances",
        )
    classes = data.classes if problem.task == "classify" and len(data.classes) <= 12 else ()
    kind, hint = ("vote", "Count the votes.") if problem.task == "classify" else ("average", "Average the targets.")
    for k in problem.ks:
        yield Ask(
            ("result", "prediction") if k == problem.ks[-1] else ("result", "by_k", k),
            f"What is the prediction with k = {k}?",
            f"Use only that many of the nearest. {hint}",
            classes,
            before=kind,
            where={"k": k},
        )


def _furthest_first(data: Dataset, query: Row, metric: Metric, count: int) -> Ranking:
    ranking = original(rank)(data, query, metric, len(data))
    return replace(ranking, neighbours=ranking.neighbours[::-1])


MISTAKES: list[Mistake[Problem]] = [
    Mistake(
        "wrong-metric",
        "That is another metric. Euclidean distance squares the differences; Manhattan adds their sizes.",
        "sort-distances",
        lambda problem: (
            {"metric": "euclidean" if problem.metric == "manhattan" else "manhattan"}
            if problem.metric != "hamming"
            else None
        ),
    ),
    Mistake(
        "root-taken",
        "That is the distance d. The question asks for its square, before the root is taken.",
        "sort-distances",
        lambda problem: {} if problem.metric == "euclidean" else None,
        {squared_distance: lambda x, y: sqrt(original(squared_distance)(x, y))},
    ),
    Mistake(
        "signs-kept",
        "The differences were added with their signs, so they cancel. Take the size of each.",
        "sort-distances",
        swaps={manhattan: lambda x, y: abs(total([a - b for a, b in zip(x, y, strict=True)]))},
    ),
    Mistake(
        "furthest-first",
        "Those are the furthest rows. Sort from the smallest distance up.",
        "sort-distances",
        swaps={rank: _furthest_first},
    ),
    Mistake("wrong-k", "That is what the nearest row says alone. All k neighbours take part.", "vote", {"k": 1}),
    Mistake(
        "weights-ignored",
        "Every neighbour was counted alike. Here nearer ones weigh more.",
        "vote",
        {"weights": "uniform"},
    ),
    Mistake(
        "weighted-by-distance",
        "The distance was used as the weight. Use its inverse.",
        "vote",
        swaps={weight: lambda distance, _: distance},
    ),
    Mistake(
        "not-scaled",
        "The raw values were used. Scale the features and the query first.",
        "scale-features",
        {"scale": "none"},
    ),
]

_STORIES = [
    ("hours", "tests", "result", "pass", "fail"),
    ("sweetness", "crunch", "food", "fruit", "vegetable"),
    ("length", "width", "leaf", "oak", "birch"),
]


def draft(random: Random) -> Draft:
    *columns, one, other = random.choice(_STORIES)
    query = [random.randint(3, 6), random.randint(3, 6)]
    places = random.sample([[x, y] for x in range(1, 9) for y in range(1, 9) if [x, y] != query], 7)
    rows = [[*place, random.choice((one, other))] for place in places]
    return Draft(
        f"Classify the point ({query[0]}, {query[1]}) by its nearest neighbours, with Euclidean distance, "
        "first with k = 1 and then with k = 3.",
        {"data": {"columns": columns, "rows": rows}, "query": query, "k": [1, 3]},
    )


def suits(problem: Problem, result: Result) -> bool:
    keys = [each.key for each in rank(problem.dataset, problem.asked(problem.query), problem.measure, 4).neighbours]
    return result.by_k["1"] != result.by_k["3"] and len(set(keys[:4])) == 4


PRACTICE = Practice(asks, MISTAKES, draft, suits)
