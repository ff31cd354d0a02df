from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import islice

from steptrace.algorithms.common.distance import cosine_similarity
from steptrace.algorithms.common.winners import leaders
from steptrace.algorithms.text._pictures import bar_chart
from steptrace.algorithms.text._vectors import MOST_SHOWN
from steptrace.algorithms.text._words import quotes
from steptrace.algorithms.text.analogy.pictures import MOST_WORDS, Plane, Scene, array
from steptrace.algorithms.text.analogy.problem import combined
from steptrace.errors import quoted
from steptrace.maths.calculation import Calculation, apart, calc
from steptrace.maths.functions import mean, sqrt
from steptrace.maths.linear import Vector, inner
from steptrace.maths.names import Name, sub
from steptrace.maths.number import Number
from steptrace.maths.terms import Key, term, terms
from steptrace.maths.words import agree, ordinal, plural, sentences
from steptrace.trace.step import Context, Frames, Step, Working
from steptrace.trace.views import marks, table

_SHADOW = "The picture is a flat shadow of the vectors, so words may look closer than they are."


def _cosine(key: Key, name: Name, one: Vector, other: Vector, value: Number) -> Calculation:
    if len(one) <= 3:
        return calc(key, name, cosine_similarity(terms(one), terms(other)), value, expand=True)
    return calc(
        key, name, term(inner(one, other)) / (sqrt(term(inner(one, one))) * sqrt(term(inner(other, other)))), value
    )


class LookUp(Step):
    kind = "look-up"
    scene: Context[Scene]

    def title(self) -> str:
        return "Look up the vectors"

    def text(self) -> str:
        scene = self.scene
        said = (
            f"Each word is a point with {plural(len(scene.target), 'coordinate')}. Words that are used alike lie in"
            " like directions, and a relation between two words is the arrow from one to the other."
        )
        if not scene.proportion:
            return said
        b, c, a = map(quoted, (*scene.add, *scene.subtract))
        return f"{said} The question is: {a} is to {b} as {c} is to what?"

    def frames(self) -> Frames:
        scene = self.scene
        size = min(len(scene.target), MOST_SHOWN)
        rows = [table.row(f"w:{word}", [word, *vector[:size]]) for word, vector in scene.shown.items()]
        whole = size == len(scene.target) and len(rows) == len(scene.vectors)
        note = "" if whole else f"Part of {len(scene.vectors):,} vectors of length {len(scene.target)}."
        picture = table.Table(
            "vectors", "The vectors", "A row for each word.", ["word", *range(1, size + 1)], rows, note=note
        )
        yield picture.frame(
            "The vectors, with the given words marked.",
            current=[f"w:{word}" for word in dict.fromkeys((*scene.add, *scene.subtract))],
        )


class Combine(Step):
    kind = "combine"
    target: Vector
    scene: Context[Scene]

    def title(self) -> str:
        return "Find the target"

    def text(self) -> str:
        scene = self.scene
        if scene.proportion:
            b, c, a = map(quoted, (*scene.add, *scene.subtract))
            said = (
                f"Take the arrow from {a} to {b}, and lay it down again starting from {c}. It ends at t = {b} − {a} +"
                f" {c}, the fourth corner of a parallelogram."
            )
        elif scene.subtract:
            said = (
                f"Add {quotes(scene.add)} and subtract {quotes(scene.subtract)}, entry by entry. The result t is where"
                " the answer should lie."
            )
        else:
            said = (
                f"The target t is the {agree(len(scene.add), 'vector', 'sum')} of {quotes(scene.add)}: the answer"
                " should point the same way."
            )
        return sentences(
            said,
            len(self.target) > MOST_SHOWN and f"The first {MOST_SHOWN} entries are worked here.",
            len(self.target) > 2 and _SHADOW,
        )

    def working(self) -> Working:
        scene = self.scene
        for place, value in enumerate(self.target[:MOST_SHOWN]):
            added, taken = (
                terms(scene.vectors[word][place] for word in names) for names in (scene.add, scene.subtract)
            )
            yield calc(("target", place + 1), "t" + sub(place + 1), combined(added, taken), value)

    def frames(self) -> Frames:
        yield self.scene.plot.frame("Arrows lead from the given words to the target t, a star.", add=self.scene.path())


class Cosines(Step):
    kind = "find-cosines"
    undefined: Context[Sequence[str]]
    scene: Context[Scene]

    def title(self) -> str:
        return "Compare the other words with the target"

    def text(self) -> str:
        if not any(self.scene.target):
            return "The target is the zero vector, which has no direction. Every cosine is 0/0, so no word is nearest."
        return sentences(
            "The target seldom lands on a word, so look for the word that points most nearly the same way. The cosine"
            " is the dot product over both lengths: 1 for the same direction, 0 at right angles, and −1 for opposite"
            " ones.",
            bool(self.undefined)
            and f"It is undefined for {quotes(self.undefined)}: a vector of zeros has no direction.",
            len(self.scene.ranked) > MOST_WORDS
            and f"The best {MOST_WORDS} of {len(self.scene.ranked):,} are worked here.",
        )

    def working(self) -> Working:
        for word, value in islice(self.scene.ranked.items(), MOST_WORDS):
            yield _cosine(
                ("cosine", word), Name("cos(t, {})", word), self.scene.target, self.scene.vectors[word], value
            )


class PickNearest(Step):
    kind = "pick-nearest"
    nearest: tuple[str, ...]
    given: Context[Mapping[str, Number]]
    scene: Context[Scene]

    def title(self) -> str:
        return "Pick the nearest word"

    def text(self) -> str:
        ranked, top = self.scene.ranked, self.nearest
        best = ranked[top[0]]
        second = next((word for word in ranked if word not in top), None)
        if len(top) > 1:
            said = f"It is a tie between {quotes(top)}, with cosine {best:=}."
        elif second is None:
            said = f"The only candidate is {quoted(top[0])}, with cosine {best:=}."
        else:
            said = "The highest cosine belongs to {}: {}, against {} for {}.".format(
                quoted(top[0]), *apart(best, ranked[second]), quoted(second)
            )
        rival = leaders(self.given)[0] if self.given and len(self.scene.add) + len(self.scene.subtract) > 1 else None
        return sentences(
            said,
            best <= 0 and "No candidate points the target's way at all, so this is a poor answer.",
            rival is not None
            and self.given[rival] > best
            and f"The given word {quoted(rival)} is nearer still, with cosine {self.given[rival]:=}: the analogy works"
            " only because the given words are set aside.",
        )

    def frames(self) -> Frames:
        scene = self.scene
        yield bar_chart("cosines", "Similarity to the target", "cosine", scene.ranked, self.nearest)
        top = [word for word in self.nearest if word in scene.shown]
        rays = [
            marks.line(f"ray:{place}", (0, 0), scene.plane.at(each), role="muted")
            for place, each in enumerate((scene.target, scene.vectors[self.nearest[0]]))
        ]
        said = f"Seen from the origin, the smallest angle to the target is that of {quotes(self.nearest)}."
        yield scene.plot.frame(
            said, chosen=[f"w:{word}" for word in top], add=[*(rays if scene.plane.flat else ()), *scene.path()]
        )


class Average(Step):
    kind = "average"
    sentence: int
    mean: Vector
    used: Context[Sequence[str]]
    unknown: Context[Sequence[str]]
    vectors: Context[Mapping[str, Vector]]

    def title(self) -> str:
        return f"Average the {ordinal(self.sentence)} sentence"

    def text(self) -> str:
        return sentences(
            self.sentence == 1
            and "Sentences differ in length, but the mean of their words' vectors always has the same number of"
            " entries, so means can be compared.",
            f"Here it is the mean over {plural(len(self.used), 'word')}:"
            f" {quotes(self.used)}{', with repeats counted each time' * (len(set(self.used)) < len(self.used))}.",
            bool(self.unknown)
            and f"There is no vector for {quotes(self.unknown)}, which {agree(len(set(self.unknown)), 'is', 'are')}"
            " left out.",
        )

    def working(self) -> Working:
        symbol = "ab"[self.sentence - 1]
        for place, value in enumerate(self.mean[:MOST_SHOWN]):
            size = len(self.used)
            working = (
                mean(terms(self.vectors[word][place] for word in self.used))
                if size <= 12
                else term(value * size) / size
            )
            yield calc(("mean", self.sentence, place + 1), symbol + sub(place + 1), working, value)


class CompareSentences(Step):
    kind = "compare-sentences"
    similarity: Number | None
    means: Context[Sequence[Vector]]
    used: Context[Sequence[Sequence[str]]]
    vectors: Context[Mapping[str, Vector]]

    def title(self) -> str:
        return "Compare the two means"

    def text(self) -> str:
        if self.similarity is None:
            return (
                "One sentence's vectors cancel to the zero vector, which has no direction, so the cosine is 0/0 and"
                " undefined."
            )
        one, other = self.used
        return sentences(
            "The cosine is the dot product over both lengths: 1 for the same direction, and 0 at right angles. Here it"
            f" is {self.similarity:~}.",
            one != other
            and Counter(one) == Counter(other)
            and "The sentences have the same words in another order. A mean forgets the order, so it cannot tell them"
            " apart, whatever they say.",
            set(one).isdisjoint(other)
            and self.similarity > 0.5
            and "They share no word that has a vector, so counts of words would have missed this likeness.",
            len(self.means[0]) > 2 and _SHADOW,
        )

    def working(self) -> Working:
        if self.similarity is not None:
            yield _cosine("similarity", Name("cos(a, b)"), self.means[0], self.means[1], self.similarity)

    def frames(self) -> Frames:
        shown = {word: self.vectors[word] for used in self.used for word in islice(dict.fromkeys(used), MOST_WORDS)}
        plane = Plane([array(each) for each in (*self.means, *shown.values())])
        drawn = []
        for name, vector in zip("ab", self.means, strict=True):
            drawn += [
                marks.arrow(name, (0, 0), plane.at(vector), role="current"),
                marks.label(f"mean:{name}", plane.at(vector), f"mean {name}"),
            ]
        yield plane.plot(shown, drawn).frame("Arrows from the origin to the two means, among their words.")
