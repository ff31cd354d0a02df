import numpy as np

from steptrace.algorithms.clustering._choosing import SEEDING
from steptrace.algorithms.clustering._cloud import Cloud
from steptrace.algorithms.clustering._measuring import TABLED
from steptrace.algorithms.clustering.k_medoids.pam import Choice
from steptrace.maths.calculation import apart, calc
from steptrace.maths.functions import total
from steptrace.maths.names import Name
from steptrace.maths.number import Number, inexact
from steptrace.maths.terms import Term, named, term, terms
from steptrace.maths.words import agree, plural, rows_word, sentences
from steptrace.trace.flow import Skipped
from steptrace.trace.step import Context, Frames, Step, Working
from steptrace.trace.views import table
from steptrace.trace.views.picture import Frame


def _sum(choice: Choice) -> Term:
    """Row by row, or in a long table cluster by cluster."""
    if len(choice.space) > TABLED:
        return total(terms(choice.costs))
    parts = [
        choice.space.distance(row, choice.medoids[owner])
        for row, owner in enumerate(choice.owners.tolist())
        if row not in choice.medoids
    ]
    return term(total(terms(parts)))


def _drawn(
    cloud: Cloud, choice: Choice, said: str, current: tuple[int, ...] = (), rejected: tuple[int, ...] = ()
) -> Frame:
    spokes = [
        mark
        for place, (medoid, members) in enumerate(zip(choice.medoids, choice.groups, strict=True))
        for mark in cloud.links(f"spokes:{place + 1}", cloud.xy[medoid], members, place)
    ]
    return cloud.plot.frame(
        said,
        chosen=cloud.ids([m for m in choice.medoids if m not in rejected]),
        current=cloud.ids(current),
        rejected=cloud.ids(rejected),
        set=cloud.coloured(choice.owners),
        add=spokes,
    )


class Assign(Step):
    kind = "assign"
    round: int
    medoids: tuple[str, ...]
    cost: Number
    drawn: Context[bool]
    choice: Context[Choice]
    cloud: Context[Cloud]

    def title(self) -> str:
        medoids = self.choice.medoids
        if len(medoids) > 3:
            return f"Assign the {rows_word()} to the {len(medoids)} medoids"
        return f"Assign the {rows_word()} to {self.cloud.each(medoids)}"

    def text(self) -> str:
        cloud, choice = self.cloud, self.choice
        tie = next(iter(choice.ties.items()), None)
        outliers = (
            "but squared distances favour the one nearest the mean, so an outlier still pulls on it"
            if choice.space.metric.name == "squared-euclidean"
            else "so an outlier cannot drag it away as it would a mean"
        )
        return sentences(
            self.round == 1 and f"A medoid is a real {rows_word(1)} that stands for its cluster, {outliers}.",
            self.round == 1
            and f"To start with, {agree(len(self.medoids), 'it is', 'they are')} {SEEDING if self.drawn else 'given'}.",
            len(self.medoids) > 3 and f"The medoids are {cloud.each(choice.medoids, 10)}.",
            f"Each {rows_word(1)} joins its nearest medoid, which gives {cloud.sets(choice.groups)}.",
            (
                f"The cost adds up each {rows_word(1)}'s distance from its medoid: cost {self.cost:=}."
                if self.round == 1
                else f"Now cost {self.cost:=}."
            ),
            tie is not None
            and (
                f"There is a tie: {cloud.called(tie[0])} is equally far from "
                f"{cloud.each([choice.medoids[place] for place in tie[1]])}, and joins the first; the cost is the "
                "same either way."
            ),
        )

    def working(self) -> Working:
        yield calc((f"round-{self.round}", "cost"), "cost", _sum(self.choice), self.cost)

    def frames(self) -> Frames:
        cloud, choice = self.cloud, self.choice
        yield _drawn(
            cloud, choice, f"The medoids {cloud.each(choice.medoids)} are ringed, in {cloud.sets(choice.groups)}."
        )
        if len(cloud) <= table.MOST_ROWS and len(choice.medoids) < table.MOST_COLUMNS:
            ids, owners = cloud.ids(range(len(cloud))), choice.owners.tolist()
            lines = [
                table.row(
                    ids[row],
                    [cloud.tag(row), *[f"{choice.space.distance(row, each):~}" for each in choice.medoids]],
                    group=cloud.group(owner),
                )
                for row, owner in enumerate(owners)
            ]
            said = f"Each {rows_word(1)}'s distance from each medoid, with the smallest marked."
            picture = table.Table(
                "nearest",
                "Distances to the medoids",
                said,
                [rows_word(1), *[f"to {cloud.tag(each)}" for each in choice.medoids]],
                lines,
                cloud.classes,
            )
            yield picture.frame(said, chosen=[table.cell(id, owner + 1) for id, owner in zip(ids, owners, strict=True)])


class TrySwaps(Step):
    kind = "try-swaps"
    round: int
    improves: bool
    best: Context[list[tuple[int, int]]]
    choice: Context[Choice]
    cloud: Context[Cloud]

    def title(self) -> str:
        if not self.improves:
            return "Stop: no swap lowers the cost"
        return f"Swap {self._swap(*self.best[0])}"

    def _swap(self, place: int, row: int) -> str:
        return f"{self.cloud.called(self.choice.medoids[place])} for {self.cloud.called(row)}"

    def text(self) -> str:
        choice, k = self.choice, len(self.choice.medoids)
        if not self.best:
            return f"Every {rows_word(1)} is a medoid, so there is no swap to try."
        cost, swaps = choice.swapped(*self.best[0]).cost, plural(k * (len(choice.space) - k), "swap")
        new, old = apart(cost, choice.cost)
        effect = f"{'lowers' if self.improves else 'would raise'} the cost from {old} to {new}"
        if cost == choice.cost:
            effect = f"would only leave the cost at {old}"
        return sentences(
            (
                f"Try every other {rows_word(1)} in the place of each medoid, and find the cost with all the"
                f" {rows_word()} assigned afresh: that is {swaps} to try."
                if self.round == 1
                else f"From the new {agree(k, 'medoid', 'medoids')}, try {swaps} again."
            ),
            f"The {'joint ' * (len(self.best) > 1)}best, {self._swap(*self.best[0])}, {effect}.",
            self.improves
            and len(self.best) > 1
            and f"Swapping {self._swap(*self.best[1])} ties with it; the first in order is taken.",
            not self.improves
            and "So PAM stops."
            + " No single swap helps, though changing several medoids at once still might."
            * (k > 1 and bool(choice.cost)),
        )

    def working(self) -> Working:
        if self.best:
            after, scope = self.choice.swapped(*self.best[0]), f"round-{self.round}"
            place, row = self.best[0]
            label = Name("cost({} → {})", self.cloud.tag(self.choice.medoids[place]), self.cloud.tag(row))
            yield calc((scope, "best-swap"), label, _sum(after), after.cost)
            yield calc(
                (scope, "change"),
                "change",
                named("new", after.cost, (scope, "best-swap")) - named("old", self.choice.cost, (scope, "cost")),
            )

    def frames(self) -> Frames:
        cloud, choice = self.cloud, self.choice
        if not self.best:
            return
        place, best = self.best[0]
        if self.improves:
            yield _drawn(cloud, choice, f"The swap: {self._swap(place, best)}.", (best,), (choice.medoids[place],))
        if len(choice.medoids) < table.MOST_COLUMNS:
            cheapest = np.argsort(choice.swap_costs.min(axis=0), kind="stable")[
                : min(TABLED, len(cloud) - len(choice.medoids))
            ]
            rows, exact = sorted({best, *cheapest.tolist()}), len(cloud) <= TABLED
            lines = [
                table.row(
                    id,
                    [
                        cloud.tag(row),
                        *[
                            f"{choice.swapped(each, row).cost if exact else inexact(cost):~}"
                            for each, cost in enumerate(choice.swap_costs[:, row])
                        ],
                    ],
                )
                for id, row in zip(cloud.ids(rows), rows, strict=True)
            ]
            said = f"The cost after each swap, to compare with {choice.cost:~} now."
            note = (
                ""
                if len(rows) + len(choice.medoids) == len(cloud)
                else f"The {len(rows)} most promising {rows_word()}."
            )
            picture = table.Table(
                "swaps",
                f"The cost after each swap (now {choice.cost:~})",
                said,
                ["in", *[f"{cloud.tag(each)} out" for each in choice.medoids]],
                lines,
                note=note,
            )
            yield picture.frame(said, chosen=[table.cell(cloud.ids([best])[0], place + 1)] * self.improves)


class MoreSwaps(Step):
    kind = "more-swaps"
    first: int
    last: int

    @classmethod
    def of(cls, skipped: Skipped) -> MoreSwaps:
        return cls(skipped.first.round, skipped.last.round)

    def title(self) -> str:
        return "More swaps"

    def text(self) -> str:
        return (
            f"The search goes on in the same way, to swap {self.last}. Each lowers the cost, so no set of medoids can"
            " come round again."
        )
