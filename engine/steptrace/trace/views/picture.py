"""What the three kinds of picture share."""

import unicodedata
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any, NamedTuple, TypedDict

type Json = dict[str, Any]
type Box = tuple[float, float, float, float]
"""Left, top, right and bottom, in pixels."""
type Segment = tuple[float, float, float, float]
"""The x and y of one end, and of the other, in pixels."""
LINE_HEIGHT = 15
"""Pixels, for the 12-pixel text of every picture."""


class Look(TypedDict, total=False):
    """What any item may be given. `group` is its class."""

    group: str | None
    role: str
    since: int
    until: int
    dashed: bool


def item(fields: Json, look: Look) -> Json:
    if look:
        fields.update(look)
        if (group := fields.pop("group", None)) is not None:
            fields["class"] = group
    return fields


class Frame(NamedTuple):
    picture: Picture
    record: Json


class Picture(ABC):
    """Build each once (a `cached_property` on a scene), and let the steps that show it make frames of it."""

    name: str
    description: str

    def frame(
        self,
        description: str,
        *,
        stage: int = 0,
        current: Sequence[str] = (),
        chosen: Sequence[str] = (),
        rejected: Sequence[str] = (),
        muted: Sequence[str] = (),
        set: Mapping[str, Json] | None = None,
        add: Sequence[Any] = (),
        rows: Sequence[str] | None = None,
    ) -> Frame:
        """The picture at one step. The description should be able to stand in for it."""
        record: Json = {"view": self.name, "description": description}
        if stage:
            record["stage"] = stage
        if current or chosen or rejected or muted:
            roles = (("current", current), ("chosen", chosen), ("rejected", rejected), ("muted", muted))
            record["roles"] = {role: list(ids) for role, ids in roles if ids}
        if set:
            record["set"] = dict(set)
        if add:
            record["add"] = list(add)
        if rows is not None:
            record["rows"] = list(rows)
        return Frame(self, record)

    @abstractmethod
    def view(self, frames: Sequence[Json]) -> Json:
        """The base view, laid out to suit all its frames, which it may complete."""


def _advance(char: str) -> float:
    if char in " .,:;|!'()[]ijlftr/" or char in "₀₁₂₃₄₅₆₇₈₉⁰¹²³⁴⁵⁶⁷⁸⁹":
        return 4.9
    if char in "mwMW%@" or unicodedata.east_asian_width(char) in "WF":
        return 12.0
    if unicodedata.category(char) == "Mn":
        return 0.0
    return 7.7 if char.isascii() and (char.islower() or char.isdigit()) else 10.1


@lru_cache(maxsize=4096)
def text_width(text: str) -> float:
    """An upper estimate for a line of 12-pixel sans-serif text."""
    return round(sum(map(_advance, text)), 1)  # Versions of Python differ in how they add floats.


def shortened(text: str, width: float) -> str:
    """One line, cut to fit."""
    if text_width(text) <= width:
        return text
    text = text[: int(width / 4)]
    while text_width(text + "…") > width and text:
        text = text[:-1]
    return text + "…"


def is_free(box: Box, taken: Sequence[Box]) -> bool:
    left, top, right, bottom = box
    for other in taken:  # noqa: SIM110  (a generator here costs a tenth of a small trace)
        if left < other[2] and other[0] < right and top < other[3] and other[1] < bottom:
            return False
    return True


def is_crossed(box: Box, segments: Sequence[Segment]) -> bool:
    left, top, right, bottom = box
    for x, y, x2, y2 in segments:
        if (x > left or x2 > left) and (x < right or x2 < right) and min(y, y2) < bottom and max(y, y2) > top:
            # Their bounds meet, so it crosses unless the whole box lies on one side of its line.
            dx, dy = x2 - x, y2 - y
            off_centre = dx * (top + bottom - 2 * y) - dy * (left + right - 2 * x)
            if abs(off_centre) < abs(dx) * (bottom - top) + abs(dy) * (right - left):
                return True
    return False
