"""A world in words and in pictures."""

import math
from collections import defaultdict

from steptrace.algorithms.reasoning._logic.worlds import Objects, World, object_name
from steptrace.maths.words import listed
from steptrace.trace.step import Frames
from steptrace.trace.views.diagram import Diagram, edge, node
from steptrace.trace.views.picture import Json
from steptrace.trace.views.table import Table, row


def _applied(name: str, objects: Objects) -> str:
    return f"{name}({', '.join(map(object_name, objects))})" if objects else name


def _meanings(world: World) -> dict[str, str]:
    found = {}
    for name, table in world.functions.items():
        found[name] = listed(
            [f"{_applied(name, objects)} = {object_name(value)}" for objects, value in table.items()], 9
        )
    for name, true in world.relations.items():
        if not world.arities[name]:
            said = "true" if true else "false"
        elif len(true) in (0, world.size ** world.arities[name]):
            said = "always true" if true else "never true"
        else:
            said = "true only in " + listed([_applied(name, objects) for objects in true], 9)
        found[f"{name} "] = f"{name} is {said}"
    return found


def described(world: World) -> str:
    said = listed([each for each in _meanings(world).values() if len(each) < 110], 7)
    return "each symbol has the meaning in the table" if said == "none" else said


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
        for objects in true:
            if len(objects) == 2:
                arrows[objects].append(name)
    properties = [name for name, arity in world.arities.items() if arity == 1]
    nodes = [
        node(
            f"d{index}",
            " = ".join(label),
            note=", ".join("¬" * ((index,) not in world.relations[name]) + name for name in properties),
        )
        for index, label in enumerate(labels)
    ]
    edges = [edge(f"d{a}-d{b}", f"d{a}", f"d{b}", ", ".join(names), directed=True) for (a, b), names in arrows.items()]
    return Diagram("world", "The counterexample", said, nodes, edges, _ring)


def world_frames(world: World) -> Frames:
    said = f"A world where {described(world)}."
    if any(world.arities.values()) or world.functions:
        yield _diagram(world, said).frame(said)
    rows = [row(str(place), [name.strip(), meaning]) for place, (name, meaning) in enumerate(_meanings(world).items())]
    yield Table("meanings", "What each symbol means there", said, ["symbol", "meaning"], rows).frame(said)
