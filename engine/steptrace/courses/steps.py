"""Chooses steps, and numbers them afresh."""

from collections.abc import Mapping

from steptrace.courses.records import Word, text_of
from steptrace.errors import InputError, quoted, suggestion
from steptrace.render.selection import narrowed
from steptrace.trace.question import Question
from steptrace.trace.records import StepRecord, TraceRecord, every_step


def named(trace: TraceRecord, word: Word) -> list[str]:
    """The ids of the steps that have this kind or this id."""
    steps, name = every_step(trace["steps"]), text_of(word)
    if isinstance(word, float) and any(step["id"] == f"{name}0" for step in steps):
        raise InputError(f"{name} could be step {name} or step {name}0. Put it in quotes")
    if ids := [step["id"] for step in steps if name in (step["id"], step["kind"])]:
        return ids
    kinds = suggestion(name, dict.fromkeys(step["kind"] for step in steps))
    raise InputError(f"this trace has no step {quoted(name)}. {kinds}")


def _kept(steps: list[StepRecord], ids: set[str]) -> list[StepRecord]:
    kept = []
    for step in steps:
        if step["id"] in ids:
            kept.append(step)
        elif inner := _kept(step["steps"], ids):
            kept.append({**step, "steps": inner})
    return kept


def renumbered(steps: list[StepRecord], prefix: str, moves: dict[str, str]) -> list[StepRecord]:
    """Gives each step the id of its position, and notes in `moves` what it was."""
    placed: list[StepRecord] = []
    for place, step in enumerate(steps, 1):
        id = moves[step["id"]] = f"{prefix}{place}"
        placed.append({**step, "id": id, "steps": renumbered(step["steps"], f"{id}.", moves)})
    return placed


def moved(question: Question, before: str | None, moves: Mapping[str, str]) -> Question:
    """The question before another step. A slip no longer points at a step that is not in `moves`."""
    mistakes = [mistake.copy() for mistake in question["key"]["mistakes"]]
    for mistake in mistakes:
        if (step := mistake.pop("step", "")) in moves:
            mistake["step"] = moves[step]
    return {**question, "before_step": before, "key": {**question["key"], "mistakes": mistakes}}


def shown(trace: TraceRecord, show: list[Word]) -> TraceRecord:
    """The steps that `show` names, with their substeps and the steps that they stand in."""
    ids: set[str] = set()
    for place, word in enumerate(show):
        try:
            ids.update(named(trace, word))
        except InputError as error:
            raise InputError(f"show: {error}", "show", place) from None
    moves: dict[str, str] = {}
    part = narrowed(trace, renumbered(_kept(trace["steps"], ids), "", moves))
    # A question whose step has gone is asked before the next one that stays.
    following: dict[str | None, str | None] = {None: None}
    upcoming = None
    for step in reversed(every_step(trace["steps"])):
        upcoming = following[step["id"]] = moves.get(step["id"], upcoming)
    if "questions" in trace:
        part["questions"] = [moved(each, following[each["before_step"]], moves) for each in trace["questions"]]
    return part
