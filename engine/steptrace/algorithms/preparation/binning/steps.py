"""The steps of binning."""

from itertools import pairwise

from steptrace.algorithms.preparation._pictures import WORKED, NumberLine, post, short_table
from steptrace.algorithms.preparation._sample import Sample
from steptrace.maths.calculation import calc
from steptrace.maths.formula import formula
from steptrace.maths.functions import V, ceil
from steptrace.maths.linear import Matrix, Vector
from steptrace.maths.number import Number
from steptrace.maths.terms import named, term
from steptrace.maths.words import agree, listed, plural, sentences
from steptrace.trace.step import Context, Frames, Step, Working
from steptrace.trace.views import marks
from steptrace.trace.views.axes import Axis
from steptrace.trace.views.picture import Frame
from steptrace.trace.views.plot import Plot


@formula
def bin_width(low: V, high: V, count: V) -> V:
    return (high - low) / count


def edge(low: V, width: V, place: int) -> V:
    return low + place * width


def members_of(values: Vector) -> str:
    shown = [*values[:5], "…", values[-1]] if len(values) > WORKED else values
    return ", ".join(map(str, shown)) or "empty"


def in_brackets(bins: Matrix) -> str:
    return listed([f"({members_of(each)})" for each in bins], 10)


def on_edges(bins: Matrix, edges: Vector) -> list[Number]:
    """The values that lie exactly where two bins meet."""
    return [each[0] for each, low in zip(bins[1:], edges[1:], strict=False) if each and edges[0] < each[0] == low]


def bin_table(name: str, title: str, columns: dict[str, list[str]]) -> Frame:
    picture = short_table(name, title, "bin", columns)
    return picture.frame(picture.description)


def _edge_frame(sample: Sample, edges: Vector) -> Frame:
    shown = edges[:: 1 + len(edges) // 12]
    posts = [mark for place, at in enumerate(shown) for mark in post(f"edge:{place}", at, f"{at:~}")]
    which = "Edges" if len(shown) == len(edges) else "Some of the edges"
    line = NumberLine("edges", "The edges", "value", sample.ordered, (edges[0], edges[-1]))
    return line.frame(f"{which} stand at {listed(shown)}.", posts)


class SortValues(Step):
    kind = "sort-values"
    sample: Context[Sample]

    def title(self) -> str:
        return "Sort the values"

    def text(self) -> str:
        ordered = self.sample.ordered
        found = (
            listed(ordered, 20)
            if len(ordered) <= 20
            else f"the {len(ordered)} values run from {ordered[0]} to {ordered[-1]}"
        )
        return f"A bin gathers values that are next to each other in size, so put them in order: {found}."

    def frames(self) -> Frames:
        yield self.sample.line.frame()


class FindEdges(Step):
    kind = "find-edges"
    width: Number
    edges: Vector
    sample: Context[Sample]
    given: Context[bool]
    """Whether the width was given."""

    def title(self) -> str:
        return "Find the edges" if self.given else "Find the width and the edges"

    def text(self) -> str:
        if self.given:
            return (
                f"Step up from the minimum by the given width, {self.width}, until the maximum is covered. That takes"
                f" {plural(len(self.edges) - 1, 'bin')}, with the edges {listed(self.edges, WORKED)}."
            )
        if not self.width:
            return f"Every value is {self.edges[0]}, so the range and the width are 0, and all the edges fall together."
        return (
            "Equal-width bins share out the range, however the values lie in it. Cutting it into"
            f" {plural(len(self.edges) - 1, 'part')} gives a width of {self.width}. Step up from the minimum by that"
            f" much: the edges are {listed(self.edges, WORKED)}."
        )

    def working(self) -> Working:
        low, high, count = named("min", self.edges[0]), named("max", self.edges[-1]), len(self.edges) - 1
        yield calc(
            "width", "width", self.width if self.given else bin_width(low, high, term(count)), self.width, formula=True
        )
        for place in range(1, min(count + self.given, WORKED)):
            yield calc(
                ("edge", place),
                f"end of bin {place}",
                edge(low, named("width", self.width, "width"), place),
                self.edges[place],
            )

    def frames(self) -> Frames:
        yield _edge_frame(self.sample, self.edges)


class FindDepth(Step):
    kind = "find-depth"
    depth: int
    remainder: int
    count: Context[int]

    def title(self) -> str:
        return "Find how many go in each bin"

    def text(self) -> str:
        takers = "bin takes" if self.remainder == 1 else f"{self.remainder} bins each take"
        return sentences(
            "Equal-frequency bins share out the values, however far apart they lie. Each gets"
            f" {plural(self.depth, 'value')}.",
            self.remainder > 0 and f"That leaves {self.remainder} over, so the first {takers} one more.",
        )

    def working(self) -> Working:
        yield calc(
            "depth",
            "depth",
            named("n", self.depth * self.count + self.remainder) / named("bins", self.count),
            formula=True,
        )


class CountBins(Step):
    kind = "count-bins"
    full: int
    remainder: int
    depth: Context[int]

    def title(self) -> str:
        return "Find how many bins there are"

    def text(self) -> str:
        return sentences(
            f"The depth says that a bin holds {plural(self.depth, 'value')}, so the values fill"
            f" {plural(self.full, 'bin')}.",
            self.remainder > 0 and f"That leaves {self.remainder} over, for a last bin that is not full.",
        )

    def working(self) -> Working:
        size = named("n", self.full * self.depth + self.remainder)
        yield calc("bins", "bins", ceil(size / named("depth", self.depth)), formula=True)


class FillBins(Step):
    kind = "fill-bins"
    counts: tuple[int, ...]
    bins: Context[Matrix]
    edges: Context[Vector | None]
    sample: Context[Sample]

    def title(self) -> str:
        return "Fill the bins"

    def text(self) -> str:
        if len(self.sample) <= 30:
            held = f"That gives {in_brackets(self.bins)}."
        else:
            held = f"The {agree(len(self.counts), 'count is', 'counts are')} {listed(self.counts, WORKED)}."
        if self.edges is None:
            split = list(dict.fromkeys(a[-1] for a, b in pairwise(self.bins) if a[-1] == b[0]))
            return sentences(
                f"Count along the sorted list, filling each bin in turn. {held}",
                bool(split)
                and f"Copies of {listed(split)} fall in different bins, because only position counts; a tool that cuts"
                " by value would keep them together.",
            )
        level, fullest = on_edges(self.bins, self.edges), max(self.bins, key=len)
        empty = [place for place, count in enumerate(self.counts, 1) if not count]
        crowded = len(self.bins) > 2 and 3 * len(fullest) > 2 * len(self.sample) and fullest[0] != fullest[-1]
        return sentences(
            f"A bin holds its lower edge but not its upper one, except that the last holds both. {held}",
            bool(level)
            and f"Notice that {listed(level)} {agree(len(level), 'lies', 'each lie')} exactly on an edge, and so in"
            " the bin above it.",
            bool(empty) and f"Nothing falls in {agree(len(empty), 'bin', 'bins')} {listed(empty)}.",
            crowded and "Most values share one bin; bins of equal frequency would spread them out.",
        )

    def frames(self) -> Frames:
        columns = {"count": list(map(str, self.counts)), "values": list(map(members_of, self.bins))}
        if self.edges is None:
            yield bin_table("bins", "The bins", columns)
            yield self._boxes()
        else:
            spans = [f"[{low}, {high})" for low, high in pairwise(self.edges)]
            yield bin_table("bins", "The bins", {"interval": [*spans[:-1], spans[-1][:-1] + "]"], **columns})
            yield self._histogram(self.edges)

    def _histogram(self, edges: Vector) -> Frame:
        said = f"A histogram with the counts {listed(self.counts, WORKED)}."
        ids = [f"bin:{place}" for place in range(1, len(edges))]
        bars = marks.bars("counts", ids, self.counts) | {"x": marks.floats(edges[:-1]), "x2": marks.floats(edges[1:])}
        axes = Axis("value"), Axis("count", low=0, whole=True)
        return Plot("histogram", "Values in each bin", said, *axes, [bars], height=200).frame(said)

    def _boxes(self) -> Frame:
        drawn: list[marks.Mark] = []
        for place, each in enumerate(self.bins[:WORKED], 1):
            low, high = each[0], each[-1]
            drawn.append(marks.polygon(f"bin:{place}", [low, high, high, low], [0.6, 0.6, 0.9, 0.9]))
            name = f"bin {place}" if len(self.bins) < 5 else str(place)
            drawn.append(marks.label(f"bin:{place}:text", ((low + high) / 2, 0.9), name, side="above"))
        return self.sample.line.frame("A box runs from each bin's least value to its greatest.", drawn)
