"""Inference in a Bayesian network, exactly or by sampling."""

from steptrace.algorithms.reasoning.bayes_net import elimination, enumeration, estimates, sampling, steps
from steptrace.algorithms.reasoning.bayes_net.pictures import Scene
from steptrace.algorithms.reasoning.bayes_net.practice import PRACTICE
from steptrace.algorithms.reasoning.bayes_net.problem import Problem, Result
from steptrace.algorithms.reasoning.bayes_net.work import bayes_net
from steptrace.inputs.problem import Conventions
from steptrace.maths.words import listed, plural
from steptrace.trace.algorithm import Algorithm


def conclusion(problem: Problem, result: Result) -> str:
    scene = Scene(problem)
    if result.posterior:
        value = next(iter(result.posterior))
        found, exact = result.posterior[value], result.exact_posterior and result.exact_posterior[value]
    elif problem.asked:
        return "No sample fits the evidence, so there is no estimate."
    elif problem.observed and result.evidence_probability is not None:
        value, found, exact = "", result.evidence_probability, result.exact_evidence_probability
    else:
        return f"The network has {plural(result.parameters, 'free parameter')}."
    if not problem.sampled:
        return f"P({scene.asking(value)}) {found:=}."
    truth = "The network is too large to work exactly." if exact is None else f"The exact answer is {exact}."
    return f"The samples put P({scene.asking(value)}) at {found:~}. {truth}"


def conventions(problem: Problem, result: Result) -> Conventions:
    if any(len(node.parents) > 1 for node in problem.nodes):
        yield "table", "A table's rows go through the parents' values with the last parent changing fastest."
    if problem.method == "elimination" and (problem.order or len(problem.hidden) > 1):
        idle = [each.name for each in problem.ordered if each not in problem.hidden]
        said = "The given order is followed. After that, the" if problem.order else "The"
        yield (
            "order",
            f"{said} variable that makes the smallest factor is eliminated next. The order changes the work, never the"
            " answer." + f" Passed over, as there is no need to sum: {listed(idle)}." * bool(idle),
        )
    elif problem.order and problem.method != "gibbs":
        yield "order", f"The method {problem.method} does not use order."
    if problem.sampled and isinstance(problem.samples, int):
        yield "seed", f"The draws come from seed {problem.seed}. Another seed gives another estimate."
    if problem.method == "gibbs":
        yield (
            "gibbs",
            (
                "The state after each redrawn variable counts as a sample, with no burn-in. The probability of the"
                " evidence comes from elimination."
            ),
        )


_LATE = {
    "nodes": [
        {"name": "Rain", "table": [[0.2, 0.8]]},
        {"name": "Works", "table": [[0.1, 0.9]]},
        {"name": "Jam", "parents": ["Rain", "Works"], "table": [[0.9, 0.1], [0.6, 0.4], [0.7, 0.3], [0.1, 0.9]]},
        {"name": "Late", "parents": ["Jam"], "table": [[0.8, 0.2], [0.1, 0.9]]},
        {"name": "Umbrella", "parents": ["Rain"], "table": [[0.9, 0.1], [0.2, 0.8]]},
    ],
    "query": "Rain",
    "evidence": {"Late": "true"},
}

ALGORITHM = Algorithm(
    title="Inference in a Bayesian network",
    summary=(
        "Finds the probability of one variable given others, by variable elimination, enumeration, rejection sampling,"
        " likelihood weighting or Gibbs sampling."
    ),
    formula="P(Q | e) ∝ Σ Π P(xᵢ | parents(xᵢ))",
    terms={
        "evidence": "The variables whose values have been observed.",
        "hidden variable": "One that is neither asked about nor observed.",
        "factor": "A table with a number for each combination of some variables' values.",
        "sum out": "To remove a variable from a factor by adding over its values.",
        "Markov blanket": "A variable's parents, its children and their other parents.",
    },
    references=[
        "Pearl, Probabilistic Reasoning in Intelligent Systems, Morgan Kaufmann, 1988",
        "Koller and Friedman, Probabilistic Graphical Models, MIT Press, 2009",
    ],
    examples={
        "late-for-work": _LATE,
        "explaining-away": {**_LATE, "evidence": {"Late": "true", "Works": "true"}, "method": "enumeration"},
        "rejection": {**_LATE, "method": "rejection", "samples": 200},
        "likelihood-weighting": {**_LATE, "method": "likelihood-weighting", "samples": 200},
        "given-samples": {
            **_LATE,
            "method": "likelihood-weighting",
            "samples": [
                {"Rain": rain, "Jam": jam}
                for rain, jam in ((True, True), (False, False), (False, True), (False, False))
            ],
        },
        "gibbs": {**_LATE, "method": "gibbs", "samples": 400},
    },
    problem=Problem,
    result=Result,
    work=bayes_net,
    steps=[steps, elimination, enumeration, sampling, estimates],
    conclusion=conclusion,
    conventions=conventions,
    practice=PRACTICE,
)
