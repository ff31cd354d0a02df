from collections.abc import Iterator
from random import Random

from steptrace.algorithms.common.normalise import share
from steptrace.algorithms.reasoning.bayes_net.draws import likelihood
from steptrace.algorithms.reasoning.bayes_net.network import row_number
from steptrace.algorithms.reasoning.bayes_net.pictures import Scene
from steptrace.algorithms.reasoning.bayes_net.problem import Problem, Result
from steptrace.algorithms.reasoning.bayes_net.steps import free
from steptrace.maths.formula import original
from steptrace.maths.functions import product
from steptrace.trace.exercise import Ask, Draft, Mistake, Practice

_SHAPES = (
    ({"Rain": [], "Traffic": ["Rain"], "Late": ["Traffic"]}, "Rain", ["Late"]),
    ({"Flu": [], "Cold": [], "Cough": ["Flu", "Cold"]}, "Flu", ["Cough"]),
    ({"Spam": [], "Link": ["Spam"], "Offer": ["Spam"]}, "Spam", ["Link", "Offer"]),
    ({"Study": [], "Sleep": ["Study"], "Pass": ["Study", "Sleep"]}, "Sleep", ["Pass"]),
)


def asks(problem: Problem, result: Result) -> Iterator[Ask]:
    scene = Scene(problem)
    yield Ask(
        "parameters",
        "How many free parameters does the network have?",
        "Count each table's rows, and remember what a row adds up to.",
    )
    if problem.sampled and isinstance(problem.samples, int):
        return  # Nobody can foresee the draws.
    if problem.observed and problem.method != "gibbs":
        hint = (
            "Take the mean of what the samples count for."
            if problem.sampled
            else "Multiply one entry from each table, and add over whatever is not observed."
        )
        yield Ask("evidence", f"What is {'the estimate of ' * problem.sampled}P({scene.evidence})?", hint)
    if result.posterior and problem.asked and problem.asked.name not in problem.observed:
        value = problem.asked.values[0]
        hint = "Of all that fits the evidence, find the part in which the query has this value."
        yield Ask(
            ("posterior", value), f"What is {'the estimate of ' * problem.sampled}P({scene.asking(value)})?", hint
        )


MISTAKES: list[Mistake[Problem]] = [
    Mistake(
        "not-normalised",
        "That is the joint probability with the evidence. Divide by the probability of the evidence.",
        "normalise",
        swaps={share: lambda score, _: score},
    ),
    Mistake(
        "evidence-ignored",
        "That is the prior. Keep only the cases that agree with the evidence.",
        "make-factors",
        lambda problem: {"evidence": {}} if problem.evidence and problem.query and not problem.sampled else None,
    ),
    Mistake(
        "parents-swapped",
        "That reads a table's rows with the parents the other way round. The last parent changes fastest.",
        "read-network",
        swaps={row_number: lambda places: original(row_number)(places[::-1])},
    ),
    Mistake(
        "every-entry-counted",
        "That counts every entry. A row adds up to 1, so its last entry is not free.",
        "read-network",
        swaps={free: lambda rows, values: rows * values},
    ),
    Mistake(
        "weights-ignored",
        "That counts the samples. Add up their weights.",
        "estimate",
        swaps={likelihood: lambda chances: product(chances) ** 0},
    ),
]


def draft(random: Random) -> Draft:
    shape, query, seen = random.choice(_SHAPES)
    nodes, facts = [], []
    for name, parents in shape.items():
        tenths = sorted(random.sample(range(1, 10), 2 ** len(parents)), reverse=True)
        nodes.append({"name": name, "parents": parents, "table": [[n / 10, (10 - n) / 10] for n in tenths]})
        for row, n in enumerate(tenths):
            given = ", ".join(
                "¬" * (row >> (len(parents) - 1 - place) & 1) + parent for place, parent in enumerate(parents)
            )
            facts.append(f"P({name}{' | ' * bool(given)}{given}) = {n / 10}")
    statement = (
        f"In a Bayesian network of true-or-false variables, {', '.join(facts)}. Find P({query} | {', '.join(seen)})."
    )
    return Draft(statement, {"nodes": nodes, "query": query, "evidence": dict.fromkeys(seen, "true")})


PRACTICE = Practice(
    asks,
    MISTAKES,
    draft,
    lambda _, result: result.posterior is not None and 0.1 < abs(result.posterior["true"].f - 0.5) < 0.45,
)
