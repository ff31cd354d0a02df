"""Small tables for the examples and for fresh problems."""

from random import Random
from typing import Any

from steptrace.algorithms.common.examples import table_of

TWO_GROUPS = table_of("point, x, y; A, 1, 1; B, 2, 1; C, 1, 3; D, 4, 3; E, 5, 7; F, 8, 7; G, 8, 4")
THREE_GROUPS = table_of("""
    fruit, sweet, sour, size
    A, 8, 1, 2; B, 9, 2, 2; C, 8, 2, 4
    D, 1, 8, 3; E, 2, 9, 2; F, 3, 7, 2
    G, 5, 3, 9; H, 4, 5, 9; I, 6, 4, 8
""")
TOWNS = {
    "distances": [[0, 4, 9, 14, 16], [4, 0, 6, 11, 13], [9, 6, 0, 7, 8], [14, 11, 7, 0, 3], [16, 13, 8, 3, 0]],
    "names": ["Ash", "Bry", "Cole", "Dun", "Elm"],
}


def lettered(random: Random, count: int, top: int = 9) -> dict[str, Any]:
    """Points A, B, C and so on, at different places of a small grid."""
    places = random.sample([(x, y) for x in range(1, top + 1) for y in range(1, top + 1)], count)
    return {"columns": ["point", "x", "y"], "rows": [[chr(65 + i), *place] for i, place in enumerate(places)]}
