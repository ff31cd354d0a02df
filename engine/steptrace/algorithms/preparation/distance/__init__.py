"""The distance between two vectors, sets or distributions."""

from collections.abc import Callable, Iterator
from random import Random

from steptrace.algorithms.common.distance import manhattan
from steptrace.algorithms.preparation.distance import angle, divergences, matches, vectors
from steptrace.algorithms.preparation.distance.problem import Pair, Result
from steptrace.inputs.fields import base_of
from steptrace.inputs.problem import Conventions
from steptrace.maths.calculation import text_of
from steptrace.maths.functions import log, sqrt, total
from steptrace.maths.number import Number, ratio
from steptrace.maths.words import agree
from steptrace.trace.algorithm import Algorithm
from steptrace.trace.exercise import Ask, Draft, Mistake, Practice
from steptrace.trace.flow import Steps, answer

_WAYS = {
    "euclidean": ("Euclidean distance", vectors.by_differences, "Square the differences, and remember the last step."),
    "squared-euclidean": (
        "squared Euclidean distance",
        vectors.by_differences,
        "Square each difference before adding.",
    ),
    "manhattan": ("Manhattan distance", vectors.by_differences, "Only the size of each difference matters."),
    "chebyshev": ("Chebyshev distance", vectors.by_differences, "Only one of the differences matters."),
    "minkowski": (
        "Minkowski distance",
        vectors.by_differences,
        "Raise each gap to the power p, and undo that at the end.",
    ),
    "cosine": ("cosine distance", angle.by_angle, "Start from the similarity."),
    "hamming": ("Hamming distance", matches.hamming, "Compare them position by position."),
    "jaccard": ("Jaccard distance", matches.jaccard, "Start from the similarity."),
    "kl": ("KL divergence of x from y", divergences.divergence, "Weight each log ratio by the chance in x."),
    "jensen-shannon": ("Jensen-Shannon divergence", divergences.divergence, "Compare each with their average."),
}
"""Each metric's name, its generator and a hint."""


def distance(problem: Pair) -> Steps[Result]:
    return _WAYS[problem.metric][1](problem)


def _is(value: Number) -> str:
    sign, _, rest = f"{value:=}".partition(" ")
    return f"is {rest}" if sign == "=" else f"is about {rest}"


def _unit(problem: Pair, value: Number) -> str:
    unit = " nat" if problem.base == "e" else " bit" if problem.base == 2 else ""
    return unit and agree(value, unit, f"{unit}s")


def conclusion(problem: Pair, result: Result) -> str:
    name = _WAYS[problem.metric][0]
    if result.distance is None or not result.distance.finite:
        return f"The {name} is {'undefined' if result.distance is None else 'infinite'}."
    similarity = "" if result.similarity is None else f", and the similarity {_is(result.similarity)}"
    unit = _unit(problem, result.distance) if problem.metric in ("kl", "jensen-shannon") else ""
    return f"The {name} {_is(result.distance)}{unit}{similarity}."


def _sets(problem: Pair) -> str:
    x, y = problem.labels()
    if not matches.are_bits(x, y):
        return "The entries of x and y are the members of two sets."
    agreed = ratio(sum(matches.is_set(a) == matches.is_set(b) for a, b in zip(x, y, strict=True)), len(x))
    return (
        "The 1s in x and y mark the members of two sets. The simple matching coefficient, which counts shared 0s as"
        f" matches too, is {agreed}."
    )


def conventions(problem: Pair, result: Result) -> Conventions:
    metric, found = problem.metric, result.distance
    if metric in ("kl", "jensen-shannon") and found is not None:
        if problem.base == 2:
            said, other = "bits, from log₂", f"With ln it would be {found * log(ratio(2), None):~} nats."
        else:
            said, other = (
                "nats, from ln" if problem.base == "e" else f"base {problem.base}",
                f"In bits it would be {found / log(ratio(2), base_of(problem.base)):~}.",
            )
        yield "base", f"The divergence is in {said}." + f" {other}" * (bool(found) and found.finite)
        if metric == "kl":
            back = answer(distance(problem.but(x=problem.y, y=problem.x))).distance
            yield (
                "direction",
                "This is KL(x ‖ y), with x as the truth." + f" The other way round it is {back}." * (back != found),
            )
        else:
            yield (
                "root",
                (
                    "This is the divergence. The Jensen-Shannon distance, which SciPy gives, is its square root:"
                    f" {sqrt(found):~} in this base."
                ),
            )
    elif metric == "hamming" and found is not None:
        yield (
            "count",
            f"The distance is a count. As a share of the positions, as SciPy gives it, it is {found / len(problem.x)}.",
        )
    elif metric == "jaccard":
        yield "sets", _sets(problem)
    else:
        yield "scale", "The numbers are used as they are, without scaling."


def asks(problem: Pair, result: Result) -> Iterator[Ask]:
    name, _, hint = _WAYS[problem.metric]
    if result.similarity is not None:
        how = (
            "Divide the dot product by both lengths."
            if problem.metric == "cosine"
            else "Count what is in both, and what is in either."
        )
        yield Ask("similarity", "What is the similarity?", how)
    if problem.metric == "euclidean":
        yield Ask("total", "What is the sum of the squared differences?", "Subtract position by position first.")
    if result.distance is not None and result.distance.finite:
        yield Ask("distance", f"What is the {name}?", hint)


_WHOLE_LENGTHS = ([1, 2, 2], [2, 3, 6], [0, 3, 4], [1, 4, 8], [4, 4, 7], [2, 4, 4])


def draft(random: Random) -> Draft:
    metric = random.choice(("euclidean", "manhattan", "cosine", "jaccard", "kl"))
    if metric == "jaccard":
        letters = random.sample("abcdefgh", 7)
        first, second = sorted(letters[:4]), sorted(letters[random.randint(1, 3) : random.randint(5, 7)])
        statement = (
            f"Find the Jaccard similarity and distance of x = {{{', '.join(first)}}} and y = {{{', '.join(second)}}}."
        )
        return Draft(statement, {"x": first, "y": second, "metric": metric})
    if metric == "kl":
        p, q = random.sample(["1/2", "1/4", "1/8", "1/8"], 4), ["1/4", "1/8", "1/2", "1/8"]
        statement = f"Find KL(x ‖ y) in bits, for x = ({', '.join(p)}) and y = ({', '.join(q)})."
        return Draft(statement, {"x": p, "y": q, "metric": metric})
    x, y = (random.sample(each, 3) for each in random.sample(_WHOLE_LENGTHS, 2))
    if metric != "cosine":
        y = [a + sign * gap for a, sign, gap in zip(x, random.sample((1, -1, 1), 3), y, strict=True)]
    return Draft(
        f"Find the {_WAYS[metric][0]} between x = {text_of(x)} and y = {text_of(y)}.",
        {"x": x, "y": y, "metric": metric},
    )


def _instead(right: str, wrong: str) -> Callable[[Pair], dict[str, str] | None]:
    return lambda problem: {"metric": wrong} if problem.metric == right else None


MISTAKES: list[Mistake[Pair]] = [
    Mistake(
        "root-left-out",
        "That is the sum of the squares. Take its square root.",
        "take-root",
        _instead("euclidean", "squared-euclidean"),
    ),
    Mistake(
        "manhattan-for-euclidean",
        "That adds the gaps themselves. Square them, add, and take the root.",
        "combine-terms",
        _instead("euclidean", "manhattan"),
    ),
    Mistake(
        "signs-kept",
        "That lets differences cancel. Drop each sign before adding.",
        "combine-terms",
        swaps={manhattan: lambda x, y: abs(total([a - b for a, b in zip(x, y, strict=True)]))},
    ),
    Mistake(
        "similarity-for-distance",
        "That is the similarity. Take it from 1 to get the distance.",
        "cosine",
        swaps={angle.dissimilarity: lambda similarity: similarity},
    ),
    Mistake(
        "shared-counted-twice",
        "That counts the shared members twice in the union. Count each once.",
        "overlap",
        swaps={matches.union_size: lambda x, y, _: x + y},
    ),
    Mistake(
        "kl-reversed",
        "That is KL(y ‖ x). The weights, and the top of each ratio, come from x.",
        "divergence",
        lambda problem: {"x": problem.y, "y": problem.x} if problem.metric == "kl" else None,
    ),
    Mistake(
        "ln-for-log2",
        "That uses ln. For bits, use log₂, or divide by ln 2.",
        "divergence",
        lambda problem: {"base": "e"} if problem.base == 2 else None,
    ),
]

ALGORITHM = Algorithm(
    title="Distance and similarity",
    summary="Measures how far apart two vectors, sets or distributions are, term by term.",
    formula="d² = Σ(xᵢ − yᵢ)², cos θ = x·y/(‖x‖‖y‖), KL = Σxᵢ log(xᵢ/yᵢ)",
    terms={
        "metric": "A rule for distance that is symmetric, and by which no detour is shorter than the direct way.",
        "similarity": "A measure that is highest when two things are alike.",
        "divergence": "How badly one distribution stands in for another. It need not be symmetric.",
    },
    references=[
        "Tan, Steinbach and Kumar, Introduction to Data Mining, Addison-Wesley, 2006",
        "Cover and Thomas, Elements of Information Theory, 2nd edition, Wiley, 2006",
    ],
    examples={
        "euclidean": {"x": [1, 7], "y": [5, 4]},
        "one-feature-swamps": {"x": [25, 2, 30000], "y": [60, 5, 31000], "metric": "manhattan"},
        "cosine": {"x": [4, 3], "y": [5, 12], "metric": "cosine"},
        "jaccard": {"x": ["bread", "milk", "eggs", "tea"], "y": ["milk", "tea", "rice"], "metric": "jaccard"},
        "kl-is-one-way": {"x": [0.5, 0.25, 0.25], "y": [0.8, 0.1, 0.1], "metric": "kl"},
        "jensen-shannon-with-zeros": {"x": [0.5, 0.5, 0], "y": [0, 0.5, 0.5], "metric": "jensen-shannon"},
    },
    problem=Pair,
    result=Result,
    work=distance,
    steps=[vectors, angle, matches, divergences],
    conclusion=conclusion,
    conventions=conventions,
    practice=Practice(asks, MISTAKES, draft, lambda _, result: bool(result.distance)),
)
