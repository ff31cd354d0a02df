"""Marks a set of answers together, so that one slip costs one mark."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from steptrace.algorithms.common.winners import leaders
from steptrace.errors import InputError
from steptrace.maths.number import Number
from steptrace.maths.words import listed, sentences
from steptrace.practice.arithmetic import UnreadableError
from steptrace.practice.chain import Source
from steptrace.practice.checkpoint import Checkpoint, Slip
from steptrace.practice.records import Mark, Marks, Verdict
from steptrace.practice.results import id_of
from steptrace.practice.tolerance import target
from steptrace.practice.values import TIE, Value, value_of
from steptrace.practice.worked import Quantity, Worked
from steptrace.trace.records import StepRecord

_MOST_CANDIDATES = 50


@dataclass(eq=False)
class _Attempt:
    checkpoint: Checkpoint
    given: Value | None = None
    unreadable: str = ""
    wrong: bool = False
    slips: list[Slip] = field(default_factory=list)

    @property
    def quantity(self) -> Quantity:
        return self.checkpoint.quantity

    def numbers(self) -> dict[Source, Number]:
        """The student's own value for each line that they answered."""
        if self.given is None or len(self.given.entries) != len(self.quantity.sources):
            return {}
        pairs = zip(self.quantity.sources, self.given.entries, strict=True)
        return {source: x for source, x in pairs if source and isinstance(x, Number) and x.finite}


def _attempt(checkpoint: Checkpoint, typed: Any) -> _Attempt:
    try:
        given = checkpoint.read(typed)
    except UnreadableError as error:
        return _Attempt(checkpoint, unreadable=str(error).encode(errors="replace").decode())
    if checkpoint.right.accepts(given):
        return _Attempt(checkpoint, given)
    return _Attempt(checkpoint, given, "", True, [slip for slip in checkpoint.slips if slip.target.accepts(given)])


def _contest(quantity: Quantity, worked: Worked) -> dict[str, Quantity]:
    """For a label of the result, the scores that it wins on: the last such that are worked out."""
    if quantity.value.listed or quantity.value.numeric or len(quantity.path or ()) != 1:
        return {}
    for name, scores in reversed(worked.results.tree.items()):
        fits = isinstance(scores, dict) and 1 < len(scores) <= _MOST_CANDIDATES
        if fits and all(isinstance(each, Number) for each in scores.values()) and _winner(scores) == quantity.value:
            return {label: worked.quantity(id_of((name, label))) for label in scores}
    return {}


def _winner(scores: Mapping[str, Number]) -> Value:
    best = leaders(scores)
    return value_of(best[0] if len(best) == 1 else TIE)


def _by_working(attempt: _Attempt, others: list[_Attempt]) -> list[_Attempt]:
    """The wrong answers from which this one comes by right arithmetic."""
    checkpoint, worked = attempt.checkpoint, attempt.checkpoint.worked
    contest = _contest(attempt.quantity, worked)
    lines = attempt.quantity.lines or [line for each in contest.values() for line in each.lines]
    earlier = set(worked.chain.leading_to(lines)) - set(attempt.quantity.lines)
    used = {other: {at: x for at, x in other.numbers().items() if at.line in earlier} for other in others}
    causes = [other for other in others if other.wrong and used[other]]
    if not causes or attempt.given is None:
        return []
    # The student may have carried their own roundings of the values that they had right, or the exact ones.
    for carried in (others, causes):
        given = {at: x for other in carried for at, x in used[other].items()}
        if contest:
            changed = worked.chain.rework(lines, given)
            scores = {label: _score(each, changed) for label, each in contest.items()}
            expected: Value | None = _winner(scores)
        else:
            expected = checkpoint.reworked(given)
        if expected is not None and target(expected, checkpoint.tolerance).accepts(attempt.given):
            return causes
    return []


def _score(quantity: Quantity, changed: Mapping[str, list[Any]]) -> Any:
    source = quantity.sources[0]
    return changed[source.line][source.place] if source and source.line in changed else quantity.value.entries[0]


def _by_slip(attempt: _Attempt, others: list[_Attempt]) -> list[_Attempt]:
    """The earlier answers that show the same slip, unless it is made afresh on something that does not rest on them."""
    quantity, worked = attempt.quantity, attempt.checkpoint.worked
    step, below = quantity.step, set(worked.chain.leading_to(quantity.lines)) - set(quantity.lines)

    def causes(other: _Attempt, slip: Slip) -> bool:
        if slip.mistake.name not in {each.mistake.name for each in other.slips}:
            return False
        gap = worked.place(step) - worked.place(other.quantity.step)
        if below.intersection(other.quantity.lines) or (gap >= 0 and _concludes(quantity) > _concludes(other.quantity)):
            return True
        return gap > 0 and (step is None or slip.mistake.step != step["kind"])

    return [other for other in others if any(causes(other, slip) for slip in attempt.slips)]


def _concludes(quantity: Quantity) -> bool:
    """Whether it is a label that the result ends on, such as the prediction."""
    return len(quantity.path or ()) == 1 and not quantity.value.listed and not quantity.value.numeric


def _is_rough(attempt: _Attempt) -> bool:
    """Whether it is the right answer, rounded to too few decimals."""
    right, given = attempt.quantity.value.entries, attempt.given.entries if attempt.given else ()

    def rough(x: Number | str, typed: Number | str) -> bool:
        if not isinstance(x, Number) or not isinstance(typed, Number) or not x.finite:
            return False
        return x == typed or (bool(typed) and typed.f in (round(x.f, 1), round(x.f, 2)))

    return bool(given) and len(given) == len(right) and all(map(rough, right, given, strict=True))


def _named(step: StepRecord) -> str:
    return f"step {step['id']} ({step['title']})"


def _mark(attempt: _Attempt, others: list[_Attempt]) -> Mark:
    quantity, slips, step = attempt.quantity, attempt.slips, attempt.quantity.step
    verdict: Verdict
    right = f"The answer is {quantity.value.text()}."
    if attempt.given is None:
        verdict, feedback = "unreadable", attempt.unreadable
    elif not attempt.wrong:
        verdict, feedback = "correct", "Correct."
    elif causes := _by_working(attempt, others) or _by_slip(attempt, others):
        first = causes[0]
        names = {slip.mistake.name for cause in causes for slip in cause.slips}
        slips = [slip for slip in slips if slip.mistake.name in names]
        step = first.slips[0].step if first.slips else first.quantity.step
        verdict = "follows"
        where = f" in {_named(step)}" if step else ""
        feedback = f"That follows from your earlier slip{where}, so it earns the mark. {right}"
    else:
        verdict = "wrong"
        steps = {slip.step["id"]: slip.step for slip in slips if slip.step} or ({step["id"]: step} if step else {})
        step = next(iter(steps.values()), None)
        texts = list(dict.fromkeys(slip.mistake.text for slip in slips))
        if len(texts) > 1:
            texts = ["More than one slip gives that.", *(f"({place}) {text}" for place, text in enumerate(texts, 1))]
        look = bool(steps) and f"See {listed(map(_named, steps.values()))}."
        plain = "That is rounded too far." if _is_rough(attempt) else "That is not right."
        feedback = sentences(*(texts or [plain]), right, look)
    return {
        "verdict": verdict,
        "expected": quantity.value.answer(),
        "feedback": feedback,
        "mistakes": list(dict.fromkeys(slip.mistake.name for slip in slips)),
        "step": step["id"] if step else None,
    }


def marks_of(worked: Worked, answers: Mapping[str, Any], tolerance: Number | None = None) -> Marks:
    """The marks come in the order of the trace, so the first that is wrong is where the student went astray."""
    attempts = []
    for id, typed in answers.items():
        try:
            quantity = worked.quantity(id)
        except InputError as error:
            raise error.within("answers", id) from None
        attempts.append(_attempt(Checkpoint(worked, quantity, tolerance), typed))
    attempts.sort(key=lambda attempt: worked.place(attempt.quantity.step))
    marks = {each.quantity.id: _mark(each, [other for other in attempts if other is not each]) for each in attempts}
    score = sum(mark["verdict"] in ("correct", "follows") for mark in marks.values())
    return {"score": score, "out_of": len(marks), "marks": marks}
