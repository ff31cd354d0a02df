"""The steps of forward and backward chaining."""

from collections.abc import Sequence

from steptrace.algorithms.reasoning._logic.syntax import AND, Substitution, Tree, join, variables
from steptrace.algorithms.reasoning._logic.writing import braces, brief, line, wrapped
from steptrace.algorithms.reasoning.chaining.memory import Fact, Memory
from steptrace.algorithms.reasoning.chaining.problem import Base, Rule
from steptrace.algorithms.reasoning.chaining.search import Event
from steptrace.maths.calculation import Calculation
from steptrace.maths.words import agree, listed, plural, sentences
from steptrace.trace.step import Context, Frames, Step, Working
from steptrace.trace.views.diagram import Diagram, edge, node
from steptrace.trace.views.layouts import tree as tree_layout
from steptrace.trace.views.table import MOST_ROWS, Table, row

_MOST_NODES = 40


def _atoms(atoms: Sequence[Tree]) -> str:
    return listed([brief(atom, 60) for atom in atoms])


def _facts(facts: Sequence[Fact]) -> str:
    return _atoms([fact.atom for fact in facts])


def _own_bindings(fact: Fact) -> Substitution:
    own = variables(fact.rule.formula) if fact.rule else []
    return {name: value for name, value in (fact.bindings or {}).items() if name in own}


def _inference(key: int, fact: Fact, rule: Rule) -> Calculation:
    return line(("derived", key), rule.name, join(AND, *[each.atom for each in fact.supports]), "  ⊢  ", fact.atom)


class ReadRules(Step):
    kind = "read-rules"
    direction: str
    base: Context[Base]

    def title(self) -> str:
        return "Set out the facts and rules"

    def text(self) -> str:
        base = self.base
        goal = _atoms(base.goal)
        if self.direction == "backward":
            plan = (
                f"Backward chaining starts from {goal}, finds a rule that concludes it, and sets out to prove that"
                " rule's conditions."
            )
        else:
            plan = (
                "Forward chaining fires every rule whose conditions are all known, until"
                f" {f'it reaches {goal} or ' * bool(base.goal)}nothing new appears."
            )
        return sentences(
            (
                f"We know {_atoms(base.facts)}."
                if base.facts
                else "No fact is given, so no rule has anything to start from."
            ),
            plan,
            bool(base.rewritten)
            and f"First {listed(base.rewritten)} {agree(len(base.rewritten), 'is', 'are')} rewritten, so that each"
            f" rule has one conclusion and no “or”, and whatever is said to exist has a name.",
        )

    def frames(self) -> Frames:
        rules = self.base.rules
        rows = [
            row(str(place), [rule.name, brief(join(AND, *rule.body)), brief(rule.head)])
            for place, rule in enumerate(rules[:MOST_ROWS])
        ]
        said, note = (
            f"The conditions and conclusions of {plural(len(rules), 'rule')}.",
            f"The first {MOST_ROWS} of {len(rules)} rules.",
        )
        yield Table("rules", "Rules", said, ["name", "if", "then"], rows, note=note * (len(rules) > MOST_ROWS)).frame(
            said
        )


class Fire(Step):
    kind = "fire-rule"
    number: int
    rule: str
    round: int
    fact: Context[Fact]
    memory: Context[Memory]

    def title(self) -> str:
        return f"Fire {self.rule} to get {brief(self.fact.atom, 60)}"

    def text(self) -> str:
        fact, bindings = self.fact, _own_bindings(self.fact)
        assert fact.rule
        recent = [each for each in fact.supports if each.rule]
        return sentences(
            f"In round {self.round}, {self.rule} needs {_atoms(fact.rule.body)}.",
            (
                f"Under {braces(bindings)} that is met by {_facts(fact.supports)},"
                if bindings
                else f"{agree(len(fact.supports), 'That is', 'These are')} known,"
            ),
            f"so {brief(fact.atom)} follows.",
            bool(recent) and f"It had to wait for {_facts([max(recent, key=self.memory.derived.index)])}.",
        )

    def working(self) -> Working:
        assert self.fact.rule
        yield _inference(self.number, self.fact, self.fact.rule)

    def frames(self) -> Frames:
        given = [fact for fact in self.memory.facts.values() if not fact.rule]
        known = [*given, *self.memory.derived[: self.number]]
        wanted = {*self.fact.supports, *known[-MOST_ROWS:]}
        shown = {fact: str(place) for place, fact in enumerate(known) if fact in wanted}
        rows = [row(id, [brief(fact.atom), fact.rule.name if fact.rule else "given"]) for fact, id in shown.items()]
        said = f"{brief(self.fact.atom)} joins the known facts, on the strength of {_facts(self.fact.supports)}."
        note = f"{len(rows)} of {len(known):,} facts." * (len(rows) < len(known))
        table = Table(f"known-{self.number}", "Known facts", said, ["fact", "from"], rows, note=note)
        yield table.frame(
            said, current=[shown[self.fact]], chosen=[shown[each] for each in dict.fromkeys(self.fact.supports)]
        )


class _Search(Step):
    number: int
    event: Context[Event]

    @property
    def goal(self) -> str:
        return brief(self.event.goal, 60)


class TryRule(_Search):
    kind = "try-rule"

    def title(self) -> str:
        assert self.event.rule
        return f"Try {self.event.rule.name} for {self.goal}"

    def text(self) -> str:
        rule = self.event.rule
        assert rule
        return sentences(
            (
                f"The last rule for {self.goal} did not settle it, so go back and take the next."
                if self.event.tried > 1
                else f"No known fact settles {self.goal}, so look for a rule that concludes it."
            ),
            f"By {rule.name}, it is enough to prove"
            f" {_atoms(rule.body)}{', from left to right' * (len(rule.body) > 1)}.",
        )


class UseFact(_Search):
    kind = "use-fact"

    def title(self) -> str:
        return f"Find {self.goal} among the facts"

    def text(self) -> str:
        fact = self.event.fact
        assert fact
        origin = "was proved earlier" if fact.rule else "is given"
        if fact.atom == self.event.goal:
            return f"{self.goal} {origin}, so this branch needs no more proof."
        return (
            f"{self.goal} unifies with {brief(fact.atom)}, which {origin}. Any bindings carry over to the conditions"
            " that are left."
        )


class Proved(_Search):
    kind = "prove-subgoal"

    def title(self) -> str:
        assert self.event.fact
        return f"Conclude {brief(self.event.fact.atom, 60)}"

    def text(self) -> str:
        fact = self.event.fact
        assert fact and fact.rule
        return (
            f"With {_facts(fact.supports)}, every condition of {fact.rule.name} is met. So {brief(fact.atom)} holds,"
            " and is remembered in case it is needed again."
        )

    def working(self) -> Working:
        assert self.event.fact and self.event.rule
        yield _inference(self.number, self.event.fact, self.event.rule)


class Repeat(_Search):
    kind = "avoid-loop"

    def title(self) -> str:
        return "Search again with what was learnt" if self.event.what == "again" else f"Do not open {self.goal} again"

    def text(self) -> str:
        if self.event.what == "again":
            return (
                "A repeated goal was cut short in that pass, and new facts were proved. They may answer it now, so"
                " start again from the top."
            )
        if self.event.what == "loop":
            return (
                f"We are in the middle of proving a goal of the form {self.goal}. Trying its rules again would go round"
                " in a circle for ever, so this branch gets only the facts that are known so far."
            )
        return (
            f"The rules for {self.goal} have been taken up already in this search, so this branch gets only the facts"
            " that are known so far."
        )


class DeadEnd(_Search):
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


class ShowProof(Step):
    kind = "proof-tree"
    answer: Context[Substitution]
    roots: Context[tuple[Fact, ...]]
    memory: Context[Memory]

    def title(self) -> str:
        return "Read off the proof"

    def text(self) -> str:
        needed, waiting = set(self.roots), list(self.roots)
        while waiting:
            new = set(waiting.pop().supports) - needed
            needed |= new
            waiting += new
        spare = [fact for fact in self.memory.derived if fact not in needed]
        firings = sum(fact.rule is not None for fact in needed)
        return sentences(
            f"The goal is met by {_facts(self.roots)}{f', with {braces(self.answer)}' * bool(self.answer)}.",
            (
                f"It rests on {plural(firings, 'use')} of a rule, and every branch ends in a given fact, so it is"
                " entailed."
                if firings
                else "That was given, so no rule is needed."
            ),
            bool(spare) and f"{_facts(spare)} {agree(len(spare), 'was', 'were')} derived on the way, but not needed.",
        )

    def frames(self) -> Frames:
        waiting = [(str(place), fact) for place, fact in enumerate(self.roots)]
        nodes, edges, drawn = [], [], set()
        for id, fact in waiting:
            opened = fact not in drawn and len(waiting) + len(fact.supports) <= _MOST_NODES
            drawn.add(fact)
            note = fact.rule.name + ", …" * (not opened) if fact.rule else ""
            nodes.append(node(id, wrapped(fact.atom), "box", note, group="derived" if fact.rule else "given"))
            for place, support in enumerate(fact.supports if opened else ()):
                waiting.append((f"{id}.{place}", support))
                edges.append(edge(f"to-{id}.{place}", id, f"{id}.{place}"))
        said = f"The proof of {_facts(self.roots)}: below each derived fact are the conditions of its rule."
        yield Diagram("proof", "The proof tree", said, nodes, edges, tree_layout, ["given", "derived"]).frame(said)


class Finish(Step):
    kind = "end-search"
    complete: bool
    direction: str
    base: Context[Base]
    memory: Context[Memory]

    def title(self) -> str:
        return "Stop: nothing more follows" if self.complete else "Stop at the limit"

    def _missing(self) -> str | bool:
        for rule in self.base.rules:
            lacking = [atom for atom in rule.body if atom.ground and not self.memory.candidates(atom)]
            if rule.head in self.base.goal and lacking and self.direction == "forward":
                return f"To give {brief(rule.head)}, {rule.name} still lacks {_atoms(lacking)}."
        return False

    def text(self) -> str:
        goal = _atoms(self.base.goal)
        if not self.complete:
            stopped = (
                f"The search reached its limit after {plural(len(self.memory.derived), 'new fact')}. Rules that build"
                " ever larger terms can go on for ever."
            )
            return (
                f"{stopped} A longer search might still prove {goal}, so the question stays open."
                if self.base.goal
                else f"{stopped} More may follow."
            )
        return sentences(
            (
                "Another round adds nothing, so every fact that follows is now known."
                if self.direction == "forward"
                else "Every fact and rule that could lead to the goal has been tried."
            ),
            self._missing(),
            bool(self.base.goal)
            and f"So the goal, {goal}, is not entailed. That does not make it false: these facts and rules just do"
            f" not establish it.",
        )
