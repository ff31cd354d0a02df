"""A world in words and in pictures."""

import math
from collections import defaultdict
from collections.abc import Iterator

from steptrace.algorithms.reasoning._logic.worlds import Objects, World, object_name
from steptrace.maths.words import listed
from steptrace.trace.step import Frames
from steptrace.trace.views.diagram import Diagram, edge, node
from steptrace.trace.views.picture import Json
from steptrace.trace.views.table import Table, first_of, row

_MOST_ROWS = 60


def _tuple(objects: Objects) -> str:
    names = ", ".join(map(object_name, objects))
    return f"({names})" if len(objects) > 1 else names


def _entry(name: str, objects: Objects, value: int) -> str:
    arguments = f"({', '.join(map(object_name, objects))})" * bool(objects)
    return f"{name}{arguments} = {object_name(value)}"


def _meanings(world: World) -> Iterator[tuple[str, str, str]]:
    """Each symbol, its meaning for a table, and the same for a sentence."""
    for name, table in world.functions.items():
        said = listed([_entry(name, objects, value) for objects, value in table.items()], 9)
        yield name, object_name(table[()]) if () in table else said, said
    for name, true in world.relations.items():
        if not world.arities[name]:
            said = "true" if true else "false"
        elif len(true) in (0, world.size ** world.arities[name]):
            said = "always true" if true else "never true"
        else:
            said = f"true of {listed(map(_tuple, sorted(true)), 9)} only"
        yield name, said, f"{name} is {said}"


def where(world: World) -> str:
    """A clause to follow “a world”: as much of it as fits in a sentence."""
    said = [each for _, _, each in _meanings(world) if len(each) < 110]
    if len(said) > 7:
        return f" where {', '.join(said[:6])}, and so on"
    return f" where {', '.join(said[:-1])}{', and ' * (len(said) > 1)}{said[-1]}" if said else ""


def namesakes(world: World) -> str | None:
    """A remark on the first constants that stand for one object."""
    constants = {name: table[()] for name, table in world.functions.items() if () in table}
    for value in constants.values():
        if len(same := [name for name in constants if constants[name] == value]) > 1:
            return f"Here {listed(same)} name the same object: different names need not mean different things."
    return None


def _ring(nodes: list[Json], edges: list[Json]) -> None:
    side = max(each["room"] for each in nodes) + max((each["room"] for each in edges), default=0) + 90
    radius = side / 2 / math.sin(math.pi / max(len(nodes), 2))
    for place, each in enumerate(nodes):
        angle = 2 * math.pi * place / len(nodes)
        each["x"], each["y"] = -radius * math.cos(angle), -radius * math.sin(angle)


def _diagram(world: World, said: str) -> Diagram:
    """Objects are nodes, and two-place predicates and one-place functions are arrows."""
    labels = [[object_name(index)] for index in range(world.size)]
    arrows: dict[Objects, list[str]] = defaultdict(list)
    for name, table in world.functions.items():
        for objects, value in table.items():
            if not objects:
                labels[value].append(name)
            elif len(objects) == 1:
                arrows[objects[0], value].append(name)
    for name, true in world.relations.items():
        for objects in sorted(true):
            if len(objects) == 2:
                arrows[objects].append(name)
    properties = [name for name, arity in world.arities.items() if arity == 1]

    def note(index: int) -> str:
        """Of many properties, there is room only for those that it has."""
        has = [name for name in properties if (index,) in world.relations[name]]
        return ", ".join(has if len(properties) > 2 else ["¬" * (name not in has) + name for name in properties])

    nodes = [node(f"d{index}", " = ".join(label), note=note(index)) for index, label in enumerate(labels)]
    edges = [edge(f"d{a}-d{b}", f"d{a}", f"d{b}", ", ".join(names), directed=True) for (a, b), names in arrows.items()]
    return Diagram("world", "The counterexample", said, nodes, edges, _ring)


def world_frames(world: World) -> Frames:
    said = f"A world{where(world)}."
    if any(world.arities.values()) or world.functions:
        yield _diagram(world, said).frame(said)
    rows = [row(str(place), [name, meaning]) for place, (name, meaning, _) in enumerate(_meanings(world))]
    note = first_of(_MOST_ROWS, len(rows), "symbols")
    if rows:
        table = Table("meanings", "What each symbol means", said, ["symbol", "meaning"], rows[:_MOST_ROWS], note=note)
        yield table.frame(said)
