"""Whether two spellings are the same expression, equation, formula of logic or substitution."""

import math
import re
import unicodedata
from collections.abc import Mapping, Sequence
from typing import Any

from steptrace.algorithms.reasoning._logic.source import Source
from steptrace.algorithms.reasoning._logic.syntax import AND, ATOM, IFF, OR, XOR, Tree, atom_of
from steptrace.errors import InputError
from steptrace.practice.arithmetic import UnreadableError, worked_out

_LONGEST, _SPARE = 400, 40
_MOST_UNKNOWNS = 12
_ROUNDING = 0.002
_PLAIN = str.maketrans("₀₁₂₃₄₅₆₇₈₉", "0123456789", "_")
_LETTERS = r"[^\W\d⁰¹²³⁴⁵⁶⁷⁸⁹]+"
_FUNCTIONS = re.compile(r"(?:sqrt|exp|ln|log[0-9]*|e|π)(?:\(.*)?")
_DIRECTIONS = {"=": ("=", 1), ">": (">", 1), "<": (">", -1), "≥": ("≥", 1), "≤": ("≥", -1)}
TERM = re.compile(r"\w+\([\w\s,()]*\)")


def _shape(formula: Tree) -> tuple[Any, ...]:
    parts = list(map(_shape, formula.parts))
    return (
        formula.op,
        formula.name.translate(_PLAIN).casefold(),
        sorted(parts) if formula.op in (AND, OR, XOR, IFF) else parts,
    )


def _is_clause(formula: Tree) -> bool:
    return all(atom_of(part).op == ATOM for part in (formula.parts if formula.op == OR else [formula]))


def _same_logic(typed: str, right: str) -> bool | None:
    """A step asks for a formula in one form, so only the order of its parts may differ."""
    given, wanted = Source(typed, ()).formula(), Source(right, (), commas=True).formula()
    if _shape(given) == _shape(wanted):
        return True
    return False if _is_clause(given) and _is_clause(wanted) else None


def _bindings(text: str) -> list[tuple[Any, ...]]:
    """As the arguments of one term, a variable and then its value."""
    parts = Source(f"bind({re.sub('/|:?=|↦|→|->|←|<-', ',', text.strip('{}[] '))})", ()).term().parts
    return sorted(zip(map(_shape, parts[::2]), map(_shape, parts[1::2]), strict=True))


def _same_bindings(typed: str, right: str) -> bool | None:
    given, wanted = _bindings(typed), _bindings(right)
    # Some books write the value first.
    return wanted in (given, sorted(pair[::-1] for pair in given))


def _unknowns(text: str) -> list[str]:
    found = {
        name for name in re.findall(rf"{_LETTERS}[0-9]*(?:\({_LETTERS}\))?", text) if not _FUNCTIONS.fullmatch(name)
    }
    return sorted(name for name in found if len(name) == 1 or not set(name) <= found)


def _sides(text: str) -> tuple[str, str]:
    """The sort of relation, and what it compares with 0."""
    left, *rest = re.split("([=<>≤≥])", text.replace(">=", "≥").replace("<=", "≤"))
    if not rest:
        return "", left
    sign, right = rest
    relation, direction = _DIRECTIONS[sign]
    return relation, f"{direction}*(({left})-({right}))"


def _value(text: str, point: Mapping[str, float]) -> float:
    names = "|".join(map(re.escape, sorted(point, key=len, reverse=True)))
    return worked_out(re.sub(rf"(sqrt|exp)|{names}", lambda name: name[1] or f" ({point[name[0]]})", text)).f


def _points(names: Sequence[str]) -> list[dict[str, float]]:
    """Enough to tell polynomials apart, at no special values."""
    return [
        {
            name: round(0.1 + (math.sqrt(2 + row) * (7 + 3 * place + row) ** 1.5) % 1.9, 3)
            for place, name in enumerate(names)
        }
        for row in range(len(names) + 5)
    ]


def _spelt(text: str) -> str:
    """With Greek letters by name, as a keyboard gives them."""

    def name(letter: re.Match[str]) -> str:
        return unicodedata.name(letter[0]).split()[-1].lower().replace("lamda", "lambda")

    return re.sub("[α-ορ-ω]", name, text.casefold().translate(_PLAIN))


def _same_algebra(typed: str, right: str) -> bool | None:
    """Both are worked out at several points. An equation may be scaled, and decimals may be rounded."""
    (relation, given), (wanted_relation, wanted) = _sides(_spelt(typed)), _sides(_spelt(right))
    names = _unknowns(wanted)
    if bool(relation) != bool(wanted_relation) or not 0 < len(names) <= _MOST_UNKNOWNS:
        return None
    pairs = [(_value(given, point), _value(wanted, point)) for point in _points(names)]
    scale = sum(a * b for a, b in pairs) / (sum(a * a for a, _ in pairs) or 1) if relation else 1
    size = max(abs(b) for _, b in pairs)
    slack = min(_ROUNDING * (1 + len(names)), size / 100) if "." in typed + right else size * 1e-9
    fits = all(abs(scale * a - b) <= slack for a, b in pairs)
    return fits and relation == wanted_relation and (scale > 0 or relation == "=")


def alike(typed: str, right: str) -> bool | None:
    """None where that cannot be told."""
    if len(right) > _LONGEST or len(typed) > _SPARE + 3 * len(right):
        return None
    try:
        if re.fullmatch(r"\{.*/.*\}", right):
            return _same_bindings(typed, right)
        if re.search("[¬∧∨⊕→↔∀∃]", right) or TERM.fullmatch(right):
            return _same_logic(typed, right)
        return _same_algebra(typed, right)
    except InputError, UnreadableError, ValueError:
        return None
