"""Binning by equal width or equal frequency, and smoothing within the bins."""

from bisect import bisect_left
from collections.abc import Iterator
from itertools import accumulate, pairwise
from random import Random
from typing import Annotated, Literal

from pydantic import Field

from steptrace.algorithms.preparation._sample import WORKED, Sample, in_order, post
from steptrace.errors import InputError
from steptrace.inputs.fields import Numbers, between
from steptrace.inputs.problem import Conventions, Problem
from steptrace.maths.calculation import calc
from steptrace.maths.formula import formula
from steptrace.maths.functions import V
from steptrace.maths.linear import Matrix, Vector
from steptrace.maths.number import Number, ratio
from steptrace.maths.terms import named, term
from steptrace.maths.words import agree, listed, plural, sentences
from steptrace.trace.algorithm import Algorithm
from steptrace.trace.exercise import Ask, Draft, Mistake, Practice
from steptrace.trace.flow import Steps
from steptrace.trace.step import Context, Frames, Record, Step, Working
from steptrace.trace.views import marks, table
from steptrace.trace.views.axes import Axis
from steptrace.trace.views.picture import Frame
from steptrace.trace.views.plot import Plot


class Values(Problem):
    values: Numbers = Field(description="The numbers to put in bins.")
    bins: Annotated[int, between(1, 1000)] = Field(description="How many bins to make.")
    method: Literal["width", "frequency"] = Field(
        "width", description="Bins of equal width, or with equally many values."
    )
    smooth: Literal["none", "mean", "median", "boundary"] = Field(
        "none", description="What replaces each value: its bin's mean, median, or nearer extreme."
    )


class Result(Record):
    bins: Matrix
    smoothed: Matrix


@formula
def bin_width(low: V, high: V, count: V) -> V:
    return (high - low) / count


def edge(low: V, width: V, place: int) -> V:
    return low + place * width


def binning(problem: Values) -> Steps[Result]:
    sample, count = Sample.of(problem.values), problem.bins
    ordered = sample.ordered
    edges: Vector = ()
    yield SortValues(sample)
    if problem.method == "width":
        width = bin_width(ordered[0], ordered[-1], ratio(count)).as_decimal()
        edges = (ordered[0], *(edge(ordered[0], width, place) for place in range(1, count)), ordered[-1])
        yield FindEdges(width, edges, sample)
        cuts = [0, *(bisect_left(ordered, each) for each in edges[1:-1]), len(ordered)]
    else:
        if count > len(sample):
            raise InputError(
                f"bins is {count}, but there {agree(len(sample), 'is', 'are')} only {plural(len(sample), 'value')} to"
                " share out",
                "bins",
            )
        depth, spare = divmod(len(sample), count)
        yield FindDepth(depth, spare, count)
        cuts = [0, *accumulate(depth + (place < spare) for place in range(count))]
    bins = tuple([ordered[start:end] for start, end in pairwise(cuts)])
    yield FillBins(tuple(map(len, bins)), bins, edges, sample)
    if problem.smooth == "none":
        return Result(bins, bins)
    smoothed = tuple([_smoothed(members, problem.smooth) if members else () for members in bins])
    yield SmoothBins(problem.smooth, bins, smoothed)
    return Result(bins, smoothed)


def _smoothed(members: Vector, how: str) -> Vector:
    if how == "boundary":
        low, high = members[0], members[-1]
        return tuple([low if x - low <= high - x else high for x in members])
    return (Sample.of(members).mean if how == "mean" else Sample.of(members).median,) * len(members)


def _members(values: Vector) -> str:
    shown = [*values[:5], "…", values[-1]] if len(values) > WORKED else values
    return ", ".join(map(str, shown)) or "empty"


def _bin_table(name: str, title: str, columns: dict[str, list[str]]) -> Frame:
    lines = list(zip(*columns.values(), strict=True))
    rows = [table.row(f"bin:{place}", [place, *line]) for place, line in enumerate(lines[: table.MOST_ROWS], 1)]
    note = f"The first {len(rows)} of {len(lines)} bins." * (len(rows) < len(lines))
    said = f"Each bin's {listed(columns)}."
    return table.Table(name, title, said, ["bin", *columns], rows, note=note).frame(said)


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
        yield self.sample.line.frame(self.sample.line.description)


class FindEdges(Step):
    kind = "find-edges"
    width: Number
    edges: Vector
    sample: Context[Sample]

    def title(self) -> str:
        return "Find the width and the edges"

    def text(self) -> str:
        if not self.width:
            return f"Every value is {self.edges[0]}, so the range and the width are 0, and all the edges fall together."
        return (
            "Equal-width bins share out the range, however the values lie in it. Cutting it into"
            f" {plural(len(self.edges) - 1, 'part')} gives a width of {self.width}. Step up from the minimum by that"
            f" much: the edges are {listed(self.edges, WORKED)}."
        )

    def working(self) -> Working:
        low, high, count = named("min", self.edges[0]), named("max", self.edges[-1]), len(self.edges) - 1
        yield calc("width", "width", bin_width(low, high, term(count)), self.width, formula=True)
        for place in range(1, min(count, WORKED)):
            yield calc(
                ("edge", place),
                f"end of bin {place}",
                edge(low, named("width", self.width, "width"), place),
                self.edges[place],
            )

    def frames(self) -> Frames:
        shown = self.edges[:: 1 + len(self.edges) // 25]
        posts = [mark for place, at in enumerate(shown) for mark in post(f"edge:{place}", at, f"{at:~}")]
        yield self.sample.line.frame(f"Edges stand at {listed(shown)}.", add=posts)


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


class FillBins(Step):
    kind = "fill-bins"
    counts: tuple[int, ...]
    bins: Context[Matrix]
    edges: Context[Vector]
    """Empty for equal frequency."""
    sample: Context[Sample]

    def title(self) -> str:
        return "Fill the bins"

    def text(self) -> str:
        held = f"The {agree(len(self.counts), 'count is', 'counts are')} {listed(self.counts, WORKED)}."
        if not self.edges:
            split = list(dict.fromkeys(a[-1] for a, b in pairwise(self.bins) if a[-1] == b[0]))
            return sentences(
                "Count along the sorted list, filling each bin in turn, so that bins are narrow where values crowd"
                f" together. {held}",
                bool(split)
                and f"Copies of {listed(split)} fall in different bins, because only position counts; a tool that cuts"
                " by value would keep them together.",
            )
        on_edge = list(
            dict.fromkeys(
                each[0] for each, low in zip(self.bins[1:], self.edges[1:], strict=False) if each and each[0] == low
            )
        )
        empty = [place for place, count in enumerate(self.counts, 1) if not count]
        return sentences(
            f"A bin holds its lower edge but not its upper one, except that the last also holds the maximum. {held}",
            bool(on_edge)
            and f"Notice that {listed(on_edge)} {agree(len(on_edge), 'lies', 'lie')} exactly on an edge, and so in the"
            " bin above it.",
            bool(empty) and f"Nothing falls in {agree(len(empty), 'bin', 'bins')} {listed(empty)}.",
            len(self.counts) > 2
            and self.edges[0] != self.edges[-1]
            and 3 * max(self.counts) > 2 * len(self.sample)
            and "Most values share one bin, as happens with skewed data; equal frequency would tell them apart.",
        )

    def frames(self) -> Frames:
        columns = {"count": list(map(str, self.counts)), "values": list(map(_members, self.bins))}
        if self.edges:
            spans = [f"[{low}, {high})" for low, high in pairwise(self.edges)]
            columns = {"interval": [*spans[:-1], spans[-1][:-1] + "]"], **columns}
        yield _bin_table("bins", "The bins", columns)
        if self.edges:
            names = [str(place) for place in range(1, len(self.counts) + 1)]
            said = f"A histogram with the counts {listed(self.counts, WORKED)}."
            bars = marks.bars("counts", [f"bin:{name}" for name in names], self.counts)
            yield Plot(
                "histogram",
                "Values in each bin",
                said,
                Axis("bin", names=names),
                Axis("count", low=0, whole=True),
                [bars],
                height=200,
            ).frame(said)
        else:
            spans_drawn: list[marks.Mark] = []
            for place, each in enumerate(self.bins[:WORKED], 1):
                low, high = each[0], each[-1]
                spans_drawn.append(marks.polygon(f"bin:{place}", [low, high, high, low], [-0.12, -0.12, 0.7, 0.7]))
                spans_drawn.append(
                    marks.label(f"bin:{place}:text", ((low + high) / 2, 0.7), f"bin {place}", side="above")
                )
            yield self.sample.line.frame("A box runs from each bin's least value to its greatest.", add=spans_drawn)


class SmoothBins(Step):
    kind = "smooth-bins"
    by: str
    bins: Context[Matrix]
    smoothed: Context[Matrix]

    def title(self) -> str:
        return f"Smooth by bin {'boundaries' if self.by == 'boundary' else self.by + 's'}"

    def text(self) -> str:
        pairs = [pair for old, new in zip(self.bins, self.smoothed, strict=True) for pair in zip(old, new, strict=True)]
        old, new = max(pairs, key=lambda pair: abs(pair[0] - pair[1]))
        how = {
            "mean": "replace each value by its bin's mean, which keeps the bin's total",
            "median": "replace each value by its bin's median, which one extreme member cannot drag",
            "boundary": "move each value to the nearer of its bin's least and greatest values",
        }[self.by]
        midway = [
            x
            for each in self.bins
            for x in each
            if self.by == "boundary" and each[0] < x and x - each[0] == each[-1] - x
        ]
        return sentences(
            f"Small differences within a bin are taken to be noise, so {how}.",
            "Here nothing moves." if old == new else f"The largest move is from {old} to {new}.",
            bool(midway)
            and f"There is a tie for {listed(dict.fromkeys(midway))}, exactly midway, and the lower boundary takes it.",
        )

    def working(self) -> Working:
        for place, (members, new) in enumerate(zip(self.bins[:WORKED], self.smoothed, strict=False), 1):
            if members and self.by != "boundary":
                sample = Sample.of(members)
                working = sample.mean_working() if self.by == "mean" else sample.working_at(sample.middle)
                yield calc((self.by, place), f"{self.by} of bin {place}", working, new[0])
            elif len(members) > 2:
                yield calc(
                    ("midpoint", place),
                    f"midpoint of bin {place}",
                    (term(members[0]) + members[-1]) / 2,
                    ((members[0] + members[-1]) / 2).as_decimal(),
                )

    def frames(self) -> Frames:
        yield _bin_table(
            "smoothed",
            "Smoothing",
            {"values": list(map(_members, self.bins)), "smoothed values": list(map(_members, self.smoothed))},
        )
        plot = Sample.of([x for each in self.smoothed for x in each]).number_line("after", "After smoothing")
        yield plot.frame(
            f"After smoothing, the values pile up at each bin's {'two ends' if self.by == 'boundary' else self.by}."
        )


def conventions(problem: Values, result: Result) -> Conventions:
    if problem.method == "width":
        low, high = min(problem.values), max(problem.values)
        width = bin_width(low, high, ratio(problem.bins))
        moved = [
            each[0]
            for place, each in enumerate(result.bins)
            if place and width and each and each[0] == edge(low, width, place)
        ]
        other = f" With (low, high], as in pandas.cut, {listed(moved)} would be one bin lower." if moved else ""
        yield "edges", f"Bins are [low, high), and the last is closed, as in NumPy's histogram.{other}"
    else:
        yield "remainder", "Bins are filled by position, and earlier bins take any remainder."
    if problem.smooth == "boundary":
        yield "boundary", "A bin's boundaries are its least and greatest values. A value midway goes to the lower."


def conclusion(problem: Values, result: Result) -> str:
    def shown(bins: Matrix) -> str:
        return listed([f"({_members(each)})" for each in bins])

    smoothed = f" Smoothing gives {shown(result.smoothed)}." * (problem.smooth != "none")
    return f"The {agree(problem.bins, 'bin is', 'bins are')} {shown(result.bins)}.{smoothed}"


def asks(problem: Values, result: Result) -> Iterator[Ask]:
    if problem.method == "width":
        yield Ask("width", "How wide is each bin?", "Share the range equally.")
    if 0 < len(first := result.bins[0]) <= WORKED:
        yield Ask(
            ("result", "bins", 0),
            "Which values go in the first bin, in order?",
            "Sort them, and find where the bin ends.",
            before="fill-bins",
        )
        if problem.smooth in ("mean", "median"):
            yield Ask(
                (problem.smooth, 1),
                f"What does {first[0]} become after smoothing?",
                "Use only the values in its own bin.",
            )
        elif problem.smooth == "boundary":
            yield Ask(
                ("result", "smoothed", 0),
                "What does the first bin hold after smoothing?",
                "Compare each value's distances to the two ends of its bin.",
                before="smooth-bins",
            )


def draft(random: Random) -> Draft:
    low, width = random.randint(2, 9), random.choice((8, 10, 12))
    values = [low, low + 3 * width, low + width, *random.sample(range(low + 1, low + 3 * width), 6)]
    random.shuffle(values)
    method, smooth = random.choice(("width", "frequency")), random.choice(("mean", "median"))
    edges = " A value on an edge goes in the bin above." * (method == "width")
    statement = f"Put {listed(values, 9)} in 3 bins of equal {method}, and smooth them by bin {smooth}s.{edges}"
    return Draft(statement, {"values": values, "bins": 3, "method": method, "smooth": smooth})


def suits(problem: Values, result: Result) -> bool:
    return len(set(problem.values)) == 9 and len(result.bins[0]) > 2 and result.smoothed[0][0].d <= 2


MISTAKES: list[Mistake[Values]] = [
    Mistake(
        "width-for-frequency",
        "That is the other kind of bin. Equal width shares out the range, and equal frequency shares out the values.",
        "fill-bins",
        lambda problem: {"method": "width" if problem.method == "frequency" else "frequency"},
    ),
    Mistake(
        "not-sorted",
        "That takes the values as they were given. Sort them first.",
        "sort-values",
        lambda problem: {} if problem.method == "frequency" else None,
        {in_order: lambda values: values},
    ),
    Mistake(
        "width-from-max",
        "That divides the maximum. Divide the range, max − min.",
        "find-edges",
        swaps={bin_width: lambda _, high, count: high / count},
    ),
]

ALGORITHM = Algorithm(
    title="Binning",
    summary="Groups numbers into bins of equal width or equal frequency, and smooths them within each bin.",
    formula="width = (max − min)/k, depth = n/k",
    terms={
        "bin": "A group of values that are neighbours in size.",
        "edge": "Where one bin ends and the next begins.",
        "depth": "The number of values in a bin.",
        "smoothing": "Replacing values by one that stands for their bin, to remove noise.",
    },
    references=["Han, Kamber and Pei, Data Mining: Concepts and Techniques, 3rd edition, Morgan Kaufmann, 2011"],
    examples={
        "equal-width": {"values": [23, 5, 12, 35, 8, 19, 27, 14, 31], "bins": 3, "smooth": "mean"},
        "equal-frequency": {
            "values": [3, 7, 8, 13, 20, 20, 22, 26, 30, 41],
            "bins": 3,
            "method": "frequency",
            "smooth": "boundary",
        },
        "on-an-edge": {"values": [0.1, 0.2, 0.3, 0.4, 0.6, 0.7], "bins": 3},
        "skewed": {"values": [2, 3, 5, 6, 8, 9, 92], "bins": 3, "smooth": "median"},
    },
    problem=Values,
    result=Result,
    work=binning,
    steps=[SortValues, FindEdges, FindDepth, FillBins, SmoothBins],
    conclusion=conclusion,
    conventions=conventions,
    practice=Practice(asks, MISTAKES, draft, suits),
)
