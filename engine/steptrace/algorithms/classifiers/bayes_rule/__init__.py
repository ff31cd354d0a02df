"""Bayes' rule: from priors and likelihoods to posteriors."""

from collections.abc import Iterator
from random import Random

from steptrace.algorithms.classifiers.bayes_rule.problem import Problem, Result, joint
from steptrace.algorithms.classifiers.bayes_rule.steps import (
    AddEvidence,
    CompareBeliefs,
    MultiplyAlong,
    Scene,
    StartFromPriors,
)
from steptrace.algorithms.common.normalise import Normalise, normalised, share
from steptrace.algorithms.common.winners import leaders, verdict
from steptrace.errors import InputError, quoted
from steptrace.inputs.problem import Conventions
from steptrace.maths.functions import product, total
from steptrace.maths.words import labels, spoken
from steptrace.trace.algorithm import Algorithm
from steptrace.trace.exercise import Ask, Draft, Mistake, Practice
from steptrace.trace.flow import Steps


def bayes_rule(problem: Problem) -> Steps[Result]:
    priors, chances, whole = problem.beliefs, problem.chances, total(problem.beliefs.values())
    if abs(whole.f - 1) > 0.010001:
        raise InputError(
            f"the priors add up to {whole}, not 1. List every hypothesis, with no two that can both hold", "priors"
        )
    scores = {name: joint(prior, chances[name]) for name, prior in priors.items()}
    for name, score in scores.items():
        if score.f < 1e-300 and priors[name] and all(chances[name]):
            raise InputError(
                f"the likelihoods of {quoted(name)} multiply to less than the limit of 10⁻³⁰⁰", "likelihoods", name
            )
    scene = Scene(problem, scores)
    yield StartFromPriors(scene)
    yield MultiplyAlong(scores, scene)
    normalise = normalised(scores, given="E")
    yield AddEvidence(normalise.total, scene)
    yield normalise
    if normalise.posteriors is None:
        return Result(scores, normalise.total, None, None, ())
    yield CompareBeliefs(normalise.posteriors, scene)
    return Result(scores, normalise.total, normalise.posteriors, *verdict(leaders(scores)))


def conclusion(problem: Problem, result: Result) -> str:
    if result.posteriors is None:
        return "No hypothesis can produce this evidence, so the posteriors are undefined."
    if result.prediction is None:
        return f"It is a tie between {labels(result.tied)}."
    return (
        f"The most probable hypothesis is {spoken(result.prediction)}, with probability"
        f" {result.posteriors[result.prediction]:=}.".replace("probability = ", "probability ")
    )


def conventions(problem: Problem, result: Result) -> Conventions:
    yield "prediction", "The prediction has the highest posterior (MAP), which need not be the highest likelihood."
    for name in problem.beliefs.keys() - problem.priors.keys():
        yield "rest", f"No prior is given for {spoken(name)}, so it has what the others leave: {problem.beliefs[name]}."
    if (whole := total(problem.beliefs.values())) != 1:
        yield "priors", f"The priors add up to {whole}, which is taken to be rounding. They are used as given."


def asks(problem: Problem, result: Result) -> Iterator[Ask]:
    name = next(iter(problem.beliefs))
    yield Ask(
        ("score", name),
        f"What is the probability of {spoken(name)} and the evidence together?",
        "Follow its path through the tree.",
    )
    yield Ask("evidence", "What is the total probability of the evidence?", "Every hypothesis can lead to it.")
    if result.posteriors is not None:
        yield Ask(
            ("result", "posteriors", name),
            f"What is P({name} | E)?",
            "What share of the evidence comes by its path?",
            before="normalise",
        )
        yield Ask(
            ("result", "prediction"),
            "Which hypothesis is the most probable now?",
            "The priors count too.",
            list(problem.beliefs),
            before="multiply-along",
        )


_STORIES = [
    (
        "ill",
        "well",
        "{}% of patients are ill. A test is positive for {}% of the ill and {}% of the well. A patient tests positive.",
    ),
    (
        "spam",
        "genuine",
        "{}% of messages are spam. A link appears in {}% of spam and {}% of genuine messages. A message has a link.",
    ),
    (
        "faulty",
        "sound",
        "{}% of parts are faulty. An alarm rings for {}% of faulty parts and {}% of sound ones. It rings for a part.",
    ),
]


def draft(random: Random) -> Draft:
    one, other, story = random.choice(_STORIES)
    prior, hit, alarm = random.choice((2, 5, 10, 20)), random.choice((60, 75, 80, 90)), random.choice((5, 10, 20, 25))
    return Draft(
        f"{story.format(prior, hit, alarm)} Find the probability of each explanation.",
        {"priors": {one: prior / 100, other: (100 - prior) / 100}, "likelihoods": {one: hit / 100, other: alarm / 100}},
    )


MISTAKES: list[Mistake[Problem]] = [
    Mistake(
        "prior-left-out",
        "The prior was left out. Multiply each likelihood by how common its hypothesis is.",
        "multiply-along",
        swaps={joint: lambda _, likelihoods: product(likelihoods)},
    ),
    Mistake(
        "not-normalised",
        "That is the score. Divide it by the total probability of the evidence.",
        "normalise",
        swaps={share: lambda score, _: score},
    ),
    Mistake(
        "added-not-multiplied",
        "The probabilities along a path were added. Both must happen, so multiply.",
        "multiply-along",
        swaps={joint: lambda prior, likelihoods: total([prior, *likelihoods])},
    ),
]
_ILLNESS = {"ill": 0.01, "well": 0.99}

ALGORITHM = Algorithm(
    title="Bayes' rule",
    summary="Uses Bayes' theorem to turn how likely the evidence is under each hypothesis into how likely each one is.",
    formula="P(H | E) = P(H) P(E | H)/P(E)",
    terms={
        "prior": "P(H): the probability of a hypothesis before the evidence.",
        "likelihood": "P(E | H): the probability of the evidence if the hypothesis is true.",
        "evidence": "P(E): the total probability of what was seen.",
        "posterior": "P(H | E): the probability of a hypothesis after the evidence.",
    },
    references=[
        "Bayes, An essay towards solving a problem in the doctrine of chances, Philosophical Transactions 53, 1763"
    ],
    examples={
        "three-machines": {
            "priors": {"old": "1/5", "middle": "3/10", "new": "1/2"},
            "likelihoods": {"old": "1/4", "middle": "1/10", "new": "1/25"},
        },
        "rare-illness": {"priors": _ILLNESS, "likelihoods": {"ill": 0.9, "well": 0.05}},
        "second-test": {"priors": _ILLNESS, "likelihoods": {"ill": [0.9, 0.9], "well": [0.05, 0.05]}},
    },
    problem=Problem,
    result=Result,
    work=bayes_rule,
    steps=[StartFromPriors, MultiplyAlong, AddEvidence, Normalise, CompareBeliefs],
    conclusion=conclusion,
    conventions=conventions,
    practice=Practice(asks, MISTAKES, draft, lambda _, result: result.prediction is not None),
)
