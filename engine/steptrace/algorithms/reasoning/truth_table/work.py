"""A whole column of a truth table is one integer, with a bit for each row."""

from collections.abc import Iterator
from functools import reduce
from operator import and_

from steptrace.algorithms.reasoning._logic.syntax import AND, ATOM, FALSE, IFF, IMPLIES, NOT, OR, TRUE, Tree, tree
from steptrace.maths.formula import formula


@formula
def implies(a: int, b: int) -> int:
    return ~a | b


@formula
def either(a: int, b: int) -> int:
    return a | b


def rows_in(column: int, most: int) -> list[int]:
    """The first rows where a column is true, counted from 0."""
    found: list[int] = []
    while column and len(found) < most:
        found.append((column & -column).bit_length() - 1)
        column &= column - 1
    return found


class Columns:
    """Row 0 has every variable true, and the last variable changes fastest."""

    def __init__(self, names: list[str]) -> None:
        self.variables = [tree(ATOM, name) for name in names]
        self.size = 1 << len(names)
        self.every = (1 << self.size) - 1
        self.of = {TRUE: self.every, FALSE: 0}
        column, run = self.every, self.size
        for variable in self.variables:
            run //= 2
            column = self.of[variable] = (column ^ (column << run)) & self.every

    def fill(self, formula: Tree) -> Iterator[Tree]:
        """Works out each subformula that has no column yet, innermost first."""
        if formula in self.of:
            return
        for part in formula.parts:
            yield from self.fill(part)
        op, parts = formula.op, [self.of[part] for part in formula.parts]
        if op in (AND, OR):
            column = reduce(and_ if op == AND else either, parts)
        elif op == NOT:
            column = ~parts[0]
        elif op == IMPLIES:
            column = implies(*parts)
        else:
            column = ~(parts[0] ^ parts[1]) if op == IFF else parts[0] ^ parts[1]
        self.of[formula] = column & self.every
        yield formula

    def at(self, formula: Tree, row: int) -> bool:
        return bool(self.of[formula] >> row & 1)

    def assignment(self, row: int) -> dict[str, bool]:
        return {variable.name: self.at(variable, row) for variable in self.variables}
