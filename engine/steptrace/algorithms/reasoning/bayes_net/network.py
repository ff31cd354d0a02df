"""A network whose tables have been checked."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import product

from steptrace.maths.formula import formula
from steptrace.maths.number import Number

type World = Mapping[str, str]
"""A value for each of some variables."""


@formula
def row_number(places: Sequence[tuple[int, int]]) -> int:
    """From each parent's value and number of values. The last parent changes fastest."""
    number = 0
    for place, size in places:
        number = number * size + place
    return number


@dataclass(frozen=True, eq=False)
class Variable:
    name: str
    values: tuple[str, ...]
    parents: tuple[Variable, ...]
    table: Sequence[Sequence[Number]]

    @property
    def family(self) -> tuple[Variable, ...]:
        return (*self.parents, self)

    def row(self, world: World) -> Sequence[Number]:
        places = [(parent.values.index(world[parent.name]), len(parent.values)) for parent in self.parents]
        return self.table[row_number(places)]

    def chance(self, world: World) -> Number:
        return self.row(world)[self.values.index(world[self.name])]

    def term(self, world: World | None = None) -> str:
        """As in "Alarm=true | Burglary, Earthquake", with the values that are known."""
        *parents, own = (f"{v.name}={world[v.name]}" if world and v.name in world else v.name for v in self.family)
        return f"{own} | {', '.join(parents)}" if parents else own


def worlds(variables: Sequence[Variable]) -> Iterator[dict[str, str]]:
    """Every combination of values, the last variable changing fastest."""
    names = [each.name for each in variables]
    return (dict(zip(names, values, strict=True)) for values in product(*(each.values for each in variables)))


def spelt(world: World, most: int = 5) -> str:
    parts = [f"{name}={value}" for name, value in world.items()]
    return ", ".join(parts if len(parts) <= most else [*parts[: most - 1], "…"])
