"""What resolution has to be told about “=”."""

from collections.abc import Iterator, Sequence

from steptrace.algorithms.reasoning._logic.clauses import Clause
from steptrace.algorithms.reasoning._logic.syntax import (
    ATOM,
    FUNCTION,
    NOT,
    VARIABLE,
    Tree,
    join,
    names,
    signature,
    tree,
)
from steptrace.maths.names import sub


def _equal(a: Tree, b: Tree) -> Tree:
    return tree(ATOM, "=", [a, b])


def axioms(literals: Sequence[Tree]) -> Iterator[Clause]:
    """It is an equivalence, and equals may replace equals in each argument. There are none if it is not used."""
    if "=" not in names(ATOM, *literals):
        return
    x, y, z = (tree(VARIABLE, name) for name in "xyz")
    differ = join(NOT, _equal(x, y))
    yield (_equal(x, x),)
    yield differ, _equal(y, x)
    yield differ, join(NOT, _equal(y, z)), _equal(x, z)
    for op in (ATOM, FUNCTION):
        for name, arity in signature(op, *literals).items():
            others = [tree(VARIABLE, f"z{sub(place + 1)}") for place in range(arity)]
            for place in range(arity):
                old, new = (tree(op, name, [*others[:place], each, *others[place + 1 :]]) for each in (x, y))
                yield (differ, join(NOT, old), new) if op == ATOM else (differ, _equal(old, new))
