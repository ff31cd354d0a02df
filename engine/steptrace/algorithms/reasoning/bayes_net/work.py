"""From the network to the answer, by the chosen method."""

from contextlib import suppress

from steptrace.algorithms.common.normalise import normalised
from steptrace.algorithms.reasoning.bayes_net.elimination import TooLargeError, eliminate
from steptrace.algorithms.reasoning.bayes_net.enumeration import enumerate_all
from steptrace.algorithms.reasoning.bayes_net.estimates import Answer
from steptrace.algorithms.reasoning.bayes_net.network import spelt
from steptrace.algorithms.reasoning.bayes_net.pictures import Scene
from steptrace.algorithms.reasoning.bayes_net.problem import Problem, Result
from steptrace.algorithms.reasoning.bayes_net.sampling import sample
from steptrace.algorithms.reasoning.bayes_net.steps import Plan, Posterior, ReadNetwork, parameters
from steptrace.errors import InputError
from steptrace.maths.functions import total
from steptrace.maths.number import ONE, ZERO, Number
from steptrace.trace.flow import Steps, answer

_SMALL_NODES, _SMALL_ROWS = 12, 64


def _impossible(problem: Problem, zero: Number) -> InputError:
    known = problem.observed
    settled = [each for each in problem.relevant if all(one.name in known for one in each.family)]
    cause = "".join([f" P({each.term(known)}) is 0." for each in settled if not each.chance(known)][:1])
    size = "probability 0" if zero.exact else "a probability too small to hold"
    return InputError(
        f"the evidence {spelt(known, 10)} has {size}, so nothing can be conditioned on it.{cause}".removesuffix("."),
        "evidence",
    )


def _prior(problem: Problem, scene: Scene) -> dict[str, Number] | None:
    """For comparison, where it is cheap."""
    if (
        problem.observed
        and sum(len(each.table) for each in problem.relevant) <= _SMALL_ROWS
        and len(problem.relevant) <= _SMALL_NODES
    ):
        with suppress(TooLargeError):
            return answer(eliminate(problem.but(evidence={}, order=None), scene))
    return None


def _exactly(problem: Problem, scene: Scene) -> Steps[Answer]:
    query = problem.asked
    if not problem.relevant:
        return Answer(None, ONE)
    dropped = tuple(name for name, each in problem.variables.items() if each not in problem.relevant)
    yield Plan(tuple(each.name for each in problem.hidden), dropped, scene)
    joint = yield from (enumerate_all if problem.method == "enumeration" else eliminate)(problem, scene)
    if not (evidence := total(joint.values())):
        raise _impossible(problem, evidence)
    if query is None:
        return Answer(None, evidence)
    if query.name in problem.observed:
        return Answer(
            {value: ONE if value == problem.observed[query.name] else ZERO for value in query.values}, evidence
        )
    posterior = normalised(joint).posteriors
    yield Posterior(evidence, posterior, joint, "joint", scene.evidence, "", scene, _prior(problem, scene))
    return Answer(posterior, evidence)


def bayes_net(problem: Problem) -> Steps[Result]:
    count = int(total(map(parameters, problem.variables.values())))
    scene, _ = Scene(problem), (problem.asked, problem.ordered)
    if problem.method == "gibbs" and problem.asked is None:
        raise InputError("gibbs needs a query, as it cannot estimate the probability of the evidence", "query")
    yield ReadNetwork(count, scene)
    if problem.sampled and problem.relevant:
        try:
            exact = answer(_exactly(problem.but(order=None), scene))
        except TooLargeError:
            exact = Answer(None, None)
        found = yield from sample(problem, exact, scene)
    else:
        found = exact = yield from _exactly(problem, scene)
    return Result(found.posterior, found.evidence, count, exact.posterior, exact.evidence)
