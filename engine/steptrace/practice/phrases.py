"""Takes off the words that people put round an answer: "k = 3: pass", "4 leaves", "rows 1, 7 and 2"."""

import re
from collections.abc import Iterator, Set

_FILLER = (
    "an the it its is are answer class label row rows point points node nodes only about approx approximately roughly"
    " bit bits nat nats shannon shannons unit units params"
)
_WEIGHTY = re.compile(
    r"(?i)[≠¬]|[!<>]=|n['’]t\b|\b(?:not?|non|never|n?or|n?either|but|except|without|other|all|than|above|below|over|under"
    r"|more|less|least|most|minus|negative|times|twice|half|squared?|root|log|per|hundred|thousand|million)\b"
)
"""What changes the meaning, and so is never taken off."""
_WORD = r"[^\W\d_]{2,}"
_LEAD_IN = re.compile(r"((?:[^,;()]|\([^()]*\))*?)(?::|=(?!>)|≈|↦|\bis\b|\bare\b)(.+)", re.IGNORECASE)
_ASIDE = re.compile(rf"(.*?[\w)\]}}%])\s\(([^()]*(?:{_WORD}|d\.p|s\.f)[^()]*)\)")
_VERDICT = re.compile(r"(?i)(yes|no|true|false)\s?[,:;–—-]\s?(?!.*\bor\b)\w+\s.+")
_LONGEST, _MOST_LEAD_INS = 1_000, 3


def words_of(text: str) -> set[str]:
    return set(re.findall(_WORD, text.casefold()))


def echoes(question: str) -> set[str]:
    """The words that an answer may repeat without saying anything."""
    found = words_of(question)
    found |= {word.removesuffix("s") for word in found} | {f"{word}s" for word in found}
    return {word for word in found | words_of(_FILLER) if not _WEIGHTY.fullmatch(word)} - {"and", "to"}


def _without(text: str, idle: Set[str], listed: bool) -> str:
    """A list loses the idle words before each entry, and a single answer those at either end."""
    text = re.sub(r"#(?=[0-9])|(?<=[0-9])(?:st|nd|rd|th)\b", "", text)
    if listed:
        return re.sub(rf"(?<![\w.])({_WORD}) (?=\S)", lambda word: "" if word[1].casefold() in idle else word[0], text)
    words = re.sub(rf"(?i)(?<!\S)a (?={_WORD})", "", text).split()
    telling = [place for place, word in enumerate(words) if word.casefold() not in idle]
    return " ".join(words[telling[0] : telling[-1] + 1]) if telling else text


def cores(text: str, idle: Set[str], listed: bool, subject: str = "") -> Iterator[str]:
    """The text, and then the text with more and more taken off. `subject` is the x of "x/John"."""
    yield text
    if len(text) > _LONGEST:
        return
    yield (text := " ".join(text.replace("\n", ";").split()).strip("$").rstrip(".,!… "))
    if (aside := _ASIDE.fullmatch(text)) and not _WEIGHTY.search(aside[2]):
        yield (text := aside[1])
    if not listed and (verdict := _VERDICT.fullmatch(text)):
        yield verdict[1]
    if subject and (binding := re.fullmatch(rf"\{{?\s?{re.escape(subject)}\s?[/=↦→]\s?(.+?)\s?\}}?", text)):
        yield binding[1]
    yield _without(text, idle, listed)
    for _ in range(_MOST_LEAD_INS):
        if not (led := _LEAD_IN.fullmatch(text)) or _WEIGHTY.search(text[: led.start(2)]):
            return
        yield (text := led[2].strip())
        yield _without(text, idle, listed)
