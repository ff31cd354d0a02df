"""Measures that compare the clusters with the true classes."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import comb

from steptrace.maths.calculation import calc
from steptrace.maths.formula import formula
from steptrace.maths.functions import V, total
from steptrace.maths.number import Number, number
from steptrace.maths.terms import Term, named, term, terms
from steptrace.maths.words import listed, plural, rows_word, sentences, spoken
from steptrace.trace.step import Context, Frames, Step, Working
from steptrace.trace.views import table

_TERMS = 12


@formula
def purity_of(majorities: Sequence[V], sizes: Sequence[V]) -> V:
    return total(majorities) / total(sizes)


@formula
def rand_index(together: V, apart: V, pairs: V) -> V:
    return (together + apart) / pairs


def _pairs(sizes: Iterable[int]) -> list[int]:
    return [comb(size, 2) for size in sizes if size > 1]


def _sum(counts: Sequence[int]) -> Term:
    return total(terms(counts)) if 0 < len(counts) <= _TERMS else term(sum(counts))


@dataclass(frozen=True, eq=False)
class Crossing:
    labels: Sequence[str]
    truth: Sequence[str]

    @cached_property
    def cells(self) -> Counter[tuple[str, str]]:
        return Counter(zip(self.labels, self.truth, strict=True))

    @cached_property
    def sizes(self) -> Counter[str]:
        return Counter(self.labels)

    @cached_property
    def majorities(self) -> dict[str, tuple[str, int]]:
        found = dict.fromkeys(self.sizes, ("", 0))
        for (label, truth), count in self.cells.items():
            if count > found[label][1]:
                found[label] = truth, count
        return found

    def purity(self) -> Purity:
        return Purity(
            purity_of([number(count) for _, count in self.majorities.values()], list(map(number, self.sizes.values()))),
            self,
        )

    def rand(self) -> Rand:
        pairs = comb(len(self.labels), 2)
        both, clustered, classed = (
            sum(_pairs(each.values())) for each in (self.cells, self.sizes, Counter(self.truth))
        )
        apart = pairs - clustered - classed + both
        index = rand_index(number(both), number(apart), number(pairs)) if pairs else None
        return Rand(index, both, clustered - both, classed - both, apart, self)


class Purity(Step):
    kind = "purity"
    purity: Number
    crossing: Context[Crossing]

    def title(self) -> str:
        return "Find the purity"

    def text(self) -> str:
        found = self.crossing
        each = listed(
            [
                f"{count} of {found.sizes[label]} in {spoken(label)} ({truth})"
                for label, (truth, count) in found.majorities.items()
            ],
            5,
        )
        return (
            f"Give each cluster its commonest true class, and count the {rows_word()} that this gets right: {each}. So"
            f" the purity {self.purity:=}. It flatters small clusters: one for every {rows_word(1)} would score 1."
        )

    def working(self) -> Working:
        yield calc(
            "purity",
            "purity",
            _sum([count for _, count in self.crossing.majorities.values()]) / len(self.crossing.labels),
            self.purity,
        )

    def frames(self) -> Frames:
        found = self.crossing
        labels, classes = (
            list(found.sizes)[: table.MOST_ROWS],
            list(dict.fromkeys(found.truth))[: table.MOST_COLUMNS - 2],
        )
        lines = [
            table.row(str(place), [label, *[found.cells[label, each] for each in classes], found.sizes[label]])
            for place, label in enumerate(labels)
        ]
        chosen = [
            table.cell(str(place), classes.index(top) + 1)
            for place, label in enumerate(labels)
            if (top := found.majorities[label][0]) in classes
        ]
        whole = len(labels) == len(found.sizes) and len(classes) == len(set(found.truth))
        said = "How many of each class each cluster holds, with its commonest marked."
        yield table.Table(
            "crossing",
            "Clusters against classes",
            said,
            ["cluster", *classes, "all"],
            lines,
            note="" if whole else "The first clusters and classes.",
        ).frame(said, chosen=chosen)


class Rand(Step):
    kind = "rand-index"
    rand: Number | None
    together: int
    wrongly_together: int
    wrongly_apart: int
    apart: int
    crossing: Context[Crossing]

    def title(self) -> str:
        return "Find the Rand index"

    def text(self) -> str:
        if self.rand is None:
            return f"The Rand index counts pairs, and one {rows_word(1)} makes none, so it is undefined."
        return sentences(
            f"Judge every pair of {rows_word()}: it should share a cluster exactly when it shares a class.",
            f"A group of m {rows_word()} holds m(m − 1)/2 pairs. Those inside a cell of the table of clusters against"
            " classes are rightly joined (TP). The rest inside a cluster are wrongly joined (FP), the rest inside a"
            " class are wrongly parted (FN), and all others are rightly parted (TN).",
            f"Of {plural(comb(len(self.crossing.labels), 2), 'pair')}, the clusters rightly join {self.together} and"
            f" rightly part {self.apart}, so the Rand index {self.rand:=}.",
            self.apart > 2 * self.together
            and "Most of that comes from pairs kept apart, which even random clusters would often get right.",
        )

    def working(self) -> Working:
        if self.rand is None:
            return
        found, size = self.crossing, len(self.crossing.labels)
        pairs, both = named("pairs", comb(size, 2), "pairs"), named("TP", self.together, "together")
        yield calc("pairs", "pairs", term(size) * (size - 1) / 2)
        yield calc("together", "TP", _sum(_pairs(found.cells.values())))
        yield calc("wrongly-together", "FP", _sum(_pairs(found.sizes.values())) - both)
        yield calc("wrongly-apart", "FN", _sum(_pairs(Counter(found.truth).values())) - both)
        yield calc(
            "apart",
            "TN",
            pairs
            - both
            - named("FP", self.wrongly_together, "wrongly-together")
            - named("FN", self.wrongly_apart, "wrongly-apart"),
            formula=True,
        )
        yield calc("rand", "Rand", rand_index(both, named("TN", self.apart, "apart"), pairs), self.rand, formula=True)

    def frames(self) -> Frames:
        lines = [
            table.row("same", ["same cluster", f"TP = {self.together}", f"FP = {self.wrongly_together}"]),
            table.row("other", ["different clusters", f"FN = {self.wrongly_apart}", f"TN = {self.apart}"]),
        ]
        said = f"The clusters and the classes agree on {plural(self.together + self.apart, 'pair')}."
        yield table.Table("pairs", "The pairs", said, ["", "same class", "different classes"], lines).frame(
            said, chosen=[table.cell("same", 1), table.cell("other", 2)]
        )
