"""Reads a function as a student types it: 2x, x^2, x**2, x², 3xy, e^x, sin x, |x|. Nothing is run as code."""

import re
import unicodedata
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache
from typing import Any

lazy from lark import Lark, Token, UnexpectedToken

from steptrace.algorithms.regression.gradient_descent.algebra import MINUS, E, Expression, add, multiply, power
from steptrace.errors import InputError, quoted
from steptrace.maths.number import ratio
from steptrace.maths.parse import typed

LONGEST = 500
_DEEPEST = 20
_GRAMMAR = r"""
?sum: product | sum _PLUS product -> add | sum _MINUS product -> subtract
?product: signed | product _TIMES signed -> multiply | product _OVER signed -> divide | product factor -> multiply
?signed: factor | number | _MINUS signed -> negate | _PLUS signed
?number: NUMBER | NUMBER _RAISED signed -> power
?factor: group | group _RAISED signed -> power | letter | FUNCTION bare -> call
    | FUNCTION _RAISED NUMBER bracket -> raised_call | FUNCTION _RAISED NUMBER bare -> raised_call
?group: bracket | _BAR sum _RAB -> absolute | FUNCTION bracket -> call
?bracket: _OPEN sum _CLOSE
?letter: NAME | NAME _RAISED signed -> power
?bare: number | letter | _BAR sum _RAB -> absolute | bare letter -> multiply
%declare NUMBER NAME FUNCTION _PLUS _MINUS _TIMES _OVER _RAISED _OPEN _CLOSE _BAR _RAB
"""
_SIGNS = {"+": "_PLUS", "-": "_MINUS", "*": "_TIMES", "/": "_OVER", "^": "_RAISED", "(": "_OPEN", ")": "_CLOSE"}
_SPELLINGS = str.maketrans("−–×·⋅∗÷⁄[]{}", "--****//()()")
_FUNCTIONS = ("sqrt", "exp", "ln", "log", "log2", "log10", "sin", "cos", "tan", "tanh", "sigmoid", "abs")
_CONSTANTS: dict[str, Expression] = {"e": E, "pi": ("pi",), "π": ("pi",)}
_NUMBER = r"(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?"
_WORD = r"[^\W\d]\w*"
_PIECE = re.compile(rf"{_NUMBER}|{_WORD}|\S")


def _call(name: str, x: Expression) -> Expression:
    if name in ("log2", "log10"):
        return multiply(("ln", x), power(("ln", ratio(int(name[3:]))), MINUS))
    return ("ln" if name == "log" else name, x)


def _depth(x: Expression) -> int:
    return 1 + max(map(_depth, x[1:]), default=0) if isinstance(x, tuple) else 0


def _rule(build: Callable[..., Expression]) -> Callable[[list[Any]], Expression]:
    def apply(children: list[Any]) -> Expression:
        found = build(*[getattr(child, "value", child) for child in children])
        if _depth(found) > _DEEPEST:
            raise InputError(f"the function is nested past the limit of {_DEEPEST} levels", "function")
        return found

    return apply


class _Builder:
    """What each rule of the grammar makes, as soon as it is parsed."""

    def __init__(self) -> None:
        rules: dict[str, Callable[..., Expression]] = {
            "add": add,
            "subtract": lambda a, b: add(a, multiply(MINUS, b)),
            "multiply": multiply,
            "divide": lambda a, b: multiply(a, power(b, MINUS)),
            "negate": lambda a: multiply(MINUS, a),
            "power": power,
            "absolute": lambda a: ("abs", a),
            "call": _call,
            "raised_call": lambda name, exponent, x: power(_call(name, x), exponent),
        }
        vars(self).update({name: _rule(build) for name, build in rules.items()})


@cache
def _parser() -> Any:
    return Lark(_GRAMMAR, start="sum", parser="lalr", lexer="basic", transformer=_Builder())


def _plain(text: str) -> str:
    text = re.sub("⁻?[⁰¹²³⁴⁵⁶⁷⁸⁹]+", lambda raised: f"^{raised[0]} ", text)
    text = re.sub("[¼-¾⅐-⅞]", lambda share: f"({share[0]})", text)
    return unicodedata.normalize("NFKC", text).translate(_SPELLINGS).replace("**", "^").replace("√", " sqrt ")


def _split_word(word: str, names: Mapping[str, Expression]) -> Iterator[tuple[str, Any, str]]:
    """A run of letters such as "xy" or "xsin2x", taking the longest known name each time."""
    rest, called = word, False
    while rest:
        found = [name for name in names if rest.startswith(name)]
        found += [name for name in _FUNCTIONS if rest.lower().startswith(name)]
        if found:
            piece = max(found, key=len)
            called = piece not in names
            yield ("FUNCTION", piece, piece) if called else ("NAME", names[piece], piece)
        elif called and (digits := re.match("[0-9]+", rest)):
            piece = digits[0]
            yield "NUMBER", typed(piece), piece
        else:
            raise InputError(
                f"the function uses {quoted(word)}, which is neither a variable in start nor one of"
                f" {', '.join(_FUNCTIONS)}",
                "function",
            )
        rest = rest[len(piece) :]


def _tokens(text: str, names: Mapping[str, Expression]) -> list[tuple[str, Any, str]]:
    """The kind, the value and the text of each."""
    tokens: list[tuple[str, Any, str]] = []
    bars = 0
    for piece in _PIECE.findall(text):
        if piece == "|":
            closes = bars > 0 and tokens[-1][0] in ("NUMBER", "NAME", "_CLOSE", "_RAB")
            bars += -1 if closes else 1
            tokens.append(("_RAB" if closes else "_BAR", piece, piece))
        elif piece in _SIGNS:
            tokens.append((_SIGNS[piece], piece, piece))
        elif re.fullmatch(_NUMBER, piece):
            try:
                tokens.append(("NUMBER", typed(piece), piece))
            except ValueError as error:
                raise InputError(f"in the function, {error}", "function") from None
        elif re.fullmatch(_WORD, piece):
            tokens += _split_word(piece, names)
        else:
            advice = " Write decimals with a point." * (piece == ",")
            raise InputError(f"the function holds {quoted(piece)}, which has no meaning here.{advice}", "function")
    return tokens


def read_function(text: str, variables: Sequence[str]) -> Expression:
    names = dict(_CONSTANTS)
    for name in variables:
        if not re.fullmatch(_WORD, _plain(name)):
            raise InputError(f"{quoted(name)} cannot name a variable. Use a name like x, w1 or theta", "start", name)
        names[_plain(name)] = name
    text = re.sub(rf"^\s*{_WORD}\s*(\([\w\s,]*\))?\s*=", "", _plain(text))
    if unclear := re.search(rf"(?<![^\W\d])e\^(-?[0-9.]+{_WORD})", text):
        raise InputError(
            f"it is not clear where the power ends in {quoted(unclear[0])}: use brackets, as in e^(2x)", "function"
        )
    parser, read = _parser().parse_interactive(), ""
    tokens = _tokens(text, names)
    try:
        for kind, meaning, read in (*tokens, ("$END", "", "")):
            token = Token(kind, read)
            token.value = meaning
            found = parser.feed_token(token)
    except UnexpectedToken:
        cause = (
            f"has {quoted(read)} where it makes no sense"
            if read
            else "ends too soon: a bracket is left open, or a term is missing"
        )
        raise InputError(f"the function {cause}. Write one like x^2 + 3xy - sin(x)", "function") from None
    except OverflowError:
        raise InputError("the function holds a number past the limit of 1e100: it is too large", "function") from None
    except InputError:
        raise
    except ZeroDivisionError, ValueError:
        raise InputError("the function divides by 0, or takes a root of a negative number", "function") from None
    expression: Expression = found.value if isinstance(found, Token) else found
    return expression
