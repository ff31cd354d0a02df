"""What a document shows of a trace, whatever it is written in."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

from steptrace.render.frames import Scene, scenes
from steptrace.render.given import given
from steptrace.trace.question import Question
from steptrace.trace.records import StepRecord, TraceRecord


class Checkpoint(NamedTuple):
    number: int
    prompt: str
    hint: str
    answer: str


class Entry(NamedTuple):
    step: StepRecord
    depth: int
    checkpoints: list[Checkpoint]
    """To be asked before the step."""
    scenes: list[Scene]
    """Its pictures, less any that look as they did when last shown."""

    @property
    def heading(self) -> str:
        return f"{self.step['id']}. {self.step['title']}".removeprefix(". ")


def _checkpoint(number: int, question: Question) -> Checkpoint:
    key, options = question["key"], question["options"]
    answer = key.get("text") or ", ".join(
        map(str, key["answer"] if isinstance(key["answer"], list) else [key["answer"]])
    )
    prompt = question["prompt"] + f" ({' / '.join(options)})" * bool(options)
    return Checkpoint(
        number, prompt, question["hint"], f"The answer is {answer.removesuffix('.')}. {key['explanation']}".strip()
    )


def _walk(steps: list[StepRecord], depth: int) -> Iterator[tuple[StepRecord, int]]:
    for step in steps:
        yield step, depth
        yield from _walk(step["steps"], depth + 1)


def outline(trace: TraceRecord) -> tuple[list[Entry], list[Checkpoint]]:
    """Every step in reading order, and the checkpoints that come after the last."""
    waiting = defaultdict(list)
    for question in trace.get("questions", ()):
        waiting[question["before_step"]].append(question)
    entries, asked = [], 0
    last: dict[str, Any] = {}
    for step, depth in _walk(trace["steps"], 0):
        fresh = []
        for scene in scenes(trace, step):
            name, look = scene.frame["view"], {**scene.frame, "description": ""}
            if last.get(name) != look:
                last[name] = look
                fresh.append(scene)
        checkpoints = [_checkpoint(n, each) for n, each in enumerate(waiting.pop(step["id"], ()), asked + 1)]
        asked += len(checkpoints)
        entries.append(Entry(step, depth, checkpoints, fresh))
    closing = [each for questions in waiting.values() for each in questions]
    return entries, [_checkpoint(n, each) for n, each in enumerate(closing, asked + 1)]


def with_problem(trace: TraceRecord) -> tuple[list[Entry], list[Checkpoint]]:
    """The outline, with the input stated before the steps that work it."""
    entries, closing = outline(trace)
    if trace["algorithm"] != "parts":
        text, tables = given(trace["input"])
        step: StepRecord = {
            "id": "",
            "kind": "problem",
            "title": "The problem",
            "text": text,
            "facts": {},
            "calculations": [],
            "frames": [],
            "steps": [],
        }
        return [Entry(step, 0, [], tables)] * bool(text or tables) + entries, closing
    parts = trace["input"].get("parts")
    inputs = (
        {str(n): part.get("input") for n, part in enumerate(parts, 1) if isinstance(part, dict)}
        if isinstance(parts, list)
        else {}
    )
    for place, entry in enumerate(entries):
        if entry.step["id"] in inputs:
            text, tables = given(inputs[entry.step["id"]])
            entries[place] = entry._replace(step={**entry.step, "text": f"{entry.step['text']} {text}"}, scenes=tables)
    return entries, closing
