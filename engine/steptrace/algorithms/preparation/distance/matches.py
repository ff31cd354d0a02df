"""Distances that count matches: Hamming and Jaccard."""

from collections.abc import Sequence

from steptrace.algorithms.common.distance import Metric
from steptrace.algorithms.preparation._pictures import WORKED
from steptrace.algorithms.preparation.distance.angle import dissimilarity
from steptrace.algorithms.preparation.distance.problem import Pair, Result
from steptrace.algorithms.preparation.distance.terms import term_table
from steptrace.inputs.labels import key_of
from steptrace.inputs.numerals import PADDED
from steptrace.maths.calculation import calc
from steptrace.maths.formula import formula
from steptrace.maths.functions import V
from steptrace.maths.number import Number, ratio
from steptrace.maths.parse import typed
from steptrace.maths.terms import named, term
from steptrace.maths.words import agree, labels, listed, plural, sentences
from steptrace.trace.flow import Steps
from steptrace.trace.step import Context, Frames, Step, Working
from steptrace.trace.views import table

_HAMMING = Metric("hamming")
_BITS = {"0": False, "1": True, "false": False, "true": True}


def _key(label: str) -> str | Number:
    """Equal for spellings of one label, and for 1/2, 0.5 and 50%. A code such as 007 is not a number."""
    try:
        return key_of(label) if PADDED.fullmatch(label) else typed(label)
    except ValueError:
        return key_of(label)


def hamming(problem: Pair) -> Steps[Result]:
    x, y = problem.labels()
    spelt = isinstance(problem.x, str) or isinstance(problem.y, str)
    keys = (x, y) if spelt else (tuple(map(_key, x)), tuple(map(_key, y)))
    distance = _HAMMING.key(*keys)
    yield CountMismatches(distance, x, y, keys)
    return Result(distance, None)


def are_bits(x: Sequence[str], y: Sequence[str]) -> bool:
    """Lists of 0s and 1s with repeats are not sets, but mark the members of two."""
    keys = [list(map(key_of, side)) for side in (x, y)]
    repeats = any(len(set(side)) < len(side) for side in keys)
    return len(x) == len(y) and repeats and all(key in _BITS for side in keys for key in side)


def is_set(bit: str) -> bool:
    return _BITS[key_of(bit)]


@formula
def union_size(x: V, y: V, both: V) -> V:
    return x + y - both


def _members(side: Sequence[str], bits: bool) -> dict[str | Number, str]:
    """Each member's name, under a key that its other spellings share."""
    names = [str(place) for place, bit in enumerate(side, 1) if is_set(bit)] if bits else side
    return {_key(name): name for name in names}


def jaccard(problem: Pair) -> Steps[Result]:
    sides = problem.labels()
    bits = are_bits(*sides)
    x, y = (_members(side, bits) for side in sides)
    sets = CompareSets(
        [x[key] for key in x if key not in y],
        [x[key] for key in x if key in y],
        [y[key] for key in y if key not in x],
        bits,
        not bits and len(x) + len(y) < sum(map(len, sides)),
    )
    yield sets
    if not x and not y:
        return Result(None, None)
    union = union_size(ratio(len(x)), ratio(len(y)), ratio(len(sets.both)))
    similarity = len(sets.both) / union
    distance = dissimilarity(similarity)
    yield Overlap(similarity, distance, union, sets)
    return Result(distance, similarity)


class CountMismatches(Step):
    kind = "count-mismatches"
    distance: Number
    x: Context[Sequence[str]]
    y: Context[Sequence[str]]
    keys: Context[tuple[Sequence[object], Sequence[object]]]

    @property
    def places(self) -> list[int]:
        return [place for place, (a, b) in enumerate(zip(*self.keys, strict=True)) if a != b]

    def title(self) -> str:
        return "Count the positions that differ"

    def text(self) -> str:
        places = [place + 1 for place in self.places]
        found = (
            f"They differ at {agree(len(places), 'position', 'positions')} {listed(places, WORKED)}, so it takes"
            f" {plural(len(places), 'change')} to turn one into the other"
            if places
            else "They match everywhere"
        )
        return (
            "Ask only whether each pair of entries is the same, and not by how much they differ, which is why this"
            f" works for categories. {found}."
        )

    def working(self) -> Working:
        yield calc(
            "distance", "d", _HAMMING.working(*self.keys) if len(self.x) <= 2 * WORKED else self.distance, self.distance
        )

    def frames(self) -> Frames:
        differs = [int(a != b) for a, b in zip(*self.keys, strict=True)]
        yield term_table("matches", {"x": self.x, "y": self.y, "differs": differs}, self.places)


class CompareSets(Step):
    kind = "compare-sets"
    only_x: Context[Sequence[str]]
    both: Context[Sequence[str]]
    only_y: Context[Sequence[str]]
    bits: Context[bool]
    repeats: Context[bool]

    def title(self) -> str:
        return "Find what the sets share"

    def text(self) -> str:
        shared = (
            f"a 1 at {agree(len(self.both), 'position', 'positions')} {listed(self.both)}"
            if self.bits
            else labels(self.both)
        )
        return sentences(
            (
                "These lists hold only 0s and 1s, so each set is the positions that hold a 1. A position where both"
                " have 0 is in neither, and is ignored."
                if self.bits
                else "A set cares only whether a member is there, and not about order."
            ),
            self.repeats and "A repeated member counts once.",
            (
                f"Both hold {shared}."
                if self.both
                else (
                    "They share nothing."
                    if self.only_x or self.only_y
                    else "Both are empty, so the similarity would be 0/0, and is undefined."
                )
            ),
        )

    def frames(self) -> Frames:
        parts = {"only in x": self.only_x, "in both": self.both, "only in y": self.only_y}
        rows = [
            table.row(f"part:{place}", [name, len(own), listed(own, WORKED)])
            for place, (name, own) in enumerate(parts.items())
        ]
        said = f"Members: {listed([f'{len(own)} {name}' for name, own in parts.items()])}."
        yield table.Table("sets", "The two sets", said, ["", "count", "members"], rows).frame(said, chosen=["part:1"])


class Overlap(Step):
    kind = "overlap"
    similarity: Number
    distance: Number
    union: Number
    sets: Context[CompareSets]

    def title(self) -> str:
        return "Divide by the size of the union"

    def text(self) -> str:
        return (
            "Large sets share members more easily, so measure the overlap against all that is in either, counting each"
            f" shared member once. Of {plural(self.union, 'member')}, they share {len(self.sets.both)}. The distance is"
            " the share that is left."
        )

    def working(self) -> Working:
        both = len(self.sets.both)
        shared = named("|x ∩ y|", term(both))
        union = union_size(
            named("|x|", len(self.sets.only_x) + both), named("|y|", len(self.sets.only_y) + both), shared
        )
        yield calc("union", "|x ∪ y|", union, self.union, formula=True)
        yield calc("similarity", "J", shared / named("|x ∪ y|", self.union, "union"), self.similarity, formula=True)
        yield calc(
            "distance", "d", dissimilarity(named("J", self.similarity, "similarity")), self.distance, formula=True
        )
