"""Words and draws the collected steps."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from steptrace.inputs.problem import StepWording
from steptrace.maths.calculation import Calculation, record_of
from steptrace.maths.records import CalculationRecord
from steptrace.maths.style import Style
from steptrace.maths.terms import identifier
from steptrace.trace.collect import Node
from steptrace.trace.records import StepRecord
from steptrace.trace.views.picture import Json, Picture

_ABRIDGED = " The working inside this step is left out to keep the trace short; the result covers it."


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
        self._frames: dict[Picture, list[Json]] = {}

    def write(self, nodes: list[Node]) -> tuple[list[StepRecord], dict[str, Any]]:
        """The steps and the views."""
        steps = [self._step(node, str(place), ("",)) for place, node in enumerate(nodes, 1)]
        for id, line in self.lines.items():
            if refs := line.record["uses"]:
                found = dict.fromkeys([self.resolve(ref, line) for ref in refs])
                line.record["uses"] = [used for used in found if used is not None and used != id]
        views: dict[str, Any] = {}
        for picture, frames in self._frames.items():
            name = _unused(picture.name, views, "-")
            views[name] = picture.view(frames)
            for frame in frames:
                frame["view"] = name
        return steps, views

    def resolve(self, ref: str, line: Line) -> str | None:
        """The id that a reference means, looking outwards through the sections. None if it is not shown.

        One that starts with a slash is looked for outside all sections.
        """
        for scope in ("",) if ref.startswith("/") else line.scopes:
            if (id := scope + ref.removeprefix("/")) in self.lines:
                return id
        return None

    def _step(self, node: Node, id: str, scopes: tuple[str, ...]) -> StepRecord:
        step = node.step
        if node.key is not None:
            scopes = (f"{scopes[0]}{identifier(node.key)}/", *scopes)
        title, text = step.title(), step.text() + _ABRIDGED * node.abridged
        if own := self.wording.get(step.kind):
            title, text = own.title or title, f"{text} {own.note}" if own.note else text
        calculations = []
        for calculation in step.working():
            record = record_of(calculation, self.style)
            record["id"] = _unused(scopes[0] + calculation.id, self.lines, "#")
            self.lines[record["id"]] = Line(calculation, record, id, scopes)
            calculations.append(record)
        frames: list[Any] = []
        for picture, frame in step.frames():
            self._frames.setdefault(picture, []).append(frame)
            frames.append(frame)
        children = node.children if self.substeps else ()
        return {
            "id": id,
            "kind": step.kind,
            "title": title,
            "text": text,
            "facts": step.facts(),
            "calculations": calculations,
            "frames": frames,
            "steps": [self._step(child, f"{id}.{place}", scopes) for place, child in enumerate(children, 1)],
        }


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
