"""Finite worlds: finding one where some sentences are true, and reading a sentence in it."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations, product
from math import prod

from steptrace.algorithms.reasoning._logic.satisfy import Solver
from steptrace.algorithms.reasoning._logic.syntax import (
    ALL,
    AND,
    ATOM,
    FUNCTION,
    IFF,
    IMPLIES,
    NOT,
    OR,
    QUANTIFIERS,
    TRUE,
    VARIABLE,
    XOR,
    Budget,
    Tree,
    signature,
)
from steptrace.maths.names import sub

type Objects = tuple[int, ...]
type Scope = Mapping[str, int]


def object_name(index: int) -> str:
    return f"d{sub(index + 1)}"


@dataclass(frozen=True)
class World:
    size: int
    arities: dict[str, int]
    """Of the predicates."""
    relations: dict[str, set[Objects]]
    functions: dict[str, dict[Objects, int]]

    def value(self, term: Tree, scope: Scope) -> int:
        if term.op == VARIABLE:
            return scope[term.name]
        return self.functions[term.name][tuple([self.value(part, scope) for part in term.parts])]

    def holds(self, formula: Tree, scope: Scope) -> bool:
        op = formula.op
        if op == ATOM:
            objects = tuple([self.value(part, scope) for part in formula.parts])
            return objects[0] == objects[1] if formula.name == "=" else objects in self.relations[formula.name]
        if op in QUANTIFIERS:
            cases = (self.holds(formula.parts[0], {**scope, formula.name: each}) for each in range(self.size))
            return all(cases) if op == ALL else any(cases)
        parts = formula.parts
        if op in (AND, OR):
            values = (self.holds(part, scope) for part in parts)
            return all(values) if op == AND else any(values)
        if op == IMPLIES:
            return not self.holds(parts[0], scope) or self.holds(parts[1], scope)
        if op in (IFF, XOR):
            return (self.holds(parts[0], scope) == self.holds(parts[1], scope)) == (op == IFF)
        return not self.holds(parts[0], scope) if parts else formula == TRUE


def every_world(sentences: Sequence[Tree], size: int) -> Iterator[World]:
    """Each way to give the symbols a meaning."""
    arities, functions = signature(ATOM, *sentences), signature(FUNCTION, *sentences)

    def tables(arity: int, values: int) -> list[dict[Objects, int]]:
        places = list(product(range(size), repeat=arity))
        return [dict(zip(places, each, strict=True)) for each in product(range(values), repeat=len(places))]

    relations = [[set(filter(table.get, table)) for table in tables(arity, 2)] for arity in arities.values()]
    for true, values in product(product(*relations), product(*[tables(each, size) for each in functions.values()])):
        yield World(size, arities, dict(zip(arities, true, strict=True)), dict(zip(functions, values, strict=True)))


class _Circuit:
    """Sentences over one domain as a circuit of and-gates, whose inputs are the entries of the world's tables."""

    def __init__(self, size: int, budget: Budget) -> None:
        self.domain, self.budget, self.solver = range(size), budget, Solver(budget)
        self.true = self.solver.variable()
        self.solver.add([self.true])
        self.atoms: dict[tuple[str, Objects], int] = {}
        self.entries: dict[tuple[str, Objects], list[int]] = {}
        self.gates: dict[frozenset[int], int] = {}

    def every(self, inputs: Iterable[int]) -> int:
        wires = frozenset(inputs) - {self.true}
        self.budget.spend(4 + len(wires))
        if -self.true in wires or any(-wire in wires for wire in wires):
            return -self.true
        if len(wires) < 2:
            return next(iter(wires), self.true)
        if wires not in self.gates:
            gate = self.gates[wires] = self.solver.variable()
            self.solver.add([gate, *(-wire for wire in wires)])
            for wire in wires:
                self.solver.add([-gate, wire])
        return self.gates[wires]

    def some(self, inputs: Iterable[int]) -> int:
        return -self.every(-wire for wire in inputs)

    def atom(self, name: str, objects: Objects) -> int:
        if name == "=":
            return self.true if objects[0] == objects[1] else -self.true
        if (name, objects) not in self.atoms:
            self.atoms[name, objects] = self.solver.variable()
        return self.atoms[name, objects]

    def entry(self, name: str, objects: Objects) -> list[int]:
        """A wire for each value that a function may take there. Exactly one is on."""
        if (name, objects) not in self.entries:
            wires = self.entries[name, objects] = [self.solver.variable() for _ in self.domain][::-1]
            self.solver.add(list(wires))
            for a, b in combinations(wires, 2):
                self.solver.add([-a, -b])
        return self.entries[name, objects]

    def arguments(self, of: Tree, scope: Scope) -> list[tuple[Objects, int]]:
        """What the arguments may stand for, and the wire that says that they do."""
        options = [self.term(part, scope) for part in of.parts]
        self.budget.spend(len(options) * prod(map(len, options)))
        return [
            (tuple([value for value, _ in choice]), self.every(wire for _, wire in choice))
            for choice in product(*options)
        ]

    def term(self, term: Tree, scope: Scope) -> list[tuple[int, int]]:
        if term.op == VARIABLE:
            return [(scope[term.name], self.true)]
        cases = self.arguments(term, scope)
        return [
            (value, self.some(self.every((wire, self.entry(term.name, objects)[value])) for objects, wire in cases))
            for value in self.domain
        ]

    def wire(self, formula: Tree, scope: Scope) -> int:
        op = formula.op
        if op == ATOM:
            return self.some(
                self.every((wire, self.atom(formula.name, objects))) for objects, wire in self.arguments(formula, scope)
            )
        if op in QUANTIFIERS:
            wires = [self.wire(formula.parts[0], {**scope, formula.name: each}) for each in self.domain]
        else:
            wires = [self.wire(part, scope) for part in formula.parts]
        if not wires:
            return self.true if formula == TRUE else -self.true
        if op == NOT:
            return -wires[0]
        if op == IMPLIES:
            return self.some((-wires[0], wires[1]))
        if op in (IFF, XOR):
            same = self.some((self.every(wires), -self.some(wires)))
            return same if op == IFF else -same
        return self.every(wires) if op in (AND, ALL) else self.some(wires)


def find_world(sentences: Sequence[Tree], size: int, budget: Budget) -> World | None:
    """A world of this size where every sentence is true. Raises TooLargeError if the budget does not settle it."""
    predicates, functions = signature(ATOM, *sentences), signature(FUNCTION, *sentences)
    budget.spend(sum(size**arity for arity in functions.values()))
    circuit = _Circuit(size, budget)
    for sentence in sentences:
        circuit.solver.add([circuit.wire(sentence, {})])
    model = circuit.solver.solve()
    if model is None:
        return None
    relations: dict[str, set[Objects]] = {name: set() for name in predicates}
    for (name, objects), wire in circuit.atoms.items():
        if wire in model:
            relations[name].add(objects)
    tables = {name: dict.fromkeys(product(range(size), repeat=arity), 0) for name, arity in functions.items()}
    for (name, objects), wires in circuit.entries.items():
        tables[name][objects] = next(value for value, wire in enumerate(wires) if wire in model)
    return World(size, predicates, relations, tables)
