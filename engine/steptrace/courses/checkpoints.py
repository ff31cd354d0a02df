"""The questions of a problem file."""

from collections import Counter
from typing import Any

from steptrace.courses.folder import Folder
from steptrace.courses.records import QuestionEntry, text_of
from steptrace.courses.steps import moved, named
from steptrace.errors import InputError, quoted, suggestion
from steptrace.inputs.fields import read_number
from steptrace.practice.library import questions
from steptrace.render.given import in_words
from steptrace.trace.question import AnswerKey, Kind, Question
from steptrace.trace.records import TraceRecord


def _changes(input: dict[str, Any]) -> str:
    """What a question has changed, for a prompt that the author did not write."""
    written = (f"no {name}" if value is None else f"{name} = {in_words(value)}" for name, value in input.items())
    return f"Now take {' and '.join(written)}."


def _asked(entry: QuestionEntry, algorithm: str, input: dict[str, Any], folder: Folder) -> Question:
    changes = {name: value for name, value in folder.filled(entry.input or {}).items() if value != input.get(name)}
    varied = {name: value for name, value in (input | changes).items() if value is not None or name not in changes}
    tolerance = None if entry.tolerance is None else entry.tolerance.f
    question = questions(algorithm, varied, ask=[entry.ask or ""], tolerance=tolerance)[0]
    if changes:
        # The steps on show work another problem, so the question follows them and points at none.
        question = moved(question, None, {})
        question["prompt"] = f"{_changes(changes)} {question['prompt']}"
    if entry.explanation is not None:
        question["key"]["explanation"] = entry.explanation
    return question


def _option(answer: str, options: list[str]) -> str:
    found = [option for option in options if option == answer] or [
        option for option in options if option.casefold() == answer.casefold()
    ]
    if len(found) != 1:
        raise InputError(
            f"the answer {quoted(answer)} is not among the options. {suggestion(answer, options)}", "answer"
        )
    return found[0]


def _own(entry: QuestionEntry) -> Question:
    options, answer = list(map(text_of, entry.options or ())), entry.answer
    assert answer is not None
    if twice := [option for option, count in Counter(options).items() if count > 1]:
        raise InputError(f"two options are {quoted(twice[0])}", "options")
    key: AnswerKey = {"answer": "", "range": None, "explanation": entry.explanation or "", "mistakes": []}
    kind: Kind
    if isinstance(answer, list):
        if not (options and answer):
            raise InputError("a list of answers needs options to tick, and at least one that is right", "answer")
        kind, key["answer"] = "choices", [*dict.fromkeys(_option(text_of(each), options) for each in answer)]
    elif options:
        kind, key["answer"] = "choice", _option(text_of(answer), options)
    else:
        try:
            value = read_number(answer)
        except ValueError:
            kind, key["answer"] = "choice", text_of(answer)
        else:
            slack = entry.tolerance or read_number(0)
            kind, key["answer"], key["text"] = "number", value.f, text_of(answer)
            key["range"] = [(value - slack).f, (value + slack).f]
    return {"id": "own", "before_step": None, "kind": kind, "prompt": "", "options": options, "hint": "", "key": key}


def checkpoints(
    entries: list[QuestionEntry], trace: TraceRecord, input: dict[str, Any], folder: Folder
) -> list[Question]:
    found: list[Question] = []
    uses: Counter[str] = Counter()
    for place, entry in enumerate(entries):
        try:
            question = _own(entry) if entry.ask is None else _asked(entry, trace["algorithm"], input, folder)
            if entry.before is not None:
                question["before_step"] = named(trace, entry.before)[0]
        except InputError as error:
            raise InputError(f"question {place + 1}: {error}", "questions", place) from None
        question["prompt"] = entry.prompt or question["prompt"]
        question["hint"] = question["hint"] if entry.hint is None else entry.hint
        uses[id := question["id"]] += 1
        found.append({**question, "id": id if uses[id] == 1 else f"{id}@{uses[id]}"})
    return found
