"""Ranges and ticks."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from steptrace.maths.names import sup
from steptrace.trace.views.picture import Json, shortened, text_width


@dataclass(frozen=True)
class Axis:
    label: str
    low: float | None = None
    """Fixes this end. Otherwise it follows the marks."""
    high: float | None = None
    names: Sequence[str] | None = None
    """Ticks at 0, 1, 2 and so on, with these texts. An empty list gives an axis with no ticks."""
    whole: bool = False
    """Ticks only at whole numbers."""

    def range(self, values: Sequence[float]) -> tuple[float, float]:
        if self.names:
            return -0.6, len(self.names) - 0.4
        ends = [end for end in (self.low, self.high) if end is not None]
        low, high = min([*values, *ends], default=0.0), max([*values, *ends], default=0.0)
        size = max(abs(low), abs(high))
        margin = 0.1 * (high - low) if high - low > 1e-11 * size and size > 1e-200 else max(0.1 * size, 1.0)
        low, high = low - margin if self.low is None else self.low, high + margin if self.high is None else self.high
        return (float(low), float(high)) if low < high else (low - margin, low + margin)

    def record(self, low: float, high: float, pixels: float, upright: bool) -> Json:
        if self.names is None:
            ticks, texts = _ticks(low, high, 6, self.whole)
        else:
            ticks = [float(place) for place in range(len(self.names))]
            texts = [shortened(name, 110 if upright else max(pixels / len(ticks) - 6, 36)) for name in self.names]
        if len(ticks) > 1:
            room = pixels * (ticks[1] - ticks[0]) / (high - low)
            stride = math.ceil((15 if upright else max(map(text_width, texts)) + 5) / room)
            ticks, texts = ticks[::stride], texts[::stride]
        return {"label": shortened(self.label, pixels), "min": low, "max": high, "ticks": ticks, "texts": texts}


def _ticks(low: float, high: float, count: int, whole: bool) -> tuple[list[float], list[str]]:
    rough = max((high - low) / count, whole)
    power = math.floor(math.log10(rough))
    lead = rough / 10.0**power
    factor, power = (
        (1, power) if lead < 1.42 else (2, power) if lead < 3.17 else (5, power) if lead < 7.1 else (1, power + 1)
    )
    step = factor * 10.0**power
    places = range(math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9) + 1)
    ticks = [round(place * step, -power) for place in places]
    size = max(abs(low), abs(high))
    form = f".{max(0, -power)}f" if 1e-4 < size < 1e7 else f".{math.floor(math.log10(size)) - power + 1}g"
    return ticks, [_tick_text(tick, form) for tick in ticks]


def _tick_text(tick: float, form: str) -> str:
    digits, _, exponent = format(tick or 0, form if tick else "").partition("e")
    return digits.replace("-", "−") + (f"×10{sup(int(exponent))}" if exponent else "")
