"""The documents' words, marked by topic."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from steptrace.algorithms.text._pictures import progress
from steptrace.algorithms.text.topic_model.problem import Problem
from steptrace.maths.number import Number
from steptrace.maths.terms import Term, term
from steptrace.maths.words import listed
from steptrace.trace.views import marks
from steptrace.trace.views.axes import Axis
from steptrace.trace.views.picture import Frame, shortened
from steptrace.trace.views.plot import Plot

_MOST_DOCUMENTS, _MOST_WORDS = 8, 6


def added(prior: Number, times: int) -> Term:
    """What smoothing adds to a denominator."""
    return term(times) if prior == 1 else term(times) * prior


@dataclass(eq=False)
class Scene:
    problem: Problem
    topics: int
    fits: list[float]
    """The log probability at the start, and after each sweep."""

    @cached_property
    def _tokens(self) -> list[tuple[int, int, int, str]]:
        """For each word that is drawn: its place among all the words, its document, its place there, and itself."""
        found, start = [], 0
        documents = [(number, each) for number, each in enumerate(self.problem.corpus.documents, 1) if each]
        for number, document in documents[:_MOST_DOCUMENTS]:
            found += [(start + place, number, place, word) for place, word in enumerate(document[:_MOST_WORDS])]
            start += len(document)
        return found

    def seen(self, assignments: Sequence[int]) -> tuple[int, ...]:
        """The topics of the words that are drawn."""
        return tuple([assignments[token[0]] for token in self._tokens])

    @cached_property
    def _rows(self) -> list[int]:
        return sorted({token[1] for token in self._tokens}, reverse=True)

    @cached_property
    def _plot(self) -> Plot:
        width = max(token[2] for token in self._tokens) + 1
        labels = [
            marks.label(f"label:{index}", (place, self._rows.index(number)), shortened(word, 320 / width), "above")
            for index, number, place, word in self._tokens
        ]
        title = "Each word's topic" if len(labels) == self.problem.corpus.size else "The topics of the first words"
        x, y = Axis("", -0.5, width - 0.5, names=[]), Axis("", names=[f"D{number}" for number in self._rows])
        classes = [f"topic {topic + 1}" for topic in range(self.topics)]
        return Plot(
            "topics",
            title,
            "A row of words for each document.",
            x,
            y,
            labels,
            classes,
            height=80 + 44 * len(self._rows),
        )

    def frame(self, seen: Sequence[int], current: int | None = None) -> Frame:
        ids, x = [f"token:{token[0]}" for token in self._tokens], [token[2] for token in self._tokens]
        y = [self._rows.index(token[1]) for token in self._tokens]
        said = listed([f"{token[3]} in topic {topic + 1}" for token, topic in zip(self._tokens, seen, strict=True)], 10)
        dots = marks.points("tokens", ids, x, y, [f"topic {topic + 1}" for topic in seen])
        return self._plot.frame(
            f"The words in reading order: {said}.",
            add=[dots],
            current=[each for each in ids if each == f"token:{current}"],
        )

    @cached_property
    def curve(self) -> Plot:
        return progress("fit", "How well the topics fit", "sweep", "log probability", self.fits, 0)
