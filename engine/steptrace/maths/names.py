"""Names of quantities, written once in Unicode and set in text, LaTeX and MathML."""

import re
from functools import lru_cache
from html import escape
from typing import NamedTuple

from steptrace.maths.notation import SUBSCRIPTS, SUPERSCRIPTS
from steptrace.maths.style import STYLE

COMMANDS = dict(
    pair.split(":")
    for pair in (  # noqa: SIM905
        "α:alpha β:beta γ:gamma δ:delta ε:varepsilon ζ:zeta η:eta θ:theta κ:kappa λ:lambda μ:mu ν:nu ξ:xi π:pi ρ:rho "
        "σ:sigma τ:tau φ:phi χ:chi ψ:psi ω:omega Γ:Gamma Δ:Delta Θ:Theta Λ:Lambda Π:Pi Σ:Sigma Φ:Phi Ω:Omega "
        "∂:partial ∇:nabla ∞:infty ×:times ·:cdot ≤:le ≥:ge ≠:ne ≈:approx ±:pm ∝:propto ‖:Vert →:to ←:leftarrow "
        "↔:leftrightarrow ⇒:Rightarrow ¬:neg ∧:land ∨:lor ⊕:oplus ∀:forall ∃:exists ⊨:models ⊢:vdash ⊥:bot ⊤:top "
        "∈:in ∉:notin ∩:cap ∪:cup ⊆:subseteq ∅:emptyset …:ldots √:surd ⌊:lfloor ⌋:rfloor ⌈:lceil ⌉:rceil ⊙:odot "
        "⟨:langle ⟩:rangle ℓ:ell □:square ∗:ast ∼:sim"
    ).split()
)
_LATEX_SIGNS = {"−": "-", "′": "'", "{": r"\{", "}": r"\}", "%": r"\%", **{c: f"\\{w} " for c, w in COMMANDS.items()}}
_ACCENTS = {"\u0302": ("hat", "^"), "\u0304": ("bar", "¯"), "\u0303": ("tilde", "~")}
_LOWERED = dict(zip("₀₁₂₃₄₅₆₇₈₉₊₋ᵢⱼₖₗₘₙₜₓₐₑₒₚₛᵣᵤᵥₕ", "0123456789+−ijklmntxaeopsruvh", strict=True))
_RAISED = dict(zip("⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁽⁾ᵀⁿⁱᵖᵏᵗᵈᶻˣˡ", "0123456789+−()Tnipktdzxl", strict=True))
_SCRIPTS = str.maketrans(_LOWERED | _RAISED)
_LOW, _HIGH = "".join(_LOWERED), "".join(_RAISED)
_TOKEN = re.compile(
    rf"(?P<base>\0|[A-Za-z]{{2,}}(?:[ -][A-Za-z]+)*|[aA] [a-z]{{2,}}(?: [A-Za-z]+)*|[0-9]+(?:\.[0-9]+)?| \| |.)"
    rf"(?P<accent>[\u0302-\u0304])?(?P<high>[{_HIGH}]+)?"
    rf"(?P<low>[{_LOW}]+(?:,[{_LOW}]+)*|_(?:\0|[A-Za-z0-9]+))?(?P<late>[{_HIGH}]+)?",
    re.DOTALL,
)
_LATEX_TEXT = str.maketrans(
    {
        **{char: "\\" + char for char in "#$%&_{}"},
        **{chr(code): " " for code in (*range(32), *range(127, 160), 0x2028, 0x2029)},
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
    }
)
_SPECIAL = re.compile(f"[{re.escape(''.join(map(chr, _LATEX_TEXT)))}]")
_CONTROLS = dict.fromkeys((*range(32), *range(127, 160)), " ")


def latex_text(text: str) -> str:
    """Anybody's text, safe in LaTeX's text mode."""
    return text.translate(_LATEX_TEXT) if _SPECIAL.search(text) else text


def _mtext(text: str) -> str:
    return f"<mtext>{escape(text.translate(_CONTROLS), quote=False)}</mtext>"


class _Set(NamedTuple):
    """A pattern in each notation, with NUL where a user's text goes."""

    latex: str
    mathml: str


def _base(token: str) -> _Set:
    if token == "\0":
        return _Set("\\text{\0}", "\0")
    if token == " | ":
        return _Set(r" \mid ", '<mo stretchy="false" lspace="0.25em" rspace="0.25em">|</mo>')
    if token == " ":
        return _Set(r"\,", '<mspace width="0.17em"></mspace>')
    if token[0] in "0123456789":
        return _Set(token, f"<mn>{token}</mn>")
    if len(token) == 1 and token.isalpha() and (token.isascii() or token in COMMANDS):
        return _Set(_LATEX_SIGNS.get(token, token), f"<mi>{token}</mi>")
    if token in _LATEX_SIGNS or token in "()[]+-=<>/|,.;:!*'":
        tight = ' lspace="0" rspace="0"' if token in "/|‖∂∇" else ""
        return _Set(_LATEX_SIGNS.get(token, token), f'<mo stretchy="false"{tight}>{escape(token, quote=False)}</mo>')
    return _Set(rf"\text{{{latex_text(token)}}}", _mtext(token))


@lru_cache(maxsize=4096)
def _typeset(pattern: str) -> _Set:
    latex, mathml = [], []
    for token in _TOKEN.finditer(pattern.replace("ŷ", "y\u0302").replace("ȳ", "y\u0304").replace("ŵ", "w\u0302")):
        tex, xml = _base(token["base"])
        if token["accent"]:
            command, sign = _ACCENTS[token["accent"]]
            tex, xml = rf"\{command}{{{tex}}}", f'<mover accent="true">{xml}<mo>{sign}</mo></mover>'
        scripts = (token["low"] or "").removeprefix("_"), (token["high"] or "") + (token["late"] or "")
        if any(scripts):
            low, high = (_typeset(script.translate(_SCRIPTS)) if script else None for script in scripts)
            tex = f"{{{tex}}}" + (f"_{{{low.latex}}}" if low else "") + (f"^{{{high.latex}}}" if high else "")
            tag = "m" + "sub" * bool(low) + "sup" * bool(high)
            xml = f"<{tag}>{xml}{''.join(script.mathml for script in (low, high) if script)}</{tag}>"
        latex.append(tex)
        mathml.append(xml)
    return _Set("".join(latex), f"<mrow>{''.join(mathml)}</mrow>")


@lru_cache(maxsize=4096)
def _slotted(pattern: str, filled: bool) -> tuple[str, str, str]:
    """The pattern as %-templates for text, LaTeX and MathML."""
    marked = pattern.translate(_CONTROLS)
    marked = marked.replace("{}", "\0") if filled else marked
    text, latex, mathml = (each.replace("%", "%%").replace("\0", "%s") for each in (marked, *_typeset(marked)))
    return text, latex, mathml


class Name:
    """`Name("P({} | {})", value, label)`, `Name("‖w‖")`, `Name("S_W⁻¹")`, `Name("μ_{}", label)`.

    The pattern is ours, and is set as mathematics. Each `{}` takes a user's text, which stays text. `ref` is the id of
    the calculation that found the quantity, where a term holds it.
    """

    __slots__ = ("_fill", "_forms", "ref")

    def __init__(self, pattern: str, *fill: str, ref: str | None = None) -> None:
        self._forms = _slotted(pattern, bool(fill))
        self._fill = fill
        self.ref = ref

    def pointing(self, ref: str) -> Name:
        twin = object.__new__(Name)
        twin._forms, twin._fill, twin.ref = self._forms, self._fill, ref
        return twin

    def after(self, pattern: str) -> Name:
        """This name with more in front: `name.after("∂L/∂")`."""
        twin = object.__new__(Name)
        text, latex, mathml = map(str.__add__, _slotted(pattern, False), self._forms, strict=True)
        twin._forms, twin._fill, twin.ref = (text, latex, f"<mrow>{mathml}</mrow>"), self._fill, None
        return twin

    @property
    def text(self) -> str:
        return self._forms[0] % self._fill

    @property
    def latex(self) -> str:
        return self._forms[1] % tuple(map(latex_text, self._fill))

    @property
    def mathml(self) -> str:
        return self._forms[2] % tuple(map(_mtext, self._fill))

    def __str__(self) -> str:
        return self.text


def sub(*indices: int) -> str:
    """Subscripts: `sub(1, 2)` is "₁₂", and `sub(1, 12)` is "₁,₁₂"."""
    return ("," if max(indices) > 9 else "").join(map(str, indices)).translate(SUBSCRIPTS)


def sup(index: int) -> str:
    return str(index).translate(SUPERSCRIPTS)


def symbol(field: str, default: str) -> str:
    """The symbol for an input, which the problem's `wording.symbols` may replace."""
    return STYLE.get().symbols.get(field, default).replace("{}", "{ }")
