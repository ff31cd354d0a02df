"""The facts that are known, and how a rule's conditions are matched against them."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from steptrace.algorithms.reasoning._logic.syntax import Budget, Substitution, Tree, renaming, substitute, variables
from steptrace.algorithms.reasoning._logic.unify import match, unify
from steptrace.algorithms.reasoning.chaining.problem import Rule
from steptrace.maths.formula import formula

MOST_WORK = 1_000_000
_LARGEST, _DEEPEST = 120, 25


@dataclass(frozen=True, eq=False)
class Fact:
    atom: Tree
    rule: Rule | None = None
    supports: tuple[Fact, ...] = ()
    bindings: Substitution | None = None


Match = tuple[Substitution, tuple[Fact, ...]]


@formula
def conditions(rule: Rule) -> tuple[Tree, ...]:
    return rule.body


class Memory:
    def __init__(self, given: Sequence[Tree]) -> None:
        self.budget = Budget(MOST_WORK)
        self.facts: dict[Tree, Fact] = {}
        self.index: dict[tuple[str, Tree | None], list[Fact]] = defaultdict(list)
        """By predicate, and by predicate and first argument for facts with no variable."""
        self.general: dict[str, list[Fact]] = defaultdict(list)
        self.derived: list[Fact] = []
        self.cut = False
        """Whether a limit hid part of the search, so that failure shows nothing."""
        for atom in given:
            self._store(Fact(atom))

    def _store(self, fact: Fact) -> None:
        atom = fact.atom
        self.facts[atom] = fact
        self.index[atom.name, None].append(fact)
        if not atom.ground:
            self.general[atom.name].append(fact)
        elif atom.parts:
            self.index[atom.name, atom.parts[0]].append(fact)

    def fits(self, atom: Tree) -> bool:
        self.budget.spend(2 * atom.size)
        fits = atom.size <= _LARGEST and atom.depth <= _DEEPEST
        self.cut = self.cut or not fits
        return fits

    def covering(self, atom: Tree) -> Fact | None:
        """A fact that says this, or more."""
        general = self.general[atom.name]
        self.budget.spend(len(general))
        return self.facts.get(atom) or next((each for each in general if match(each.atom, atom, {})), None)

    def learn(self, rule: Rule, found: Match) -> Fact | None:
        """The rule's conclusion, if it is new."""
        atom = substitute(rule.head, found[0])
        if not self.fits(atom) or self.covering(atom):
            return None
        self.derived.append(Fact(atom, rule, found[1], found[0]))
        self._store(self.derived[-1])
        return self.derived[-1]

    def candidates(self, atom: Tree) -> list[Fact]:
        """The facts that might unify with it."""
        if atom.ground:
            return [self.facts[atom]] if atom in self.facts else list(self.general[atom.name])
        if atom.parts[0].ground:
            return self.index[atom.name, atom.parts[0]] + self.general[atom.name]
        return list(self.index[atom.name, None])

    def unified(
        self, atom: Tree, fact: Fact, bindings: Substitution, others: Sequence[Tree] = ()
    ) -> Substitution | None:
        self.budget.spend(3 * (atom.size + len(bindings)))
        known = fact.atom
        if not known.ground:
            known = substitute(
                known, renaming(variables(known), [*bindings, *variables(atom, *others, *bindings.values())])
            )
        return unify(known, atom, bindings)

    def matches(
        self,
        atoms: Sequence[Tree],
        start: Substitution,
        supply: Callable[[Tree], Iterator[Fact]],
        head: Sequence[Tree] = (),
    ) -> Iterator[Match]:
        """Each way to meet the atoms from left to right, with the facts that `supply` offers for each."""
        trail: list[tuple[Substitution, tuple[Fact, ...], Iterator[Fact]]] = [
            (start, (), supply(substitute(atoms[0], start)))
        ]
        while trail:
            bindings, used, offers = trail[-1]
            if (fact := next(offers, None)) is None:
                trail.pop()
            elif (more := self.unified(atoms[len(used)], fact, bindings, [*atoms, *head])) is not None:
                if len(used) + 1 == len(atoms):
                    yield more, (*used, fact)
                else:
                    trail.append((more, (*used, fact), supply(substitute(atoms[len(used) + 1], more))))

    def known(self, atom: Tree) -> Iterator[Fact]:
        self.budget.spend(2)
        return iter(self.candidates(atom))
