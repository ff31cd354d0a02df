"""From one typed text to its tree: precedence, and the reach of each quantifier."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import count
from typing import Any, NamedTuple

from steptrace.algorithms.reasoning._logic.grammar import (
    IF,
    NAND,
    NOR,
    XNOR,
    MisreadError,
    check_depth,
    connective,
    parse,
    quantified,
)
from steptrace.algorithms.reasoning._logic.syntax import (
    ALL,
    AND,
    ATOM,
    FALSE,
    FUNCTION,
    IFF,
    IMPLIES,
    NOT,
    OR,
    SOME,
    TRUE,
    VARIABLE,
    XOR,
    Tree,
    fresh,
    join,
    substitute,
    tree,
    variables,
    walk,
)
from steptrace.errors import InputError, quoted
from steptrace.maths.names import sub

LONGEST_NAME, _LARGEST_UNIQUE = 60, 100
_STRENGTH = {IFF: 0, IMPLIES: 1, IF: 1, OR: 2, NOR: 2, XOR: 3, XNOR: 3, AND: 4, NAND: 4}
_NEGATED = {NAND: AND, NOR: OR, XNOR: XOR}
_TRUTHS = dict.fromkeys(("true", "⊤", "1", r"\top"), TRUE) | dict.fromkeys(("false", "⊥", "0", r"\bot"), FALSE)


class _Operand(NamedTuple):
    """What stands between two connectives, and the connective after it."""

    prefixes: list[Any]
    core: Any
    after: Any


def _operands(chain: Any) -> list[_Operand]:
    items = chain.children
    if isinstance(items[0], str):
        when, *items = items
        if not any(connective(sign) == IMPLIES for sign in items[1::2]):
            raise MisreadError("this “if” has no “then”", when.start_pos)
    return [
        _Operand(operand.children[:-1], operand.children[-1], after)
        for operand, after in zip(items[::2], [*items[1::2], None], strict=True)
    ]


def _mentions(operands: list[_Operand], name: str) -> bool:
    """Whether the name is used in them before any quantifier takes it over."""
    for each in operands:
        if any(name in quantified(prefix) for prefix in each.prefixes if prefix.type == "QUANTIFIER"):
            return False
        if each.core.data == "chain":
            if _mentions(_operands(each.core), name):
                return True
        elif any(token == name and token.type == "NAME" for token in each.core.scan_values(lambda _: True)):
            return True
    return False


def _joined(op: str, left: Tree, right: Tree) -> Tree:
    if op in _NEGATED:
        return join(NOT, join(_NEGATED[op], left, right))
    return join(IMPLIES, right, left) if op == IF else join(op, left, right)


def _quantify(token: Any, name: str, body: Tree) -> Tree:
    """∄ and ∃! are spelt out with the two plain quantifiers."""
    if name.isalpha() and len(name) > 1 and name not in variables(body):
        raise MisreadError(
            f"{quoted(name)} is read as a quantified variable, but is never used. Put a space or a dot after the real"
            " variable",
            token.start_pos,
        )
    if "∃!" in token:
        if body.size > _LARGEST_UNIQUE:
            raise MisreadError(f"what follows ∃! is past the limit of {_LARGEST_UNIQUE} symbols", token.start_pos)
        other = tree(VARIABLE, fresh(name, {name, *(part.name for part in walk(body))}))
        same = tree(ATOM, "=", [other, tree(VARIABLE, name)])
        body = join(AND, body, tree(ALL, other.name, [join(IMPLIES, substitute(body, {name: other}), same)]))
    whole = tree(ALL if re.match(r"(?i)[(\s\\]*(∀|for|all)", token) else SOME, name, [body])
    return join(NOT, whole) if "∄" in token and name == quantified(token)[0] else whole


def _check_proposition(name: str, bound: frozenset[str], place: int) -> None:
    """Refuses a bare name that was probably meant as something else."""
    if name in bound:
        raise MisreadError(
            f"{quoted(name)} stands for an object, so it cannot be true or false. Make it an argument, as in P({name}),"
            f" and write + or × of objects as a function, such as Sum({name}, 1)",
            place,
        )
    if name[-1] in "'′" and name[0] != "'":
        raise MisreadError(
            f"a prime could mean “not” or be part of the name. Write ~{name[:-1]}, or another name", place
        )
    if re.fullmatch("[A-Z][a-z]{1,3}", name) and set(name[1:]) <= bound:
        raise MisreadError(f"arguments go in brackets. Write {name[0]}({', '.join(name[1:])}), or another name", place)


@dataclass
class Source:
    """One typed text. A name that no quantifier binds is read as a constant, for the caller to settle."""

    text: str
    at: tuple[str | int, ...]
    commas: bool = False
    """Whether a comma may stand for ∧, as in a rule."""
    blanks: Iterator[int] = field(default_factory=lambda: count(1))
    """Numbers each _, which is a variable that is used nowhere else."""

    def formula(self) -> Tree:
        with self._parsed("sentence") as parsed:
            return self._chain(_operands(parsed.children[-1]), frozenset(), 0)

    def term(self) -> Tree:
        """A negation in front counts as one more symbol to match."""
        with self._parsed("literal") as parsed:
            found = self._term(parsed.children[-1], frozenset())
            return tree(FUNCTION, NOT, [found]) if len(parsed.children) > 1 else found

    @contextmanager
    def _parsed(self, start: str) -> Iterator[Any]:
        if not self.text.strip():
            raise InputError("it is empty", *self.at)
        try:
            yield parse(self.text, start)
        except MisreadError as error:
            cause, place = error.args
            before = self.text[max(0, place - 25) : place].strip()
            raise InputError(
                f"at character {place + 1}{f', after {quoted(before)}' * bool(before)}: {cause}", *self.at
            ) from None

    def _term(self, parsed: Any, bound: frozenset[str]) -> Tree:
        name, *rest = parsed.children
        if len(name) > LONGEST_NAME:
            raise MisreadError(f"this name is past the limit of {LONGEST_NAME} characters", name.start_pos)
        for comma in rest[1::2]:
            if comma != ",":
                raise MisreadError(
                    f"arguments are terms with commas between them, but here is {quoted(str(comma))}", comma.start_pos
                )
        if name in bound and rest:
            raise MisreadError(
                f"{quoted(str(name))} is a quantified variable, so it cannot take arguments", name.start_pos
            )
        if name == "_" and not rest and name not in bound:
            return tree(VARIABLE, f"_{sub(next(self.blanks))}")
        return tree(VARIABLE if name in bound else FUNCTION, str(name), [self._term(each, bound) for each in rest[::2]])

    def _core(self, parsed: Any, bound: frozenset[str], depth: int) -> Tree:
        if parsed.data == "chain":
            return self._chain(_operands(parsed), bound, depth)
        if parsed.data == "equation":
            left, sign, right = parsed.children
            equation = tree(ATOM, "=", [self._term(left, bound), self._term(right, bound)])
            return equation if sign.startswith("=") else join(NOT, equation)
        found = self._term(parsed, bound)
        if parsed.data == "square":
            return tree(ATOM, found.name.replace(" ", ""))
        if found.parts:
            return tree(ATOM, found.name, found.parts)
        _check_proposition(found.name, bound, parsed.children[0].start_pos)
        return _TRUTHS.get(found.name.lower()) or tree(ATOM, found.name)

    def _unit(self, operands: list[_Operand], bound: frozenset[str], depth: int) -> tuple[Tree, int]:
        """The first operand under its prefixes, and how many operands that takes up.

        Quantifiers reach to the end if they have a dot, or if a variable of theirs would be left unbound further on.
        """
        first, later = operands[0], operands[1:]
        if not first.prefixes:
            return self._core(first.core, bound, depth), 1
        place = first.prefixes[0].start_pos
        check_depth(depth + 1, place)
        run = next((index for index, each in enumerate(first.prefixes) if each.type == "NOT"), len(first.prefixes))
        inner = [first._replace(prefixes=first.prefixes[run or 1 :]), *later]
        if not run:
            body, used = self._unit(inner, bound, depth + 1)
            return join(NOT, body), used
        tokens = first.prefixes[:run]
        binders = [(token, name) for token in tokens for name in quantified(token)]
        own = {name for _, name in binders}
        depth += len(binders)
        check_depth(depth, place)
        if re.search(r"([.:,]|\sthat)$", tokens[-1]) or any(_mentions(later, name) for name in own - bound):
            body, used = self._chain(inner, bound | own, depth), len(operands)
        else:
            body, used = self._unit(inner, bound | own, depth)
        for token, name in reversed(binders):
            body = _quantify(token, name, body)
        return body, used

    def _chain(self, operands: list[_Operand], bound: frozenset[str], depth: int) -> Tree:
        """Joins operands by precedence. All but ∧ and ∨ group to the right."""
        parts: list[Tree] = []
        pending: list[tuple[str, int]] = []

        def reduce(strength: int) -> None:
            while pending and _STRENGTH[pending[-1][0]] > strength:
                (op, place), right, left = pending.pop(), parts.pop(), parts.pop()
                parts.append(_joined(op, left, right))
                check_depth(parts[-1].depth, place)

        while operands:
            part, used = self._unit(operands, bound, depth)
            parts.append(part)
            sign, operands = operands[used - 1].after, operands[used:]
            if sign is None:
                break
            op, place = connective(sign), sign.start_pos
            if sign == "," and not self.commas and not any(each == IF for each, _ in pending):
                raise MisreadError(
                    "a comma cannot join formulas. Write & for “and” and | for “or”, or list them one by one", place
                )
            reduce(_STRENGTH[op])
            if pending and _STRENGTH[pending[-1][0]] == _STRENGTH[op] and {op, pending[-1][0]} & {NAND, NOR, IF}:
                raise MisreadError(f"add brackets, to show which formulas this {quoted(str(sign))} joins", place)
            pending.append((op, place))
        reduce(-1)
        return parts[0]
