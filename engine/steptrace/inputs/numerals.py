"""Numbers as spreadsheets and people write them: 175,5 and 4,853,875, 1 200 €, (12) and 85,5 %."""

import re
from collections.abc import Iterable
from decimal import Decimal
from typing import NamedTuple

from steptrace.errors import quoted
from steptrace.inputs.labels import NARROW

PADDED = re.compile(r"0[0-9]+")
_PLAIN = re.compile(r"-?(0|[1-9][0-9]{0,20})(?:\.([0-9]{1,20}))?")
_MONEY = "[$€£¥₹]"
_DRESSED = re.compile(
    rf"(?P<sign>[-+−–]?) ?(?P<before>{_MONEY}?) ?(?P<late>[-−]?)(?P<digits>[0-9.,](?:[0-9.,'’ ]*[0-9.])?)"
    rf"(?P<exponent>(?:[eE][-+]?[0-9]+)?)(?P<last>-?) ?(?P<after>(?:%|{_MONEY})?)"
)


def _digits(point: str, comma: str) -> re.Pattern[str]:
    grouped = rf"[1-9][0-9]{{0,2}}(?:[{comma}'’ ][0-9]{{3}})+|[1-9][0-9]?(?:,[0-9]{{2}})+,[0-9]{{3}}(?!,)"
    return re.compile(rf"(?=.?[0-9])({grouped}|[0-9]*)(?:[{point}]([0-9]*))?")


_WITH = {".": _digits(".", ","), ",": _digits(",", ".")}


class Numeral(NamedTuple):
    readings: dict[str, str]
    """The number in plain form, under each decimal sign that it could have been written with."""
    unit: str

    @property
    def ambiguous(self) -> bool:
        return len(set(self.readings.values())) > 1

    def plain(self, decimal: str | None = None) -> str:
        return self.readings.get(decimal or ".") or next(iter(self.readings.values()))


def numeral(text: str) -> Numeral | None:
    """None if the text is not a number under either decimal sign."""
    if plain := _PLAIN.fullmatch(text):
        grouped = plain[2] is None or (len(plain[2]) == 3 and len(plain[1]) <= 3 and plain[1] != "0")
        return Numeral({".": text, ",": text.replace(".", "")} if grouped else {".": text}, "")
    text = " ".join((text if text.isascii() else text.translate(NARROW)).split())
    bracketed = text.startswith("(") and text.endswith(")") and not re.fullmatch(r"\([0-9]+, ?[0-9]{1,2}\)", text)
    match = _DRESSED.fullmatch(text[1:-1] if bracketed else text) if len(text) < 200 else None
    if not match:
        return None
    signs = match["sign"] + match["late"] + match["last"] + "-" * bracketed
    if len(signs) > 1 or (match["before"] and match["after"]) or (match["last"] and match["digits"].isdigit()):
        return None
    sign, end = "-" if signs.strip("+") else "", match["exponent"] + "%" * (match["after"] == "%")
    readings = {
        decimal: f"{sign}{re.sub('[^0-9]', '', parts[1]) or 0}{'.' + parts[2] if parts[2] else ''}{end}"
        for decimal, pattern in _WITH.items()
        if (parts := pattern.fullmatch(match["digits"]))
    }
    return Numeral(readings, match["before"] or match["after"]) if readings else None


def decimal_signs(numerals: Iterable[Numeral]) -> set[str]:
    """The decimal signs that these numbers prove to be in use."""
    return {sign for each in numerals if len(each.readings) == 1 for sign in each.readings}


def ambiguity(text: str, found: Numeral) -> str:
    return f"{quoted(text)} is ambiguous: it could be {found.readings['.']} or {found.readings[',']}"


def without_noise(value: float) -> float:
    """1.4000000000000001 is what binary arithmetic left of 1.4."""
    if len(repr(value)) <= 16:
        return value
    short = float(f"{value:.12g}")
    return short if abs(short - value) <= 4e-16 * abs(value) else value


def as_cell(plain: str) -> int | float | str:
    """A plain number as JSON holds it. It stays text where a float would change it."""
    if plain.endswith("%") or len(plain) > 30 or len(plain.lower().partition("e")[2]) > 4:
        return plain
    if plain.lstrip("-").isdigit():
        return int(plain) if abs(int(plain)) < 2**53 else plain
    value = float(plain)
    if len(plain) < 16 and "e" not in plain.lower():
        return value
    printed = (repr(value), f"{value:.17g}", f"{value:.18e}")
    return value if Decimal(plain) in map(Decimal, printed) else plain
