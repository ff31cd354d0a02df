"""The one grammar, for formulas and terms as students type them, and what to say when a text breaks it."""

import re
from functools import cache
from typing import Any

lazy from lark import Lark, UnexpectedInput

from steptrace.algorithms.reasoning._logic.syntax import AND, IFF, IMPLIES, OR, XOR
from steptrace.errors import quoted

DEEPEST = 50
IF, NAND, NOR, XNOR = "←↑↓⊙"
_SPELLINGS = {
    AND: r"& && ∧ /\ ^ * · • ˄ ⋀ Λ , and \land \wedge",
    OR: r"| || ∨ \/ + ˅ ⋁ v or unless \lor \vee",
    XOR: r"⊕ ⊻ xor \oplus",
    XNOR: r"⊙ xnor \odot",
    NAND: r"↑ ⊼ nand \uparrow",
    NOR: r"↓ ⊽ nor \downarrow",
    IMPLIES: r"-> --> –> —> −> => ==> → ⇒ ⟶ ⟹ ⊃ implies then ,_then only_if \to \rightarrow \longrightarrow \implies",
    IF: r"<- <-- <= <== :- ← ⇐ ⟵ ⟸ if \leftarrow",
    IFF: r"<-> <--> <=> <==> ↔ ⇔ ⟷ ⟺ ≡ iff if_and_only_if \iff \equiv \leftrightarrow \longleftrightarrow",
}
"""An underscore stands for a space."""
_CONNECTIVES = {each.casefold().replace("_", ""): op for op, typed in _SPELLINGS.items() for each in typed.split()}
_OPERATOR = "|".join(
    re.escape(each).replace("_", r"\s*") + r"\b" * (each[-1].isascii() and each[-1].isalpha())
    for each in sorted(" ".join(_SPELLINGS.values()).split(), key=len, reverse=True)
)

_LETTER = r"[\w\u0300-\u036f\u0900-\u0dff]"
_JOINING = r"and|or|unless|xn?or|nand|nor|implies|iff?|then|only\s+if"
_RESERVED = rf"(?!(?i:{_JOINING}|not|forall|exists|such\s+that)\b)"
_WORD = rf"{_RESERVED}{_LETTER}+['′]*(?!{_LETTER})"
_SIGN = r"(?:∃!|[∀∃∄]|\\?(?i:for ?all|(?:there )?exists)\b|(?:all|some)(?=\s+(?!v\s)[a-z][0-9]*\b))"
# A later name is one more variable only if what follows it shows that the body has not begun.
_VARIABLES = (
    rf"(?:(?:[u-z]+|[a-t])[0-9]*(?=[A-Z]\w*\()|[x-z](?=[a-t]\()|{_WORD})"
    rf"(?:(?:\s*,\s*|\s+)(?:{_WORD}(?=\s*(?:[.:]\s*[^\s-]|[,∀∃∄¬~]|!(?!=))|\s+(?!(?i:{_JOINING})\b)[\w\"])"
    r"|[a-z][0-9]*(?=\s+[(\[])|[u-z][0-9]*(?=[(\[])))*"
)
_TERMINALS = {
    "LABEL.4": r"^\s*[A-Za-z]+ ?[0-9]+\s*:(?!-)",
    "QUANTIFIER.3": (
        rf"\(\s*{_SIGN}\s*{_WORD}(?:\s*,\s*{_WORD})*\s*\)|{_SIGN}\s*{_VARIABLES}(?:\s*(?:[.:,]|such\s+that\b))?"
    ),
    "CONNECTIVE.2": f"(?ai:{_OPERATOR})",
    "NOT.2": r"[~¬∼˜￢]|!(?!=)|[-−](?![->])|(?i:not)\b|\\(?:neg|lnot|sim)\b",
    "WHEN.2": r"(?i:if)\b",
    "EQUALS": r"(?:==?|!=|≠|\\neq?\b)(?![=>])",
    "SQUARE.1": r"[A-Z][a-z]*(?:_?[0-9₀-₉]+,[0-9₀-₉]+(?!\w)|_\{[0-9, ]+\}|\[[0-9]+, ?[0-9]+\])",
    "NAME": (
        rf"-?[0-9]+\.[0-9]+|-[0-9]+|{_RESERVED}\w\w+(?:-\w+)+|{_WORD}"
        r"""|"[^"\x00-\x1f]+"|'[\w ]+'|[⊤⊥]|\\(?:top|bot)\b"""
    ),
}
_GRAMMAR = r"""
sentence: (LABEL | "?-")? chain ("." | ";" | "?")?
literal: NOT? term "."?
chain: WHEN? operand (CONNECTIVE operand)*
operand: (NOT | QUANTIFIER)* (term | square | equation | "(" chain ")" | "[" chain "]" | "{" chain "}")
equation: term EQUALS term
square: SQUARE
term: NAME ("(" term (CONNECTIVE term)* ")")?
%ignore /[\s\u200b\ufeff$]+|\\(?:[,;: ]|left\b|right\b)/
"""
_PAIRS = {"(": ")", "[": "]", "{": "}"}
_ADVICE = {
    "=|==": "Write <-> for “if and only if”",
    "[<>≤≥∈]": "Write -> for “implies”, and a relation as a predicate, such as Less(x, y)",
    "['′]": "Write ~ before what is negated",
    "[⊢⊨∴]": "Give the premises in their own field",
    r"\w.*": "Put a connective between formulas, and join the words of one name with _",
}


class MisreadError(Exception):
    """The cause, and its place in the text."""


def connective(token: str) -> str:
    return _CONNECTIVES["".join(token.casefold().split())]


def quantified(token: str) -> list[str]:
    """The variables of a quantifier. ∀xy has two."""
    words = re.findall(_WORD, re.sub(r"such\s+that$", "", re.sub(_SIGN, " ", token, count=1)))
    return [name for word in words for name in (word if re.fullmatch(r"(?!(.)\1)[u-z]{2,3}", word) else [word])]


def check_depth(depth: int, place: int) -> None:
    if depth > DEEPEST:
        raise MisreadError(f"it is nested past the limit of {DEEPEST} levels", place)


@cache
def _parser() -> Any:
    escaped = {name: pattern.replace("/", r"\/") for name, pattern in _TERMINALS.items()}
    terminals = "".join(f"{name}: /{pattern}/\n" for name, pattern in escaped.items())
    return Lark(_GRAMMAR + terminals, start=["sentence", "literal"], parser="lalr")


def _open_brackets(text: str) -> list[int]:
    """The places of those that are still open at the end."""
    opened: list[int] = []
    for found in re.finditer(r'"[^"]*"|[][(){}]', text):
        if found[0] in _PAIRS:
            opened.append(found.start())
            check_depth(len(opened), found.start())
        elif found[0] in _PAIRS.values():
            if not opened:
                raise MisreadError(f"{quoted(found[0])} closes no bracket", found.start())
            if found[0] != _PAIRS[opening := text[opened.pop()]]:
                raise MisreadError(f"{quoted(found[0])} cannot close {quoted(opening)}", found.start())
    return opened


def _unexpected(text: str, start: str, error: Any) -> MisreadError:
    token = getattr(error, "token", None)
    expected = getattr(error, "expected", None) or error.allowed
    ended = token is not None and token.type == "$END"
    place = len(text) if ended else error.pos_in_stream
    found, advice = text[place : place + 1] if token is None else str(token), ""
    if "NAME" in expected:
        wanted = "a formula" if "QUANTIFIER" in expected else "a name"
        if wanted == "a formula" and re.match(_SIGN, text[place:]):
            return MisreadError("a quantifier needs a variable straight after it", place)
    else:
        wanted = "a connective or the end" if start == "sentence" else "the end"
        if opened := _open_brackets(text[:place]):
            arguments = re.search(rf"(?<![∀∃∄!\w]){_WORD}$", text[: opened[-1]])
            wanted = f"{'a comma' if arguments else 'a connective'} or {quoted(_PAIRS[text[opened[-1]]])}"
        if start == "sentence" and "comma" not in wanted:
            advice = next((f". {said}" for signs, said in _ADVICE.items() if re.fullmatch(signs, found)), "")
    if ended:
        return MisreadError(f"it ends where {wanted} should follow", place)
    return MisreadError(f"expected {wanted}, but found {quoted(found)}{advice}", place)


def parse(text: str, start: str) -> Any:
    """The parser's own tree. Connectives are left in a flat chain, because a quantifier's reach is not yet known."""
    if opened := _open_brackets(text):
        raise MisreadError(f"{quoted(text[opened[-1]])} is never closed", opened[-1])
    try:
        return _parser().parse(text, start=start)
    except UnexpectedInput as error:
        raise _unexpected(text, start, error) from None
