"""The steps of forward chaining, and those that open and close a search in either direction."""

from collections.abc import Sequence

from steptrace.algorithms.common.reach import reached_from
from steptrace.algorithms.reasoning._logic.syntax import (
    AND,
    FUNCTION,
    Substitution,
    Tree,
    join,
    substitute,
    variables,
    walk,
)
from steptrace.algorithms.reasoning._logic.unify import match
from steptrace.algorithms.reasoning._logic.writing import braces, brief, line, wrapped
from steptrace.algorithms.reasoning.chaining.memory import Fact, Memory
from steptrace.algorithms.reasoning.chaining.problem import Base, Rule
from steptrace.maths.calculation import Calculation
from steptrace.maths.words import agree, listed, plural, sentences
from steptrace.trace.step import Context, Frames, Step, Working
from steptrace.trace.views.diagram import Diagram, edge, node
from steptrace.trace.views.layouts import tree as tree_layout
from steptrace.trace.views.table import MOST_ROWS, Table, first_of, row

_MOST_NODES = 40


def said_atoms(atoms: Sequence[Tree]) -> str:
    return listed([brief(atom, 60) for atom in atoms])


def said_facts(facts: Sequence[Fact]) -> str:
    return said_atoms([fact.atom for fact in facts])


def _own_bindings(fact: Fact) -> Substitution:
    own = variables(fact.rule.formula) if fact.rule else []
    return {name: value for name, value in (fact.bindings or {}).items() if name in own}


def inference(key: int, fact: Fact, rule: Rule) -> Calculation:
    return line(("derived", key), rule.name, join(AND, *[each.atom for each in fact.supports]), "  ⊢  ", fact.atom)


class ReadRules(Step):
    kind = "read-rules"
    direction: str
    base: Context[Base]

    def title(self) -> str:
        return "Set out the facts and rules"

    def text(self) -> str:
        base = self.base
        goal = said_atoms(base.goal)
        if self.direction == "backward":
            plan = (
                f"Backward chaining starts from what is wanted, {goal}. For each goal that is not a fact, it finds a"
                " rule that concludes it, and takes that rule's conditions as new goals."
            )
        else:
            plan = (
                "Forward chaining fires every rule whose conditions are all known, until"
                f" {f'it reaches {goal} or ' * bool(base.goal)}nothing new appears."
            )
        return sentences(
            (
                f"The {agree(len(base.facts), 'only fact is', 'facts are')} {said_atoms(base.facts)}."
                if base.facts
                else "No fact is given, so no rule has anything to start from."
            ),
            plan,
            bool(base.rewritten)
            and f"First {listed(base.rewritten)} {agree(len(base.rewritten), 'is', 'are')} rewritten, so that each"
            f" rule has one conclusion and no “or” or “not”, and whatever is said to exist has a name.",
        )

    def frames(self) -> Frames:
        rules = self.base.rules
        rows = [
            row(str(place), [rule.name, brief(join(AND, *rule.body)), brief(rule.head)])
            for place, rule in enumerate(rules[:MOST_ROWS])
        ]
        said = f"The conditions and conclusions of {plural(len(rules), 'rule')}."
        note = first_of(MOST_ROWS, len(rules), "rules")
        if rules:
            table = Table("rules", "Rules", said, ["name", "if", "then"], rows, note=note)
            yield table.frame(said)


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
        recent = [each for each in fact.supports if each.rule and len(fact.supports) > 1]
        return sentences(
            f"In round {self.round}, {self.rule} needs {said_atoms(fact.rule.body)}.",
            (
                f"Under {braces(bindings)} that is met by {said_facts(fact.supports)},"
                if bindings
                else f"{agree(len(fact.supports), 'That is', 'These are')} known,"
            ),
            f"so {brief(fact.atom)} follows.",
            bool(recent)
            and f"The last condition to arrive was {said_facts([max(recent, key=self.memory.derived.index)])}.",
        )

    def working(self) -> Working:
        assert self.fact.rule
        yield inference(self.number, self.fact, self.fact.rule)

    def frames(self) -> Frames:
        given = [fact for fact in self.memory.facts.values() if not fact.rule]
        known = [*given, *self.memory.derived[: self.number]]
        wanted = {*self.fact.supports, *known[-MOST_ROWS:]}
        shown = {fact: str(place) for place, fact in enumerate(known) if fact in wanted}
        rows = [row(id, [brief(fact.atom), fact.rule.name if fact.rule else "given"]) for fact, id in shown.items()]
        said = f"{brief(self.fact.atom)} joins the known facts, on the strength of {said_facts(self.fact.supports)}."
        note = f"{len(rows)} of {len(known):,} facts." * (len(rows) < len(known))
        table = Table(f"known-{self.number}", "Known facts", said, ["fact", "from"], rows, note=note)
        yield table.frame(
            said, current=[shown[self.fact]], chosen=[shown[each] for each in dict.fromkeys(self.fact.supports)]
        )


class ShowProof(Step):
    kind = "proof-tree"
    answer: Context[Substitution]
    roots: Context[tuple[Fact, ...]]
    memory: Context[Memory]

    def title(self) -> str:
        return "Read off the proof"

    def text(self) -> str:
        needed = reached_from(self.roots, lambda fact: fact.supports)
        spare = [fact for fact in self.memory.derived if fact not in needed]
        firings = sum(fact.rule is not None for fact in needed)
        return sentences(
            f"The search can stop, because {said_facts(self.roots)} {agree(len(self.roots), 'is', 'are')} known.",
            bool(self.answer) and f"That answers the goal with {braces(self.answer)}.",
            (
                f"Trace it back through {plural(firings, 'use')} of a rule: every branch ends in a given fact, so the"
                " goal is entailed."
                if firings
                else "That was given, so no rule is needed."
            ),
            bool(spare)
            and f"{said_facts(spare)} {agree(len(spare), 'was', 'were')} derived on the way, but not needed.",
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
        said = f"The proof of {said_facts(self.roots)}: below each derived fact are the conditions of its rule."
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
        """What stands between the known facts and the goal."""
        for goal in filter(self._unknown, self.base.goal):
            if not any(rule.head.name == goal.name for rule in self.base.rules):
                return f"No rule concludes {brief(goal)}."
            for rule in self.base.rules:
                bindings: dict[str, Tree] = {}
                if match(rule.head, goal, bindings):
                    needs = [substitute(atom, bindings) for atom in rule.body]
                    if lacking := list(filter(self._unknown, needs)):
                        return f"To give {brief(goal)}, {rule.name} still lacks {said_atoms(lacking)}."
        return False

    def _unknown(self, atom: Tree) -> bool:
        return atom.ground and not any(match(fact.atom, atom, {}) for fact in self.memory.candidates(atom))

    def _builds_terms(self) -> bool:
        """Heads make new facts, and going backward, bodies make new goals."""
        atoms = [rule.head for rule in self.base.rules]
        if self.direction != "forward":
            atoms += [atom for rule in self.base.rules for atom in rule.body]
        return any(part.op == FUNCTION and not part.ground for part in walk(*atoms))

    def text(self) -> str:
        goal = said_atoms(self.base.goal)
        if not self.complete:
            stopped = sentences(
                f"The search reached its limit after {plural(len(self.memory.derived), 'new fact')}.",
                self._builds_terms() and "Rules that build ever larger terms can go on for ever.",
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
            self.direction == "forward" and self._missing(),
            bool(self.base.goal)
            and f"The goal, {goal}, is not entailed. That does not make it false: these facts and rules just do"
            f" not establish it.",
        )
