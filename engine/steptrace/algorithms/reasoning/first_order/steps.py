"""The steps of a search for a counterexample."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from math import log10

from steptrace.algorithms.reasoning._logic.syntax import (
    ALL,
    AND,
    ATOM,
    FUNCTION,
    IMPLIES,
    NOT,
    OR,
    QUANTIFIERS,
    Tree,
    join,
    rebuilt,
    signature,
    substitute,
    tree,
    walk,
)
from steptrace.algorithms.reasoning._logic.world_views import namesakes, where, world_frames
from steptrace.algorithms.reasoning._logic.worlds import Scope, World, every_world, object_name
from steptrace.algorithms.reasoning._logic.writing import brief, line
from steptrace.maths.names import sup
from steptrace.maths.words import agree, listed, plural, sentences
from steptrace.trace.step import Context, Frames, Step, Working
from steptrace.trace.views.table import Table, row

_LARGEST_EXPANSION, _MOST_LINES, _MOST_COUNTED = 130, 12, 600


def _object(index: int) -> Tree:
    return tree(FUNCTION, object_name(index))


def _expanded_size(formula: Tree, size: int) -> int:
    inner = sum(_expanded_size(part, size) for part in formula.parts)
    return 1 + inner * (size if formula.op in QUANTIFIERS else 1)


def _expanded(formula: Tree, size: int) -> Tree:
    if formula.op in QUANTIFIERS:
        cases = [_expanded(substitute(formula.parts[0], {formula.name: _object(each)}), size) for each in range(size)]
        return join(AND if formula.op == ALL else OR, *cases)
    return formula if formula.op == ATOM else rebuilt(formula, [_expanded(part, size) for part in formula.parts])


def _labelled(formulas: Sequence[Tree]) -> list[tuple[str, Tree]]:
    """The premises, and last the formula."""
    premises = [(f"premise {place}", each) for place, each in enumerate(formulas[:-1][:_MOST_LINES], 1)]
    return [*premises, ("formula", formulas[-1])]


def _count_worlds(formulas: Sequence[Tree], size: int) -> int:
    """How many ways there are to give every symbol a meaning. Far more than can be named are cut down."""
    atoms, entries = (
        min(1000, sum(size**arity for arity in signature(op, *formulas).values())) for op in (ATOM, FUNCTION)
    )
    return int(2**atoms * size**entries)


def _worlds(formulas: Sequence[Tree], size: int) -> str:
    count = _count_worlds(formulas, size)
    return f"{count:,}" if count < 10**12 else f"over 10{sup(int(log10(count) - 1e-9))}"


class ReadFormulas(Step):
    kind = "read-formulas"
    predicates: dict[str, int]
    functions: dict[str, int]
    formulas: Context[list[Tree]]

    def title(self) -> str:
        return "Say what a counterexample would be"

    def text(self) -> str:
        symbols = [*self.predicates, *self.functions]
        wanted = "every premise is true and the formula is false" if len(self.formulas) > 1 else "the formula is false"
        return (
            f"A world is a set of objects, its domain{f', with a meaning for {listed(symbols)}' * bool(symbols)}. One"
            f" world where {wanted} refutes the claim. Small worlds are the easiest to check, so start with one object"
            " and add more."
        )

    def working(self) -> Working:
        for label, formula in _labelled(self.formulas):
            yield line(label.replace(" ", "/"), label, formula)


class TryDomain(Step):
    kind = "try-domain"
    size: int
    refuted: bool
    formulas: Context[list[Tree]]

    def title(self) -> str:
        return f"Try a domain of {plural(self.size, 'object')}"

    @cached_property
    def _shown(self) -> list[tuple[str, Tree]]:
        return [
            (label, each)
            for label, each in _labelled(self.formulas)
            if _expanded_size(each, self.size) <= _LARGEST_EXPANSION
        ]

    def _how(self) -> str:
        objects = listed(map(object_name, range(self.size)), 8)
        if not any(part.op in QUANTIFIERS for part in walk(*self.formulas)):
            return f"There is no quantifier to expand over {objects}."
        if self.size == 1:
            return f"With only {objects}, “for all” and “there is” say the same thing, so the quantifiers fall away."
        if self.size == 2:
            return (
                f"“For all” now means “for {objects}”, so each ∀ becomes a conjunction. In the same way each ∃ becomes"
                " a disjunction."
            )
        return f"Adding {object_name(self.size - 1)} gives each quantifier {self.size} cases."

    def _found(self) -> str:
        """Where there are few worlds, they are counted one by one, as a student could."""
        *premises, claim = self.formulas
        count = _count_worlds(self.formulas, self.size)
        if count == 1:
            return f"There is just one world of this size, and it is {'not ' * (not self.refuted)}a counterexample."
        there = f"There are {_worlds(self.formulas, self.size)} ways to give the symbols a meaning"
        if count > _MOST_COUNTED or len(self._shown) < len(self.formulas):
            return f"{there}. A complete search of them finds {'a' if self.refuted else 'no'} counterexample."
        worlds = [each for each in every_world(self.formulas, self.size) if all(each.holds(p, {}) for p in premises)]
        failures = sum(not world.holds(claim, {}) for world in worlds)
        if not worlds:
            return f"{there}, but none makes every premise true, so none is a counterexample."
        if premises:
            there += f", and {len(worlds)} of them {agree(len(worlds), 'makes', 'make')} every premise true"
        if not failures:
            return (
                f"{there}. The formula is true in {agree(len(worlds), 'that one', 'each of those')}, so there is no"
                " counterexample of this size."
            )
        return (
            f"{there}. The formula is false in {agree(len(worlds), 'that one', f'{failures} of those')}, so there is a"
            " counterexample."
        )

    def text(self) -> str:
        unshown = len(self._shown) < len(self.formulas)
        return sentences(self._how(), unshown and "What is too long to read is left out.", self._found())

    def working(self) -> Working:
        for label, formula in self._shown:
            yield line(("expanded", self.size, *label.split()), label, _expanded(formula, self.size))

    def frames(self) -> Frames:
        rows = [
            row(
                str(size),
                [size, _worlds(self.formulas, size), "found" if self.refuted and size == self.size else "none"],
            )
            for size in range(1, self.size + 1)
        ]
        said = (
            f"A counterexample first appears with {plural(self.size, 'object')}."
            if self.refuted
            else f"No counterexample has up to {plural(self.size, 'object')}."
        )
        table = Table(f"domains-{self.size}", "Domains tried", said, ["objects", "worlds", "counterexample"], rows)
        yield table.frame(said, current=[str(self.size)])


class ShowWorld(Step):
    kind = "show-counterexample"
    size: int
    world: Context[World]

    def title(self) -> str:
        return "Describe the counterexample"

    def text(self) -> str:
        return sentences(
            f"Take the domain {{{', '.join(map(object_name, range(self.size)))}}}{where(self.world)}.",
            namesakes(self.world),
            self.size > 1 and "No smaller world will do, as the earlier steps showed.",
        )

    def frames(self) -> Frames:
        return world_frames(self.world)


def _reasons(formula: Tree, world: World, scope: Scope) -> Iterator[tuple[Tree, bool]]:
    """The cases that settle a formula's value, innermost first: one where one is enough, and else all."""
    value = world.holds(formula, scope)
    if formula.op in QUANTIFIERS:
        cases = [(formula.parts[0], {**scope, formula.name: each}) for each in range(world.size)]
    else:
        cases = [(part, dict(scope)) for part in formula.parts if formula.op != ATOM]
    if formula.op in (AND, OR, *QUANTIFIERS) and value != (formula.op in (AND, ALL)):
        cases = [next(case for case in cases if world.holds(*case) == value)]
    elif formula.op == IMPLIES and value:
        cases = cases[1:] if world.holds(*cases[0]) else cases[:1]
    for part, inner in cases:
        if formula.op != NOT or part.op != ATOM:
            yield from _reasons(part, world, inner)
    yield substitute(formula, {name: _object(each) for name, each in scope.items()}), value


class CheckWorld(Step):
    kind = "check-in-world"
    premise: int | None
    """None for the formula itself."""
    formula: Context[Tree]
    world: Context[World]

    def title(self) -> str:
        return (
            f"Check that premise {self.premise} is true there"
            if self.premise
            else "Check that the formula is false there"
        )

    def text(self) -> str:
        formula, value = self.formula, self.premise is not None
        word = str(value).lower()
        if formula.op in QUANTIFIERS and value != (formula.op == ALL):
            case = next(
                each
                for each in range(self.world.size)
                if self.world.holds(formula.parts[0], {formula.name: each}) == value
            )
            why = (
                f"One case is enough to make “{'for all' if formula.op == ALL else 'there is'}” {word}, and"
                f" {brief(formula.parts[0])} is {word} when {formula.name} is {object_name(case)}."
            )
        elif formula.op in QUANTIFIERS:
            why = (
                f"It is {word} only if {brief(formula.parts[0])} is {word} whichever object {formula.name} is. Take"
                f" {listed(map(object_name, range(self.world.size)), 8)}{' in turn' * (self.world.size > 1)}: it is."
            )
        elif formula.op == IMPLIES and not value:
            why = (
                f"Its left side, {brief(formula.parts[0])}, is true, and its right side, {brief(formula.parts[1])}, is"
                " false."
            )
        elif formula.op == ATOM:
            why = f"Read it straight from the world: {brief(formula)} is {word}."
        else:
            why = f"Look up its atoms in the world and work outwards: it comes out {word}."
        return why if value else f"{why} One such world is enough to refute the claim."

    def working(self) -> Working:
        reasons = list(dict.fromkeys(_reasons(self.formula, self.world, {})))[-_MOST_LINES:]
        for place, (part, value) in enumerate(reasons, 1):
            yield line(("check", self.premise or "formula", place), str(value).lower(), part)


class NoneFound(Step):
    kind = "no-counterexample"
    domain: int
    vacuous: bool
    """No world that was tried satisfies the premises."""
    proved: Context[bool]

    def title(self) -> str:
        return "Say what the search has shown"

    def text(self) -> str:
        return sentences(
            f"There is no counterexample with up to {plural(self.domain, 'object')}.",
            self.vacuous
            and "In fact no world of those sizes makes all the premises true, so the formula was never put to the"
            " test.",
            (
                "That settles it for every domain: with no quantifier, only the objects that terms name can matter, and"
                " these worlds have room for them all."
                if self.proved
                else (
                    "That is evidence and not a proof: some formulas fail only in a larger world, and some only in an"
                    " infinite one. To cover every domain, look for a proof by resolution."
                )
            ),
        )
