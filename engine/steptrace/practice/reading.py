"""Reads a typed answer as the sort of value that was asked for."""

import math
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from typing import Any

from steptrace.errors import quoted
from steptrace.inputs.labels import key_of, without_accents
from steptrace.maths.number import Number, number
from steptrace.maths.words import listed
from steptrace.practice.arithmetic import NOTHING, UnreadableError, readings
from steptrace.practice.values import NONE, TIE, TRUTHS, Value, leaves, value_of

LONGEST = 20_000
"""Characters in one answer, beyond those that the right answer needs."""
_DEEPEST = 6
_SYNONYMS = {
    **dict.fromkeys(("yes", "y", "t", "1"), TRUTHS[0]),
    **dict.fromkeys(("no", "n", "f", "0"), TRUTHS[1]),
    **dict.fromkeys(NOTHING, NONE),
}
_A_TIE = re.compile(r"(?:it['’]?s |it is )?(?:a )?(?:tied?|draw)(?: between .*)?\.?")
_EMPTY = (*NOTHING, "empty", "nothing", "∅", "{}", "[]", "()")
_QUOTED = r"“[^“”]*”|\"[^\"]*\""
_BETWEEN_NUMBERS = (r"[,;\n]", r",\s|[;\n]", r"[\s;]", r"[\s,;]")
_BETWEEN_LABELS = (r"[,;\n→]|->", r"[,;\n→>]|->|\sand\s|\sthen\s", r"[\s,;→>]|->", r"[-–\s,;]")


def _loose(label: str) -> str:
    return re.sub(r"\s", "", without_accents(label)).replace("−", "-").strip("\"'“”‘’").removesuffix(".")


class Vocabulary:
    """The labels that an answer may hold, with a `wider` set that is built only if it is needed.

    If it is `closed`, any other label is unreadable, and otherwise just wrong.
    """

    def __init__(
        self,
        labels: Iterable[str],
        options: Sequence[str] = (),
        closed: bool = False,
        wider: "Callable[[], Vocabulary] | None" = None,
    ) -> None:
        self.exact = dict.fromkeys(labels)
        self.options, self.closed, self.wider = options, closed, wider
        self.keys = {key_of(label): label for label in reversed(self.exact)}
        self.loose = {_loose(label): label for label in reversed(self.exact)}

    def find(self, text: str) -> str | None:
        if text in self.exact:
            return text
        key = key_of(text)
        meant = TIE if _A_TIE.fullmatch(key) else _SYNONYMS.get(key)
        if key not in self.keys and meant in self.options:
            return meant
        if self.wider and text in self.wider().exact and key not in self.keys:
            return text
        return self.keys.get(key) or self.loose.get(_loose(text)) or (self.wider().find(text) if self.wider else None)

    def read(self, text: str) -> str:
        found = self.find(text)
        if found is None and self.closed:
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
    splits = (_split(typed, between) for between in _BETWEEN_NUMBERS) if isinstance(typed, str) else [typed]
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
    if text.isalpha():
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


def read(typed: Any, right: Value, words: Vocabulary) -> Value:
    """Raises UnreadableError."""
    if isinstance(typed, str):
        typed = typed.strip()
    size = sum(len(piece) if isinstance(piece, str) else 1 for piece in leaves(typed))
    if size > LONGEST + sum(len(entry) + 4 if isinstance(entry, str) else 30 for entry in right.entries):
        raise UnreadableError("That is far longer than the answer can be.")
    if typed == "":
        raise UnreadableError("No answer was given.")
    if right.listed:
        if not isinstance(typed, list) and key_of(_text(typed)) in _EMPTY and words.find(_text(typed)) is None:
            return value_of([])
        if right.numeric:
            return _numbers(typed, right, words)
        return value_of((_groups if right.grouped else _labels)(typed, words), right.unordered)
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
        if isinstance(entry, Number) and not math.isnan(entry.f):
            raise
        # Where there is no route, say, a route is a wrong answer and not an unreadable one.
        with suppress(UnreadableError):
            if (labels := _labels(typed, words)) and all(words.find(label) for label in labels):
                return value_of(labels)
        raise
