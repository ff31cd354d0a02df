"""The steps that score the splits of one node."""

from collections.abc import Sequence
from functools import cached_property

from pydantic import computed_field

from steptrace.algorithms.trees._criteria import Criterion, Tally, gain, gain_ratio, weighted
from steptrace.algorithms.trees._measures import entropy, share_terms
from steptrace.algorithms.trees._splits import MOST_SUBSET_VALUES, Candidates, Contest, Split
from steptrace.maths.calculation import apart, calc
from steptrace.maths.functions import abridged
from steptrace.maths.names import Name
from steptrace.maths.number import Number
from steptrace.maths.terms import named
from steptrace.maths.words import agree, column_name, listed, plural, rows, rows_word, sentences
from steptrace.trace.flow import Skipped, Steps, each, fold
from steptrace.trace.step import Context, Frames, Step, Working
from steptrace.trace.views import table
from steptrace.trace.views.picture import Frame

_MOST_BRANCHES = 8
_MOST_CANDIDATES = 13


class MeasureNode(Step):
    kind = "measure-impurity"
    criterion: Context[Criterion]
    tally: Context[Tally]

    @computed_field  # type: ignore[prop-decorator]
    @property
    def impurity(self) -> Number:
        return self.criterion.impurity(self.tally)

    def title(self) -> str:
        return f"Find the {self.criterion.measure} before splitting"

    def text(self) -> str:
        criterion, size = self.criterion, self.criterion.size(self.tally)
        held = (
            f"The {rows(size)} {agree(size, 'is', 'are')} {criterion.mix(self.tally)}"
            if criterion.classes
            else f"The target has {criterion.mix(self.tally)} over the {rows(size)}"
        )
        if not self.impurity:
            return f"{held}. The {criterion.measure} is already 0, so no split can gain anything."
        return f"{held}. A split is worth as much as it lowers the {criterion.measure}, so this is the figure to beat."

    def working(self) -> Working:
        criterion = self.criterion
        yield calc(
            "impurity", criterion.symbol, criterion.working(self.tally), self.impurity, formula=not criterion.classes
        )


class TryFeature(Step):
    kind = "try-feature"
    feature: str
    candidates: Context[Candidates]

    @property
    def split(self) -> Split:
        return self.candidates.leaders[0]

    @computed_field
    def threshold(self) -> Number | None:
        return self.split.threshold

    @computed_field
    def score(self) -> Number:
        return self.split.score

    @cached_property
    def filled(self) -> list[tuple[int, Tally, Number]]:
        """The branches that have rows: place, tally and impurity."""
        criterion = self.split.criterion
        return [
            (place, child, criterion.impurity(child))
            for place, child in enumerate(self.split.children)
            if criterion.size(child)
        ]

    def title(self) -> str:
        return f"Try {column_name(self.feature)}"

    def _search(self) -> str:
        split, count, smallest = self.split, self.candidates.count, self.candidates.smallest
        allowed = f" that {agree(count, 'leaves', 'leave')} at least {rows(smallest)} in each branch" * (smallest > 1)
        if split.threshold is not None:
            if count == 1:
                only = allowed or " to try"
                return f"There is only one cut{only}, at {split.cut}, midway between the values on either side."
            return (
                f"Only a cut between two neighbouring values changes anything, so try {count:,} midpoints{allowed}."
                f" The best is {split.cut}."
            )
        if count == 1:
            return ""
        if sum(map(len, split.groups)) > MOST_SUBSET_VALUES:
            return (
                f"Only a parting that is as one-sided as its size allows can be best, so try {count:,}{allowed}."
                " The best is worked here."
            )
        return f"There are {count} ways to part the values in two{allowed}. The best is worked here."

    def text(self) -> str:
        split, criterion = self.split, self.split.criterion
        parts = [
            f"{split.quoted[place]} has {criterion.mix(child)}" for place, child, _ in self.filled[:_MOST_BRANCHES]
        ]
        pure = [split.quoted[place] for place, _, impurity in self.filled if not impurity]
        return sentences(
            self._search(),
            len(self.candidates.leaders) > 1
            and f"It ties with {plural(len(self.candidates.leaders) - 1, 'other')}, and wins by coming first.",
            f"Branch {'; '.join(parts)}{'; and so on' * (len(self.filled) > _MOST_BRANCHES)}.",
            (
                "Every branch is pure."
                if len(pure) == len(self.filled)
                else bool(pure) and f"A pure branch ({listed(pure)}) has {criterion.measure} 0."
            ),
            f"Weighting each branch by its share of the {rows_word()}, the {criterion.score} is {split.score}.",
        )

    def working(self) -> Working:
        split, criterion, feature, name = self.split, self.split.criterion, self.feature, column_name(self.feature)
        parts = []
        for place, child, impurity in self.filled[:_MOST_BRANCHES]:
            key, label = ("branch", feature, place + 1), Name(f"{criterion.symbol}({{}})", split.branches[place])
            yield calc(key, label, criterion.working(child) if impurity else impurity, impurity)
            parts.append(named(label, impurity, key))
        shares, after = (
            share_terms([criterion.size(child) for _, child, _ in self.filled]),
            split.after,
        )
        working = weighted(shares[: len(parts)], parts)
        if len(parts) < len(shares):
            working = abridged([working], after, len(shares) - len(parts))
        yield calc(("weighted", feature), Name(f"weighted {criterion.symbol}({{}})", name), working, after)
        drop = gain(split.before, after)
        working = gain(
            named(criterion.symbol, split.before, "impurity"), named("weighted", after, ("weighted", feature))
        )
        yield calc(("gain", feature), Name("gain({})", name), working, drop)
        if criterion.name == "gain-ratio":
            information, ref = criterion.split_information(split.children), ("split-information", feature)
            yield calc(ref, Name("split information({})", name), entropy(shares, 2), information)
            working = gain_ratio(named("gain", drop, ("gain", feature)), named("split", information, ref))
            yield calc(("gain-ratio", feature), Name("gain ratio({})", name), working, split.score)

    def frames(self) -> Frames:
        if self.candidates.count > 1:
            yield self._all_candidates()
        else:
            yield self._branches()

    def _branches(self) -> Frame:
        split, criterion, name = self.split, self.split.criterion, column_name(self.feature)
        classes = criterion.classes[: table.MOST_COLUMNS - 2]
        lines = [
            table.row(
                f"branch:{place}",
                [
                    split.branches[place],
                    *(child[: len(classes)] if classes else (child[0], criterion.mean(child))),
                    impurity,
                ],
            )
            for place, child, impurity in self.filled[: table.MOST_ROWS]
        ]
        columns = [name, *(classes or (rows_word(), "mean")), criterion.symbol]
        said = f"What each branch of {name} holds, and its {criterion.measure}."
        pure = [f"branch:{place}" for place, _, impurity in self.filled[: table.MOST_ROWS] if not impurity]
        return table.Table("branches", f"The branches of {name}", said, columns, lines).frame(said, chosen=pure)

    def _all_candidates(self) -> Frame:
        chosen, count = self.split, self.candidates.count
        criterion, name = chosen.criterion, column_name(self.feature)
        splits = self.candidates.notable(_MOST_CANDIDATES if count <= 2 * _MOST_CANDIDATES else 5)
        lines = [
            table.row(
                f"cut:{place}",
                [split.branches[0], *map(criterion.mix, split.children), f"{split.after:~}", f"{split.score:~}"],
            )
            for place, split in enumerate(splits)
        ]
        columns = [name, "these", "the others", f"weighted {criterion.symbol}", criterion.score]
        said = f"Each way to split on {name}, with its {criterion.score}. The best is {chosen.branches[0]}."
        note = f"The best {len(splits)} of {count}." * (len(splits) < count)
        best = [f"cut:{place}" for place, split in enumerate(splits) if split.branches == chosen.branches]
        return table.Table("candidates", f"Candidates for {name}", said, columns, lines, note=note).frame(
            said, chosen=best
        )


class MoreFeatures(Step):
    kind = "more-features"
    skipped: Context[Skipped]

    def title(self) -> str:
        return f"Try {self.skipped.size} more features"

    def text(self) -> str:
        first, last = column_name(self.skipped.first.feature), column_name(self.skipped.last.feature)
        return f"The features from {first} to {last} are scored in the same way."


def scoring(contest: Contest) -> Steps[None]:
    yield MeasureNode(contest.criterion, contest.tally)
    tries = each(*[TryFeature(candidates.feature, candidates) for candidates in contest.candidates])
    yield from tries if len(contest.candidates) <= 8 else fold(tries, MoreFeatures, first=7)


def verdict_on(contest: Contest) -> str:
    """Which feature wins, and by how much."""
    best, criterion = contest.winners[0], contest.criterion
    name = column_name(best.feature) + ("" if best.threshold is None else f" at {best.cut}")
    others: Sequence[Split] = [each.leaders[0] for each in contest.candidates if each.feature != best.feature]
    if len(contest.winners) > 1:
        tied = listed(column_name(split.feature) for split in contest.winners)
        said = f"There is a tie between {tied}, with the {criterion.score} {best.score}; {name} wins by coming first."
    elif others:
        second = max(others, key=lambda split: split.score.f)
        top, lower = apart(best.score, second.score)
        said = (
            f"The highest {criterion.score} is {top}, for {name}; next is {column_name(second.feature)} with {lower}."
        )
    else:
        said = f"Only {column_name(best.feature)} can split here, and {name} gives the {criterion.score} {best.score}."
    if contest.impurity and not best.score:
        again = bool(others) or contest.candidates[0].count > 1
        said += (
            " None of these splits gains anything, but a mixed node is split all the same: in XOR, only the next split"
            " gains."
            if again
            else " It gains nothing, but a mixed node is split whenever it can be."
        )
    return said
