"""The steps that count."""

from collections.abc import Sequence

from steptrace.algorithms.classifiers.naive_bayes.evidence import Counted
from steptrace.algorithms.classifiers.naive_bayes.pictures import Scene
from steptrace.algorithms.common.bayes import score, smoothed
from steptrace.algorithms.common.winners import foremost, leaders
from steptrace.maths.calculation import calc
from steptrace.maths.names import Name, symbol
from steptrace.maths.number import Number
from steptrace.maths.terms import Term, named, term
from steptrace.maths.words import agree, column_name, labels, listed, rows, rows_word, sentences, spoken
from steptrace.trace.step import Context, Frames, Step, Working


def _smoothed(count: int, size: int, alpha: Number, values: int) -> Term:
    return smoothed(term(count), term(size), term(alpha), term(values) if alpha == 1 else term(alpha) * values)


def _likelihood(feature: Counted, label: str, features: Sequence[Counted]) -> Name:
    """The value alone, unless it could belong to another feature or mean little by itself."""
    plain = len(feature.value) > 3 and feature.value[0].isalpha() and feature.value.casefold() not in ("true", "false")
    if plain and sum(other.value == feature.value for other in features) == 1:
        return Name("P({} | {})", feature.value, label)
    return Name("P({} = {} | {})", column_name(feature.name), feature.value, label)


def _zeros(features: Sequence[Counted]) -> list[tuple[Counted, str]]:
    return [(feature, label) for feature in features for label, count in feature.counts.items() if not count]


def _absence(feature: Counted, label: str) -> str:
    return f"No {rows_word(1)} of class {spoken(label)} has {column_name(feature.name)} = {feature.value}"


class Priors(Step):
    kind = "count-priors"
    totals: dict[str, int]
    priors: dict[str, Number]
    alpha: Context[Number]
    scene: Context[Scene]

    def title(self) -> str:
        return "Find the priors"

    def text(self) -> str:
        top, size = leaders(self.totals), sum(self.totals.values())
        if len(self.totals) == 1:
            start = f"There is only one class, {spoken(top[0])}, so nothing else can be predicted."
        elif len(top) == len(self.totals):
            start = "The classes start level."
        else:
            start = f"With {self.totals[top[0]]} of them, {labels(top)} {agree(len(top), 'starts', 'start')} ahead."
        return sentences(
            f"Before looking at the query, a class is as likely as its share of the {rows(size)}.",
            bool(self.alpha) and f"The priors are smoothed too: add {self.alpha} to each class's count.",
            start,
        )

    def working(self) -> Working:
        size = sum(self.totals.values())
        for label in self.scene.classes:
            count = self.totals[label]
            working = _smoothed(count, size, self.alpha, len(self.totals)) if self.alpha else term(count) / size
            yield calc(("prior", label), Name("P({})", label), working, self.priors[label])

    def frames(self) -> Frames:
        counts = listed([f"{count} {label}" for label, count in self.totals.items()])
        yield self.scene.table.frame(f"The {rows_word()} by class: {counts}.", current=["prior"])


class CountLikelihoods(Step):
    kind = "count-likelihoods"
    likelihoods: dict[str, dict[str, Number]]
    priors: Context[dict[str, Number]]
    smoothing: Context[bool]
    features: Context[Sequence[Counted]]
    scene: Context[Scene]

    def title(self) -> str:
        return "Count the likelihoods"

    def _wiped_out(self) -> list[str]:
        return [label for label, found in self.likelihoods.items() if not all(found.values())]

    def text(self) -> str:
        return sentences(
            f"Within each class, find the share of {rows_word()} that match the query, one feature at a time.",
            "Taking the features one at a time, as if they were independent, is the naive part.",
            self._warning() or self._strongest(),
            *[feature.doubt for feature in self.features if feature.doubt][:2],
            bool(left := self.scene.evidence.left_out)
            and f"The query leaves out {listed(map(column_name, left))}, and so does the working.",
            self.scene.partial,
        )

    def _strongest(self) -> str:
        def gap(feature: Counted) -> Number:
            shares = [found[feature.name] for found in self.likelihoods.values()]
            return max(shares) / min(shares)

        place, joint = foremost(map(gap, self.features))
        best = self.features[place]
        if gap(best) == 1:
            return "Every class matches the query equally often."
        top = leaders({label: found[best.name] for label, found in self.likelihoods.items()})
        return f"The {joint}most telling is {column_name(best.name)} = {best.value}, which favours {labels(top)}."

    def _warning(self) -> str:
        wiped = self._wiped_out()
        if not wiped:
            return ""
        left = [label for label in self.likelihoods if label not in wiped]
        feature, label = _zeros(self.features)[0]
        if not left:
            effect = "Every class has such a zero, so every product would be 0 and nothing could be said."
        elif len(left) == 1:
            seen = rows(self.scene.evidence.totals[label])
            effect = f"That makes {spoken(left[0])} look 100% certain: a false certainty, as it rests on only {seen}."
        else:
            effect = f"Zeros rule out {labels(wiped)} altogether, though what has not been seen may still happen."
        return sentences(
            f"{_absence(feature, label)}, and a zero count turns the whole product for {spoken(label)} into 0.",
            effect,
            not self.smoothing and 'Laplace smoothing ("alpha": 1) mends it.',
        )

    def working(self) -> Working:
        prefix, totals = "unsmoothed" if self.smoothing else "likelihood", self.scene.evidence.totals
        shown = [feature for feature in self.scene.features if isinstance(feature, Counted)]
        for label in self.scene.classes:
            for feature in shown:
                name, value = _likelihood(feature, label, self.features), self.likelihoods[label][feature.name]
                yield calc((prefix, label, feature.name), name, term(feature.counts[label]) / totals[label], value)
        if self.smoothing and len(self.features) == len(self.scene.evidence.features) and self._wiped_out():
            for label in self.scene.classes:
                factors = [named("P", p, (prefix, label, name)) for name, p in self.likelihoods[label].items()]
                working = score(named("P", self.priors[label], ("prior", label)), factors)
                yield calc(("unsmoothed-score", label), Name("unsmoothed score({})", label), working)

    def frames(self) -> Frames:
        zeros = _zeros(self.features)
        said = f"{_absence(*zeros[0])}: that cell is 0." if zeros else "No count is 0."
        yield self.scene.table.frame(
            f"The counts of the query's values in each class. {said}", stage=1, rejected=self.scene.zeros()
        )


class Smooth(Step):
    kind = "apply-laplace-smoothing"
    alpha: Number
    likelihoods: dict[str, dict[str, Number]]
    priors_too: Context[bool]
    features: Context[Sequence[Counted]]
    scene: Context[Scene]

    def title(self) -> str:
        return "Apply Laplace smoothing"

    def text(self) -> str:
        zeros, times = _zeros(self.features), "" if self.alpha == 1 else f"{symbol('alpha', 'α')} = {self.alpha} times "
        if zeros:
            zero = "that one zero" if len(zeros) == 1 else "any such zero"
            why = f"{_absence(*zeros[0])}, and {zero} would erase the class whatever the other features say. So add"
        else:
            why = "No count is 0 for this query, but smoothing applies to every count or to none. So add"
        return sentences(
            f"{why} {self.alpha} to every count, and {times}the feature's number of values to every denominator.",
            not self.priors_too and "The priors stay.",
            *[feature.remark for feature in self.features if feature.remark][:4],
        )

    def working(self) -> Working:
        for label in self.scene.classes:
            for feature in self.scene.features:
                if isinstance(feature, Counted):
                    working = _smoothed(
                        feature.counts[label], self.scene.evidence.totals[label], self.alpha, feature.values
                    )
                    name, value = _likelihood(feature, label, self.features), self.likelihoods[label][feature.name]
                    yield calc(("smoothed", label, feature.name), name, working, value)

    def frames(self) -> Frames:
        said = "The smoothed likelihoods in place of the counts, all above 0."
        yield self.scene.table.frame(said, stage=1, set=self.scene.filled(self.likelihoods), current=self.scene.zeros())
