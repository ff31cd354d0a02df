"""The steps of backward chaining, and the tree of goals that they grow."""

from dataclasses import dataclass
from functools import cached_property
from itertools import takewhile

from steptrace.algorithms.reasoning._logic.unify import unify
from steptrace.algorithms.reasoning._logic.writing import braces, brief, wrapped
from steptrace.algorithms.reasoning.chaining.search import Event, Subgoal
from steptrace.algorithms.reasoning.chaining.steps import inference, said_atoms, said_facts
from steptrace.maths.words import sentences
from steptrace.trace.step import Context, Frames, Step, Working
from steptrace.trace.views.diagram import Diagram, edge, node
from steptrace.trace.views.layouts import tree as tree_layout
from steptrace.trace.views.picture import Json

_MOST_NODES = 16
_NOTES = {"loop": "a loop", "seen": "tried before", "failed": "fails"}


@dataclass(eq=False)
class GoalTree:
    """The first goals of the first pass."""

    events: list[Event]

    @cached_property
    def opened(self) -> dict[Subgoal, int]:
        """The number of the event that opens each."""
        found: dict[Subgoal, int] = {}
        for number, event in enumerate(takewhile(lambda each: each.what != "again", self.events), 1):
            if len(found) < _MOST_NODES:
                found.setdefault(event.goal, number)
        return found

    def id(self, goal: Subgoal) -> str:
        return f"goal-{self.opened[goal]}"

    @cached_property
    def diagram(self) -> Diagram:
        nodes = [
            node(self.id(goal), wrapped(goal.atom), "box", "to prove", since=since)
            for goal, since in self.opened.items()
        ]
        edges = [
            edge(f"to-{self.id(goal)}", self.id(goal.parent), self.id(goal), goal.rule, since=since)
            for goal, since in self.opened.items()
            if goal.parent
        ]
        said = "Below each goal are the conditions that its rules ask for."
        return Diagram("goals", "The goals so far", said, nodes, edges, tree_layout)

    def frames(self, number: int, said: str) -> Frames:
        goal = self.events[number - 1].goal
        if goal not in self.opened:
            return
        latest = {self.id(each.goal): each for each in self.events[:number] if each.goal in self.opened}
        notes: dict[str, Json] = {id: {"note": _note(each)} for id, each in latest.items() if each.what != "try"}
        yield self.diagram.frame(
            said,
            stage=number,
            current=[id for id in [self.id(goal)] if id not in notes],
            chosen=[id for id in notes if latest[id].fact],
            rejected=[id for id in notes if not latest[id].fact],
            set=notes,
        )


def _note(event: Event) -> str:
    if event.fact is None:
        return _NOTES[event.what]
    if not event.goal.atom.ground:
        return brief(event.fact.atom, 28)
    return "proved" if event.fact.rule else "given"


class _Move(Step):
    number: int
    tree: Context[GoalTree]

    @property
    def event(self) -> Event:
        return self.tree.events[self.number - 1]

    @property
    def goal(self) -> str:
        return brief(self.event.goal.atom, 60)

    def frames(self) -> Frames:
        return self.tree.frames(self.number, f"The tree of goals at this step. {self.title()}.")


class TryRule(_Move):
    kind = "try-rule"

    def title(self) -> str:
        assert self.event.rule
        return f"Try {self.event.rule.name} for {self.goal}"

    def text(self) -> str:
        event = self.event
        assert event.rule
        if event.answers:
            why = f"The answers so far for {self.goal} led to no proof, so go back and look for another."
        elif event.tried > 1:
            why = f"The last rule for {self.goal} did not prove it, so go back and take the next."
        else:
            why = f"No known fact matches {self.goal}, but {event.rule.name} concludes it."
        body, head = event.rule.body, event.rule.head
        bindings = unify(head, event.goal.atom, {}) or {}
        return sentences(
            why,
            bool(bindings) and f"The rule's conclusion, {brief(head, 60)}, matches under {braces(bindings)}.",
            f"It is now enough to prove {said_atoms(body)}{', from left to right' * (len(body) > 1)}.",
        )


class UseFact(_Move):
    kind = "use-fact"

    def title(self) -> str:
        return f"Find {self.goal} {'again ' * bool(self.event.answers)}among the facts"

    def text(self) -> str:
        fact, atom = self.event.fact, self.event.goal.atom
        assert fact
        origin = "was proved earlier" if fact.rule else "is given"
        if atom.ground:
            covered = f", and covers {self.goal}" * (fact.atom != atom)
            return f"{brief(fact.atom)} {origin}{covered}, so this branch needs no more proof."
        bindings = unify(atom, fact.atom, {}) if fact.atom.ground else None
        return sentences(
            bool(self.event.answers) and "The last match led to no proof, so go back and take the next.",
            f"{self.goal} unifies with {brief(fact.atom)}, which {origin}.",
            bindings is not None and f"That binds {braces(bindings)} for the rest of this branch.",
        )


class Proved(_Move):
    kind = "prove-subgoal"

    def title(self) -> str:
        assert self.event.fact
        return f"Conclude {brief(self.event.fact.atom, 60)}"

    def text(self) -> str:
        fact, parent = self.event.fact, self.event.goal.parent
        assert fact and fact.rule
        return sentences(
            f"With {said_facts(fact.supports)}, every condition of {fact.rule.name} is met, so {brief(fact.atom)}"
            " holds.",
            parent is not None and f"Remember it, and go back to {brief(parent.atom, 60)}.",
        )

    def working(self) -> Working:
        assert self.event.fact and self.event.rule
        yield inference(self.number, self.event.fact, self.event.rule)


class Repeat(_Move):
    kind = "avoid-loop"

    def title(self) -> str:
        return "Search again with what was learnt" if self.event.what == "again" else f"Do not open {self.goal} again"

    def text(self) -> str:
        if self.event.what == "again":
            return (
                "A repeated goal was cut short in that pass, and new facts were proved. They may answer it now, so"
                " start again from the top."
            )
        form = f"{'a goal of the form ' * (not self.event.goal.atom.ground)}{self.goal}"
        if self.event.what == "loop":
            return (
                f"This branch is already in the middle of proving {form}. Trying its rules again would go round in a"
                " circle for ever, so it stops here."
            )
        return f"The rules for {form} have been taken up already in this search, so this branch stops here."


class DeadEnd(_Move):
    kind = "dead-end"

    def title(self) -> str:
        return f"Back out of {self.goal}"

    def text(self) -> str:
        tried = self.event.tried
        if not tried:
            return f"No fact matches {self.goal}, and no rule concludes it, so this branch fails."
        return (
            f"{'The only rule' if tried == 1 else f'Each of the {tried} rules'} for {self.goal} has a condition that"
            " was not met, so this branch fails."
        )


MOVES: dict[str, type[_Move]] = {
    "try": TryRule,
    "known": UseFact,
    "proved": Proved,
    "loop": Repeat,
    "seen": Repeat,
    "again": Repeat,
    "failed": DeadEnd,
}
