"""Chooses how a number is written: as an integer, a fraction, a surd, a decimal or a power of ten."""

import math
from decimal import ROUND_HALF_UP, Context, Decimal
from functools import lru_cache
from math import gcd

from steptrace.maths.notation import LEAF, Shape, Templates, templates

_LONGEST_WHOLE = 10**21
_LONGEST_DENOMINATOR = 9_999
_LONGEST_NUMERATOR = 999_999
_SHORT_DIGITS = 6
"""A decimal that ends within this many digits and decimal places is written in full."""
_FLOAT_DIGITS = 16
"""Digits past these are the float's own noise."""
_WIDE = Context(prec=130, rounding=ROUND_HALF_UP)
PLAIN = templates(LEAF)
_NEGATIVE = templates(("Negate", LEAF))
_FRACTION = templates(("Divide", LEAF, LEAF))
_NEGATIVE_FRACTION = templates(("Negate", _FRACTION.shape))


class Figure:
    """A written number: its form, and the runs of digits that fill it. Numbers of one value may share one."""

    __slots__ = ("digits", "form", "opaque", "places", "rounded", "text")

    def __init__(
        self, form: Templates, digits: tuple[str, ...], text: str, places: int, rounded: bool, opaque: bool = False
    ) -> None:
        self.form = form
        self.digits = digits
        self.text = text
        self.places = places
        self.rounded = rounded
        self.opaque = opaque
        """Whether a reader would want the decimal beside it."""

    def _exponent(self) -> int:
        shape = self.form.shape
        shape = shape[1] if self.text[0] == "−" and isinstance(shape, tuple) else shape
        return int(shape[2][2]) if isinstance(shape, tuple) else 0

    def read(self) -> float:
        """What a reader takes a decimal to be."""
        if self.form is PLAIN:
            return float(self.text)
        size = float(f"{self.digits[0]}e{self._exponent()}") if self.digits else math.inf
        return -size if self.text[0] == "−" else size

    def slack(self) -> float:
        """How far a value may lie from this decimal and still round to it."""
        decimals = len(self.digits[0].partition(".")[2]) if self.digits else 0
        exponent = self._exponent()
        if not self.rounded or self.text == "0":
            decimals = max(decimals, 3 if exponent else self.places)
        return 0.4999 * 10.0 ** (exponent - decimals)


def _plain(text: str, negative: bool, places: int, rounded: bool) -> Figure:
    if negative:
        return Figure(_NEGATIVE, (text,), "−" + text, places, rounded)
    return Figure(PLAIN, (text,), text, places, rounded)


def _built(shape: Shape, digits: tuple[str, ...], negative: bool, places: int, rounded: bool, opaque: bool) -> Figure:
    form = templates(("Negate", shape) if negative else shape)
    return Figure(form, digits, form.text.format(*digits), places, rounded, opaque)


def _scientific(text: str, negative: bool, places: int, rounded: bool) -> Figure:
    mantissa, exponent = text.split("e")
    return _built(("Multiply", LEAF, ("Power", 10, int(exponent))), (mantissa,), negative, places, rounded, False)


@lru_cache(maxsize=2048)
def figure_of(n: int, d: int, decimal: bool, places: int) -> Figure:
    if d == 1 and -_LONGEST_WHOLE < n < _LONGEST_WHOLE:
        text = str(n)
        return Figure(PLAIN, (text,), text, places, False) if n >= 0 else _plain(text[1:], True, places, False)
    if decimal or d > _LONGEST_DENOMINATOR or abs(n) > _LONGEST_NUMERATOR:
        return _decimal_figure(n, d, places)
    top, bottom = str(abs(n)), str(d)
    opaque = d > 10 or abs(n) > d
    if n < 0:
        return Figure(_NEGATIVE_FRACTION, (top, bottom), f"−{top}/{bottom}", places, False, opaque)
    return Figure(_FRACTION, (top, bottom), f"{top}/{bottom}", places, False, opaque)


def _decimal_figure(n: int, d: int, places: int) -> Figure:
    """The rational n/d in full where its decimals end soon, and otherwise rounded, with halves going up."""
    if 10**60 % d:
        return rounded_figure(n / d, places)
    size = abs(n) / d
    if (places >= 3 and size < 1e9 and 1000 % d == 0) or (1e-4 <= size < 1 and 10**_SHORT_DIGITS % d == 0):
        return _plain(repr(size).removesuffix(".0"), n < 0, places, False)
    value = _WIDE.divide(Decimal(abs(n)), Decimal(d)).normalize(_WIDE)
    length = len(value.as_tuple().digits)
    decimals = length - value.adjusted() - 1
    if not 1e-6 <= size < 1e21 and n:
        if length <= _SHORT_DIGITS:
            return _scientific(f"{value:e}", n < 0, places, False)
    elif decimals <= _decimals(size, places) or (length <= _SHORT_DIGITS and decimals <= _SHORT_DIGITS):
        return _plain(f"{value:f}", n < 0, places, False)
    if not 1e-5 <= size < 1e12:
        return rounded_figure(n / d, places)
    return _plain(
        f"{value.quantize(Decimal(1).scaleb(-_decimals(size, places)), context=_WIDE):f}", n < 0, places, True
    )


def _decimals(size: float, places: int) -> int:
    """Small values keep at least three significant digits."""
    return places if size >= 0.1 or not size else max(places, 3) - 1 - math.floor(math.log10(size))


def rounded_figure(value: float, places: int) -> Figure:
    size = abs(value)
    if 0.1 <= size < 1e12 and places == 3:  # Nearly every figure of a large result.
        text = f"{size:.3f}"
        return Figure(PLAIN, (text,), text, 3, True) if value > 0 else Figure(_NEGATIVE, (text,), "−" + text, 3, True)
    if 1e-5 <= size < 1e12:
        decimals = min(_decimals(size, places), _FLOAT_DIGITS - 1 - math.floor(math.log10(size)))
        return _plain(f"{size:.{decimals}f}", value < 0, places, True)
    if not size:
        return _plain("0", False, places, True)
    if not math.isfinite(value):
        return _built("Undefined" if math.isnan(value) else "Infinity", (), value < 0, places, False, False)
    return _scientific(f"{size:.{min(max(places, 3) - (size < 1), _FLOAT_DIGITS - 1)}e}", value < 0, places, True)


@lru_cache(maxsize=512)
def surd_figure(a: int, b: int, r: int, d: int, places: int) -> Figure | None:
    """(a + b√r)/d, or None where that would be harder to read than a decimal."""
    common = gcd(a, b, d)
    a, b, d = a // common, b // common, d // common
    if max(abs(a), abs(b), r, d) > 999:
        return None
    shape: Shape = ("Sqrt", LEAF) if abs(b) == 1 else ("Beside", LEAF, ("Sqrt", LEAF))
    digits: tuple[str, ...] = (str(r),) if abs(b) == 1 else (str(abs(b)), str(r))
    if a:
        shape = ("Add" if b > 0 else "Subtract", LEAF if a > 0 else _NEGATIVE.shape, shape)
        digits = (str(abs(a)), *digits)
    if d != 1:
        shape, digits = ("Divide", shape, LEAF), (*digits, str(d))
    return _built(shape, digits, b < 0 and not a, places, False, True)
