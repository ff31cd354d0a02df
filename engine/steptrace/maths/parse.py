"""Reads numbers as they are typed: 0.1, "1/3", "85%", "2*sqrt(2)"."""

import math
import re
from decimal import Decimal

from steptrace import limits
from steptrace.errors import quoted
from steptrace.maths.number import ONE, Number, ratio, square_root

_DECIMAL = r"(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][-+]?[0-9]+)?"
_FACTOR = rf"({_DECIMAL})?(?: ?[*×]? ?(?:(?:sqrt|√) ?\( ?({_DECIMAL})(?:/({_DECIMAL}))? ?\)|√({_DECIMAL})))?"
_NUMBER = re.compile(rf"([-+−]?) ?{_FACTOR}(?: ?(/) ?{_FACTOR})? ?(%?)")
LARGEST = 10.0**limits.EXPONENT
SMALLEST = 10.0**-limits.EXPONENT


class NotANumberError(ValueError):
    """The text does not have the form of a number."""


def _out_of_range(value: object) -> ValueError:
    return ValueError(
        f"{quoted(value)} is past the limit on exponents: "
        f"a number other than 0 lies between 1e-{limits.EXPONENT} and 1e{limits.EXPONENT} in size"
    )


def _decimal(text: str) -> Number:
    digits, _, exponent = text.lower().partition("e")
    if len(digits) > limits.DIGITS + limits.EXPONENT or len(digits.replace(".", "").strip("0")) > limits.DIGITS:
        raise ValueError(f"{quoted(text)} is past the limit of {limits.DIGITS} digits")
    if len(exponent) > 5 or not (SMALLEST <= abs(float(text)) <= LARGEST or not digits.strip("0.-")):
        raise _out_of_range(text)
    n, d = Decimal(text).as_integer_ratio()
    return ratio(n, d, d != 1)


def _factor(whole: str | None, top: str | None, bottom: str | None, bare: str | None) -> Number:
    value = _decimal(whole) if whole else ONE
    if inside := top or bare:
        value *= square_root(_decimal(inside) / (_decimal(bottom) if bottom else ONE))
    return value


def _written(text: str) -> Number:
    match = _NUMBER.fullmatch(text.strip()) if len(text) < 1000 else None
    parts = match.groups() if match else ()
    if not any(parts[1:5]) or (parts[5] and not any(parts[6:10])):
        raise NotANumberError(f"{quoted(text)} is not a number. Write one like 3, 0.25, 1/3, 85% or sqrt(10)")
    try:
        value = _factor(*parts[1:5]) / _factor(*parts[6:10])
    except ZeroDivisionError:
        raise ValueError(f"{quoted(text)} divides by 0") from None
    if parts[10]:
        value = (value / 100).as_decimal()
    if value and not SMALLEST <= abs(value.f) <= LARGEST:
        raise _out_of_range(text)
    return -value if parts[0] in ("-", "−") else value


def typed(value: float | str) -> Number:
    """The number that was typed: 0.1 is exactly 1/10. Raises ValueError with the cause."""
    if isinstance(value, str):
        return _written(value)
    if isinstance(value, int):
        if abs(value) > LARGEST:
            raise _out_of_range("a number this large")
        return ratio(value)
    if 1e-3 <= abs(value) < 1e9 and (thousandths := round(value * 1000)) / 1000 == value:
        return ratio(thousandths, 1000, thousandths % 1000 != 0)
    if not math.isfinite(value):
        raise ValueError(f"{value} is not a finite number")
    return _decimal(repr(float(value)))
