"""Keeps anybody's text as text."""

from html import escape

_UNWRITABLE = dict.fromkeys((*range(32), *range(127, 160), 0x2028, 0x2029), " ") | dict.fromkeys(
    (*range(0xD800, 0xE000), 0xFFFE, 0xFFFF), "\ufffd"
)


def one_line(text: str) -> str:
    """Without line breaks, or any character that XML or UTF-8 cannot hold."""
    return text.translate(_UNWRITABLE)


def xml_text(text: str) -> str:
    """Safe between tags and in a quoted attribute, in XML and HTML."""
    return escape(one_line(text))
