from collections.abc import Sequence
from itertools import pairwise

from steptrace.algorithms.classifiers.knn.categories import Mismatch
from steptrace.algorithms.classifiers.knn.pictures import Scene
from steptrace.algorithms.classifiers.knn.ranking import LISTED, Neighbour, tally, weight, weighted_mean, weights_of
from steptrace.algorithms.common.winners import leaders
from steptrace.maths.calculation import apart, calc
from steptrace.maths.functions import abridged, mean, total
from steptrace.maths.names import Name
from steptrace.maths.number import Number
from steptrace.maths.terms import Term, named, term
from steptrace.maths.words import agree, listed, ordinal, plural, rows, rows_word, sentences, spoken
from steptrace.trace.step import Context, Frames, Step, Working

_MOST_TERMS = 12


class SortDistances(Step):
    kind = "sort-distances"
    order: tuple[str, ...]
    distances: tuple[Number, ...]
    scene: Context[Scene]

    @classmethod
    def of(cls, scene: Scene) -> SortDistances:
        names, nearest = scene.original.names, scene.listed
        return cls(tuple([names[each.row] for each in nearest]), tuple([each.distance for each in nearest]), scene)

    def title(self) -> str:
        return "Sort by distance"

    def text(self) -> str:
        scene, metric = self.scene, self.scene.ranking.metric
        data, first = scene.original, scene.listed[0]
        asked = [f"{each} = {each.asked}" for each in scene.ranking.data.features if isinstance(each, Mismatch)]
        return sentences(
            f"Similar {rows_word()} tend to have similar answers, so measure how far each one is from the query,",
            f"using {metric.meaning}.",
            bool(asked)
            and f"A category cannot be subtracted, so write 0 for the query's own value "
            f"({listed(asked, 4)}) and 1 for any other.",
            metric.rooted
            and f"Taking the root cannot change the order, so compare {metric.symbol} and spare the roots.",
            f"The nearest is {data.called(first.row)}, with {data.target} = {data.labels[first.row]}.",
            len(data) > LISTED and f"All {rows(len(data))} are measured; these are the nearest {LISTED}.",
        )

    def working(self) -> Working:
        ranking = self.scene.ranking
        data, metric = ranking.data, ranking.metric
        for row, key, _ in self.scene.listed[:LISTED]:
            tag = self.scene.tags[row]
            label = Name(metric.symbol + ("{}" if tag[0] == "(" else "({})"), tag)
            yield calc(
                ("distance", data.names[row]), label, metric.working(data.row(row), ranking.query), key, expand=True
            )

    def frames(self) -> Frames:
        yield self.scene.plot.frame(self.scene.plot.description)
        yield self.scene.table.frame(f"Nearest first: {listed(self.scene.tags.values())}.")


class Poll(Step):
    """What the k nearest say."""

    k: int
    neighbours: tuple[str, ...]
    prediction: str | Number | None
    tied: tuple[str, ...]
    scene: Context[Scene]
    before: Context[Poll | None]

    @property
    def voters(self) -> list[Neighbour]:
        return self.scene.ranking.neighbours[: self.k]

    @property
    def answer(self) -> str:
        return "a tie" if self.prediction is None else spoken(self.prediction)

    def _each(self, neighbours: Sequence[Neighbour]) -> str:
        data = self.scene.original
        shown = [f"{data.called(each.row)} [{data.labels[each.row]}]" for each in neighbours[:6]]
        return listed([*shown, *neighbours[6:]])

    def _who(self) -> str:
        if self.before and self.before.k < self.k:
            joined = self.voters[self.before.k :]
            return f"Widening to the {self.k} nearest brings in {self._each(joined)}."
        if self.k == 1:
            return f"Only the nearest counts: {self._each(self.voters)}."
        return f"The {self.k} nearest are {self._each(self.voters)}."

    def _weighting(self) -> str:
        weights = self.scene.settings.weights
        if weights == "uniform" or self.k == 1:
            return ""
        if not self.voters[0].distance:
            return f"At distance 0, 1/d is infinite, so the {rows_word()} at that distance take all the weight."
        return f"Each has the weight {'1/d' if weights == 'inverse' else '1/d²'}, so nearer ones count for more."

    def _borderline(self) -> str:
        level = self.scene.ranking.level_with(self.k)
        if not level:
            return ""
        return (
            f"There is a tie for {ordinal(self.k)} place: {self._each(level)} {agree(len(level), 'is', 'are')} just as "
            f"near, and left out only for coming later in the table. {self._if_swapped(level)}"
        )

    def _if_swapped(self, level: list[Neighbour]) -> str:
        raise NotImplementedError

    def _weight(self, voter: Neighbour, value: Number) -> Term:
        ranking, weights = self.scene.ranking, self.scene.settings.weights
        if not self.voters[0].distance:
            return term(value)
        key = named("d", voter.key, ("distance", ranking.data.names[voter.row]))
        if ranking.metric.name == "euclidean" and weights == "inverse-square":
            return weight(key, "inverse")
        return weight(ranking.metric.distance(key), weights)

    def frames(self) -> Frames:
        scene, inside = self.scene, f"the {self.k} nearest" if self.k > 1 else "the nearest"
        shown = scene.ids(scene.listed)
        chosen = scene.ids(self.voters) if scene.flat else shown[: self.k]
        ring = scene.ring(self.k)
        said = f"A dashed line takes in {inside}" if ring else f"{inside.capitalize()} marked"
        yield scene.plot.frame(f"{said}: the answer is {self.answer}.", chosen=chosen, add=ring)
        yield scene.table.frame(f"The table, with {inside} marked.", chosen=shown[: self.k], muted=shown[self.k :])


class Vote(Poll):
    kind = "vote"
    votes: dict[str, Number]

    def title(self) -> str:
        return f"Vote with k = {self.k}"

    def text(self) -> str:
        return sentences(self._who(), self._weighting(), self._outcome(), self._change(), self._borderline())

    def _outcome(self) -> str:
        if self.prediction is None:
            level = self.votes[self.tied[0]]
            even = len(self.scene.original.classes) == 2 and self.scene.settings.weights == "uniform"
            return sentences(
                f"The vote is a tie between {listed(map(spoken, self.tied))}, at {level} each, so no class wins.",
                "With two classes, an odd k never ties." if even else "Another k may break it.",
            )
        if len(self.votes) == 1:
            return f"So the answer is {self.answer}." if self.k == 1 else f"All of them say {self.answer}."
        best, second = sorted(self.votes.values(), reverse=True)[:2]
        return "The vote goes to {}, by {} to {}.".format(self.answer, *apart(best, second))

    def _change(self) -> str:
        before = self.before
        if before is None or before.prediction is None or self.prediction in (None, before.prediction):
            return ""
        why = "the newcomers tip the balance" if before.k < self.k else "the further voters have dropped out"
        return f"The answer flips from {before.answer} to {self.answer}, because {why}."

    def _if_swapped(self, level: list[Neighbour]) -> str:
        ranking, last = self.scene.ranking, self.voters[-1].key
        sure = [voter for voter in self.voters if voter.key != last]
        pool, labels, top = self.voters[len(sure) :] + level, ranking.data.labels, leaders(self.votes)
        for label in dict.fromkeys(labels[each.row] for each in pool):
            others_first = sorted(pool, key=lambda each: (labels[each.row] != label, labels[each.row] in top))
            other = leaders(tally(ranking.data, sure + others_first[: self.k - len(sure)], self.scene.settings.weights))
            if other != top:
                return (
                    f"It matters: another choice among them gives {spoken(other[0]) if len(other) == 1 else 'a tie'}."
                )
        return "Any choice among them gives the same answer."

    def working(self) -> Working:
        labels, weights = self.scene.ranking.data.labels, self.scene.settings.weights
        values = weights_of(self.voters, weights)
        for label, votes in sorted(self.votes.items(), key=lambda pair: -pair[1].f)[:6]:
            working = term(votes)
            if weights != "uniform":
                own = [pair for pair in zip(self.voters, values, strict=True) if labels[pair[0].row] == label]
                first = [self._weight(*pair) for pair in own[:_MOST_TERMS]]
                working = abridged(first, votes, len(own) - len(first))
            yield calc((f"k-{self.k}", "votes", label), Name("votes({})", label), working, votes)


class Average(Poll):
    kind = "average"

    def title(self) -> str:
        return f"Average with k = {self.k}"

    def text(self) -> str:
        said = f"The target is a number, so take their average: {self.answer}."
        return sentences(self._who(), self._weighting(), said if self.k > 1 else "", self._borderline())

    def _if_swapped(self, level: list[Neighbour]) -> str:
        last, target = self.voters[-1].key, self.scene.original.target
        if last and self.scene.settings.weights != "uniform" and not self.voters[0].distance:
            return "They have no weight, so it makes no difference."
        values = {target.number(each.row) for each in self.voters + level if each.key == last}
        return (
            "Their values are equal, so it makes no difference."
            if len(values) == 1
            else "Their values differ, so the choice matters."
        )

    def working(self) -> Working:
        kind = self.scene.settings.weights
        values = [self.scene.original.target.number(voter.row) for voter in self.voters]
        weights = weights_of(self.voters, kind)
        if self.k > _MOST_TERMS:
            whole = total(weights)
            top = named("Σy" if kind == "uniform" else "Σ(w × y)", weighted_mean(values, weights) * whole)
            working = top / named("k" if kind == "uniform" else "Σw", whole)
        elif kind == "uniform":
            working = mean(list(map(term, values))) if self.k > 1 else term(values[0])
        else:
            shares = []
            for voter, value in zip(self.voters, weights, strict=True):
                key = (f"k-{self.k}", "weight", self.scene.original.names[voter.row])
                yield calc(key, Name("w({})", self.scene.original.called(voter.row)), self._weight(voter, value), value)
                shares.append(named("w", value, key))
            working = weighted_mean(list(map(term, values)), shares)
        yield calc((f"k-{self.k}", "average"), "ŷ", working, self.prediction, formula=self.k > _MOST_TERMS)


class Decide(Step):
    kind = "decide"
    by_k: dict[str, str | Number | None]
    polls: Context[Sequence[Poll]]
    scene: Context[Scene]

    def title(self) -> str:
        return "Compare the values of k" if len(self.polls) > 1 else "Give the answer"

    def text(self) -> str:
        last, size = self.polls[-1], len(self.scene.original)
        changes = sum(a.prediction != b.prediction for a, b in pairwise(self.polls))
        answers = ", ".join(each.answer for each in self.polls)
        ks = listed([each.k for each in self.polls], len(self.polls))
        if len(self.polls) == 1:
            said = f"With {plural(last.k, 'neighbour')} the answer is {last.answer}. {self._closeness()}"
        elif changes:
            said = f"With k = {ks} the answer goes {answers}."
            if isinstance(last, Vote):
                said += " The query has neighbours of more than one class, so the vote turns on how many are asked."
        else:
            said = (
                f"With k = {ks} the answer is {last.answer} every time, so it does not hang on which of these is"
                " chosen."
            )
        return sentences(
            said,
            bool(changes) and f"A small k follows single {rows_word()}, noise and all; a large k smooths them over.",
            last.k == size > 1
            and self.scene.settings.weights == "uniform"
            and f"With k = {size} every {rows_word(1)} counts, so any query would get this answer.",
        )

    def _closeness(self) -> str:
        last = self.polls[-1]
        if not isinstance(last, Vote):
            return "An average of neighbours can never lie outside the values that they have."
        if last.prediction is None:
            return "The data gives no reason to prefer either side, so none is picked."
        if len(last.votes) == 1:
            return "No neighbour disagrees." if last.k > 1 else f"It rests on one {rows_word(1)}, which could be noise."
        if not all(last.votes.values()):
            return "The other classes have no weight, as only what is at distance 0 counts."
        return "The neighbours disagree, so the answer is not clear-cut."

    def frames(self) -> Frames:
        last = self.polls[-1]
        if regions := self.scene.regions():
            said = (
                f"The plane, shaded by what k = {last.k} would answer at each place. At the query it is {last.answer}."
            )
            yield self.scene.plot.frame(said, add=regions, current=["query"])
        else:
            yield next(iter(last.frames()))
