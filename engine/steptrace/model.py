"""The trace as the library hands it over."""

from dataclasses import dataclass
from typing import Annotated, Any, TypeVar, cast

from pydantic import BaseModel, ConfigDict, Field, GetCoreSchemaHandler, GetPydanticSchema
from pydantic_core import CoreSchema, core_schema

from steptrace.maths.records import CalculationRecord
from steptrace.render.text import as_text
from steptrace.trace.question import Question
from steptrace.trace.records import Convention, StepRecord, TraceRecord
from steptrace.trace.views.records import FrameRecord, View
lazy from steptrace.render.html import panel

T = TypeVar("T")


def _written_as_it_is(source: Any, handler: GetCoreSchemaHandler) -> CoreSchema:
    return core_schema.json_or_python_schema(
        handler(source), core_schema.any_schema(), serialization=core_schema.simple_ser_schema("any")
    )


Plain = Annotated[T, GetPydanticSchema(_written_as_it_is)]
"""Already in its JSON form, so it is written out whole, with any field that a later version has added."""


@dataclass(slots=True)
class TraceStep:
    id: str
    kind: str
    title: str
    text: str
    facts: dict[str, Any]
    calculations: Plain[list[CalculationRecord]]
    frames: Plain[list[FrameRecord]]
    steps: list[TraceStep]


def _step(record: StepRecord) -> TraceStep:
    return TraceStep(
        record["id"],
        record["kind"],
        record["title"],
        record["text"],
        record["facts"],
        record["calculations"],
        record["frames"],
        list(map(_step, record["steps"])),
    )


class Trace(BaseModel):
    """A worked problem. Printing it gives its text, and `model_dump_json()` its JSON."""

    model_config = ConfigDict(defer_build=True, extra="allow")

    format: str
    engine: str
    algorithm: str
    title: str
    input: dict[str, Any]
    conventions: Plain[list[Convention]]
    views: Plain[dict[str, View]]
    steps: list[TraceStep]
    result: dict[str, Any]
    summary: str
    questions: Plain[list[Question]] | None = Field(None, exclude_if=lambda questions: questions is None)

    @classmethod
    def of(cls, record: TraceRecord) -> Trace:
        return cls.model_validate({**record, "steps": list(map(_step, record["steps"]))})

    def record(self) -> TraceRecord:
        """The JSON form, as plain dicts and lists."""
        return cast(TraceRecord, self.model_dump())

    def __str__(self) -> str:
        return as_text(self.record())

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(str(self))

    def _repr_html_(self) -> str:
        """In a notebook: the player or, where scripts do not run, every step with its pictures."""
        return panel(self.record())
