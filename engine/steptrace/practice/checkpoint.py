"""A quantity with all that it takes to judge an answer: what counts as right, and what each usual slip gives."""

from dataclasses import replace
from functools import cached_property
from typing import Any, NamedTuple

from steptrace.maths.number import Number
from steptrace.practice.chain import Source
from steptrace.practice.expressions import alike
from steptrace.practice.phrases import echoes, words_of
from steptrace.practice.reading import Setting, Vocabulary, read
from steptrace.practice.tolerance import Target, target
from steptrace.practice.values import NONE, TIE, TRUTHS, Value, natural
from steptrace.practice.worked import Quantity, Worked
from steptrace.trace.exercise import Mistake
from steptrace.trace.records import StepRecord

_MOST_OPTIONS = 12
_MOST_LINES = 6


class Slip(NamedTuple):
    mistake: Mistake[Any]
    target: Target
    step: StepRecord | None


class Checkpoint:
    def __init__(self, worked: Worked, quantity: Quantity, tolerance: Number | None = None) -> None:
        self.worked, self.quantity, self.tolerance = worked, quantity, tolerance
        found = [(each.mistake, worked.mistaken(quantity, each)) for each in worked.replays]
        wrong = [(mistake, value) for mistake, value in found if value is not None and not self._is_right(value)]
        carried = self.reworked({}, rounding=True) if tolerance is None else None
        self.right = target(quantity.value, tolerance, [value for _, value in wrong], carried)
        self.slips = [
            Slip(mistake, target(value, tolerance, [quantity.value]), self._step_of(mistake))
            for mistake, value in wrong
            if not self.right.accepts(value)
        ]

    def _is_right(self, value: Value) -> bool:
        """A slip may give the same line in another form, such as an equation with its signs changed."""
        return self.quantity.algebra and bool(alike(value.text(), self.quantity.value.text()))

    def _step_of(self, mistake: Mistake[Any]) -> StepRecord | None:
        """The nearest step of the slip's kind on the way to this quantity."""
        steps, place = self.worked.of_kind(mistake.step), self.worked.place
        earlier = [step for step in steps if place(step) <= place(self.quantity.step)]
        return earlier[-1] if earlier else steps[0] if steps else self.quantity.step

    def reworked(self, given: dict[Source, Number], rounding: bool = False) -> Value | None:
        """The quantity as it comes out of other earlier values. None if they do not bear on it."""
        quantity = self.quantity
        changed = self.worked.chain.rework(quantity.lines, given, rounding)
        if not any(line in changed for line in quantity.lines):
            return None
        entries = [
            changed[source.line][source.place] if source and source.line in changed else entry
            for source, entry in zip(quantity.sources, quantity.value.entries, strict=True)
        ]
        written = [TRUTHS[not entry] if isinstance(entry, bool) else entry for entry in entries]
        return replace(quantity.value, entries=tuple(written))

    def explanation(self) -> str:
        lines, own = self.worked.chain.lines, self.quantity.lines
        if self.quantity.algebra:
            own = [self.quantity.id]
        if not own or len(own) > _MOST_LINES or None in self.quantity.sources:
            step = self.quantity.step
            return step["text"] if step else self.worked.trace["summary"]
        used = [id for line in own for id in lines[line].record["uses"] if id not in own]
        shown = dict.fromkeys([*used, *own] if len(used) <= _MOST_LINES else own)
        return ";\n".join(lines[id].record["text"] for id in shown)

    @cached_property
    def options(self) -> list[str]:
        """The labels that the answer is chosen or built from. There may be none to offer."""
        quantity, value = self.quantity, self.quantity.value
        if value.numeric:
            return []
        if quantity.algebra:
            lines = self.worked.chain.lines.values()
            texts = [line.record["value"]["text"] for line in lines if line.calculation.value is None][:3]
            offered = [text for text in texts if not alike(text, value.text())]
        elif quantity.ask and quantity.ask.options:
            offered = list(quantity.ask.options)
        elif not value.listed and value.labels[0] in TRUTHS and not self._drawn_from():
            offered = list(TRUTHS)
        else:
            offered = self._drawn_from()
        mistaken = [label for slip in self.slips for label in slip.target.value.labels]
        if not offered and not (mistaken and not value.listed):
            return []
        ties = [TIE] if not value.listed and quantity.path and self.worked.results.may_tie(quantity.path) else []
        found = list(dict.fromkeys([*offered, *value.labels, *mistaken, *ties]))
        return sorted(found, key=natural) if value.listed else found if len(found) > 1 else []

    def _drawn_from(self) -> list[str]:
        wanted = set(self.quantity.value.labels)
        if wanted <= {TIE, NONE} and not self.quantity.value.listed:
            wanted = set(self.worked.results.tree.get("tied", ())) or {
                label for slip in self.slips for label in slip.target.value.labels
            }
        pools = (pool for pool in self.worked.pools if 1 < len(pool) <= _MOST_OPTIONS)
        return next((pool for pool in pools if wanted <= set(pool)), []) if wanted else []

    @cached_property
    def _vocabulary(self) -> Vocabulary:
        value = self.quantity.value
        known = [*value.labels, *self.options, *(label for slip in self.slips for label in slip.target.value.labels)]
        options = self.options or [label for label in value.labels if label in (TIE, NONE)]
        # The options for a list, or for a route that does not exist, may be only some of the problem's labels.
        wider = value.listed or not self.options or value.labels == [NONE]
        closed = bool(self.options) or self.quantity.algebra
        others = (lambda: self.worked.vocabulary) if wider else None
        return Vocabulary(known, options, closed, others, self.quantity.algebra)

    def read(self, typed: Any) -> Value:
        quantity, words = self.quantity, self._vocabulary
        idle = echoes(f"{quantity.id} {quantity.ask.prompt if quantity.ask else ''} {self.worked.algorithm.title}")
        subject = quantity.path[-1] if quantity.path and not quantity.value.numeric else ""
        setting = Setting(idle - words_of(" ".join(words.exact)), subject, lambda: self.worked.points)
        return read(typed, quantity.value, words, setting)
