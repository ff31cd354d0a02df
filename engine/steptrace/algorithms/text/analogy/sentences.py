"""Two sentences, compared by their mean vectors."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import islice

from steptrace.algorithms.text._cosines import CUT_SHORT, MOST_TERMS
from steptrace.algorithms.text._vectors import MOST_SHOWN
from steptrace.algorithms.text._words import quotes
from steptrace.algorithms.text.analogy.pictures import MOST_WORDS, Plane, array
from steptrace.algorithms.text.analogy.steps import SHADOW, cosine_lines, entries
from steptrace.maths.calculation import calc
from steptrace.maths.functions import mean
from steptrace.maths.linear import Vector
from steptrace.maths.names import sub
from steptrace.maths.number import Number
from steptrace.maths.terms import term, terms
from steptrace.maths.words import agree, ordinal, plural, sentences
from steptrace.trace.step import Context, Frames, Step, Working
from steptrace.trace.views import marks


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
            len(self.means[0]) > MOST_TERMS and CUT_SHORT,
            len(self.means[0]) > 2 and SHADOW,
        )

    def working(self) -> Working:
        if self.similarity is not None:
            a, b = (entries(each, "mean", sentence) for sentence, each in enumerate(self.means, 1))
            yield from cosine_lines("a", a, [("similarity", "b", b, self.similarity)])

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
