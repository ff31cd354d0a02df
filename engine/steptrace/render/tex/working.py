"""Reads a calculation's LaTeX against an allow-list, so that a stored trace cannot make TeX do anything but set it."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from steptrace.maths.names import COMMANDS
from steptrace.maths.records import CalculationRecord
from steptrace.render.tex.prose import prose

_WORDS = "frac sqrt exp log ln tanh sin cos tan max min det hat bar tilde mid colon , ; { } %"
_ALLOWED = {f"\\{word}" for word in (*COMMANDS.values(), *_WORDS.split())} | set("+-=<>/|,.;:!*'()[]^_")
_FENCES = {*"()[]|.", r"\lfloor", r"\rfloor", r"\lceil", r"\rceil", r"\Vert", r"\{", r"\}"}
_ESCAPES = {rf"\text{name}{{}}": char for char, name in zip(
    "\\~^<>|", ("backslash", "asciitilde", "asciicircum", "less", "greater", "bar"), strict=True
)} | {f"\\{char}": char for char in "#$%&_{}"}  # fmt: skip
_ESCAPE = "|".join(map(re.escape, _ESCAPES))
_TOKEN = re.compile(
    rf"\\text\{{(?P<words>(?:{_ESCAPE}|[^\\{{}}])*+)\}}|\\(?:begin|end)\{{bmatrix\}}|\\[A-Za-z]+|\\.|[0-9.]+|\S", re.S
)
_BEGIN, _END, _ROW = r"\begin{bmatrix}", r"\end{bmatrix}", r"\\"
_RELATIONS = {*"=<>", r"\approx", r"\le", r"\ge", r"\ne", r"\to", r"\Rightarrow", r"\propto"}
_OPERATIONS = {*"+-", r"\times", r"\cdot", r"\land", r"\lor"}
_DEEPEST, _LONGEST, _MOST_COLUMNS, _MOST_ROWS = 40, 20_000, 40, 30
_LINE = 130
"""The most letters in a piece that cannot break. A piece wider than the page is shrunk, and past this, too far."""


class Words(NamedTuple):
    text: str


class Nest(NamedTuple):
    opening: str
    inner: list[Node]
    closing: str


type Node = str | Words | Nest


class _RefusedError(Exception):
    pass


def _fence(tokens: Iterator[re.Match[str]]) -> str:
    token = next(tokens, None)
    if token is None or token[0] not in _FENCES:
        raise _RefusedError
    return token[0]


def _read(tokens: Iterator[re.Match[str]], until: str | None, depth: int) -> list[Node]:
    nodes: list[Node] = []
    for match in tokens if depth < _DEEPEST else ():
        token = match[0]
        if token == until:
            return nodes
        if match["words"] is not None:
            nodes.append(Words(re.sub(_ESCAPE, lambda escape: _ESCAPES[escape[0]], match["words"])))
        elif token in ("{", _BEGIN):
            closing = "}" if token == "{" else _END
            nodes.append(Nest(token, _read(tokens, closing, depth + 1), closing))
        elif token == r"\left":
            nodes.append(Nest(token + _fence(tokens), _read(tokens, r"\right", depth + 1), r"\right" + _fence(tokens)))
        elif token in ("^", "_") and nodes[-1:] in (["^"], ["_"]):  # To TeX, ^^5c is a backslash.
            raise _RefusedError
        elif token in _ALLOWED or re.fullmatch("[A-Za-z0-9.]+", token) or (until == _END and token in ("&", _ROW)):
            nodes.append(token)
        else:
            raise _RefusedError
    if until is not None:
        raise _RefusedError
    return nodes


def _parsed(calculation: CalculationRecord) -> list[Node]:
    latex = calculation.get("latex", "")
    if not latex.strip() or len(latex) > _LONGEST:
        raise _RefusedError
    return _read(_TOKEN.finditer(latex), None, 0)


def _written(nodes: list[Node], words: Callable[[str], str], token: Callable[[str], str]) -> str:
    parts = []
    for node in nodes:
        if isinstance(node, Nest):
            parts.append(token(node.opening) + _written(node.inner, words, token) + token(node.closing))
        else:
            parts.append(rf"\text{{{words(node.text)}}}" if isinstance(node, Words) else token(node))
    return "".join(parts)


def _spaced(token: str) -> str:
    if token == _ROW:
        return r"\\\relax "
    return f"{token} " if token[0] == "\\" and token[-1].isalpha() else token


def _tall(nodes: list[Node]) -> bool:
    return any(node in (r"\frac", _ROW) or (isinstance(node, Nest) and _tall(node.inner)) for node in nodes)


def _width(nodes: list[Node]) -> float:
    """Roughly, in letters."""
    widths: list[float] = []
    for place, node in enumerate(nodes):
        if isinstance(node, Nest) and node.opening == _BEGIN:
            rows = node.inner.count(_ROW) + 1
            if rows > _MOST_ROWS or node.inner.count("&") >= _MOST_COLUMNS * rows:
                raise _RefusedError
            widths.append(_width(node.inner) / rows)
        elif isinstance(node, Nest):
            width = _width(node.inner) + 2 * (node.opening != "{")
            widths.append(max(widths.pop(), width) if place > 1 and nodes[place - 2] == r"\frac" else width)
        elif isinstance(node, Words):
            widths.append(len(node.text))
        else:
            widths.append(2.5 if node in (*_RELATIONS, *_OPERATIONS, "&") else 1 if node[0] == "\\" else len(node))
    return sum(widths)


def _opened(nodes: list[Node]) -> Iterator[Node]:
    """A line cannot break inside growing brackets, so those that need not grow, or are long, get a fixed size."""
    for node in nodes:
        if isinstance(node, Nest) and node.opening == r"\left(" and node.closing == r"\right)":
            tall = _tall(node.inner)
            if not tall or _width(node.inner) > _LINE / 3:
                yield from (r"\biggl(" if tall else "(", *_opened(node.inner), r"\biggr)" if tall else ")")
                continue
        yield node


def _pieces(nodes: list[Node]) -> list[list[Node]]:
    """A line may break before a relation or an operation, and after a comma."""
    pieces: list[list[Node]] = [[]]
    for node in _opened(nodes):
        last = pieces[-1][-1] if pieces[-1] else "("
        sign = isinstance(node, str) and (node in _RELATIONS or node in _OPERATIONS)
        if last == "," or (sign and last not in (*_RELATIONS, *_OPERATIONS, *"([^_", r"\biggl(", r"\;")):
            pieces.append([])
        pieces[-1].append(node)
    return pieces


def for_handout(calculation: CalculationRecord) -> str:
    """A line that breaks and shrinks to fit the page. If its LaTeX is refused or will not fit, its text."""
    try:
        pieces = _pieces(_parsed(calculation))
        if max(map(_width, pieces)) > _LINE:
            raise _RefusedError
    except _RefusedError:
        return prose(calculation["text"])
    written: list[str] = []
    for place, piece in enumerate(pieces):
        # An empty operand keeps the space round a leading sign. TeX is asked to break at relations first.
        lead = "" if not place else r"\," if pieces[place - 1][-1] == "," else "{}"
        command = r"\stage" if isinstance(piece[0], str) and piece[0] in _RELATIONS else r"\piece"
        written.append(f"{command}{{{lead}{_written(piece, prose, _spaced)}}}")
    return "".join(written)


_UNMARKED = {"<": r"\lt ", ">": r"\gt ", "*": r"\ast ", "_": " _ ", "[": r"\lbrack ", "]": r"\rbrack ", "|": r"\vert "}
_UNMARKED |= {r"\,": r"\thinspace ", r"\;": r"\enspace ", r"\{": r"\lbrace ", r"\}": r"\rbrace ", _ROW: r" \cr "}
_UNMARKED |= {"&": " & ", "=": " = "}


def _unmarked_token(token: str) -> str:
    if token == r"\%":
        raise _RefusedError
    side, fence = re.findall(r"(\\left(?![a-z])|\\right(?![a-z])|)(.*)", token)[0]
    return str(side + (_UNMARKED.get(fence) or _spaced(fence)))


def _unmarked_words(text: str) -> str:
    if not text.isprintable() or re.search(r"[\\`*_{}\[\]<>&$%#~^|@]|://|www\.", text):
        raise _RefusedError
    return text


def for_markdown(calculation: CalculationRecord) -> str | None:
    """LaTeX with nothing in it that Markdown would take for its own, if there is such."""
    try:
        return _written(_parsed(calculation), _unmarked_words, _unmarked_token).strip()
    except _RefusedError:
        return None
