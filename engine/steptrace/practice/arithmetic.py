"""Reads a number as a student types it: 0,526 or 10/19 or 52.6% or 2√2 or (1 + √5)/2. Nothing is run as code."""

import math
import operator
import re
import unicodedata
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from typing import Any

lazy from lark import Lark, LarkError

from steptrace.errors import quoted
from steptrace.maths import scalars
from steptrace.maths.number import INFINITY, ONE, Number, inexact, ratio, square_root
from steptrace.maths.parse import typed
from steptrace.practice.values import UNDEFINED

LONGEST = 200
"""Characters in one typed number. With no value allowed to overflow, this bounds the work."""
NOTHING = ("undefined", "not defined", "none", "null", "nan", "n/a", "0/0", "does not exist", "no path", "no solution")

_GRAMMAR = r"""
?sum: product | sum "+" product -> add | sum "-" product -> subtract
?product: signed | product "*" signed -> multiply | product "/" signed -> divide
?signed: beside | "-" signed -> negate | "+" signed
?beside: power | beside symbolic -> multiply
?power: atom | atom "^" exponent -> power | atom "%" -> percent
?symbolic: symbol | symbol "^" exponent -> power
?exponent: power | "-" exponent -> negate | "+" exponent
?atom: NUMBER -> decimal | symbol
?symbol: "(" sum ")" | CONSTANT -> constant | FUNCTION atom -> call
FUNCTION.2: "sqrt" | "√" | "root" | "exp" | "ln" | "sigmoid" | "σ" | "tanh" | /log_?(2|10)(?![0-9.])/
CONSTANT: "pi" | "π" | "e"
NUMBER: /([0-9]+\.?[0-9]*|\.[0-9]+)(e[-+]?[0-9]+)?/
%ignore " "
"""
_FUNCTIONS: dict[str, Callable[[Number], Number]] = {
    **dict.fromkeys(("sqrt", "√", "root"), square_root),
    **dict.fromkeys(("sigmoid", "σ"), scalars.sigmoid),
    "tanh": scalars.tanh,
    "exp": scalars.exp,
    "ln": scalars.ln,
    "log2": lambda x: scalars.log(x, ratio(2)),
    "log10": lambda x: scalars.log(x, ratio(10)),
}
_SIGNS = str.maketrans("−–—×·⋅∗÷⁄∕[]{}٫", "---****///()(),")
_RAISED = re.compile("[⁺⁻]?[⁰¹²³⁴⁵⁶⁷⁸⁹]+")
_VULGAR = re.compile("([0-9]*) ?([¼-¾⅐-⅞])")
_REWRITES = (
    (r"\\[dt]?frac ?\(([^()]*)\) ?\(([^()]*)\)", r"((\1)/(\2))"),
    (r"\\(?:times|cdot)", "*"),
    (r"\\(?=sqrt|ln|log|exp|pi|%)", ""),
    (r" ?per ?cent$", "%"),
    (r" out of ", "/"),
    (r"^(?:minus|negative) ", "-"),
    (r"(?<=[0-9)]) ?x ?(?=[0-9(])", "*"),
    (r"^([-+]?) ?([0-9]+) ([0-9]+/[0-9]+)$", r"\1(\2+\3)"),
    # 1/2√2 is 1/(2√2), but in 5/8 log2(5/8) and 6/5 √5 the fraction is a factor.
    (r"(?<=[0-9)])(/ ?[0-9.]+)(?: (?=[(√a-zπσ])|(?=l[no]))", r"\1*"),
)
_COUNTS = {
    word: str(count)
    for words in ("zero one two three four five six seven eight nine ten", "zeroth first second third fourth fifth")
    for count, word in enumerate(words.split())
}
_RESTATED = re.compile(r"(.+?) (?:or (.+)|\(([^()]+)\))")
_AGREEING = 0.01
_THOUSANDS = r"[-+]?[1-9][0-9]{0,2}(?:%s[0-9]{3})+(?:%s[0-9]+)?"


class UnreadableError(ValueError):
    """An answer that cannot be marked. The message is for the student."""


def _decimal(text: str) -> Number:
    try:
        return typed(str(text))
    except ValueError:
        # Answers may be longer and smaller than inputs.
        if not float(text):
            raise OverflowError from None
        return inexact(float(text))


def _finite(operation: Callable[..., Number]) -> Callable[[list[Any]], Number]:
    def apply(operands: list[Any]) -> Number:
        found = operation(*operands)
        if not found.finite:
            raise OverflowError
        return found

    return apply


class _Values:
    """What each rule of the grammar does, as soon as it is parsed."""

    def __init__(self) -> None:
        rules: dict[str, Callable[..., Number]] = {
            "add": operator.add,
            "subtract": operator.sub,
            "multiply": operator.mul,
            "divide": operator.truediv,
            "negate": operator.neg,
            "power": operator.pow,
            "percent": lambda x: (x / 100).as_decimal(),
            "decimal": _decimal,
            "constant": lambda name: scalars.exp(ONE) if name == "e" else inexact(math.pi),
            "call": lambda name, x: _FUNCTIONS[name.replace("_", "")](x),
        }
        vars(self).update({name: _finite(rule) for name, rule in rules.items()})


@cache
def _parser() -> Any:
    return Lark(_GRAMMAR, start="sum", parser="lalr", transformer=_Values())


def _tidy(text: str) -> str:
    text = _RAISED.sub(lambda raised: f"^({raised[0]})", text)
    text = _VULGAR.sub(lambda mixed: f"({mixed[1] or 0}+{mixed[2]})", text)
    text = unicodedata.normalize("NFKC", text).casefold().translate(_SIGNS).replace("**", "^")
    text = re.sub(r"\d", lambda digit: str(int(digit[0])), " ".join(text.split()))
    # Of "p = 10/19 ≈ 0.526", the answer is what comes last.
    text = re.split("(?<![!<>])[=≈≃≅~]", text)[-1].strip()
    text = re.sub(r"^(?:about|approx\.?) |(?<=[0-9)]) ?(?:bits?|nats?)$|(?<=[^.])\.$", "", text)
    for pattern, plain in _REWRITES:
        text = re.sub(pattern, plain, text)
    return _COUNTS.get(text, text)


def _spellings(text: str) -> list[str]:
    """A comma may mark decimals or thousands. Only a form like 1,414 can be read both ways."""
    if re.fullmatch(_THOUSANDS % ("[ ']", "[.,]"), text):
        return [re.sub("[ ']", "", text).replace(",", ".")]
    decimal = re.sub(r"(?<![.,0-9])([0-9]*),(?=[0-9]+(?![.,0-9]))", r"\1.", text)
    if re.fullmatch(_THOUSANDS % (",", r"\."), text):
        return [decimal] * (decimal != text) + [text.replace(",", "")]
    if "," in text and re.fullmatch(_THOUSANDS % (r"\.", ","), text):
        return [text.replace(".", "").replace(",", ".")]
    return [decimal]


def readings(text: str) -> list[Number]:
    """What the text can mean: one number, or two for a form like 1,414."""
    if len(text) > LONGEST:
        raise UnreadableError(f"That is past the limit of {LONGEST} characters for a number.")
    # "15/32 (0.469)" says one number twice, and is no product.
    if (twice := _RESTATED.fullmatch(text.strip())) and twice[1] != (again := twice[2] or twice[3]):
        with suppress(UnreadableError):
            first = _readings(twice[1])
            if math.isclose(first[0].f, worked_out(again).f, rel_tol=_AGREEING):
                return first
    return _readings(text)


def worked_out(text: str) -> Number:
    """The value of plain arithmetic. The caller bounds its length."""
    return _readings(text)[0]


def _readings(text: str) -> list[Number]:
    tidy = _tidy(text)
    if tidy in NOTHING:
        return [UNDEFINED]
    if endless := re.fullmatch(r"([-+]?) ?(?:∞|inf|infinity|infinite)", tidy):
        return [-INFINITY if endless[1] == "-" else INFINITY]
    try:
        if re.search(r"\.[0-9]*\.", tidy) and "," not in tidy:
            raise LarkError
        return [_parser().parse(spelling) for spelling in _spellings(tidy)]
    except LarkError:
        cause = "cannot be read as a number. Write one like 0.526, 10/19, 52.6% or 2*sqrt(2)"
    except ZeroDivisionError:
        cause = "divides by 0. If you mean that there is no value, write “undefined”"
    except OverflowError:
        cause = "is too large or too small to work out"
    except ValueError:
        cause = "has no real value"
    raise UnreadableError(f"{quoted(text)} {cause}.")
