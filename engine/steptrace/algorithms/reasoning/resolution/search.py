"""The search for a refutation: always resolve the lightest waiting clause with those taken before it."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from heapq import heappop, heappush
from itertools import combinations

from steptrace.algorithms.reasoning._logic.clauses import Clause, is_tautology
from steptrace.algorithms.reasoning._logic.syntax import (
    NOT,
    OR,
    Budget,
    Substitution,
    TooLargeError,
    Tree,
    atom_of,
    join,
    renaming,
    substitute,
    variables,
)
from steptrace.algorithms.reasoning._logic.unify import match, unify
from steptrace.maths.formula import formula

_DEEPEST = 40
Sign = tuple[bool, str]


def _sign(literal: Tree) -> Sign:
    return literal.op != NOT, atom_of(literal).name


@dataclass(eq=False)
class Line:
    """A clause, and where it came from."""

    literals: Clause
    source: str = ""
    from_goal: bool = False
    parents: tuple[Line, ...] = ()
    """Two for a resolvent, and one for a factor."""
    pivots: tuple[Tree, ...] = ()
    unifier: Substitution = field(default_factory=dict)
    renamed: Substitution = field(default_factory=dict)
    effort: int = 0

    def __post_init__(self) -> None:
        self.set = frozenset(self.literals)
        self.ground = all(literal.ground for literal in self.literals)

    @property
    def formula(self) -> Tree:
        return join(OR, *self.literals)


@formula
def remainder(first: Clause, second: Clause, pivots: tuple[Tree, Tree]) -> list[Tree]:
    """What is left of two clauses when one complementary pair cancels."""
    return [each for each in first if each != pivots[0]] + [each for each in second if each != pivots[1]]


def _child(
    literals: Iterable[Tree],
    parents: tuple[Line, ...],
    pivots: tuple[Tree, Tree],
    unifier: Substitution,
    renamed: Substitution,
) -> Line:
    clause = tuple(dict.fromkeys([substitute(each, unifier) for each in literals]))
    from_goal, effort = any(each.from_goal for each in parents), 1 + sum(each.effort for each in parents)
    return Line(clause, "", from_goal, parents, pivots, unifier, renamed, effort)


def _open(clause: Clause, narrow: bool) -> Clause:
    """The literals that may cancel. A narrow search takes only the largest negative one, if there is any."""
    negative = [each for each in clause if each.op == NOT] if narrow else []
    return (max(negative, key=lambda each: (each.ground, each.size)),) if negative else clause


def _resolvents(first: Line, second: Line, narrow: bool) -> Iterator[Line]:
    renamed = renaming(variables(*second.literals), variables(*first.literals))
    others = tuple([substitute(each, renamed) for each in second.literals])
    for a in _open(first.literals, narrow):
        positive, name = _sign(a)
        for b in _open(others, narrow):
            if _sign(b) == (not positive, name) and (unifier := unify(atom_of(a), atom_of(b), {})) is not None:
                yield _child(remainder(first.literals, others, (a, b)), (first, second), (a, b), unifier, renamed)


def _factors(line: Line) -> Iterator[Line]:
    for a, b in combinations(() if line.ground else line.literals, 2):
        if _sign(a) == _sign(b) and (unifier := unify(atom_of(b), atom_of(a), {})) is not None:
            yield _child(line.literals, (line,), (a, b), unifier, {})


class Search:
    def __init__(self, given: Sequence[Line], budget: Budget, narrow: bool = False) -> None:
        self.given, self.budget, self.narrow = given, budget, narrow
        self.waiting: list[tuple[int, int, bool, int, Line]] = []
        self.seen: set[frozenset[Tree]] = set()
        self.kept: list[Line] = []
        self.holding: dict[Sign, list[Line]] = defaultdict(list)
        self.leading: dict[Sign, list[Line]] = defaultdict(list)
        self.saturated = False
        self.dropped = False
        """Whether a clause was too deep to keep, so that running dry shows nothing."""

    def _covers(self, literals: Clause, target: Clause, bindings: dict[str, Tree]) -> bool:
        if not literals:
            return True
        self.budget.spend(len(target))
        return any(
            match(literals[0], each, tried := dict(bindings)) and self._covers(literals[1:], target, tried)
            for each in target
        )

    def _subsumed(self, line: Line) -> bool:
        """Whether a clause that is kept already says as much, or more."""
        for sign in dict.fromkeys(map(_sign, line.literals)):
            self.budget.spend(1 + len(self.leading[sign]) // 16)
            for other in self.leading[sign]:
                if other.set <= line.set or (
                    not other.ground
                    and len(other.set) <= len(line.set)
                    and self._covers(other.literals, line.literals, {})
                ):
                    return True
        return False

    def _offer(self, line: Line) -> None:
        weight = sum(atom_of(literal).size for literal in line.literals)
        self.budget.spend(5 + 2 * weight)
        if line.parents and any(literal.depth > _DEEPEST for literal in line.literals):
            self.dropped = True
        elif line.set not in self.seen and not is_tautology(line.literals):
            self.seen.add(line.set)
            heappush(
                self.waiting, (weight if line.parents else 0, line.effort, not line.from_goal, len(self.seen), line)
            )

    def _consequences(self, line: Line) -> Iterator[Line]:
        self.kept.append(line)
        self.leading[_sign(line.literals[0])].append(line)
        signs = dict.fromkeys(map(_sign, _open(line.literals, self.narrow)))
        for sign in signs:
            self.holding[sign].append(line)
        yield from _factors(line)
        for other in dict.fromkeys(other for positive, name in signs for other in self.holding[not positive, name]):
            self.budget.spend(4 + len(line.literals) * len(other.literals))
            yield from _resolvents(other, line, self.narrow)

    def refutation(self) -> Line | None:
        """The empty clause, if it is reached before the clauses run dry or the budget does."""
        try:
            for line in self.given:
                if not line.literals:
                    return line
                self._offer(line)
            while self.waiting:
                line = heappop(self.waiting)[-1]
                for new in () if self._subsumed(line) else self._consequences(line):
                    if not new.literals:
                        return new
                    self._offer(new)
        except TooLargeError:
            return None
        self.saturated = not self.dropped
        return None


def ancestry(last: Line) -> list[Line]:
    """The lines that lead to this one, each after its parents."""
    done: dict[Line, None] = {}
    waiting = [last]
    while waiting:
        if missing := [parent for parent in waiting[-1].parents if parent not in done]:
            waiting.append(missing[0])
        else:
            done[waiting.pop()] = None
    return list(done)
