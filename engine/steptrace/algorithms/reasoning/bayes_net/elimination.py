"""Variable elimination."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Self

from steptrace.algorithms.reasoning.bayes_net.network import Variable, World, spelt, worlds
from steptrace.algorithms.reasoning.bayes_net.pictures import MOST_LINES, Scene, exactly, table_of, whole
from steptrace.algorithms.reasoning.bayes_net.problem import MOST_WORK, Problem
from steptrace.errors import InputError
from steptrace.maths.calculation import calc
from steptrace.maths.functions import product, total
from steptrace.maths.names import Name, sub
from steptrace.maths.number import Number
from steptrace.maths.terms import Term, named
from steptrace.maths.words import listed, plural, sentences
from steptrace.trace.flow import Skipped, Steps, fold
from steptrace.trace.step import Context, Frames, Step, Working
from steptrace.trace.views.picture import Frame

_MOST_FACTORS = 10


class TooLargeError(InputError):
    """An exact answer would take too long."""


@dataclass(frozen=True, eq=False)
class Factor:
    number: int
    scope: tuple[Variable, ...]
    entries: dict[tuple[str, ...], Number]

    def __str__(self) -> str:
        names = [each.name for each in self.scope]
        inside = ", ".join(names if len(names) <= 5 else [*names[:4], "…"])
        return f"f{sub(self.number)}" + f"({inside})" * bool(names)

    def _key(self, world: World) -> tuple[str, ...]:
        return tuple([world[each.name] for each in self.scope])

    def at(self, world: World) -> Number:
        return self.entries[self._key(world)]

    def term(self, world: World) -> Term:
        return named(f"f{sub(self.number)}", self.at(world), ("factor", self.number, *self._key(world)))

    def frame(self) -> Frame:
        rows = ([*key, value] for key, value in self.entries.items())
        columns = [*(each.name for each in self.scope), f"f{sub(self.number)}"]
        return whole(table_of(f"f{self.number}", str(self), columns, rows, len(self.entries)))


def _size(variables: Sequence[Variable]) -> int:
    return math.prod(len(each.values) for each in variables)


def _restricted(number: int, variable: Variable, evidence: World) -> Factor:
    scope = tuple(each for each in variable.family if each.name not in evidence)
    return Factor(
        number, scope, {tuple(world.values()): variable.chance({**evidence, **world}) for world in worlds(scope)}
    )


def _left_by(variable: Variable, factors: Sequence[Factor]) -> tuple[Variable, ...]:
    """The scope of the factor that eliminating this variable would make."""
    return tuple(
        dict.fromkeys(
            each for factor in factors if variable in factor.scope for each in factor.scope if each is not variable
        )
    )


def _eliminate_all(problem: Problem, factors: list[Factor], scene: Scene) -> Steps[list[Factor]]:
    waiting, number, work = list(problem.hidden), len(factors), 0
    while waiting:
        given = [each for each in problem.ordered if each in waiting]
        sizes = {each: _size(_left_by(each, factors)) for each in given[:1] or waiting}
        variable = min(sizes, key=sizes.__getitem__)
        used, scope = [factor for factor in factors if variable in factor.scope], _left_by(variable, factors)
        work += sizes[variable] * len(variable.values) * len(used)
        if work > MOST_WORK:
            advice = "Try another order, or a method that samples" if given else "Try a method that samples"
            raise TooLargeError(
                f"eliminating {variable.name} takes the work past the limit of {MOST_WORK:,} table entries. {advice}",
                "order" if given else "method",
            )
        entries = {}
        for world in worlds(scope):
            cases = [{**world, variable.name: value} for value in variable.values]
            entries[tuple(world.values())] = total([product([factor.at(case) for factor in used]) for case in cases])
        number += 1
        made = Factor(number, scope, entries)
        factors = [*(factor for factor in factors if factor not in used), made]
        waiting.remove(variable)
        level = None if given else [each.name for each in waiting if sizes[each] == sizes[variable]]
        yield Eliminate(
            variable.name, len(entries), variable, used, len(factors) - 1, made, level, frozenset(waiting), scene
        )
    return factors


def eliminate(problem: Problem, scene: Scene) -> Steps[dict[str, Number]]:
    """The joint probability of the evidence with each value of the query, or alone under the key ""."""
    factors = [_restricted(number, each, problem.observed) for number, each in enumerate(problem.relevant, 1)]
    yield MakeFactors(len(factors), factors, scene)
    factors = yield from fold(_eliminate_all(problem, factors, scene), MoreEliminations.of, first=8, last=2)
    joint = {value: product([factor.at(world) for factor in factors]) for value, world in problem.cases().items()}
    yield Multiply(joint, factors, scene)
    return joint


class MakeFactors(Step):
    kind = "make-factors"
    count: int
    factors: Context[Sequence[Factor]]
    scene: Context[Scene]

    def title(self) -> str:
        return "Turn each table into a factor"

    def text(self) -> str:
        problem = self.scene.problem
        made = [
            f"{factor} from P({each.term(problem.observed)})"
            for factor, each in zip(self.factors, problem.relevant, strict=True)
        ]
        while len(made) > 1 and len(", ".join(made)) > 700:
            made.pop()
        return sentences(
            "A factor gives a number for each combination of its variables.",
            bool(problem.observed)
            and "Keep only the entries that agree with the evidence, so an observed variable drops out, and a "
            "factor need not add up to 1.",
            f"This gives {listed([*made, *[f'{self.count - len(made)} more'] * (len(made) < self.count)], 99)}.",
        )

    def frames(self) -> Frames:
        return (factor.frame() for factor in self.factors[:_MOST_FACTORS])


def _product(factors: Sequence[Factor], world: World) -> Term:
    """Past a few factors, the rest enter as one number."""
    rest = factors[_MOST_FACTORS:]
    others = [named("the rest", product([factor.at(world) for factor in rest]))] if rest else []
    return product([*(factor.term(world) for factor in factors[:_MOST_FACTORS]), *others])


class Eliminate(Step):
    kind = "eliminate"
    variable: str
    entries: int
    gone: Context[Variable]
    used: Context[Sequence[Factor]]
    others: Context[int]
    """How many factors stay outside the sum."""
    made: Context[Factor]
    level: Context[list[str] | None]
    """Those that would have made a factor as small; None if the order was given."""
    waiting: Context[frozenset[Variable]]
    scene: Context[Scene]

    def title(self) -> str:
        return f"Sum out {self.variable}"

    def text(self) -> str:
        name, values = self.variable, set(self.made.entries.values())
        if self.level is None:
            why = f"{name} is next in the given order."
        elif self.level:
            why = (
                f"{name} ties with {listed(self.level)} for making the smallest factor, and comes first in the network."
            )
        else:
            why = f"{name} goes next, because it makes the smallest factor." if self.waiting else ""
        depend = f"{listed(self.used, 4)} {'depends' if len(self.used) == 1 else 'depend'} on {name}"
        return sentences(
            why,
            (
                f"Only {depend}, so the other {'factor' if self.others == 1 else 'factors'} can stay outside the sum."
                if self.others
                else f"Here {depend}, and there is no other factor to leave outside the sum."
            ),
            f"{'Multiply them where their variables agree, and add' if len(self.used) > 1 else 'Add'} over the values"
            f" of {name}.",
            f"The result, {self.made}, has {plural(self.entries, 'entry', 'entries')} and takes"
            f" {'their' if len(self.used) > 1 else 'its'} place.",
            len(values) == 1 and "It is a constant, so it scales every case alike and cannot change a posterior.",
        )

    def working(self) -> Working:
        for world in islice(worlds(self.made.scope), MOST_LINES if len(self.gone.values) <= 6 else 2):
            key, symbol = ("factor", str(self.made.number), *world.values()), f"f{sub(self.made.number)}"
            working = total([_product(self.used, {**world, self.variable: value}) for value in self.gone.values])
            yield calc(key, Name(symbol + "({})", spelt(world)) if world else symbol, working, self.made.at(world))

    def _rows(self) -> Iterator[list[object]]:
        for world in worlds((*self.made.scope, self.gone)):
            parts = [factor.at(world) for factor in self.used]
            yield [*world.values(), *map(exactly, parts), product(parts)]

    def frames(self) -> Frames:
        problem = self.scene.problem
        live = {*problem.relevant} - {*problem.hidden} | self.waiting | {self.gone}
        yield self.scene.frame(
            f"{self.variable} is summed out.",
            [self.variable],
            [name for name, each in problem.variables.items() if each not in live],
        )
        if len(self.used) > 1:
            symbols = [f"f{sub(factor.number)}" for factor in self.used]
            columns = [*(each.name for each in (*self.made.scope, self.gone)), *symbols, "product"]
            yield whole(table_of("product", "Multiplied", columns, self._rows(), self.entries * len(self.gone.values)))
        yield self.made.frame()


class MoreEliminations(Step):
    kind = "more-eliminations"
    count: int
    first: str
    last: str

    @classmethod
    def of(cls, skipped: Skipped) -> Self:
        return cls(skipped.size, skipped.first.variable, skipped.last.variable)

    def title(self) -> str:
        return f"Sum out {self.count} more variables"

    def text(self) -> str:
        return (
            f"From {self.first} to {self.last}, each goes the same way: multiply the factors that hold it, and add over"
            " its values."
        )


class Multiply(Step):
    kind = "multiply-factors"
    joint: dict[str, Number]
    factors: Context[Sequence[Factor]]
    scene: Context[Scene]

    def title(self) -> str:
        return "Multiply the factors that are left" if len(self.factors) > 1 else "Read the factor that is left"

    def text(self) -> str:
        left = f"{'The product of ' * (len(self.factors) > 1)}{listed(self.factors)}"
        if "" in self.joint:
            return f"No variable is left. {left} is the probability of the evidence, {self.joint['']}."
        return (
            f"Every hidden variable has gone, and only the query is left. {left} gives the probability of each of its"
            f" values{' together with the evidence' * bool(self.scene.evidence)}."
        )

    def working(self) -> Working:
        for value, world in islice(self.scene.problem.cases().items(), MOST_LINES):
            yield calc(*self.scene.joint(value), _product(self.factors, world), self.joint[value])
