"""A script's text, and the statement that each line belongs to."""

import ast
import warnings
from importlib.util import decode_source

from steptrace.errors import InputError

Statement = ast.stmt | ast.ExceptHandler | ast.pattern
Loop = ast.For | ast.AsyncFor | ast.While


def _start(node: ast.stmt | ast.ExceptHandler) -> int:
    return min(each.lineno for each in (node, *getattr(node, "decorator_list", ())))


def brief(node: ast.AST, most: int = 80) -> str:
    text = ast.unparse(node)
    return text if len(text) <= most else text[: most - 1] + "…"


class Source:
    def __init__(self, data: bytes) -> None:
        try:
            self.text = decode_source(data)
        except (SyntaxError, UnicodeError) as error:
            raise InputError(f"Python cannot read the script as text: {error}. Save it as UTF-8") from None
        self.lines = self.text.removesuffix("\n").split("\n")
        self.statements: dict[int, Statement] = {}
        self.spans: dict[Statement, range] = {}
        """The lines of a statement, without those of the block under it."""
        self.loops: dict[Statement, tuple[Loop, ...]] = {}
        """The loops round a statement in its own function, outermost first. A loop is round its own heading."""
        try:
            with warnings.catch_warnings(action="ignore"):
                tree = ast.parse(self.text)
        except SyntaxError, ValueError, RecursionError:
            return  # Running it reports the error.
        self._index(tree.body, ())

    def _add(self, node: Statement, first: int, last: int, loops: tuple[Loop, ...]) -> None:
        self.spans[node], self.loops[node] = range(first, max(first, last) + 1), loops
        for line in self.spans[node]:
            self.statements.setdefault(line, node)

    def _index(self, block: list[ast.stmt] | list[ast.ExceptHandler], loops: tuple[Loop, ...]) -> None:
        for node in block:
            body = getattr(node, "body", [])
            within = (*loops, node) if isinstance(node, Loop) else loops
            heading = [
                child
                for child in ast.iter_child_nodes(node)
                if isinstance(child, ast.expr | ast.arguments | ast.withitem)
            ]
            ends = [getattr(part, "end_lineno", 0) for child in heading for part in ast.walk(child)]
            last = max([node.lineno, *ends]) if body or isinstance(node, ast.Match) else node.end_lineno or node.lineno
            self._add(node, _start(node), last, within)
            self._index(body, () if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef) else within)
            for field in ("handlers", "orelse", "finalbody"):
                self._index(getattr(node, field, []), loops)
            for case in getattr(node, "cases", ()):
                self._add(case.pattern, case.pattern.lineno, case.pattern.lineno, loops)
                self._index(case.body, loops)

    def span(self, line: int) -> range:
        return self.spans[self.statements[line]] if line in self.statements else range(line, line + 1)

    def code(self, line: int) -> str:
        """The statement on one line, for a title."""
        text = " ".join(each.strip() for each in self.lines[self.span(line).start - 1 : self.span(line).stop - 1])
        return text if len(text) <= 90 else text[:89] + "…"
