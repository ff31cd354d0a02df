"""Recomputes a stored trace. It checks numbers and never wording, so a sound trace of an earlier version passes."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any

from steptrace.courses.parts import PARTS, joined
from steptrace.differences import ABSENT, Difference, close, differences
from steptrace.errors import InputError, escape, quoted
from steptrace.library import trace_record
from steptrace.maths.mathjson import gives
from steptrace.maths.records import CalculationRecord
from steptrace.trace import registry
from steptrace.trace.options import Options
from steptrace.trace.records import TraceRecord, every_step

_SCRIPT = "python"
_VALUES = ("number", "vector", "matrix", "boolean", "expression")
_PLAIN = re.compile(r"[−-]?[0-9]{1,200}(?:/[1-9][0-9]{0,200}|\.([0-9]{1,200}))?")


@dataclass
class Report:
    faults: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    """What could not be checked."""
    calculations: int = 0
    """How many were worked again, from the input or from their own expression."""


def _is_value(item: Any) -> bool:
    return isinstance(item, dict) and item.get("type") in _VALUES and "text" in item


def _unworded(item: Any) -> Any:
    if isinstance(item, dict):
        return {key: _unworded(each) for key, each in item.items() if key != "text" or not _is_value(item)}
    return [_unworded(each) for each in item] if isinstance(item, list) else item


def _disagreements(stored: Any, fresh: Any, at: str) -> Iterator[Difference]:
    """One version may know a number exactly where another does not."""
    for each in differences(_unworded(stored), _unworded(fresh), at):
        if not (each.pointer.endswith("/exact") and None in (each.stored, each.fresh)):
            yield each


def _misprinted(text: Any, value: Any, rounded: bool = True) -> bool:
    """Whether the text is a plain decimal or fraction that is not this number."""
    if not isinstance(text, str) or not (match := _PLAIN.fullmatch(text)):
        return False
    if not isinstance(value, int | float) or abs(value) > 1e300:
        return True
    printed = float(Fraction(text.replace("−", "-")))
    slack = 0.5001 * 10.0 ** -len(match[1] or "") if rounded and "/" not in text else 0
    return not close(printed, value) and abs(printed - value) > slack


def _misprints(item: Any, at: str) -> Iterator[str]:
    """Numbers whose exact form or text is not their value."""
    if _is_value(item) and item["type"] == "number":
        for name in ("exact", "text"):
            if _misprinted(item.get(name), item.get("value"), rounded=name == "text"):
                yield f"{at}: the {name} form {quoted(item[name])} is not the value {quoted(item.get('value'))}"
    elif isinstance(item, dict | list):
        for key, each in item.items() if isinstance(item, dict) else enumerate(item):
            yield from _misprints(each, f"{at}/{escape(key)}")


def _floats(value: Any) -> Any:
    if isinstance(value, list):
        return [_floats(each) for each in value]
    if not isinstance(value, dict):
        return value
    if value["value"] is None:
        raise OverflowError
    return _floats(value["value"])


def _follows(line: CalculationRecord) -> bool | None:
    """Whether the line's own expression gives its value. None if there is no telling."""
    if "expression" not in line or line["value"]["type"] not in _VALUES[:-1]:
        return None
    try:
        return gives(line["expression"], _floats(line["value"]))
    except KeyError, OverflowError:  # An operator from a later version, or a value past the range of floats.
        return None
    except ArithmeticError, IndexError, TypeError, ValueError:
        return False


def _line_faults(line: CalculationRecord, twin: CalculationRecord | None, follows: bool | None) -> Iterator[str]:
    value = line["value"]
    if twin and any(each.stored is not ABSENT for each in _disagreements(value, twin["value"], "")):
        stored, right = (each["value"] for each in (line, twin))
        shown = [each.get("value" if stored["text"] == right["text"] else "text") for each in (stored, right)]
        yield f"it is {quoted(shown[0])}, but should be {quoted(shown[1])}"
    elif follows is False:
        yield f"its expression does not give {quoted(value['text'])}"
    elif value["type"] == "number" and _misprinted(end := re.split(" [=≈] ", line["text"])[-1], value["value"]):
        yield f"the line ends in {end}, but its value is {quoted(value['text'])}"
    else:
        yield from _misprints(value, "value")


def _parts(trace: TraceRecord) -> list[dict[str, Any]]:
    parts = trace["input"].get("parts")
    if not isinstance(parts, list) or not parts or not all(isinstance(part, dict) for part in parts):
        raise InputError("it lists no parts")
    return parts


def _again(trace: TraceRecord, options: Options) -> TraceRecord:
    if trace["algorithm"] != PARTS:
        return trace_record(trace["algorithm"], trace["input"], options)
    return joined("", [trace_record(str(part.get("algorithm")), part.get("input"), options) for part in _parts(trace)])


def _chaotic(trace: TraceRecord) -> tuple[list[str], set[str]]:
    """Pointers into the result, and ids of steps, whose numbers differ from one processor to another."""
    if trace["algorithm"] == PARTS:
        scopes = [(part["algorithm"], f"/parts/{n}", trace["steps"][n : n + 1]) for n, part in enumerate(_parts(trace))]
    else:
        scopes = [(trace["algorithm"], "", trace["steps"])]
    pointers, ids = [], set()
    for id, scope, steps in scopes:
        names = registry.algorithm(id).chaotic
        pointers += [f"/result{scope}/{name}/" for name in names]
        ids |= {each["id"] for each in every_step([step for step in every_step(steps) if step["kind"] in names])}
    return pointers, ids


def _check_result(trace: TraceRecord, fresh: TraceRecord, chaotic: list[str], report: Report) -> None:
    found = list(_disagreements(trace["result"], fresh["result"], "/result"))
    if absent := [each.pointer for each in found if each.stored is ABSENT]:
        report.notes.append(f"this version also gives {', '.join(absent[:10])}")
    found = [each for each in found if each.stored is not ABSENT]
    wrong = [each for each in found if not any(pointer in f"{each.pointer}/" for pointer in chaotic)]
    if len(wrong) < len(found):
        report.notes.append("the end of this run depends on the processor, so only its start was recomputed")
    # Words in a result may hold rounded numbers, and a trace does not say how many decimals were asked for.
    for decimals in range(13):
        if not wrong or not all(isinstance(each.stored, str) and re.search("[0-9]", each.stored) for each in wrong):
            break
        other = _again(trace, Options(detail="answer", decimals=decimals, math=()))["result"]
        still = {each.pointer for each in _disagreements(trace["result"], other, "/result")}
        wrong = [each for each in wrong if each.pointer in still]
    report.faults += map(str, wrong)


def _recomputed(trace: TraceRecord, report: Report) -> tuple[dict[str, CalculationRecord], set[str]]:
    """Checks the result. Gives today's calculations by id, and the steps that are not to be compared with them."""
    if trace["algorithm"] == _SCRIPT:
        report.notes.append("a script is never run again, so its result was not checked")
        return {}, set()
    try:
        fresh = _again(trace, Options.model_validate({"math": ()}))
    except InputError as error:
        report.faults.append(f"its input cannot be worked again: {error}")
        return {}, set()
    pointers, steps = _chaotic(trace)
    _check_result(trace, fresh, pointers, report)
    return {line["id"]: line for step in every_step(fresh["steps"]) for line in step["calculations"]}, steps


def verify(trace: TraceRecord) -> Report:
    report, unchecked = Report(), 0
    twins, chaotic = _recomputed(trace, report)
    report.faults += _misprints(trace["result"], "/result")
    for step in every_step(trace["steps"]):
        report.faults += _misprints(step["facts"], f"step {step['id']}, facts")
        for line in step["calculations"]:
            twin, follows = None if step["id"] in chaotic else twins.get(line["id"]), _follows(line)
            checked = (twin is not None and line["value"]["type"] != "expression") or follows is not None
            report.calculations += checked
            unchecked += not checked
            report.faults += [f"step {step['id']}, {line['id']}: {each}" for each in _line_faults(line, twin, follows)]
    if unchecked:
        report.notes.append(f"{unchecked} of its calculations had no number that could be worked again")
    return report
