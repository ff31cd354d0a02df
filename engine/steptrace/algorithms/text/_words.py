"""What a word is: a run of letters, marks and digits in any script, with any apostrophe inside it."""

import re
import unicodedata
from collections.abc import Iterable

from steptrace import limits
from steptrace.errors import InputError, quoted
from steptrace.maths.words import listed

# Every apostrophe becomes the plain one. Soft hyphens, word joiners and variation selectors are invisible, and go.
_TIDY = str.maketrans({**dict.fromkeys("’‘ʼ＇´", "'"), **dict.fromkeys("\u00ad\u2060\ufeff\ufe0e\ufe0f")})
_WORD = re.compile(r"L[LM]*(?:'L[LM]*|J+[LM]+)*")
"""Over the kinds of a text's characters: letter or digit, mark, apostrophe, and joiner."""


def _kind(char: str) -> str:
    if char == "'":
        return char
    if char in "\u200c\u200d":  # Persian and the scripts of India spell with these.
        return "J"
    return {"L": "L", "N": "L", "M": "M"}.get(unicodedata.category(char)[0], " ")


def split(text: str, *at: str | int) -> list[str]:
    """The words of a text, in the letter case that they were written in. `at` is the text's place in the input."""
    text = unicodedata.normalize("NFC", text.translate(_TIDY))
    kinds = text.translate({ord(char): _kind(char) for char in set(text)})
    found = [text[word.start() : word.end()] for word in _WORD.finditer(kinds)]
    if len(longest := max(found, key=len, default="")) > limits.LABEL_LENGTH:
        raise InputError(
            f"{quoted(longest)} is past the limit of {limits.LABEL_LENGTH} characters for a word. Put spaces between"
            " the words",
            *at,
        )
    return found


def words(text: str, *at: str | int) -> list[str]:
    return [word.lower() for word in split(text, *at)]


def quotes(items: Iterable[str], most: int = 5) -> str:
    """Distinct words in a sentence: “cat”, “dog” and 3 more."""
    return listed(map(quoted, dict.fromkeys(items)), most)
