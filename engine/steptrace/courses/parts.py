"""Joins several traces in one panel."""

from steptrace.courses.steps import moved, renumbered
from steptrace.trace import registry
from steptrace.trace.question import Question
from steptrace.trace.records import StepRecord, TraceRecord

PARTS = "parts"
"""The `algorithm` of a joined trace."""


def _scoped(step: StepRecord, scope: str) -> StepRecord:
    return {
        **step,
        "calculations": [
            {**each, "id": scope + each["id"], "uses": [scope + used for used in each["uses"]]}
            for each in step["calculations"]
        ],
        "frames": [{**frame, "view": scope + frame["view"]} for frame in step["frames"]],
        "steps": [_scoped(inner, scope) for inner in step["steps"]],
    }


def _question_id(id: str, place: int, scope: str) -> str:
    head, _, path = id.partition("/")
    return f"result/parts/{place - 1}/{path}" if head == "result" else scope + id


def joined(title: str, parts: list[TraceRecord]) -> TraceRecord:
    """Each part is one section. Its calculations, views and conventions get `part-N/` in front."""
    whole: TraceRecord = {
        "format": parts[0]["format"],
        "engine": parts[0]["engine"],
        "algorithm": PARTS,
        "title": title,
        "input": {"parts": [{"algorithm": part["algorithm"], "input": part["input"]} for part in parts]},
        "conventions": [],
        "views": {},
        "steps": [],
        "result": {"parts": [part["result"] for part in parts]},
        "summary": " ".join(part["summary"] for part in parts),
    }
    questions: list[Question] = []
    for place, part in enumerate(parts, 1):
        scope, after = f"part-{place}/", str(place + 1) if place < len(parts) else None
        moves: dict[str, str] = {}
        section: StepRecord = {
            "id": str(place),
            "kind": "part",
            "title": part["title"],
            "text": registry.algorithm(part["algorithm"]).summary,
            "facts": {"algorithm": part["algorithm"]},
            "calculations": [],
            "frames": [],
            "steps": renumbered(part["steps"], f"{place}.", moves),
        }
        whole["steps"].append(_scoped(section, scope))
        whole["views"] |= {scope + name: view for name, view in part["views"].items()}
        whole["conventions"] += [
            {"name": scope + each["name"], "text": f"Part {place}: {each['text']}"} for each in part["conventions"]
        ]
        for question in part.get("questions", ()):
            placed = moved(question, moves.get(question["before_step"] or "", after), moves)
            questions.append({**placed, "id": _question_id(question["id"], place, scope)})
    if questions:
        whole["questions"] = questions
    return whole
