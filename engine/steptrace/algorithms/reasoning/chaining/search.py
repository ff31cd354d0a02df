"""Forward and backward chaining."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from steptrace.algorithms.reasoning._logic.syntax import VARIABLE, Tree, renaming, substitute, tree, variables
from steptrace.algorithms.reasoning._logic.unify import unify
from steptrace.algorithms.reasoning.chaining.memory import Fact, Match, Memory, conditions
from steptrace.algorithms.reasoning.chaining.problem import Base, Rule

_DEEPEST = 200


def forward(base: Base, memory: Memory, rounds: list[list[Fact]]) -> Match | None:
    """Each round tries the rules in order on the facts of earlier rounds. Adds each round's new facts to `rounds`."""
    goal_names = {atom.name for atom in base.goal}

    def reached() -> Match | None:
        return next(memory.matches(base.goal, {}, memory.known), None) if base.goal else None

    if found := reached():
        return found
    usable = set(memory.facts.values())
    changed = {atom.name for atom in memory.facts}
    while changed:
        rounds.append([])
        for rule in base.rules:
            body = conditions(rule)
            if changed.isdisjoint([atom.name for atom in body]):
                continue
            for each in memory.matches(
                body, {}, lambda atom: filter(usable.__contains__, memory.known(atom)), [rule.head]
            ):
                if fact := memory.learn(rule, each):
                    rounds[-1].append(fact)
                    if fact.atom.name in goal_names and (found := reached()):
                        return found
        usable.update(rounds[-1])
        changed = {fact.atom.name for fact in rounds[-1]}
    return None


class Event(NamedTuple):
    what: Literal["try", "known", "proved", "loop", "seen", "failed", "again"]
    goal: Tree
    rule: Rule | None = None
    """For "try", with the goal's values put in."""
    fact: Fact | None = None
    tried: int = 0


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
            if found := next(self.memory.matches(self.base.goal, {}, lambda atom: self._prove(atom, ())), None):
                return found
            if not self.repeated or learnt == len(self.memory.derived):
                return None
            self.events.append(Event("again", self.base.goal[0]))

    def _prove(self, goal: Tree, above: tuple[Tree, ...]) -> Iterator[Fact]:
        memory, answers, tried = self.memory, 0, 0
        for fact in memory.candidates(goal):
            if memory.unified(goal, fact, {}) is not None:
                self.events.append(Event("known", goal, fact=fact))
                answers += 1
                yield fact
                if goal.ground:
                    return
        if not memory.fits(goal) or len(above) >= _DEEPEST:
            memory.cut = True
            return
        own = variables(goal)
        key = substitute(goal, {name: tree(VARIABLE, str(place)) for place, name in enumerate(own)})
        memory.budget.spend(5 + len(self.base.rules) // 8)
        rules = [rule for rule in self.base.rules if rule.head.name == goal.name]
        if rules and key in self.opened:
            self.repeated = True
            self.events.append(Event("loop" if key in above else "seen", goal))
            return
        self.opened.add(key)
        for rule in rules:
            memory.budget.spend(5 * goal.size)
            apart = renaming(variables(rule.head, *rule.body), own)
            rule = Rule(
                rule.name, tuple([substitute(atom, apart) for atom in conditions(rule)]), substitute(rule.head, apart)
            )
            if (start := unify(rule.head, goal, {})) is None:
                continue
            tried += 1
            self.events.append(
                Event(
                    "try", goal, rule._replace(body=tuple([substitute(atom, start) for atom in rule.body])), tried=tried
                )
            )
            for found in memory.matches(
                rule.body, start, lambda atom: self._prove(atom, (*above, key)), [rule.head, goal]
            ):
                if new := memory.learn(rule, found):
                    self.events.append(Event("proved", goal, rule, new))
                atom = substitute(rule.head, found[0])
                for fact in (
                    [new] if new else [memory.facts[atom]] if atom in memory.facts else memory.general[atom.name][:]
                ):
                    answers += 1
                    yield fact
                if goal.ground and answers:
                    return
        if not answers:
            self.events.append(Event("failed", goal, tried=tried))
