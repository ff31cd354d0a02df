"""Refusals: each names the field and the cause."""

from collections.abc import Iterable
from difflib import get_close_matches
from typing import Any, Self, TypedDict


class Fault(TypedDict):
    """One thing that is wrong with an input."""

    pointer: str
    message: str


def escape(part: object) -> str:
    """One part of a JSON Pointer or of a calculation's id."""
    return str(part).replace("~", "~0").replace("/", "~1")


def pointer(parts: Iterable[object]) -> str:
    return "".join(f"/{escape(part)}" for part in parts)


class InputError(ValueError):
    """The problem has no right answer as it stands: `InputError("k is 9, but there are only 8 rows", "k")`."""

    def __init__(self, message: str, *at: str | int) -> None:
        super().__init__(message)
        self.at = at
        self.errors: list[Fault] = [{"pointer": pointer(at), "message": message}]

    @classmethod
    def of(cls, errors: list[Fault]) -> Self:
        error = cls("\n".join(fault["message"] for fault in errors))
        error.errors = errors
        return error

    def within(self, *at: str | int) -> Self:
        """The same refusal, for an input that sits inside a larger one."""
        return self.of([{**fault, "pointer": pointer(at) + fault["pointer"]} for fault in self.errors])

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self).of, (self.errors,)


class MalformedError(InputError):
    """The text is not well-formed JSON or YAML."""


class UnknownNameError(InputError):
    """There is no algorithm or example of this name."""


def quoted(value: object) -> str:
    """A user's value, short enough for a message."""
    text = value if isinstance(value, str) else repr(value)
    text = text if len(text) <= 60 else text[:57] + "..."
    return f"“{text}”" if isinstance(value, str) else text


def suggestion(name: str, known: Iterable[str]) -> str:
    """A sentence that offers the nearest known name, or lists them."""
    names = {option.casefold(): option for option in known}
    if close := get_close_matches(name[:100].casefold(), names, n=1):
        return f"Did you mean {quoted(names[close[0]])}?"
    if not names:
        return "There are none."
    shown = list(names.values())
    return f"The choices are {', '.join(shown[:20])}{', ...' if len(shown) > 20 else '.'}"
