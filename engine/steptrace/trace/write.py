"""Words and draws the collected steps."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple, cast

from steptrace.inputs.problem import StepWording
from steptrace.maths.calculation import Calculation, record_of
from steptrace.maths.records import CalculationRecord
from steptrace.maths.style import Style
from steptrace.maths.terms import identifier
from steptrace.trace.collect import Node
from steptrace.trace.records import StepRecord
from steptrace.trace.step import Step
from steptrace.trace.views.picture import Picture
from steptrace.trace.views.records import FrameRecord

_ABRIDGED = " The working inside this step is left out to keep the trace short; the result covers it."
type _Placed = tuple[Step, StepRecord, tuple[str, ...]]
"""A step, its record and its scopes."""


class Line(NamedTuple):
    """A calculation where it stands in a trace."""

    calculation: Calculation
    record: CalculationRecord
    step: str
    scopes: tuple[str, ...]
    """The prefixes of the sections round it, innermost first."""


class Writer:
    def __init__(self, style: Style, wording: Mapping[str, StepWording], substeps: bool = True) -> None:
        self.style = style
        self.wording = wording
        self.substeps = substeps
        self.lines: dict[str, Line] = {}

    def write(self, nodes: list[Node]) -> tuple[list[StepRecord], dict[str, Any]]:
        """The steps and the views. One job at a time is done for all steps, which suits the processor's caches."""
        top: list[StepRecord] = []
        steps = list(self._worded(nodes, top, "", ("",)))
        for step, record, _ in steps:
            record["facts"] = step.facts()
        self._work(steps)
        return top, self._draw(steps)

    def resolve(self, ref: str, line: Line) -> str | None:
        """The id that a reference means, looking outwards through the sections. None if it is not shown.

        One that starts with a slash is looked for outside all sections.
        """
        for scope in ("",) if ref.startswith("/") else line.scopes:
            if (id := scope + ref.removeprefix("/")) in self.lines:
                return id
        return None

    def _worded(
        self, nodes: list[Node], siblings: list[StepRecord], prefix: str, outer: tuple[str, ...]
    ) -> Iterator[_Placed]:
        """Each step in reading order, once its record has joined `siblings` with its title and text."""
        for place, node in enumerate(nodes, 1):
            step = node.step
            scopes = outer if node.key is None else (f"{outer[0]}{identifier(node.key)}/", *outer)
            title, text = step.title(), step.text() + _ABRIDGED * node.abridged
            if own := self.wording.get(step.kind):
                title, text = own.title or title, f"{text} {own.note}" if own.note else text
            record: StepRecord = {
                "id": f"{prefix}{place}",
                "kind": step.kind,
                "title": title,
                "text": text,
                "facts": {},
                "calculations": [],
                "frames": [],
                "steps": [],
            }
            siblings.append(record)
            yield step, record, scopes
            if node.children and self.substeps:
                yield from self._worded(node.children, record["steps"], f"{prefix}{place}.", scopes)

    def _work(self, steps: list[_Placed]) -> None:
        working = [(calculation, owner, scopes) for step, owner, scopes in steps for calculation in step.working()]
        for calculation, owner, scopes in working:
            record = record_of(calculation, self.style)
            id = record["id"] = _unused(scopes[0] + calculation.id, self.lines, "#")
            self.lines[id] = Line(calculation, record, owner["id"], scopes)
            owner["calculations"].append(record)
        for id, line in self.lines.items():
            if refs := line.record["uses"]:
                found = dict.fromkeys([self.resolve(ref, line) for ref in refs])
                line.record["uses"] = [used for used in found if used is not None and used != id]

    def _draw(self, steps: list[_Placed]) -> dict[str, Any]:
        shown: dict[Picture, list[Any]] = {}
        for step, record, _ in steps:
            for picture, frame in step.frames():
                shown.setdefault(picture, []).append(frame)
                record["frames"].append(cast(FrameRecord, frame))
        views: dict[str, Any] = {}
        for picture, frames in shown.items():
            name = _unused(picture.name, views, "-")
            views[name] = picture.view(frames)
            for frame in frames:
                frame["view"] = name
        return views


def calculations_of(nodes: list[Node]) -> dict[str, Calculation]:
    """The calculations under the ids that a Writer would give them, with nothing worded or drawn."""
    found: dict[str, Calculation] = {}
    waiting = [(node, "") for node in reversed(nodes)]
    while waiting:
        node, scope = waiting.pop()
        scope += "" if node.key is None else f"{identifier(node.key)}/"
        for calculation in node.step.working():
            found[_unused(scope + calculation.id, found, "#")] = calculation
        waiting += [(child, scope) for child in reversed(node.children)]
    return found


def _unused(name: str, taken: Mapping[str, object], sign: str) -> str:
    found, count = name, 1
    while found in taken:
        count += 1
        found = f"{name}{sign}{count}"
    return found
