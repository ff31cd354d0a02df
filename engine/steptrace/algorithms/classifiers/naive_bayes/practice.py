from collections.abc import Iterator
from random import Random

from steptrace.algorithms.classifiers.naive_bayes.evidence import density
from steptrace.algorithms.classifiers.naive_bayes.problem import Problem, Result
from steptrace.algorithms.classifiers.naive_bayes.work import naive_bayes
from steptrace.algorithms.common.bayes import PRIOR_LEFT_OUT, score, smoothed
from steptrace.algorithms.common.normalise import NOT_NORMALISED
from steptrace.algorithms.common.variance import with_other_variance
from steptrace.maths.formula import original
from steptrace.maths.functions import sqrt, total
from steptrace.maths.number import ZERO
from steptrace.trace.exercise import Ask, Draft, Mistake, Practice
from steptrace.trace.flow import answer


def asks(problem: Problem, result: Result) -> Iterator[Ask]:
    classes = list(result.priors)
    first, last = classes[0], classes[-1]
    yield Ask(
        ("result", "priors", first),
        f"What is the prior P({first})?",
        "Look at the classes alone.",
        before="count-priors",
    )
    if found := result.likelihoods[last]:
        feature = min(found, key=found.__getitem__)
        yield Ask(
            ("result", "likelihoods", last, feature),
            f"What is the likelihood of the query's {feature} in class {last}"
            + (", after smoothing?" if problem.alpha else "?"),
            f"Use only the rows of class {last}.",
            before="apply-laplace-smoothing" if problem.alpha else "count-likelihoods",
        )
    yield Ask(
        ("result", "scores", first),
        f"What is the score of {first}, before normalising?",
        "The prior is one of the factors.",
        before="multiply-scores",
    )
    if result.posteriors:
        yield Ask(
            ("result", "posteriors", first),
            f"What is P({first} | x)?",
            "The probabilities must add up to 1.",
            before="normalise",
        )
        yield Ask(
            ("result", "prediction"),
            "Which class is predicted?",
            "Compare the scores.",
            classes,
            before="multiply-scores",
        )


MISTAKES: list[Mistake[Problem]] = [
    Mistake(
        "no-smoothing",
        "The raw counts were used. Add alpha to every count first.",
        "apply-laplace-smoothing",
        {"alpha": ZERO},
    ),
    Mistake(
        "wrong-smoothing-denominator",
        "Only alpha was added to the denominator. Every value of the feature gains alpha, so add it once for each.",
        "apply-laplace-smoothing",
        swaps={smoothed: lambda count, size, alpha, _: original(smoothed)(count, size, alpha, alpha)},
    ),
    Mistake(
        "denominator-not-smoothed",
        "The counts grew but the denominator did not, so the likelihoods no longer add up to 1.",
        "apply-laplace-smoothing",
        swaps={smoothed: lambda count, size, alpha, _: (count + alpha) / size},
    ),
    Mistake(
        "priors-smoothed",
        "The priors were smoothed too. Here only the likelihoods are.",
        "count-priors",
        {"smooth_priors": True},
    ),
    PRIOR_LEFT_OUT,
    Mistake(
        "likelihoods-added",
        "The likelihoods were added. All the features must match at once, so multiply them.",
        "multiply-scores",
        swaps={score: lambda prior, likelihoods: prior * total(likelihoods)},
    ),
    NOT_NORMALISED,
    Mistake(
        "wrong-variance",
        "The variance was divided by the other of n and n − 1.",
        "fit-gaussians",
        with_other_variance,
    ),
    Mistake(
        "deviation-for-variance",
        "The standard deviation was put where the density takes the variance.",
        "gaussian-densities",
        swaps={density: lambda x, mean, variance: original(density)(x, mean, sqrt(variance))},
    ),
]

_STORIES = [
    {"sender": ("known", "unknown"), "link": ("has link", "no link"), "mail": ("spam", "genuine")},
    {"sky": ("clear", "cloudy"), "wind": ("calm", "windy"), "ferry": ("sails", "waits")},
    {"fever": ("fever", "no fever"), "cough": ("dry cough", "wet cough"), "illness": ("flu", "cold")},
]


def draft(random: Random) -> Draft:
    story = random.choice(_STORIES)
    rows = [[random.choice(values) for values in story.values()] for _ in range(random.choice((8, 10)))]
    query = {name: random.choice(values) for name, values in list(story.items())[:-1]}
    said = " and ".join(f"{name} = {value}" for name, value in query.items())
    return Draft(
        f"Use naive Bayes to classify a row with {said}. Apply Laplace smoothing (alpha = 1) to the likelihoods only.",
        {"data": {"columns": list(story), "rows": rows}, "query": query, "alpha": 1},
    )


def suits(problem: Problem, result: Result) -> bool:
    """One class, and only one, has a zero count, and the priors differ."""
    raw = answer(naive_bayes(problem.but(alpha=ZERO)))
    varied = all(len(column.levels) == 2 for column in problem.dataset.features)
    uneven = len(set(result.priors.values())) == 2 and min(result.priors.values()) > 0.25
    return varied and uneven and result.prediction is not None and sum(not each for each in raw.scores.values()) == 1


PRACTICE = Practice(asks, MISTAKES, draft, suits)
