"""Reads a typed answer as the sort of value that was asked for."""

import math
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence, Set
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from steptrace.errors import quoted
from steptrace.inputs.labels import key_of, without_accents
from steptrace.maths.number import Number, number
from steptrace.maths.words import listed
from steptrace.practice.arithmetic import NOTHING, UnreadableError, readings
from steptrace.practice.expressions import TERM, alike
from steptrace.practice.phrases import cores
from steptrace.practice.values import NONE, TIE, TRUTHS, Value, leaves, value_of

LONGEST = 20_000
"""Characters in one answer, beyond those that the right answer needs."""
_DEEPEST = 6
_LONGEST_RUN, _MOST_RUNS = 1_000, 20
_SYNONYMS = (
    ("true", "yes", "y", "t", "1"),
    ("false", "no", "n", "f", "0"),
    ("positive", "+", "1"),
    ("negative", "-", "-1"),
    NOTHING,
)
_A_TIE = re.compile(r"(?:it['’]?s |it is )?(?:a )?(?:tied?|draw)(?: between .*)?\.?")
_EMPTY = (*NOTHING, "empty", "empty set", "nothing", "∅", "ø", "{}", "{ }", "[]", "()")
_QUOTED = r"“[^“”]*”|\"[^\"]*\""
_BETWEEN_NUMBERS = (r"[,;\n]", r",\s|[;\n]", r"[\s;]", r"[\s,;]", r"\sand\s|[,;]")
_BETWEEN_LABELS = (
    r"[,;\n→]|->",
    r"[,;\n→⇒⟶<>&]|[-=]+>|\s(?:and|then|to)\s",
    r"[\s,;→>]|->",
    r"[-–—/\s,;]",
)
_ANGLED = re.compile(r"^[<⟨](.*)[>⟩]$")
_TRANSPOSED = re.compile(r"(?<=[)\]])(?:ᵀ|\^?T|')$")
_POINT = re.compile(r"\([^(),]*,[^()]*\)")
_RUN = re.compile(r"(?<![^\s,;{(\[])([0-9]{1,6}) ?(?:[-–]|\.{2,3}|to) ?([0-9]{1,6})(?=\s*(?:[,;})\]]|and|$))")


def _loose(label: str) -> str:
    return (
        re.sub(r"\s", "", without_accents(label)).replace("−", "-").replace("–", "-").strip("\"'“”‘’").removesuffix(".")
    )


@dataclass(frozen=True)
class Setting:
    """What the question lets an answer take for granted."""

    idle: Set[str] = frozenset()
    """Words that say nothing, such as the question's own."""
    subject: str = ""
    points: Callable[[], Mapping[str, str]] = field(default=dict)
    """The name of the row at each point, such as "(5, 6)"."""


class Vocabulary:
    """The labels that an answer may hold, with a `wider` set that is built only if it is needed.

    If it is `closed`, any other label is unreadable, and otherwise just wrong. With `algebra`, the labels are
    expressions, and the first is the right one.
    """

    def __init__(
        self,
        labels: Iterable[str],
        options: Sequence[str] = (),
        closed: bool = False,
        wider: Callable[[], Vocabulary] | None = None,
        algebra: bool = False,
    ) -> None:
        self.exact = dict.fromkeys(labels)
        self.options, self.closed, self.wider, self.algebra = options, closed, wider, algebra
        self.keys = {key_of(label): label for label in reversed(self.exact)}
        self.loose = {_loose(label): label for label in reversed(self.exact)}

    def find(self, text: str) -> str | None:
        if text in self.exact:
            return text
        key = key_of(text)
        if key not in self.keys and (meant := self._meant(key)):
            return meant
        if self.wider and text in self.wider().exact and key not in self.keys:
            return text
        found = self.keys.get(key) or self.loose.get(_loose(text))
        if self.algebra:
            return found or next((label for label in self.exact if alike(text, label)), None)
        return found or (self.wider().find(text) if self.wider else None)

    def _meant(self, key: str) -> str | None:
        """The one option that this is another word for. Beside a class 2, "yes" does not mean class 1."""
        if _A_TIE.fullmatch(key) and TIE in self.options:
            return TIE
        others = {word for words in _SYNONYMS if key in words for word in words}
        found = [option for option in self.options if key_of(option) in others]
        binary = all(any(key_of(option) in words for words in _SYNONYMS) for option in self.options if option != TIE)
        return found[0] if len(found) == 1 and (binary or found == [NONE]) else None

    def _is_rival(self, text: str) -> bool:
        """Whether it is an expression or a term that is plainly not the answer."""
        if self.algebra:
            return alike(text, next(iter(self.exact))) is False
        return bool(TERM.fullmatch(text)) and any(map(TERM.fullmatch, self.options))

    def read(self, text: str) -> str:
        found = self.find(text)
        if found is None and self.closed and not self._is_rival(text):
            choose = f"Choose from {listed(self.options, 12, 'or')}." if self.options else "Check how it is written."
            raise UnreadableError(f"{quoted(text)} is not one of the possible answers. {choose}")
        return text if found is None else found


def _split(text: str, between: str, depth: int = 0) -> list[Any]:
    """The pieces outside all brackets and quotes. A piece that is wholly in brackets is a list of its own."""
    pieces: list[Any] = []
    level = start = 0
    opened = closed = -1
    for token in re.finditer(rf"{_QUOTED}|([(\[{{])|([)\]}}])|({between}|\Z)", text):
        if token[1]:
            opened, level = (opened if level else token.start()), level + 1
        elif token[2]:
            closed, level = token.end(), level - 1
        elif token[3] is not None and (not level or not token[3]):
            piece = text[start : token.start()].strip()
            if piece and not level and piece == text[opened:closed] and depth < _DEEPEST:
                pieces.append(_split(piece[1:-1], between, depth + 1))
            elif piece:
                pieces.append(piece[1:-1] if re.fullmatch(_QUOTED, piece) else piece)
            start = token.end()
    return pieces


def _number(typed: Any, near: Number | str | None) -> Number:
    if isinstance(typed, int | float) and not isinstance(typed, bool):
        return number(typed)
    size = abs(near.f) if isinstance(near, Number) and near.finite else 0
    return min(readings(_text(typed)), key=lambda found: abs(math.log1p(abs(found.f)) - math.log1p(size)))


def _text(typed: Any) -> str:
    return NONE if typed is None else TRUTHS[not typed] if isinstance(typed, bool) else str(typed).strip()


def _numbers(typed: Any, right: Value, words: Vocabulary) -> Value:
    """Of the ways to split the text, the first that gives as many entries as the right answer has."""
    splits = [typed]
    if isinstance(typed, str):
        typed = _ANGLED.sub(r"(\1)", _TRANSPOSED.sub("", typed))
        splits = [_split(typed, between) for between in _BETWEEN_NUMBERS]
        splits += [list(typed)] * bool(re.fullmatch("[01]+", typed))
    found: list[Value] = []
    failures: list[UnreadableError] = []
    for pieces in splits:
        wanted = iter(right.entries)
        try:
            entries = [
                words.read(_text(piece)) if isinstance(near := next(wanted, None), str) else _number(piece, near)
                for piece in leaves(pieces)
            ]
        except UnreadableError as error:
            failures.append(error)
            continue
        found.append(Value(tuple(entries), listed=True))
        if len(entries) == len(right.entries):
            return found[-1]
    if not found:
        raise failures[0]
    return found[0]


def _splits(text: str) -> Iterator[list[Any]]:
    for between in _BETWEEN_LABELS:
        yield _split(text, between)
    yield [text]
    if text.isalnum():
        yield list(text)


def _labels(typed: Any, words: Vocabulary) -> list[str]:
    if not isinstance(typed, str):
        return [words.read(_text(piece)) for piece in leaves(typed)]
    for pieces in _splits(typed):
        if all(words.find(piece) is not None for piece in leaves(pieces)):
            return _labels(pieces, words)
    return _labels(next(_splits(typed)), words)


def _groups(typed: Any, words: Vocabulary) -> list[list[str]]:
    if isinstance(typed, str):
        bracketed = re.search(r"[(\[{]", typed)
        typed = _split(re.sub(r"(?<=[)\]}])(?=[(\[{])", ",", typed), r"[\s,;]" if bracketed else r"[;|\n]")
        if len(typed) == 1 and isinstance(typed[0], list) and all(isinstance(each, list) for each in typed[0]):
            typed = typed[0]
    return [_labels(group, words) for group in (typed if isinstance(typed, list) else [typed])]


def _written_out(text: str, right: Value, words: Vocabulary, setting: Setting) -> str:
    """A list of rows may give them by their coordinates, and a set may hold a run such as 1-4."""

    def run(ends: re.Match[str]) -> str:
        numbers = range(int(ends[1]), int(ends[2]) + 1)
        plain = 1 < len(numbers) <= _LONGEST_RUN and words.find(ends[0]) is None
        return ", ".join(map(str, numbers)) if plain else ends[0]

    points = [_loose(point) for point in _POINT.findall(text)]
    if points and not right.grouped and (len(points) > 1 or len(right.entries) == 1):
        names = {_loose(point): name for point, name in setting.points().items()}
        if all(point in names for point in points):
            return _POINT.sub(lambda point: f" {names[_loose(point[0])]} ", text)
    return _RUN.sub(run, text, count=_MOST_RUNS) if right.unordered else text


def _label_list(typed: Any, right: Value, words: Vocabulary, setting: Setting) -> Value:
    if isinstance(typed, str):
        typed = _written_out(typed, right, words, setting)
    if right.grouped:
        return value_of(_groups(typed, words), right.unordered)
    labels = _labels(typed, words)
    is_set = right.unordered and len(set(right.entries)) == len(right.entries)
    return value_of(list(dict.fromkeys(labels)) if is_set else labels, right.unordered)


def _as_it_stands(typed: Any, right: Value, words: Vocabulary, setting: Setting) -> Value:
    if typed == "":
        raise UnreadableError("No answer was given.")
    if right.listed:
        if not isinstance(typed, list) and key_of(_text(typed)) in _EMPTY and words.find(_text(typed)) is None:
            return value_of([])
        return _numbers(typed, right, words) if right.numeric else _label_list(typed, right, words, setting)
    if isinstance(typed, list) and len(typed) == 1 and not isinstance(typed[0], list):
        typed = typed[0]
    entry = right.entries[0]
    try:
        if isinstance(typed, list):
            raise UnreadableError("Give one answer, not a list.")
        if isinstance(entry, str):
            return value_of(words.read(TIE if typed is None and TIE in words.options else _text(typed)))
        return value_of(_number(typed, entry))
    except UnreadableError:
        if entry != NONE if isinstance(entry, str) else not math.isnan(entry.f):
            raise
        # Where there is no route, say, a route is a wrong answer and not an unreadable one.
        with suppress(UnreadableError):
            if (labels := _labels(typed, words)) and all(words.find(label) for label in labels):
                return value_of(labels)
        raise


def read(typed: Any, right: Value, words: Vocabulary, setting: Setting) -> Value:
    """The fullest form of the text that holds only known labels. Raises UnreadableError."""
    size = sum(len(piece) if isinstance(piece, str) else 1 for piece in leaves(typed))
    if size > LONGEST + sum(len(entry) + 4 if isinstance(entry, str) else 30 for entry in right.entries):
        raise UnreadableError("That is far longer than the answer can be.")
    if not isinstance(typed, str):
        return _as_it_stands(typed, right, words, setting)
    # Where any word may be an entry, as in a list of tokens, none is idle.
    idle = setting.idle if words.closed or right.numeric or not right.listed else frozenset()
    found: list[Value] = []
    failures: list[UnreadableError] = []
    for core in dict.fromkeys(cores(typed.strip(), idle, right.listed, setting.subject)):
        try:
            found.append(_as_it_stands(core, right, words, setting))
        except UnreadableError as error:
            failures.append(error)
            continue
        if all(words.find(label) is not None for label in found[-1].labels):
            return found[-1]
    if not found:
        raise failures[0]
    return found[0]
