"""From a path to bytes, and from bytes to text."""

import re
from os import PathLike
from pathlib import Path

from steptrace import limits
from steptrace.errors import InputError, quoted


def check_size(data: bytes, most: int = limits.BODY_BYTES) -> None:
    if len(data) > most:
        raise InputError(f"the file is past the limit of {most:,} bytes")


def read_bytes(path: str | PathLike[str], most: int = limits.BODY_BYTES) -> bytes:
    """Reads no more than it takes to see that a file is too long."""
    try:
        with Path(path).open("rb") as file:
            return file.read(most + 1)
    except (OSError, ValueError) as error:
        raise InputError(f"cannot read {quoted(Path(path).name)}: {getattr(error, 'strerror', error)}") from None


def decode(data: bytes) -> str:
    """The encoding that a BOM names, else UTF-8, else Windows-1252. Every line then ends in a line feed."""
    from bs4.dammit import UnicodeDammit

    if not data:
        return ""
    decoded = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"])
    text = decoded.unicode_markup
    if text is None or "\0" in text or decoded.contains_replacement_characters:
        raise InputError("the file is not text that can be read. Save it as UTF-8, or a workbook as .xlsx")
    return _unfenced(text.replace("\r\n", "\n").replace("\r", "\n").lstrip("\ufeff").rstrip("\x1a"))


def _unfenced(text: str) -> str:
    """Text that was copied with its Markdown code fence, without it. Lines keep their numbers."""
    fence = re.match(r"(\s*+)```[\w ]*+(?=\n)", text)
    return fence[1] + text[fence.end() :].rstrip().removesuffix("```") if fence else text
