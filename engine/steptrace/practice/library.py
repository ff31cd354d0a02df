"""The practice functions that `import steptrace` offers."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from typing import Any

from steptrace.errors import InputError
from steptrace.inputs.fields import Fields, Seed
from steptrace.inputs.native import as_json
from steptrace.inputs.validation import validate
from steptrace.practice.asking import questions_of
from steptrace.practice.fresh import draw
from steptrace.practice.given import given_tables
from steptrace.practice.marking import marks_of
from steptrace.practice.records import CheckRequest, FreshProblem, Marks, QuestionsRequest
from steptrace.practice.worked import Worked, working
from steptrace.trace import registry
from steptrace.trace.question import Kind, Question
from steptrace.trace.solve import problem_of


class _Seeded(Fields):
    seed: Seed


@contextmanager
def solved(id: str, input: Any) -> Iterator[Worked]:
    algorithm = registry.algorithm(id)
    with ExitStack() as stack:
        try:
            worked = stack.enter_context(
                working(id, algorithm, problem_of(algorithm, as_json(algorithm.problem, input)))
            )
        except InputError as error:
            raise error.within("input") from None
        yield worked


def questions(
    id: str,
    input: Mapping[str, Any],
    ask: Sequence[str] | None = None,
    kind: Kind | None = None,
    seed: int = 0,
    tolerance: float | str | None = None,
) -> list[Question]:
    """Checkpoints on a problem, with their keys: the algorithm's own, or those that `ask` names."""
    request = validate(
        QuestionsRequest, {"input": input, "ask": ask, "kind": kind, "seed": seed, "tolerance": tolerance}
    )
    with solved(id, request.input) as worked:
        return list(questions_of(worked, request.ask, request.kind, request.seed, request.tolerance))


def check(id: str, input: Mapping[str, Any], answers: Mapping[str, Any], tolerance: float | str | None = None) -> Marks:
    """Marks answers as they were typed, and names the slips behind wrong ones."""
    request = validate(CheckRequest, {"input": input, "answers": answers, "tolerance": tolerance})
    with solved(id, request.input) as worked:
        return marks_of(worked, request.answers, request.tolerance)


def problem(id: str, seed: int = 0) -> FreshProblem:
    """A problem that is pleasant by hand, with its questions. The same seed gives the same problem."""
    algorithm, seed = registry.algorithm(id), validate(_Seeded, {"seed": seed}).seed
    draft, read = draw(algorithm, seed)
    with working(id, algorithm, read) as worked:
        return {
            "algorithm": id,
            "seed": seed,
            "statement": draft.statement,
            "given": given_tables(draft.input, read),
            "input": draft.input,
            "questions": list(questions_of(worked, seed=seed)),
        }
