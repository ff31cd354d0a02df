"""Reads an index by a grammar. Nothing in it is ever run."""

from functools import cache
from typing import Any, NamedTuple

lazy from lark import Lark, UnexpectedInput

from steptrace.errors import InputError, quoted

_GRAMMAR = r"""
items: item ("," item)* COMMA?
?item: term | slice | test
slice: [term] ":" [term] [":" [term]]
test: NAME ["%" NUMBER] SIGN NUMBER
?term: NUMBER | DOTS | NAME | subscripted | "(" items ")" -> group
subscripted: [NAME] bracket+
bracket: "[" [items] "]"
COMMA: ","
DOTS: "..."
SIGN: /[<>=!]=|[<>]/
NUMBER: /([-+] *)?[0-9]+(\.[0-9]+)?/
NAME: /[A-Za-z_][A-Za-z_0-9]*(\.newaxis)?/
%ignore /\s+/
"""
_WORDS = {
    "None": None,
    "newaxis": None,
    "np.newaxis": None,
    "numpy.newaxis": None,
    "True": True,
    "False": False,
    "...": ...,
    "Ellipsis": ...,
}
_TYPOGRAPHY = str.maketrans({"−": "-", "–": "-", "…": "...", "：": ":", "，": ","})
_DEEPEST = 8


class Test(NamedTuple):
    """A mask such as `a > 5` or `a % 2 == 0`."""

    modulus: int | float | None
    sign: str
    value: int | float


@cache
def _parser() -> Lark:
    return Lark(_GRAMMAR, start="items", parser="lalr")


def _refusal(cause: str) -> InputError:
    return InputError(f"index: {cause}", "index")


def _number(token: str) -> int | float:
    if len(token) > 18:
        raise _refusal(f"{quoted(str(token))} is past the limit of 18 digits")
    return (float if "." in token else int)(token.replace(" ", ""))


def _atom(token: Any) -> Any:
    if token.type == "NUMBER":
        if "." in token:
            raise _refusal(f"{token} is not a whole number, and positions must be")
        return _number(token)
    if token not in _WORDS:
        raise _refusal(f"{quoted(str(token))} has no value here. Write the number itself")
    return _WORDS[token]


def _members(items: Any) -> list[Any]:
    return [] if items is None else [child for child in items.children if child != ","]


def _value(tree: Any, depth: int = 0) -> Any:
    """An int, a truth value, None, Ellipsis, a slice, a Test, or a list of them."""
    if isinstance(tree, str):
        return _atom(tree)
    if depth > _DEEPEST:
        raise _refusal(f"its brackets are past the limit of {_DEEPEST} deep")
    if tree.data == "slice":
        parts = [None if child is None else _value(child, depth + 1) for child in tree.children]
        if not all(part is None or type(part) is int for part in parts):
            raise _refusal("the start, stop and step of a slice must be whole numbers")
        return slice(*parts)
    if tree.data == "test":
        _, modulus, sign, value = tree.children
        return Test(None if modulus is None else _number(modulus), str(sign), _number(value))
    if tree.data == "group":
        members = [_value(child, depth + 1) for child in _members(tree.children[0])]
        return members[0] if len(tree.children[0].children) == 1 else members
    name, bracket, *more = tree.children
    if name or more:
        raise _refusal("one subscript cannot stand inside another")
    return [_value(child, depth + 1) for child in _members(bracket.children[0])]


def _subscript(items: Any) -> tuple[Any, ...]:
    """Round brackets about the whole of it change nothing: a[(1, 2)] is a[1, 2]."""
    if items is None:
        raise _refusal("there is nothing between the brackets. A colon takes everything")
    while len(items.children) == 1 and getattr(items.children[0], "data", "") == "group":
        items = items.children[0].children[0]
    return tuple(map(_value, _members(items)))


def subscripts(text: str) -> list[tuple[Any, ...]]:
    """One for "1:, 0", and two for "a[1:][0]". A bare "[0, 2]" is a list of positions, as inside a[[0, 2]]."""
    text = text.translate(_TYPOGRAPHY).rstrip()
    try:
        items = _parser().parse(text)
    except UnexpectedInput as error:
        if getattr(getattr(error, "token", None), "type", "") == "$END":
            raise _refusal(f"{quoted(text)} ends too soon. An index looks like 1:4, ::2") from None
        place = error.pos_in_stream or 0
        raise _refusal(f"{quoted(text[place])} is not expected at character {place + 1} of {quoted(text)}") from None
    only: Any = items.children[0]
    if len(items.children) == 1 and getattr(only, "data", "") == "subscripted":
        name, *brackets = only.children
        inner = _members(brackets[0].children[0])
        if (
            name
            or len(brackets) > 1
            or any(each == "..." or getattr(each, "data", "") in ("slice", "test") for each in inner)
        ):
            return [_subscript(bracket.children[0]) for bracket in brackets]
    return [_subscript(items)]
