"""The search for splits, within a limit on the work of all the trees together."""

from collections.abc import Sequence

from steptrace.algorithms.common.effort import MOST_EFFORT, spend
from steptrace.algorithms.trees._criteria import Rows, Tally
from steptrace.algorithms.trees._search import Screening, Search
from steptrace.algorithms.trees._splits import MOST_SUBSET_VALUES, Contest, Groupings, Split
from steptrace.errors import InputError
from steptrace.inputs.column import Column
from steptrace.maths.words import plural

MOST_GROWING = MOST_EFFORT * 2 // 3
"""The rest is for the votes on the rows that each tree left out."""


class ForestSearch(Search):
    spent = 0.0

    def _spend(self, effort: float) -> None:
        self.spent += effort
        spend(effort)
        if self.spent > 1.1 * MOST_GROWING:
            raise InputError("the trees grow past the limit on work. Set max_depth, or use fewer rows", "max_depth")

    def check(self, grown: int, trees: int) -> None:
        """Refuses as soon as the trees so far show that the rest would be too much."""
        if grown < trees and self.spent * trees > MOST_GROWING * grown:
            allowed = max(1, int(0.9 * MOST_GROWING * grown / self.spent))
            raise InputError(
                f"{trees} trees of this size are past the limit on work, which allows about {plural(allowed, 'tree')}."
                " Use fewer, or set max_depth",
                "trees",
            )

    def screen(self, nodes: Sequence[Rows], tallies: Sequence[Tally]) -> Sequence[Screening]:
        classes = max(len(tally) - tally.count(0) for tally in tallies) if self.criterion.classes else 2
        each = sum(map(len, nodes)) * (0.03 + 0.02 * classes) + 1.5 * len(nodes)
        self._spend(sum(100 + 15 * classes + len(ruler.columns) * each for ruler in self.rulers))
        for column in self.to_screen(len(nodes)):
            batches = min(len(column.levels), len(nodes), 20)
            partings = 2 ** min(len(column.levels), MOST_SUBSET_VALUES) if self.sorter.binary else 0
            scoring = sum(min(partings, len(rows) ** 2) for rows in nodes) * 0.02 * classes
            self._spend(50 + batches * (50 + 15 * classes) + 2 * each + scoring)
        return super().screen(nodes, tallies)

    def contest(self, rows: Rows, tally: Tally, features: Sequence[Column], screening: Screening) -> Contest:
        found = super().contest(rows, tally, features, screening)
        # Of the features that floats have scored, about one is worked exactly.
        exact = [c for c in features if not c.numeric and c.name not in screening]
        exact += [c for c in features if not c.numeric and c.name in screening][:1]
        values = sum(len(rows) / 6 + 3 * len(column.levels) for column in exact)
        counts = [each.count for each in found.candidates if isinstance(each, Groupings)]
        groupings = sum(count * (30 + min(count, 100)) for count in counts)
        self._spend((50 if self.criterion.classes else 80) + len(rows) + values + groupings)
        return found

    def parts(self, split: Split, rows: Rows) -> Sequence[Rows]:
        if split.at:  # Its rows are a view of a whole level's, in every feature, which each tree would keep alive.
            split.at = split.at._replace(rows=split.at.rows.copy())
        return super().parts(split, rows)
