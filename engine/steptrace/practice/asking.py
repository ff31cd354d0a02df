"""Turns checkpoints into questions."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from steptrace.errors import InputError, quoted
from steptrace.maths.number import Number
from steptrace.maths.words import listed
from steptrace.practice.chance import SteadyRandom
from steptrace.practice.checkpoint import Checkpoint, Slip
from steptrace.practice.tolerance import precision
from steptrace.practice.values import NONE, TIE, TRUTHS, Value, near_misses
from steptrace.practice.worked import Quantity, Worked
from steptrace.trace.question import AnswerKey, Kind, KnownMistake, Question

_MOST_WRONG_OPTIONS = 4


def _line_label(id: str, worked: Worked) -> str:
    """Where several lines have one label, as in each pass of a loop, the id tells them apart."""
    lines = worked.chain.lines
    label, parts = lines[id].record["label"], id.split("/")
    twins = [other.split("/") for other, line in lines.items() if line.record["label"] == label and other != id]
    own = [part for at, part in enumerate(parts) if any(twin[at : at + 1] != [part] for twin in twins)]
    return f"{label} ({', '.join(own).replace('-', ' ')})" if own else label


def _label(quantity: Quantity, worked: Worked) -> str:
    own = [quantity.id] if quantity.id in worked.chain.lines else quantity.lines
    if len(own) == 1 and (quantity.algebra or len(worked.chain.entries(own[0])) == len(quantity.sources)):
        return _line_label(own[0], worked)
    path = quantity.path or ()
    parts = [
        f"entry {int(part) + 1}" if isinstance(worked.results.at(path[:depth]), list) else part
        for depth, part in enumerate(path)
    ]
    return f"the result “{parts[0].replace('_', ' ')}”" + (f" ({', '.join(parts[1:])})" if parts[1:] else "")


def prompt_of(quantity: Quantity, worked: Worked) -> str:
    if quantity.ask:
        return quantity.ask.prompt
    label = _label(quantity, worked)
    if quantity.value.entries in ((TRUTHS[0],), (TRUTHS[1],)) and not quantity.value.listed:
        return f"Is {label} true or false?"
    return f"Work out {label}."


def _hint(quantity: Quantity, worked: Worked) -> str:
    if quantity.ask:
        return quantity.ask.hint
    lines = worked.chain.lines
    used = [lines[id].record["label"] for line in quantity.lines for id in lines[line].record["uses"]]
    if used:
        return f"Work it out from {listed(dict.fromkeys(used))}."
    stage = f"Think of this part of the method: {quantity.step['kind'].replace('-', ' ')}. " if quantity.step else ""
    return f"{stage}It rests on {worked.algorithm.formula}."


def _kind(value: Value) -> Kind:
    if value.grouped or not (value.listed or value.numeric):
        return "choice"
    return "choices" if value.unordered else "sequence" if value.listed else "number"


def _known(slip: Slip, as_option: bool) -> KnownMistake:
    value, ranges = slip.target.value, slip.target.ranges
    answer = value.text(decimals=True) if as_option else value.answer()
    known: KnownMistake = {"name": slip.mistake.name, "answer": answer, "text": slip.mistake.text}
    if value.numeric and not as_option:
        if value.listed:
            known["ranges"] = list(ranges)
        elif ranges[0]:
            known["range"] = ranges[0]
    if slip.step:
        known["step"] = slip.step["id"]
    return known


def _whole_options(checkpoint: Checkpoint) -> list[str]:
    """Whole answers to choose between: the right one, and those that slips give."""
    value = checkpoint.quantity.value
    wrong = [slip.target.value for slip in checkpoint.slips]
    if value.listed and not value.numeric and len(wrong) < 2:
        wrong += near_misses(value, checkpoint.options)
    texts = dict.fromkeys(each.text(decimals=True) for each in (value, *wrong))
    return list(texts)[: 1 + _MOST_WRONG_OPTIONS]


def question(checkpoint: Checkpoint, choice: bool = False, seed: int = 0) -> Question:
    """With `choice`, it is made multiple choice if there are wrong options to offer."""
    quantity, worked = checkpoint.quantity, checkpoint.worked
    value, kind, options = quantity.value, _kind(quantity.value), list(checkpoint.options)
    as_option = value.grouped or (choice and kind != "choice" and len(_whole_options(checkpoint)) > 1)
    if as_option:
        kind, options = "choice", _whole_options(checkpoint)
    if kind == "choice" and tuple(options) != TRUTHS:
        SteadyRandom(f"{seed}/{quantity.id}/{sorted(options)}").shuffle(options)
        options.sort(key=lambda option: option in (TIE, NONE))
    ranged = value.numeric and not as_option
    key: AnswerKey = {
        "answer": value.text(decimals=True) if as_option else value.answer(),
        "range": checkpoint.right.ranges[0] if ranged and not value.listed else None,
        "text": value.text(),
        "explanation": checkpoint.explanation(),
        "mistakes": [_known(slip, as_option) for slip in checkpoint.slips],
    }
    prompt = prompt_of(quantity, worked)
    if ranged and value.listed:
        key["ranges"] = list(checkpoint.right.ranges)
        prompt += " Give the entries row by row." if value.rows else ""
    if ranged and not value.counts and checkpoint.tolerance is None:
        prompt += f" {precision(value)}"
    return {
        "id": quantity.id,
        "before_step": quantity.before["id"] if quantity.before else None,
        "kind": kind,
        "prompt": prompt,
        "options": options,
        "hint": _hint(quantity, worked),
        "key": key,
    }


def declared(worked: Worked) -> list[Quantity]:
    """The algorithm's own checkpoints in the order of the trace, but for any line that a long trace folds away."""
    found = []
    for id in worked.asks:
        with suppress(InputError):
            found.append(worked.quantity(id))
    return sorted(found, key=lambda quantity: worked.place(quantity.before))


def questions_of(
    worked: Worked,
    ask: Sequence[str] | None = None,
    kind: Kind | None = None,
    seed: int = 0,
    tolerance: Number | None = None,
) -> Iterator[Question]:
    if ask is None:
        made = (question(Checkpoint(worked, each, tolerance), kind == "choice", seed) for each in declared(worked))
        yield from (each for each in made if kind in (None, each["kind"]))
        return
    for place, id in enumerate(ask):
        try:
            found = question(Checkpoint(worked, worked.quantity(id), tolerance), kind == "choice", seed)
        except InputError as error:
            raise error.within("ask", place) from None
        if kind not in (None, found["kind"]):
            cause = "no usual slip gives a wrong option" if kind == "choice" else f"its kind is {found['kind']}"
            raise InputError(f"{quoted(id)} cannot be asked as kind {kind}: {cause}", "ask", place)
        yield found
