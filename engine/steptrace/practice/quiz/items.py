"""Questions in the three forms that every quiz system marks: a number, one choice, or a word."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from html import escape
from typing import NamedTuple

from steptrace.maths.number import Number
from steptrace.maths.words import ordinal
from steptrace.practice.asking import declared, prompt_of, question
from steptrace.practice.checkpoint import Checkpoint
from steptrace.practice.fresh import draw
from steptrace.practice.given import given_tables
from steptrace.practice.records import GivenTable
from steptrace.practice.tolerance import precision
from steptrace.practice.values import Value
from steptrace.practice.worked import Worked, working
from steptrace.trace import registry

_DRAWS_PER_PROBLEM = 5
_SCOPE = ' scope="col"'


class Span(NamedTuple):
    low: Decimal
    high: Decimal

    @classmethod
    def of(cls, range: Sequence[float]) -> Span:
        return cls(Decimal(repr(range[0])), Decimal(repr(range[1])))

    @property
    def middle(self) -> Decimal:
        return (self.low + self.high) / 2


@dataclass(frozen=True)
class Item:
    """With a `span` it is numerical. Otherwise `answer` is one of the `options` or, without any, is typed."""

    prompt: str
    answer: str
    explanation: str
    span: Span | None = None
    options: Sequence[str] = ()
    slips: Sequence[tuple[Span | str, str]] = field(default_factory=list)
    """What a slip gives, and what to tell the student."""

    def feedback(self) -> Mapping[Span | str, str]:
        """Slips that give the same answer are told together."""
        found: dict[Span | str, str] = {}
        for given, text in self.slips:
            found[given] = f"{found[given]} Or: {text}" if given in found else text
        return found


class Card(NamedTuple):
    id: str
    """The same for the same algorithm, seed and question."""
    name: str
    problem: str
    """The statement and its tables, in HTML."""
    item: Item

    def front(self) -> str:
        return f"{self.problem}<p><strong>{escape(self.item.prompt)}</strong></p>"

    def back(self) -> str:
        return paragraph(f"The answer is {self.item.answer}.") + paragraph(self.item.explanation)


def paragraph(text: str) -> str:
    return "<p>" + escape(text).replace("\n", "<br>") + "</p>"


def _html(table: GivenTable) -> str:
    def row(cells: Sequence[str], tag: str, more: str = "") -> str:
        style = 'style="border: 1px solid #999; padding: 2px 8px"'
        return "<tr>" + "".join(f"<{tag}{more} {style}>{escape(cell)}</{tag}>" for cell in cells) + "</tr>"

    head = f"<thead>{row(table['columns'], 'th', _SCOPE)}</thead>" if table["columns"] else ""
    body = "".join(row(cells, "td") for cells in table["rows"])
    caption = f'<caption style="caption-side: top; text-align: left">{escape(table["title"])}</caption>'
    return f'<table style="border-collapse: collapse; margin-bottom: 1em">{caption}{head}<tbody>{body}</tbody></table>'


def _numerical(checkpoint: Checkpoint, place: int, range: Sequence[float]) -> Item:
    """Of a vector or a matrix, it asks for one entry."""
    value, prompt = checkpoint.quantity.value, prompt_of(checkpoint.quantity, checkpoint.worked)
    entry, span = Value((value.entries[place],)), Span.of(range)
    if len(value.entries) > 1:
        prompt += f" Give only the {ordinal(place + 1)} entry{', counting row by row' if value.rows else ''}."
    slips: list[tuple[Span | str, str]] = []
    for slip in checkpoint.slips:
        ranges, entries = slip.target.ranges, slip.target.value.entries
        if len(ranges) == len(value.entries) and (theirs := ranges[place]):
            given = entries[place]
            if isinstance(given, Number) and not range[0] <= given.f <= range[1]:
                slips.append((Span.of(theirs), slip.mistake.text))
    prompt += "" if value.counts else f" Answer with a decimal. {precision(entry)}"
    return Item(prompt, entry.text(), checkpoint.explanation(), span, slips=slips)


def item_of(worked: Worked, id: str, choice: bool = False, seed: int = 0) -> Item:
    checkpoint = Checkpoint(worked, worked.quantity(id))
    value, asked = checkpoint.quantity.value, question(checkpoint, choice=True, seed=seed)
    spans = [(place, range) for place, range in enumerate(checkpoint.right.ranges) if range]
    as_choice = asked["kind"] == "choice" and bool(asked["options"])
    if spans and not (as_choice and (choice or len(value.entries) > 1)):
        return _numerical(checkpoint, *spans[-1])
    key = asked["key"]
    answer = str(key["answer"]) if as_choice else value.text()
    slips = [(str(slip["answer"]), slip["text"]) for slip in key["mistakes"] if slip["answer"] in asked["options"]]
    prompt = prompt_of(checkpoint.quantity, worked)
    return Item(prompt, answer, key["explanation"], None, asked["options"] if as_choice else (), slips)


def cards(
    id: str, count: int, seed: int = 0, ask: Sequence[str] = (), every: bool = False, choice: bool = False
) -> Iterator[Card]:
    """Questions on `count` problems, from `seed` up. Each takes the next checkpoint in turn, or `every` one.

    A problem that has come up already is passed over, unless the algorithm has too few to go round.
    """
    algorithm, seen, made = registry.algorithm(id), set[str](), 0
    spare = count * _DRAWS_PER_PROBLEM
    while made < count:
        draft, problem = draw(algorithm, seed)
        if repr(draft) in seen and spare:
            seed, spare = seed + 1, spare - 1
            continue
        seen.add(repr(draft))
        html = paragraph(draft.statement) + "".join(map(_html, given_tables(draft.input, problem)))
        with working(id, algorithm, problem) as worked:
            ids = ask or [quantity.id for quantity in declared(worked)][::-1]
            chosen = ask or (ids[::-1] if every else [ids[made % len(ids)]])
            items = {each: item_of(worked, each, choice, seed) for each in chosen}
        for each, item in items.items():
            yield Card(f"{id}/{seed}/{each}", f"{algorithm.title}, seed {seed}: {each}", html, item)
        seed, made = seed + 1, made + 1
