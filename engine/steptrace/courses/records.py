"""What a problem file holds."""

from typing import Annotated, Any, Literal, Self

from pydantic import Field, Strict, model_validator

from steptrace.errors import InputError
from steptrace.inputs.fields import Fields, NonNegative, Text
from steptrace.practice.records import MOST_QUESTIONS, QuestionId

MOST_PARTS = 20
Prose = Annotated[str, Field(max_length=4000)]
Word = Annotated[bool, Strict()] | Annotated[int, Strict()] | Annotated[float, Strict()] | Prose
"""YAML reads a bare 3, 3.1 or true as more than text."""


class DataFile(Fields):
    file: Annotated[str, Field(min_length=1, max_length=500)]
    header: bool | None = None
    decimal: Literal["point", "comma"] | None = None


class QuestionEntry(Fields):
    """With `ask`, a question about the trace. Without, the author's own."""

    ask: QuestionId | None = None
    input: dict[str, Any] | None = None
    prompt: Prose | None = None
    hint: Prose | None = None
    tolerance: NonNegative | None = None
    before: Word | None = None
    options: Annotated[list[Word], Field(max_length=26)] | None = None
    answer: Word | list[Word] | None = None
    explanation: Prose | None = None

    @model_validator(mode="after")
    def _one_kind(self) -> Self:
        if self.ask is not None:
            for name in ("options", "answer"):
                if getattr(self, name) is not None:
                    raise InputError(f"a question with ask takes its answer from the trace, so leave out {name}", name)
        elif self.input is not None:
            raise InputError("a question with an input needs ask, to say what to ask about it", "ask")
        elif not self.prompt or self.answer is None:
            raise InputError("a question needs either ask, or a prompt and an answer")
        return self


class ProblemFile(Fields):
    algorithm: str
    input: dict[str, Any]
    title: Text | None = None
    show: Annotated[list[Word], Field(min_length=1)] | None = None
    questions: Annotated[list[QuestionEntry], Field(max_length=MOST_QUESTIONS)] | Annotated[bool, Strict()] = False


class PartsFile(Fields):
    title: Text
    parts: list[dict[str, Any]] = Field(min_length=1, max_length=MOST_PARTS)


def text_of(word: bool | float | str) -> str:
    return str(word).lower() if isinstance(word, bool) else str(word).strip()
