"""The step that smooths the values in each bin."""

from steptrace.algorithms.common.winners import foremost
from steptrace.algorithms.preparation._pictures import WORKED, NumberLine
from steptrace.algorithms.preparation._sample import Sample
from steptrace.algorithms.preparation.binning.steps import bin_table, members_of
from steptrace.maths.calculation import calc
from steptrace.maths.linear import Matrix
from steptrace.maths.terms import term
from steptrace.maths.words import listed, sentences
from steptrace.trace.step import Context, Frames, Step, Working


class SmoothBins(Step):
    kind = "smooth-bins"
    by: str
    bins: Context[Matrix]
    smoothed: Context[Matrix]

    def title(self) -> str:
        return f"Smooth by bin {'boundaries' if self.by == 'boundary' else self.by + 's'}"

    def text(self) -> str:
        pairs = [pair for old, new in zip(self.bins, self.smoothed, strict=True) for pair in zip(old, new, strict=True)]
        moves = list(dict.fromkeys(pairs))
        place, joint = foremost(abs(old - new) for old, new in moves)
        old, new = moves[place]
        how = {
            "mean": "replace each value by its bin's mean, which keeps the bin's total",
            "median": "replace each value by its bin's median, the middle of its sorted values",
            "boundary": (
                "move each value to the nearer of its bin's least and greatest values: down from below the midpoint,"
                " and up from above it"
            ),
        }[self.by]
        midway = [
            x
            for each in self.bins
            for x in each
            if self.by == "boundary" and each[0] < x and x - each[0] == each[-1] - x
        ]
        return sentences(
            f"Small differences within a bin are taken to be noise, so {how}.",
            "Here nothing moves." if old == new else f"The {joint}largest move is from {old} to {new}.",
            bool(midway)
            and f"There is a tie for {listed(dict.fromkeys(midway))}, exactly midway, and the lower boundary takes it.",
        )

    def working(self) -> Working:
        for place, (members, new) in enumerate(zip(self.bins[:WORKED], self.smoothed, strict=False), 1):
            if members and self.by != "boundary":
                sample = Sample.of(members)
                working = sample.mean_working() if self.by == "mean" else sample.working_at(sample.middle)
                yield calc((self.by, place), f"{self.by} of bin {place}", working, new[0])
            elif len(members) > 2 and members[0] != members[-1]:
                yield calc(
                    ("midpoint", place),
                    f"midpoint of bin {place}",
                    (term(members[0]) + members[-1]) / 2,
                    ((members[0] + members[-1]) / 2).as_decimal(),
                )

    def frames(self) -> Frames:
        yield bin_table(
            "smoothed",
            "Smoothing",
            {"values": list(map(members_of, self.bins)), "smoothed values": list(map(members_of, self.smoothed))},
        )
        after = tuple([x for each in self.smoothed for x in each])
        yield NumberLine("after", "After smoothing", "value", after).frame(
            f"After smoothing, the values pile up at each bin's {'two ends' if self.by == 'boundary' else self.by}."
        )
