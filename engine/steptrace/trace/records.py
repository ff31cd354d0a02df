"""The JSON form of a trace."""

from typing import Any, Final, NotRequired, TypedDict

from steptrace.maths.records import CalculationRecord
from steptrace.trace.question import Question
from steptrace.trace.views.records import FrameRecord, View

FORMAT: Final = "steptrace/1"


class Convention(TypedDict):
    """A choice that was made, or how the input was read."""

    name: str
    text: str


class StepRecord(TypedDict):
    id: str
    """Its position: "3", or "3.1" for a substep."""
    kind: str
    title: str
    text: str
    facts: dict[str, Any]
    calculations: list[CalculationRecord]
    frames: list[FrameRecord]
    steps: list[StepRecord]


class TraceRecord(TypedDict):
    format: str
    engine: str
    algorithm: str
    title: str
    input: dict[str, Any]
    conventions: list[Convention]
    views: dict[str, View]
    steps: list[StepRecord]
    result: dict[str, Any]
    summary: str
    questions: NotRequired[list[Question]]
    """Checkpoints, in a trace that was made with them."""


def every_step(steps: list[StepRecord]) -> list[StepRecord]:
    """Steps and their substeps, in reading order."""
    return [each for step in steps for each in (step, *every_step(step["steps"]))]
