"""Formulas as text and as lines of working."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice

from steptrace.algorithms.reasoning._logic.syntax import (
    ATOM,
    FUNCTION,
    NOT,
    OR,
    QUANTIFIERS,
    VARIABLE,
    Substitution,
    Tree,
    atom_of,
)
from steptrace.maths.calculation import Calculation, statement
from steptrace.maths.names import Name
from steptrace.maths.terms import Key
from steptrace.trace.views.picture import text_width

_LONGEST_LINE, _WIDEST_NODE = 900, 180


def _is_equation(formula: Tree) -> bool:
    return formula.op == ATOM and formula.name == "="


def _operand(part: Tree, within: Tree) -> Iterator[str | Tree]:
    """Brackets go round every compound operand, so that no reader has to know an order of precedence."""
    if within.op in (NOT, *QUANTIFIERS):
        bare = (part.op in (NOT, *QUANTIFIERS) or _is_simple(part)) and not _is_equation(atom_of(part))
    else:
        core = part
        while core.op == NOT:
            core = core.parts[0]
        bare = part.op == NOT or _is_simple(part)
        bare = bare and core.op not in QUANTIFIERS
    yield from _pieces(part) if bare else ("(", *_pieces(part), ")")


def _is_simple(formula: Tree) -> bool:
    return formula.op == ATOM or not formula.parts


def _pieces(of: Tree) -> Iterator[str | Tree]:
    """Our own signs, and the trees whose names are the user's."""
    if _is_equation(of) or (of.op == NOT and _is_equation(of.parts[0])):
        left, right = (of.parts[0] if of.op == NOT else of).parts
        yield from (*_pieces(left), " ≠ " if of.op == NOT else " = ", *_pieces(right))
    elif of.name == NOT:
        yield from (of, *_pieces(of.parts[0]))
    elif of.op in (VARIABLE, FUNCTION, ATOM):
        yield of
        for place, part in enumerate(of.parts):
            yield ", " if place else "("
            yield from _pieces(part)
        yield ")" * bool(of.parts)
    elif of.op in QUANTIFIERS:
        yield from (of.op, of, " ")
        yield from _operand(of.parts[0], of)
    elif len(of.parts) < 2:
        yield of.op
        for part in of.parts:
            yield from _operand(part, of)
    else:
        for place, part in enumerate(of.parts):
            yield f" {of.op} " * bool(place)
            yield from _operand(part, of)


def _spelt(pieces: Iterable[str | Tree]) -> str:
    return "".join([piece if isinstance(piece, str) else piece.name for piece in pieces])


def text(of: Tree) -> str:
    return _spelt(_pieces(of))


def _cut(whole: str, most: int) -> str:
    return whole if len(whole) <= most else whole[: most - 1] + "…"


def brief(of: Tree, most: int = 90) -> str:
    """Short enough for a sentence."""
    return _cut(_spelt(islice(filter(None, _pieces(of)), most + 1)), most)


def wrapped(of: Tree, name: str = "") -> str:
    """On several lines, for a node of a diagram. An atom is broken only if it fits on no line."""
    lines = [name]
    for literal in re.split(f" (?={OR})", brief(of, 110)):
        for word in [literal] if text_width(literal) <= _WIDEST_NODE else literal.split(" "):
            if lines[-1] and text_width(f"{lines[-1]} {word}") > _WIDEST_NODE:
                lines.append("")
            lines[-1] = f"{lines[-1]} {word}".lstrip()
    return "\n".join(lines)


def texts(bindings: Substitution) -> dict[str, str]:
    return {name: text(value) for name, value in bindings.items()}


def braces(bindings: Substitution) -> str:
    """A substitution for a sentence: {x/John}."""
    return "{" + _cut(", ".join(f"{name}/{brief(value, 150)}" for name, value in bindings.items()), 150) + "}"


def bound(bindings: Substitution) -> Iterable[str | Tree]:
    """A substitution for `line`."""
    parts: list[str | Tree] = []
    for name, value in bindings.items():
        parts += [", " * bool(parts), Tree(VARIABLE, name, (), 1, 1, False), "/", value]
    return ["{", *(parts or [" "]), "}"]


def line(key: Key, label: Name | str, *said: str | Tree) -> Calculation:
    """A line of working, from formulas and our own signs between them."""
    pattern, fill, length = [], [], 0
    for piece in (piece for part in said for piece in ([part] if isinstance(part, str) else _pieces(part))):
        if length > _LONGEST_LINE:
            pattern.append("…")
            break
        if isinstance(piece, str):
            pattern.append(piece)
        else:
            pattern.append("{}")
            fill.append(piece.name)
        length += len(piece if isinstance(piece, str) else piece.name)
    return statement(key, label, Name("".join(pattern), *fill))
