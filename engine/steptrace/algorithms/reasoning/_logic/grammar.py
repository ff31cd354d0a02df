"""The one grammar, for formulas and terms as students type them."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple, NoReturn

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
    join,
    tree,
)
from steptrace.errors import InputError, quoted

DEEPEST, LONGEST_NAME = 50, 60
_IF = "←"
_SPELLINGS = {
    AND: r"& && ∧ /\ ^ * · ⋀ , and \land \wedge",
    OR: r"| || ∨ \/ + ⋁ v or \lor \vee",
    XOR: r"⊕ ⊻ xor \oplus",
    IMPLIES: r"-> --> => ==> → ⇒ ⟶ ⟹ ⊃ implies then \to \rightarrow \implies",
    _IF: "<- <= :- ← ⇐",
    IFF: r"<-> <--> <=> <==> ↔ ⇔ ⟷ ⟺ ≡ iff \iff \leftrightarrow",
}
_CONNECTIVES = {spelling: op for op, spellings in _SPELLINGS.items() for spelling in spellings.split()}
_STRENGTH = {IFF: 0, IMPLIES: 1, _IF: 1, OR: 2, XOR: 3, AND: 4}
_TRUTHS = {"true": TRUE, "⊤": TRUE, "1": TRUE, "false": FALSE, "⊥": FALSE, "0": FALSE}

_LETTER = r"[\w\u0300-\u036f\u0900-\u0dff]"
_RESERVED = r"(?!(?i:and|or|xor|not|implies|iff|then|forall|exists)\b)"
_WORD = rf"{_RESERVED}{_LETTER}+['′]*(?!{_LETTER})"
_SIGN = r"(?:[∀∃]|\\?(?i:for ?all|(?:there )?exists)\b)"
# A later name is one more variable only if what follows it shows that the body has not begun.
_VARIABLES = (
    rf"(?:[u-z]+[0-9]*(?=[A-Z]\w*\()|{_WORD})"
    rf"(?:(?:\s*,\s*|\s+)(?:{_WORD}(?=\s*(?:[.:]\s*[^\s-]|[,∀∃¬~]|!(?!=))|\s+(?!(?i:and|or|xor|implies|iff|then)\b)[\w\"])"
    r"|[a-z][0-9]*(?=\s+[(\[])|[u-z][0-9]*(?=[(\[])))*"
)
_OPERATOR = "|".join(
    re.escape(each) + r"\b" * each[-1].isalpha() for each in sorted(_CONNECTIVES, key=len, reverse=True)
)
_TERMINALS = {
    "QUANTIFIER.3": rf"\(\s*{_SIGN}\s*{_WORD}(?:\s*,\s*{_WORD})*\s*\)|{_SIGN}\s*{_VARIABLES}(?:\s*[.:,])?",
    "CONNECTIVE.2": f"(?i:{_OPERATOR})",
    "NOT.2": r"[~¬∼˜]|!(?!=)|[-−](?![->])|(?i:not)\b|\\(?:neg|lnot)\b",
    "_IF.2": r"(?i:if)\b",
    "EQUALS": r"(?:==?|!=|≠)(?![=>])",
    "NAME": rf'{_WORD}|"[^"\x00-\x1f]+"|[⊤⊥]',
}
_GRAMMAR = r"""
sentence: chain "."?
chain: _IF? operand (CONNECTIVE operand)*
operand: (NOT | QUANTIFIER)* (term | equation | "(" chain ")" | "[" chain "]" | "{" chain "}")
equation: term EQUALS term
term: NAME ("(" term (CONNECTIVE term)* ")")?
%ignore /[\s\u200b\ufeff]+/
"""


@cache
def _parser() -> Any:
    from lark import Lark

    escaped = {name: pattern.replace("/", r"\/") for name, pattern in _TERMINALS.items()}
    terminals = "".join(f"{name}: /{pattern}/\n" for name, pattern in escaped.items())
    return Lark(_GRAMMAR + terminals, start=["sentence", "term"], parser="lalr")


class _Operand(NamedTuple):
    """What stands between two connectives, and the connective after it."""

    prefixes: list[Any]
    core: Any
    after: Any


def _quantified(token: str) -> list[str]:
    words = re.findall(_WORD, re.sub(_SIGN, " ", token, count=1))
    return [name for word in words for name in (word if re.fullmatch("[u-z]{2,3}", word) else [word])]


def _mentions(operands: list[_Operand], name: str) -> bool:
    """Whether the name is used in them before any quantifier takes it over."""
    for each in operands:
        if any(name in _quantified(prefix) for prefix in each.prefixes if prefix.type == "QUANTIFIER"):
            return False
        if each.core.data == "chain":
            if _mentions(list(_operands(each.core)), name):
                return True
        elif any(token == name for token in each.core.scan_values(lambda _: True)):
            return True
    return False


def _operands(chain: Any) -> Iterator[_Operand]:
    for operand, after in zip(chain.children[::2], [*chain.children[1::2], None], strict=True):
        yield _Operand(operand.children[:-1], operand.children[-1], after)


@dataclass
class Source:
    """One typed text. A name that no quantifier binds is read as a constant, for the caller to settle."""

    text: str
    at: tuple[str | int, ...]
    commas: bool = False
    """Whether a comma may stand for ∧, as in a rule."""

    def formula(self) -> Tree:
        return self._chain(list(_operands(self._parsed("sentence").children[0])), frozenset(), 0)

    def term(self) -> Tree:
        return self._term(self._parsed("term"), frozenset())

    def _refuse(self, cause: str, place: int) -> NoReturn:
        before = f", after {quoted(self.text[max(0, place - 25) : place].strip())}" if self.text[:place].strip() else ""
        raise InputError(f"at character {place + 1}{before}: {cause}", *self.at)

    def _parsed(self, start: str) -> Any:
        from lark import UnexpectedInput, UnexpectedToken

        if not self.text.strip():
            raise InputError("it is empty", *self.at)
        opened = []
        for bracket in re.finditer(r'"[^"]*"|[][(){}]', self.text):
            if bracket[0] in "([{":
                opened.append(bracket.start())
                self._check_depth(len(opened), bracket.start())
            elif bracket[0] in ")]}":
                if not opened:
                    self._refuse(f"{quoted(bracket[0])} closes no bracket", bracket.start())
                opened.pop()
        if opened:
            self._refuse(f"{quoted(self.text[opened[-1]])} is never closed", opened[-1])
        try:
            return _parser().parse(self.text, start=start)
        except UnexpectedInput as error:
            expected = getattr(error, "expected", None) or getattr(error, "allowed", ())
            wanted = (
                "a formula"
                if "NOT" in expected
                else "a name"
                if "NAME" in expected
                else "a connective, a comma or a closing bracket"
            )
            if isinstance(error, UnexpectedToken) and error.token.type == "$END":
                self._refuse(f"it ends where {wanted} should follow", len(self.text))
            place = error.pos_in_stream or 0
            found = str(error.token) if isinstance(error, UnexpectedToken) else self.text[place]
            if re.match(_SIGN, self.text[place:]) and "NOT" in expected:
                self._refuse("a quantifier needs a variable after it", place)
            self._refuse(f"expected {wanted}, but found {quoted(found)}", place)

    def _check_depth(self, depth: int, place: int) -> None:
        if depth > DEEPEST:
            self._refuse(f"it is nested past the limit of {DEEPEST} levels", place)

    def _term(self, parsed: Any, bound: frozenset[str]) -> Tree:
        name, *rest = parsed.children
        if len(name) > LONGEST_NAME:
            self._refuse(f"this name is past the limit of {LONGEST_NAME} characters", name.start_pos)
        for comma in rest[1::2]:
            if comma != ",":
                self._refuse(
                    f"arguments are terms with commas between them, but here is {quoted(str(comma))}", comma.start_pos
                )
        if name in bound and rest:
            self._refuse(f"{quoted(str(name))} is a quantified variable, so it cannot take arguments", name.start_pos)
        return tree(VARIABLE if name in bound else FUNCTION, str(name), [self._term(each, bound) for each in rest[::2]])

    def _core(self, parsed: Any, bound: frozenset[str], depth: int) -> Tree:
        if parsed.data == "chain":
            return self._chain(list(_operands(parsed)), bound, depth)
        if parsed.data == "equation":
            left, sign, right = parsed.children
            equation = tree(ATOM, "=", [self._term(left, bound), self._term(right, bound)])
            return equation if sign.startswith("=") else join(NOT, equation)
        found, place = self._term(parsed, bound), parsed.children[0].start_pos
        if found.op == VARIABLE:
            self._refuse(f"{quoted(found.name)} stands for an object, so it cannot be true or false", place)
        if found.name[-1] in "'′" and not found.parts:
            self._refuse(
                f"a prime could mean “not” or be part of the name. Write ~{found.name[:-1]}, or another name", place
            )
        truth = None if found.parts else _TRUTHS.get(found.name.lower())
        return truth or tree(ATOM, found.name, found.parts)

    def _unit(self, operands: list[_Operand], bound: frozenset[str], depth: int) -> tuple[Tree, int]:
        """The first operand under its prefixes, and how many operands that takes up.

        Quantifiers reach to the end if they have a dot, or if a variable of theirs would be left unbound further on.
        """
        first, later = operands[0], operands[1:]
        if not first.prefixes:
            return self._core(first.core, bound, depth), 1
        self._check_depth(depth + 1, first.prefixes[0].start_pos)
        run = next((place for place, each in enumerate(first.prefixes) if each.type == "NOT"), len(first.prefixes))
        inner = [first._replace(prefixes=first.prefixes[run or 1 :]), *later]
        if not run:
            body, used = self._unit(inner, bound, depth + 1)
            return join(NOT, body), used
        tokens = first.prefixes[:run]
        binders = [
            (ALL if re.match(r"(?i)[(\s\\]*(∀|for)", each) else SOME, name)
            for each in tokens
            for name in _quantified(each)
        ]
        own = {name for _, name in binders}
        depth += len(binders)
        self._check_depth(depth, tokens[0].start_pos)
        if tokens[-1][-1] in ".:," or any(_mentions(later, name) for name in own - bound):
            body, used = self._chain(inner, bound | own, depth), len(operands)
        else:
            body, used = self._unit(inner, bound | own, depth)
        for quantifier, name in reversed(binders):
            body = tree(quantifier, name, [body])
        return body, used

    def _chain(self, operands: list[_Operand], bound: frozenset[str], depth: int) -> Tree:
        """Joins operands by precedence. All but ∧ and ∨ group to the right."""
        parts: list[Tree] = []
        pending: list[Any] = []

        def reduce(strength: int) -> None:
            while pending and _STRENGTH[op := _CONNECTIVES[pending[-1].lower()]] > strength:
                right, left = parts.pop(), parts.pop()
                parts.append(join(IMPLIES, right, left) if op == _IF else join(op, left, right))
                self._check_depth(parts[-1].depth, pending.pop().start_pos)

        while operands:
            part, used = self._unit(operands, bound, depth)
            parts.append(part)
            sign, operands = operands[used - 1].after, operands[used:]
            if sign == "," and not self.commas:
                self._refuse("a comma cannot join formulas. Write & for “and”, or list them one by one", sign.start_pos)
            if sign is not None:
                reduce(_STRENGTH[_CONNECTIVES[sign.lower()]])
                pending.append(sign)
        reduce(-1)
        return parts[0]
