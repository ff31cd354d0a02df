"""Labels: how a cell becomes one, and when two spellings are the same."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any

from steptrace import limits
from steptrace.errors import InputError, quoted, suggestion
from steptrace.maths.parse import LARGEST

_PLAIN_NUMBER = re.compile(r"\+?(-?(?:0|[1-9][0-9]*))(?:\.0*|(\.[0-9]*[1-9])0*)?")
NARROW = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}
"""From the full-width letters and digits of East Asian keyboards to the usual ones."""
_POSITIVE = ("1", "+", "yes", "true", "positive")


def label_of(value: Any) -> str:
    """The label in a cell or a field. Raises ValueError if there is none."""
    if isinstance(value, str):
        text = value.strip()
        if len(text) > limits.LABEL_LENGTH:
            raise ValueError(f"{quoted(text)} is past the limit of {limits.LABEL_LENGTH} characters for a label")
        if not text.isascii() and any("\ud800" <= char <= "\udfff" for char in text):
            raise ValueError("a label holds a broken character")
        return text
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, int | float) and abs(value) <= LARGEST:
        return str(int(value)) if value == int(value) and abs(value) < 1e21 else repr(value)
    raise ValueError(f"expected a word or a number, but got {'nothing' if value is None else quoted(value)}")


@lru_cache(maxsize=4096)
def key_of(label: str) -> str:
    """Equal for labels that differ only in letter case or spacing, or that spell one number ("+1", "1.0")."""
    key = " ".join(unicodedata.normalize("NFC", label).translate(NARROW).casefold().split())
    number = _PLAIN_NUMBER.fullmatch(key.replace("−", "-"))
    return number[1] + (number[2] or "") if number else key


def without_accents(label: str) -> str:
    return re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", key_of(label)))


def find(label: str, known: Iterable[str]) -> str | None:
    """The known spelling of a label: the same text if that is there, and else the first with its key."""
    key, match = key_of(label), None
    for option in known:
        if option == label:
            return option
        if match is None and key_of(option) == key:
            match = option
    return match


def require(label: str, known: Sequence[str], what: str, *at: str | int) -> str:
    """As `find`, but refuses an unknown label: `require(name, columns, "column", "target")`."""
    found = find(label, known)
    if found is None:
        raise InputError(f"there is no {what} {quoted(label)}. {suggestion(label, known)}", *at)
    return found


def positive_class(given: str | None, classes: Sequence[str]) -> str:
    """The class that `positive` names, else the one that reads as positive, else the first."""
    if given is not None:
        return require(given, classes, "class", "positive")
    return next((label for label in classes if key_of(label) in _POSITIVE), classes[0])
