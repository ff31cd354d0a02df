"""Small pieces of sentences."""

from collections.abc import Iterable

from steptrace.maths.number import Number
from steptrace.maths.style import STYLE

_SMALL_WORDS = frozenset(
    ("yes", "no", "true", "false", "one", "two", "none", "not", "all", "both", "other", "high", "medium", "low", "and")
)
_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth")


def plural(count: int | Number, one: str, many: str | None = None) -> str:
    """As in "1 neighbour", "3 neighbours", "2 leaves"."""
    written = f"{count:,}" if isinstance(count, int) and count >= 10_000 else count
    return f"{written} {one if count == 1 else many or one + 's'}"


def agree(count: int | Number, one: str, many: str) -> str:
    """The form that goes with a count: `agree(n, "is", "are")`."""
    return one if count == 1 else many


def rows_word(count: int = 2) -> str:
    """As in "row" or "rows", or the problem's own word for them."""
    return STYLE.get().row[count != 1]


def rows(count: int) -> str:
    """As in "1 row", "10 days"."""
    return f"{count} {rows_word(count)}"


def listed(items: Iterable[object], most: int = 6, last: str = "and") -> str:
    """As in "a, b and c", or "a, b and 7 more" past `most`."""
    words = list(items)
    if len(words) > most:
        words = [*words[: most - 1], f"{len(words) - most + 1} more"]
    if len(words) < 2:
        return str(words[0]) if words else "none"
    return f"{', '.join(map(str, words[:-1]))} {last} {words[-1]}"


def spoken(label: object) -> str:
    """A label in a sentence, in quotes where it would read as part of the sentence: “no” wins."""
    text = str(label)
    blends = len(text) < 3 or not _SMALL_WORDS.isdisjoint(text.casefold().split())
    return f"“{text}”" if isinstance(label, str) and blends else text


def labels(items: Iterable[object], last: str = "and") -> str:
    return listed(map(spoken, items), last=last)


def ordinal(place: int) -> str:
    if 1 <= place <= len(_ORDINALS):
        return _ORDINALS[place - 1]
    return f"{place}{'th' if place % 100 in (11, 12, 13) else {1: 'st', 2: 'nd', 3: 'rd'}.get(place % 10, 'th')}"


def sentences(*parts: str | bool | None) -> str:
    """Joins the parts that are text, so that a remark can be written `condition and "..."`."""
    return " ".join([part for part in parts if isinstance(part, str) and part])


def column_name(name: str) -> str:
    """What the problem's `wording` calls a column or a feature."""
    return STYLE.get().names.get(name, name)
