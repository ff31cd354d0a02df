"""Small helpers for building XML."""

from decimal import Decimal
from xml.etree.ElementTree import Element, SubElement, indent, tostring


def add(parent: Element, path: str, text: str | None = None, /, **attributes: str) -> Element:
    """Adds a chain of new elements, as in "name/text". The last takes the text and the attributes."""
    for tag in path.split("/"):
        parent = SubElement(parent, tag)
    parent.text = text
    parent.attrib.update(attributes)
    return parent


def document(root: Element) -> bytes:
    indent(root)
    written: bytes = tostring(root, encoding="UTF-8", xml_declaration=True)
    return written + b"\n"


def plain(number: Decimal) -> str:
    """With no exponent, which not every importer reads."""
    return f"{number.normalize():f}"
