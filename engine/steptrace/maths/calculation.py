"""One line of working, written so that it can be redone on a calculator."""

from dataclasses import dataclass
from typing import Any

from steptrace.maths.evaluate import evaluate, float_plan, one_step_on
from steptrace.maths.figures import Figure
from steptrace.maths.mathjson import expression_of
from steptrace.maths.names import Name
from steptrace.maths.notation import LEAF, RELATIONS, templates
from steptrace.maths.number import Number, inexact
from steptrace.maths.records import CalculationRecord, ValueRecord
from steptrace.maths.style import STYLE, Style
from steptrace.maths.terms import Given, Key, Term, identifier, term, unknown

type _Sign = tuple[str, str, str]
"""In text, LaTeX and MathML."""
_MOST_PLACES = 17
_EQUALS = (" = ", " = ", "<mo>=</mo>")
_ABOUT = (" ≈ ", r" \approx ", "<mo>≈</mo>")
_COLON = (": ", r"\colon\; ", '<mo lspace="0" rspace="0.5em">:</mo>')
_IS = (" is ", r"\text{ is }", "<mtext>\u00a0is\u00a0</mtext>")


@dataclass(slots=True)
class Calculation:
    """Made by `calc` or `statement`."""

    id: str
    label: Name
    working: Term
    value: Any
    """A Number, a vector, a matrix or a truth value; None for a statement."""
    formula: bool = False
    expand: bool = False
    unlike: Number | None = None
    spoken: bool = False
    """Whether a colon follows the label, and not an equals sign."""


def calc(
    key: Key,
    label: Name | str,
    working: Given,
    value: Any = None,
    *,
    formula: bool = False,
    expand: bool = False,
    unlike: Number | None = None,
) -> Calculation:
    """label = working = value.

    Pass the `value` that the algorithm found, and the working is not computed again. `formula` first shows the working
    with its named values by name. `expand` adds a stage with the outermost operands worked out. The value gains digits
    until it reads differently from `unlike`. Working that is a `relation` gives "label: 3 ≥ 1 is true".
    """
    working = term(working)
    value = evaluate(working) if value is None else term(value).leaves[0] if type(value) is int else value
    name = Name(label) if isinstance(label, str) else label
    return Calculation(identifier(key), name, working, value, formula, expand, unlike)


def statement(key: Key, label: Name | str, said: Term | Name) -> Calculation:
    """A line with unknowns in it: "label = 2x + y", or "label: 2w + b = 1" for a relation or a Name."""
    name = Name(label) if isinstance(label, str) else label
    working = unknown(said) if isinstance(said, Name) else said
    spoken = working is not said or (isinstance(working.shape, tuple) and working.shape[0] in RELATIONS)
    return Calculation(identifier(key), name, working, None, spoken=spoken)


class _Stage:
    """What stands between two equals signs. A lone number's `Figure` serves as one too."""

    __slots__ = ("digits", "form", "rounded", "text")

    def __init__(self, working: Term, places: int, symbolic: bool = False) -> None:
        forms = []
        digits: list[str | Name] = []
        self.rounded = False
        for leaf in working.leaves:
            if isinstance(leaf, Number):
                figure = leaf.figure(places)
                forms.append(figure.form)
                digits += figure.digits
                self.rounded |= figure.rounded
            else:
                digits.append(leaf)
        self.form, self.digits = templates(working.shape, symbolic, *forms), digits
        self.text = self.form.text.format(*digits)


def _as_printed(leaf: Number | Name, places: int) -> Number | Name:
    if isinstance(leaf, Name) or not (figure := leaf.figure(places)).rounded:
        return leaf
    return inexact(figure.read())


def _reading(leaf: Number | Name, places: int) -> float:
    if isinstance(leaf, Name):
        return 0.0
    figure = leaf.figure(places)
    return figure.read() if figure.rounded else leaf.f


def _close(redone: float, value: Number, places: int) -> bool:
    figure = value.in_decimals(places)
    printed, slack = figure.read(), figure.slack()
    if value.exact and abs(redone - value.f) > slack and not value.figure(places).rounded:
        return False  # The line ends in a fraction or a surd, so that is what it must reach.
    # A value half way between two roundings can be approached, but never from safely inside.
    halfway = abs(value.f - printed) > slack and abs(redone - value.f) < slack / 2000
    return abs(redone - printed) <= slack or halfway or not value.finite


def _agrees(redone: Any, value: Any, places: int) -> bool:
    if isinstance(value, Number):
        return _close(redone.f, value, places)
    if isinstance(value, bool):
        return bool(redone == value)
    return all(_agrees(mine, theirs, places) for mine, theirs in zip(redone, value, strict=True))


def _reproduces(working: Term, value: Any, digits: int, places: int) -> bool:
    if isinstance(value, Number) and (plan := float_plan(working.shape)):
        return _close(plan([_reading(leaf, digits) for leaf in working.leaves]), value, places)
    printed = Term(working.shape, tuple([_as_printed(leaf, digits) for leaf in working.leaves]))
    return _agrees(evaluate(printed), value, places)


def _reproducing(working: Term, value: Any, places: int) -> _Stage:
    """The working, with as many digits in its operands as it takes to give the printed value."""
    stage = _Stage(working, places)
    if not stage.rounded or working.shape == LEAF:
        return stage
    for digits in range(places, max(places + 1, _MOST_PLACES)):
        try:
            if _reproduces(working, value, digits, places):
                break
        except ArithmeticError, ValueError:
            if isinstance(value, Number) and not value.finite:
                break
    return stage if digits == places else _Stage(working, digits)


def places_to_differ(a: Number, b: Number) -> int:
    """The fewest decimals, from the usual number up, at which two unequal numbers read differently."""
    places = STYLE.get().decimals
    while a != b and places < _MOST_PLACES and a.in_decimals(places).read() == b.in_decimals(places).read():
        places += 1
    return places


def apart(a: Number, b: Number) -> tuple[str, str]:
    """Two numbers for a sentence that compares them."""
    places = places_to_differ(a, b)
    return a.figure(places).text, b.figure(places).text


def text_of(value: Given) -> str:
    """A vector, a matrix or a term, for a sentence or a cell."""
    return _Stage(term(value), STYLE.get().decimals).text


def _value_record(value: Any, text: str) -> ValueRecord:
    if isinstance(value, Number):
        return value.record()
    if value is None:
        return {"type": "expression", "text": text}
    if isinstance(value, bool):
        return {"type": "boolean", "value": value, "text": text}
    if isinstance(value[0], Number):
        return {"type": "vector", "value": [entry.record() for entry in value], "text": text}
    return {"type": "matrix", "value": [[entry.record() for entry in row] for row in value], "text": text}


def _stages(line: Calculation, places: int) -> list[tuple[_Sign, _Stage | Figure]]:
    """Each stage, with the sign that leads to it."""
    working, value = line.working, line.value
    if value is None:
        stage = _Stage(working, places)
        return [(_COLON if line.spoken else _ABOUT if stage.rounded else _EQUALS, stage)]
    if isinstance(value, bool):
        verdict = _Stage(unknown("true" if value else "false"), places)
        return [(_COLON, _reproducing(working, value, places)), (_IS, verdict)]
    if line.unlike is not None:
        places = places_to_differ(value, line.unlike)
    found: list[_Stage | Figure] = [_reproducing(working, value, places)]
    if line.expand:
        found.append(_reproducing(one_step_on(working), value, places))
    if isinstance(value, Number):
        figure = value.figure(places)
        found.append(figure)
        if figure.opaque:
            found.append(value.in_decimals(places))
    else:
        found.append(_Stage(term(value), places))
    stages: list[tuple[_Sign, _Stage | Figure]] = []
    last, rounded = line.label.text, False
    has_formula = line.formula and Name in map(type, working.leaves)
    if has_formula and (stage := _Stage(working, places, symbolic=True)).text not in (last, found[0].text):
        stages.append((_EQUALS, stage))
    for each in found:
        if each.text != last or not stages:
            stages.append((_ABOUT if rounded or each.rounded else _EQUALS, each))
            last, rounded = each.text, each.rounded
    return stages


def record_of(line: Calculation, style: Style) -> CalculationRecord:
    """The JSON form. `uses` holds the references as written, for the collector to resolve."""
    stages = _stages(line, style.decimals)
    label = text = line.label.text
    latex = line.label.latex if style.latex else ""
    for sign, stage in stages:
        text += sign[0] + stage.text
        if style.latex:
            latex += sign[1] + stage.form.latex.format(*stage.digits)
    record: CalculationRecord = {
        "id": line.id,
        "label": label,
        "text": text,
        "value": _value_record(line.value, stage.text),
        "uses": [leaf.ref for leaf in line.working.leaves if type(leaf) is Name and leaf.ref],
    }
    if style.latex:
        record["latex"] = latex
    if style.mathml:
        mathml = [f"{sign[2]}<mrow>{stage.form.mathml.format(*stage.digits)}</mrow>" for sign, stage in stages]
        record["mathml"] = (
            f'<math xmlns="http://www.w3.org/1998/Math/MathML">{line.label.mathml}{"".join(mathml)}</math>'
        )
    if style.expression:
        record["expression"] = expression_of(line.working)
    return record
