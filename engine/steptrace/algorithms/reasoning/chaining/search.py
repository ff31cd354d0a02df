"""Forward and backward chaining."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import Literal, NamedTuple

from steptrace.algorithms.reasoning._logic.syntax import (
    VARIABLE,
    Substitution,
    Tree,
    renaming,
    substitute,
    tree,
    variables,
)
from steptrace.algorithms.reasoning._logic.unify import unify
from steptrace.algorithms.reasoning.chaining.memory import Fact, Match, Memory, conditions
from steptrace.algorithms.reasoning.chaining.problem import Base, Rule
from steptrace.maths.formula import formula

_DEEPEST = 200


@formula
def usable_rules(rules: list[Rule]) -> list[Rule]:
    return rules


def forward(base: Base, memory: Memory, at_once: bool, rounds: list[list[Fact]]) -> Match | None:
    """Each round tries the rules in order. Adds each round's new facts to `rounds`."""
    goal_names = {atom.name for atom in base.goal}

    def reached() -> Match | None:
        return next(memory.matches(base.goal, {}, memory.known), None) if base.goal else None

    def supply(atom: Tree) -> Iterator[Fact]:
        return memory.known(atom) if at_once else filter(earlier.__contains__, memory.known(atom))

    if found := reached():
        return found
    earlier = set(memory.facts.values())
    changed = {atom.name for atom in memory.facts}
    while changed:
        rounds.append([])
        for rule in usable_rules(base.rules):
            body = conditions(rule)
            if changed.isdisjoint([atom.name for atom in body]):
                continue
            for each in memory.matches(body, {}, supply, [rule.head]):
                if fact := memory.learn(rule, each):
                    rounds[-1].append(fact)
                    changed.add(fact.atom.name)
                    if fact.atom.name in goal_names and (found := reached()):
                        return found
        earlier.update(rounds[-1])
        changed = {fact.atom.name for fact in rounds[-1]}
    return None


@dataclass(frozen=True, eq=False)
class Subgoal:
    """One attempt to prove an atom: a node of the search tree."""

    atom: Tree
    parent: Subgoal | None = None
    rule: str = ""
    """The rule for the parent that asks for it."""


class Event(NamedTuple):
    what: Literal["try", "known", "proved", "loop", "seen", "failed", "again"]
    goal: Subgoal
    rule: Rule | None = None
    """For "try", with the goal's values put in."""
    fact: Fact | None = None
    tried: int = 0
    answers: int = 0
    """How many this goal has given before, none of which led to a proof."""


class Backward:
    """Depth first. A goal is opened once in a pass, and later gets only the answers so far, so no loop goes round.

    That can miss an answer that comes later, so a pass that fails after learning something is followed by another.
    """

    def __init__(self, base: Base, memory: Memory) -> None:
        self.base, self.memory = base, memory
        self.events: list[Event] = []
        self.opened: set[Tree] = set()
        self.repeated = False

    def search(self) -> Match | None:
        while True:
            learnt, self.opened, self.repeated = len(self.memory.derived), set(), False
            if found := next(self.memory.matches(self.base.goal, {}, partial(self._prove, None, "", ())), None):
                return found
            if not self.repeated or learnt == len(self.memory.derived):
                return None
            self.events.append(Event("again", Subgoal(self.base.goal[0])))

    def _rules_for(self, goal: Tree) -> Iterator[tuple[Rule, Substitution]]:
        """Each rule whose conclusion unifies with the goal, with variables of its own."""
        self.memory.budget.spend(5 + len(self.base.rules) // 8)
        for rule in usable_rules(self.base.rules):
            if rule.head.name == goal.name:
                self.memory.budget.spend(5 * goal.size + len(rule.body))
                apart = renaming(variables(rule.head, *rule.body), variables(goal))
                head, *body = (substitute(atom, apart) for atom in (rule.head, *conditions(rule)))
                if (start := unify(head, goal, {})) is not None:
                    yield Rule(rule.name, tuple(body), head), start

    def _prove(self, parent: Subgoal | None, via: str, above: tuple[Tree, ...], atom: Tree) -> Iterator[Fact]:
        """The facts that answer an atom: first those that are known, and then those that its rules give."""
        memory, goal, answers = self.memory, Subgoal(atom, parent, via), 0
        for fact in memory.candidates(atom):
            if memory.unified(atom, fact, {}) is not None:
                self.events.append(Event("known", goal, fact=fact, answers=answers))
                answers += 1
                yield fact
                if atom.ground:
                    return
        if not memory.fits(atom) or len(above) >= _DEEPEST:
            memory.cut = True
            return
        form = substitute(atom, {name: tree(VARIABLE, str(place)) for place, name in enumerate(variables(atom))})
        rules = list(self._rules_for(atom))
        if rules and form in self.opened:
            self.repeated = True
            self.events.append(Event("loop" if form in above else "seen", goal))
            return
        self.opened.add(form)
        for tried, (rule, start) in enumerate(rules, 1):
            needs = rule._replace(body=tuple([substitute(each, start) for each in rule.body]))
            self.events.append(Event("try", goal, needs, tried=tried, answers=answers))
            supply = partial(self._prove, goal, rule.name, (*above, form))
            for found in memory.matches(rule.body, start, supply, [rule.head, atom]):
                if new := memory.learn(rule, found):
                    self.events.append(Event("proved", goal, rule, new))
                if proved := new or memory.covering(substitute(rule.head, found[0])):
                    answers += 1
                    yield proved
                    if atom.ground:
                        return
        if not answers:
            self.events.append(Event("failed", goal, tried=len(rules)))
