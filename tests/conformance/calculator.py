"""Redoes a printed line as a student with a calculator would, sharing no code with the engine."""

import math
import re

import numpy as np

_RAISED = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻", "0123456789-")
_LOWERED = str.maketrans("₀₁₂₃₄₅₆₇₈₉", "0123456789")
_TOKEN = re.compile(r"[0-9]+(?:\.[0-9]+)?|[⁰¹²³⁴⁵⁶⁷⁸⁹⁻]+|log[₀-₉]+|[a-z]+|\S")
_FUNCTIONS = {
    "exp": np.exp,
    "ln": np.log,
    "σ": lambda x: 1 / (1 + np.exp(-x)),
    "tanh": np.tanh,
    "sin": np.sin,
    "cos": np.cos,
    "tan": np.tan,
    "max": max,
    "min": min,
    "det": lambda matrix: np.linalg.det(matrix.astype(float)),
}
_CLOSERS = {"|": ("|", np.abs), "⌊": ("⌋", lambda x: np.floor(x + 1e-9)), "⌈": ("⌉", lambda x: np.ceil(x - 1e-9))}


class Symbolic(Exception):
    """The text holds a name, so it is a formula and not a sum to do."""


class _Reader:
    def __init__(self, text):
        self.tokens = [*_TOKEN.findall(text), ""][::-1]

    def take(self, *wanted):
        return self.tokens.pop() if self.tokens[-1] in wanted else None

    def items(self, closer):
        found = [self.sum()]
        while self.take(","):
            found.append(self.sum())
        if not self.take(closer):
            raise Symbolic
        return found

    def sum(self):
        value = -self.product() if self.take("−") else self.product()
        while sign := self.take("+", "−"):
            value = value + self.product() if sign == "+" else value - self.product()
        return value

    def product(self):
        value = self.beside()
        while sign := self.take("×", "/", "·"):
            other = self.beside()
            value = value * other if sign == "×" else value / other if sign == "/" else value @ other
        return value

    def beside(self):
        value = self.power()
        while self.tokens[-1] in ("√", "("):
            value = value * self.power()
        return value

    def power(self):
        value = self.atom()
        if self.take("ᵀ"):
            return value.T
        if self.take("^"):
            return value ** self.atom()
        if self.tokens[-1][:1] and self.tokens[-1][0] in "⁰¹²³⁴⁵⁶⁷⁸⁹⁻":
            exponent = int(self.tokens.pop().translate(_RAISED))
            return np.linalg.inv(value.astype(float)) if exponent == -1 and np.ndim(value) == 2 else value**exponent
        return value

    def atom(self):
        token = self.tokens.pop() if self.tokens[-1] else ""
        if token and token[0] in "0123456789":
            return np.longdouble(token)
        if token in ("(", "["):
            found = self.items(")" if token == "(" else "]")
            return found[0] if token == "(" and len(found) == 1 else np.array(found)
        if token in _CLOSERS:
            return _CLOSERS[token][1](*self.items(_CLOSERS[token][0]))
        if token == "√":
            return np.sqrt(self.atom())
        if token in _FUNCTIONS and self.take("("):
            return _FUNCTIONS[token](*self.items(")"))
        if re.fullmatch("log[₀-₉]+", token) and self.take("("):
            return np.log(*self.items(")")) / math.log(int(token[3:].translate(_LOWERED)))
        if token in ("π", "∞"):
            return np.float64(math.pi if token == "π" else math.inf)
        raise Symbolic


def calculate(text):
    reader = _Reader(text)
    with np.errstate(all="ignore"):
        value = reader.sum()
    if reader.tokens != [""]:
        raise Symbolic
    return value


def _last_digit(text):
    """Half a unit in the last digit of each number in a printed result."""
    numbers = re.findall(r"[0-9]+(?:\.([0-9]+))?(?: × 10([⁰¹²³⁴⁵⁶⁷⁸⁹⁻]+))?", text)
    return max(
        0.5 * 10.0 ** (int(power.translate(_RAISED) or 0) - max(len(places), 3 * (not places)))
        for places, power in numbers
    )


def fault_in(calculation):
    """What is wrong with a printed line whose value is a finite number, vector or matrix, or None."""
    _, *parts = re.split(r" ([=≈]) ", calculation["text"].removeprefix(calculation["label"]))
    stages = []
    for sign, text in zip(parts[::2], parts[1::2], strict=True):
        try:
            stages.append((sign, text, calculate(text)))
        except Symbolic, TypeError, ValueError:
            if not re.search(r"[^\W\d]", text):
                return f"cannot read {text!r}"
            stages = []
    if not stages:
        return "there is no result"
    printed = stages[-1][2]
    for place, (_, text, value) in enumerate(stages[:-1], 1):
        rounded = any(sign == "≈" for sign, _, _ in stages[place:])
        slack = 1.001 * _last_digit(stages[-1][1]) if rounded else 1e-12
        if not np.allclose(value, printed, rtol=1e-9, atol=slack):
            return f"{text} gives {value}"
    return None
