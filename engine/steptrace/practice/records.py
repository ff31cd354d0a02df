"""The requests and responses of practice."""

from typing import Annotated, Any, Literal, TypedDict

from pydantic import Field, Strict

from steptrace.inputs.fields import Fields, NonNegative, Seed
from steptrace.trace.question import Answer, Kind, Question

MOST_QUESTIONS = 200
"""Questions asked for, or answers marked, in one call."""

QuestionId = Annotated[str, Field(max_length=2000)]
Entry = Annotated[bool, Strict()] | Annotated[int, Strict()] | Annotated[float, Strict()] | str | None
Typed = Entry | list[Entry] | list[list[Entry]]
"""An answer as a student gives it: text such as "10/19" or "C, A, B", or the JSON value itself."""
Verdict = Literal["correct", "follows", "wrong", "unreadable"]


class QuestionsRequest(Fields):
    input: dict[str, Any] = Field(description="The problem.")
    ask: list[QuestionId] | None = Field(
        None,
        max_length=MOST_QUESTIONS,
        description="Ids of calculations, or paths in the result. By default, the algorithm's own checkpoints.",
    )
    kind: Kind | None = Field(
        None, description="Keeps the questions that can take this kind. With choice, numbers become multiple choice."
    )
    seed: Seed = Field(0, description="Shuffles the options.")
    tolerance: NonNegative | None = Field(None, description="How far a number may be out, in place of the default.")


class Questions(TypedDict):
    questions: list[Question]


class CheckRequest(Fields):
    input: dict[str, Any] = Field(description="The problem.")
    answers: dict[QuestionId, Typed] = Field(
        max_length=MOST_QUESTIONS, description="For the id of each question, the answer as it was typed."
    )
    tolerance: NonNegative | None = Field(None, description="How far a number may be out, in place of the default.")


class Mark(TypedDict):
    verdict: Verdict
    """follows: right, given the student's own earlier slip."""
    expected: Answer
    feedback: str
    mistakes: list[str]
    """The name of each usual slip that gives this answer."""
    step: str | None
    """The id of the step to look at: where the slip happens, or else where the answer is worked."""


class Marks(TypedDict):
    score: int
    """One for each answer that is correct or that follows."""
    out_of: int
    marks: dict[str, Mark]


class GivenTable(TypedDict):
    """A part of the input, ready to be shown: a table, a matrix, a graph's edges, or settings and their values."""

    title: str
    columns: list[str]
    """Empty where there is no header."""
    rows: list[list[str]]


class FreshProblem(TypedDict):
    algorithm: str
    seed: int
    statement: str
    """The task in words. With `given`, it is all that a student needs."""
    given: list[GivenTable]
    input: dict[str, Any]
    questions: list[Question]
