"""Makes a problem from a seed."""

from typing import Any

from steptrace.errors import InputError
from steptrace.maths.style import Style
from steptrace.practice.chance import SteadyRandom
from steptrace.trace.algorithm import Algorithm
from steptrace.trace.exercise import Draft
from steptrace.trace.flow import answer
from steptrace.trace.solve import problem_of, styled

_MOST_DRAWS = 5_000


def draw(algorithm: Algorithm[Any, Any], seed: int) -> tuple[Draft, Any]:
    """The first draft that runs and suits, and its input as it was read."""
    random, practice = SteadyRandom(seed), algorithm.practice
    refusal: InputError | None = None
    with styled(Style()):
        for _ in range(_MOST_DRAWS):
            draft = practice.draft(random)
            try:
                problem = problem_of(algorithm, draft.input)
                if practice.suits(problem, answer(algorithm.work(problem))):
                    return draft, problem
            except InputError as error:
                refusal = error
    raise RuntimeError(f"none of {_MOST_DRAWS:,} drafts for {algorithm.title} suits") from refusal
