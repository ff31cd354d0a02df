"""Anybody's Unicode text, as LaTeX that both pdfLaTeX and XeLaTeX accept."""

import re
import unicodedata
from functools import lru_cache
from itertools import groupby

from steptrace.maths.names import COMMANDS, latex_text
from steptrace.render.escaping import one_line

_MORE = (
    "ι:iota υ:upsilon ϕ:phi ϵ:epsilon Ξ:Xi Ψ:Psi ∑:Sigma ∏:Pi ∫:smallint ↑:uparrow ↓:downarrow ⇐:Leftarrow ∣:mid "
    "⇔:Leftrightarrow ↦:mapsto ↗:nearrow ↘:searrow ↖:nwarrow ↙:swarrow ≡:equiv ≪:ll ≫:gg ⊂:subset ⊃:supset ∓:mp "
    "⊇:supseteq ⊗:otimes ∘:circ ⋅:cdot ⋯:cdots ⋮:vdots ✓:checkmark ✔:checkmark ✗:times ✘:times ★:bigstar ●:bullet "
    "○:circ ■:blacksquare ▲:blacktriangle ▼:blacktriangledown △:triangle ∴:therefore ⊭:nvDash ∖:setminus ∥:parallel "
    "∠:angle ≅:cong ≺:prec ≻:succ"
)
SIGNS = {sign: f"\\{name}" for sign, name in (*COMMANDS.items(), *(pair.split(":") for pair in _MORE.split()))}
SIGNS |= {"−": "-", "′": "{}'", "″": "{}''", "⁄": "/", "ℝ": r"\mathbb{R}", "⫫": r"\perp\!\!\!\perp"}
_SPACES = {"\u00a0": "~", "\u2009": r"\,", "\u202f": r"\,"}
_PLAIN = {"-": "-{}", '"': r"\textquotedbl{}", "`": r"\textasciigrave{}", **_SPACES}
_LATIN = {*map(chr, range(0xA1, 0x180)), *"‘’“”„–—•€‰†"} - set("ĦħĸĿŀŉŦŧſ")
"""What Latin Modern has, under both engines."""
_ACCENTS = {"\u0302": "hat", "\u0303": "tilde", "\u0304": "bar", "\u0305": "bar", "\u0307": "dot", "\u20d7": "vec"}
_SCRIPTS = "Arabic Armenian Bengali Devanagari Ethiopic Georgian Gujarati Gurmukhi Hebrew Kannada Khmer Lao Malayalam"
_FONTS = {script.upper(): script for script in f"{_SCRIPTS} Myanmar Oriya Sinhala Tamil Telugu Thai".split()}
_FONTS |= dict.fromkeys(("CJK", "HIRAGANA", "KATAKANA", "HANGUL", "IDEOGRAPHIC", "FULLWIDTH"), "CJK")
_RIGHT_TO_LEFT = ("Arabic", "Hebrew")
_PIECE = re.compile(r"(?:[\u0370-\u03ff]{4,}|.)[\u0300-\u036f\u200c\u200d\u20d7\ufe0f]*")
_UNBROKEN = 24
"""A word may break after this many letters."""


def _math(sign: str) -> str:
    return rf"\ensuremath{{{{{sign}}}}}"


@lru_cache(maxsize=4096)
def _piece(piece: str) -> tuple[str, str]:
    """One character with its accents: how it is set ("", "sub", "super" or a script), and what to set."""
    base, accent = (parts := unicodedata.normalize("NFD", piece))[0], parts[1:]
    if piece.isascii() or piece in _SPACES:
        return "", _PLAIN.get(piece) or latex_text(piece)
    if piece in SIGNS:
        return "", _math(SIGNS[piece])
    if piece in _LATIN and piece not in "¹²³":
        return "", piece
    if accent in _ACCENTS and (base in SIGNS or (base.isascii() and base.isalnum())):
        return "", _math(rf"\{_ACCENTS[accent]}{{{SIGNS.get(base, base)}}}")
    if len(piece) == 1 and (tag := unicodedata.decomposition(piece).partition(" ")[0]) in ("<sub>", "<super>"):
        return tag[1:-1], prose(unicodedata.normalize("NFKC", piece))
    script = _FONTS.get(re.split("[ -]", unicodedata.name(piece[0], ""))[0], "Other")
    # A font is tested on the first letter of a run, so a sign, which it may well lack, stands alone.
    return ("", _foreign(script, piece)) if script == "Other" and not base.isalpha() else (script, piece)


def _foreign(script: str, text: str) -> str:
    """With each letter's code in a box, for where no font has it."""
    codes = "".join(
        " " if char == " " else rf"\missing{{{ord(char) >> 8:02X}}}{{{ord(char) & 255:02X}}}" for char in text
    )
    written = rf"\inscript{{{script}}}{{{latex_text(text)}}}{{{codes}}}"
    return rf"\turned{{{written}}}" if script in _RIGHT_TO_LEFT else written


def _word(word: str) -> str:
    written = []
    for how, run in groupby(map(_piece, _PIECE.findall(word)), key=lambda piece: piece[0]):
        pieces = [piece for _, piece in run]
        if how in ("sub", "super"):
            written.append(rf"\text{how}script{{{''.join(pieces)}}}")
        elif how:
            runs = ("".join(pieces[at : at + _UNBROKEN]) for at in range(0, len(pieces), _UNBROKEN))
            written.append(r"\allowbreak{}".join(_foreign(how, text) for text in runs))
        else:
            written.append((r"\allowbreak{}" if len(word) > 2 * _UNBROKEN else "").join(pieces))
    return re.sub(r"-\{\}(?!-)", "-", "".join(written))


def _words(script: str, words: list[str]) -> str:
    return _foreign(script, " ".join(words)) if script else " ".join(map(_word, words))


def prose(text: str) -> str:
    words = unicodedata.normalize("NFC", one_line(text)).split(" ")
    parts = []
    # Words that read from the right must be turned as one run, or their order comes out backwards.
    for script, run in groupby(words, key=_turned):
        parts.append(_words(script, list(run)))
    return " ".join(parts)


def _turned(word: str) -> str:
    scripts = set() if word.isascii() else {_piece(char)[0] for char in word}
    return script if len(scripts) == 1 and (script := scripts.pop()) in _RIGHT_TO_LEFT else ""
