"""Turns the shape of a term into templates for text, LaTeX and MathML.

A shape is a tree of operations with holes where the numbers go: `("Add", "#", ("Sqrt", "#"))`. Its heads are
MathJSON's. Brackets depend on the shape alone, so each is worked out once and then filled by `str.format`.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import count
from typing import Any, Final

type Shape = str | int | tuple[Any, ...]
LEAF: Final = "#"
"""A hole for a number."""
SYMBOL: Final = "@"
"""A hole for a name."""

SUPERSCRIPTS = str.maketrans("0123456789-+", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁺")
SUBSCRIPTS = str.maketrans("0123456789-+", "₀₁₂₃₄₅₆₇₈₉₋₊")

_RELATION, _SUM, _NEGATION, _PRODUCT, _QUOTIENT, _BESIDE, _POWER, _ATOM = range(8)

# What joins operands, or stands alone: text, LaTeX, MathML.
_SIGNS = {
    "Add": (" + ", " + ", "<mo>+</mo>"),
    "Subtract": (" − ", " - ", "<mo>−</mo>"),
    "Multiply": (" × ", r" \times ", "<mo>×</mo>"),
    "Beside": ("", " ", ""),
    "Dot": (" · ", r" \cdot ", "<mo>·</mo>"),
    "Equal": (" = ", " = ", "<mo>=</mo>"),
    "NotEqual": (" ≠ ", r" \ne ", "<mo>≠</mo>"),
    "Less": (" < ", " < ", "<mo>&lt;</mo>"),
    "LessEqual": (" ≤ ", r" \le ", "<mo>≤</mo>"),
    "Greater": (" > ", " > ", "<mo>&gt;</mo>"),
    "GreaterEqual": (" ≥ ", r" \ge ", "<mo>≥</mo>"),
    "Comma": (", ", ", ", "<mo>,</mo>"),
    "Cells": (", ", " & ", "</mtd><mtd>"),
    "Rows": ("], [", r" \\ ", "</mtd></mtr><mtr><mtd>"),
    "Pi": ("π", r"\pi ", "<mi>π</mi>"),
    "Infinity": ("∞", r"\infty ", "<mi>∞</mi>"),
    "Undefined": ("undefined", r"\text{{undefined}}", "<mtext>undefined</mtext>"),
}
RELATIONS = ("Equal", "NotEqual", "Less", "LessEqual", "Greater", "GreaterEqual")


def _fenced(left: str, right: str) -> str:
    return f"<mrow><mo>{left}</mo>%s<mo>{right}</mo></mrow>"


# What wraps operands.
_FORMS = {
    "Number": ("%s", "%s", "<mn>%s</mn>"),
    "Brackets": ("(%s)", r"\left(%s\right)", _fenced("(", ")")),
    "Negate": ("−%s", "-%s", "<mrow><mo>−</mo>%s</mrow>"),
    "Divide": ("%s/%s", r"\frac{{%s}}{{%s}}", "<mfrac><mrow>%s</mrow><mrow>%s</mrow></mfrac>"),
    "Power": ("%s^%s", "{{%s}}^{{%s}}", "<msup><mrow>%s</mrow><mrow>%s</mrow></msup>"),
    "Sqrt": ("√%s", r"\sqrt{{%s}}", "<msqrt>%s</msqrt>"),
    "Abs": ("|%s|", r"\left|%s\right|", _fenced("|", "|")),
    "Floor": ("⌊%s⌋", r"\left\lfloor %s\right\rfloor ", _fenced("⌊", "⌋")),
    "Ceil": ("⌈%s⌉", r"\left\lceil %s\right\rceil ", _fenced("⌈", "⌉")),
    "Exp": ("exp(%s)", r"\exp\left(%s\right)", "<mi>exp</mi>" + _fenced("(", ")")),
    "Sigmoid": ("σ(%s)", r"\sigma\left(%s\right)", "<mi>σ</mi>" + _fenced("(", ")")),
    "Log": ("log%s(%s)", r"\log_{{%s}}\left(%s\right)", "<msub><mi>log</mi>%s</msub>" + _fenced("(", ")")),
    "Transpose": ("%sᵀ", r"{{%s}}^{{\top}}", '<msup><mrow>%s</mrow><mi mathvariant="normal">T</mi></msup>'),
    "Matrix": (
        "[[%s]]",
        r"\begin{{bmatrix}}%s\end{{bmatrix}}",
        _fenced("[", "]") % "<mtable><mtr><mtd>%s</mtd></mtr></mtable>",
    ),
    **{
        head: (f"{word}(%s)", rf"\{word}\left(%s\right)", f"<mi>{word}</mi>" + _fenced("(", ")"))
        for head, word in {
            "Ln": "ln",
            "Tanh": "tanh",
            "Sin": "sin",
            "Cos": "cos",
            "Tan": "tan",
            "Max": "max",
            "Min": "min",
            "Determinant": "det",
        }.items()
    },
}


@dataclass(frozen=True)
class _Hole:
    index: int
    named: bool


class _Writer:
    """Writes a tree whose holes are numbered, in one notation."""

    def __init__(self, column: int, attribute: str) -> None:
        self.signs: Mapping[str, str] = {head: row[column] for head, row in _SIGNS.items()}
        self.forms: Mapping[str, str] = {head: row[column] for head, row in _FORMS.items()}
        self.attribute = attribute
        self.flat = attribute == "text"

    def above(self, node: Any, level: int) -> str:
        """The node, in brackets unless it binds more tightly than `level`."""
        written, binds = self.write(node)
        return written if binds > level else self.forms["Brackets"] % written

    def bare(self, node: Any) -> str:
        return self.write(node)[0]

    def joined(self, sign: str, nodes: Any) -> str:
        return self.signs[sign].join(map(self.bare, nodes))

    def write(self, node: Any) -> tuple[str, int]:
        if isinstance(node, _Hole):
            hole = f"{{{node.index}.{self.attribute}}}" if node.named else self.forms["Number"] % f"{{{node.index}}}"
            return hole, _ATOM
        if isinstance(node, int):
            return self.write(("Negate", -node)) if node < 0 else (self.forms["Number"] % node, _ATOM)
        if isinstance(node, str):
            return self.signs[node], _ATOM
        head, *parts = node
        if head in RELATIONS:
            return self.joined(head, parts), _RELATION
        if method := getattr(self, f"write_{head.lower()}", None):
            written: tuple[str, int] = method(*parts)
            return written
        return self.forms[head] % self.joined("Comma", parts), _ATOM if head in ("Abs", "Floor", "Ceil") else _POWER

    def write_add(self, first: Any, *rest: Any) -> tuple[str, int]:
        written = self.bare(first)
        for node in rest:
            if isinstance(node, tuple) and node[0] == "Negate":
                written += self.signs["Subtract"] + self.above(node[1], _NEGATION)
            else:
                written += self.signs["Add"] + self.above(node, _NEGATION)
        return written, _SUM

    def write_subtract(self, left: Any, right: Any) -> tuple[str, int]:
        return self.bare(left) + self.signs["Subtract"] + self.above(right, _NEGATION), _SUM

    def write_negate(self, node: Any) -> tuple[str, int]:
        return self.forms["Negate"] % self.above(node, _NEGATION), _NEGATION

    def write_multiply(self, *parts: Any) -> tuple[str, int]:
        return self.signs["Multiply"].join(self.above(part, _NEGATION) for part in parts), _PRODUCT

    def write_dot(self, *parts: Any) -> tuple[str, int]:
        return self.signs["Dot"].join(self.above(part, _PRODUCT) for part in parts), _PRODUCT

    def write_beside(self, left: Any, right: Any) -> tuple[str, int]:
        if isinstance(left, tuple) and left[0] == "Negate":
            return self.write(("Negate", ("Beside", left[1], right)))
        factor = self.above(left, _QUOTIENT if self.flat else _PRODUCT)
        return factor + self.signs["Beside"] + self.above(right, _QUOTIENT), _BESIDE

    def write_divide(self, top: Any, bottom: Any) -> tuple[str, int]:
        if self.flat:
            return self.forms["Divide"] % (self.above(top, _QUOTIENT), self.above(bottom, _BESIDE)), _QUOTIENT
        return self.forms["Divide"] % (self.bare(top), self.bare(bottom)), _QUOTIENT

    def write_power(self, base: Any, power: Any) -> tuple[str, int]:
        written = self.above(base, _POWER)
        if self.flat and isinstance(power, int):
            return written + str(power).translate(SUPERSCRIPTS), _POWER
        return self.forms["Power"] % (written, self.above(power, _POWER) if self.flat else self.bare(power)), _POWER

    def write_inverse(self, node: Any) -> tuple[str, int]:
        return self.write_power(node, -1)

    def write_transpose(self, node: Any) -> tuple[str, int]:
        return self.forms["Transpose"] % self.above(node, _POWER), _POWER

    def write_sqrt(self, node: Any) -> tuple[str, int]:
        return self.forms["Sqrt"] % (self.above(node, _POWER) if self.flat else self.bare(node)), _POWER

    def write_log(self, node: Any, base: Any) -> tuple[str, int]:
        if not isinstance(base, int):
            return self.write(("Divide", ("Ln", node), ("Ln", base)))
        written = str(base).translate(SUBSCRIPTS) if self.flat else self.bare(base)
        return self.forms["Log"] % (written, self.bare(node)), _POWER

    def write_list(self, *parts: Any) -> tuple[str, int]:
        return self.forms["Brackets"] % self.joined("Comma", parts), _ATOM

    def write_matrix(self, *rows: Any) -> tuple[str, int]:
        return self.forms["Matrix"] % self.signs["Rows"].join(self.joined("Cells", row[1:]) for row in rows), _ATOM


_TEXT, _LATEX, _MATHML = _Writer(0, "text"), _Writer(1, "latex"), _Writer(2, "mathml")


class Templates:
    """Format strings for one shape. They take the names and the runs of digits, in reading order."""

    def __init__(self, shape: Shape, tree: Any) -> None:
        self.shape = shape
        self._tree = tree
        self.text = _TEXT.bare(tree)

    @cached_property
    def latex(self) -> str:
        return _LATEX.bare(self._tree)

    @cached_property
    def mathml(self) -> str:
        return _MATHML.bare(self._tree)


def _numbered(shape: Shape, forms: Iterator[Templates] | None, index: Iterator[int], symbolic: bool) -> Any:
    if shape == LEAF:
        return _numbered(next(forms).shape, None, index, symbolic) if forms else _Hole(next(index), False)
    if shape == SYMBOL:
        return _Hole(next(index), True)
    if not isinstance(shape, tuple):
        return shape
    head, *parts = shape
    parts = [_numbered(part, forms, index, symbolic) for part in parts]
    if head == "Named":
        return parts[0] if symbolic else parts[1]
    return (head, *parts)


@lru_cache(maxsize=4096)
def templates(shape: Shape, symbolic: bool = False, *forms: Templates) -> Templates:
    """`forms` has the form of each number, unless all are plain. With `symbolic`, named values show their names."""
    return Templates(shape, _numbered(shape, iter(forms) if forms else None, count(), symbolic))
