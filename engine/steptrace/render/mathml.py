"""Rebuilds a calculation's MathML from an allow-list."""

import re
from xml.etree.ElementTree import Element, ParseError, fromstring

from steptrace.maths.records import CalculationRecord
from steptrace.render.escaping import xml_text

_TAGS = {*"mrow mi mn mo mtext mspace mfrac msqrt mroot msub msup msubsup mover munder mtable mtr mtd".split()}  # noqa: SIM905
_ATTRIBUTES = {"accent", "lspace", "mathvariant", "rspace", "stretchy", "width"}
_VALUE = re.compile(r"[a-z]+|[0-9](\.[0-9]+)?(em)?")
_DEEPEST = 100


def _tag(element: Element) -> str:
    return element.tag.removeprefix("{http://www.w3.org/1998/Math/MathML}")


def _rebuilt(element: Element, depth: int = 0) -> str:
    if (tag := _tag(element)) not in _TAGS or depth > _DEEPEST:
        raise ParseError(tag)
    kept = [f' {name}="{value}"' for name, value in element.items() if name in _ATTRIBUTES and _VALUE.fullmatch(value)]
    inner = xml_text(element.text or "") + "".join(_rebuilt(child, depth + 1) for child in element)
    return f"<{tag}{''.join(kept)}>{inner}</{tag}>"


def safe_mathml(calculation: CalculationRecord) -> str | None:
    """One `math` element for each stage, since browsers break no line inside one. None if there is none to trust."""
    source = calculation.get("mathml", "")
    if not source or "<!" in source:
        return None
    stages = [""]
    try:
        root = fromstring(source)
        for child in root:
            if _tag(child) == "mo" and child.text in ("=", "≈"):
                stages.append("<mrow></mrow>")
            stages[-1] += _rebuilt(child)
    except ParseError, ValueError:
        return None
    sound = _tag(root) == "math" and any(stages)
    return "<wbr>".join(f'<math displaystyle="true">{stage}</math>' for stage in stages) if sound else None
