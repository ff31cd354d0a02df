"""What the last counts say: the topics, the documents' mixes, and how coherent each topic is."""

from collections.abc import Mapping, Sequence
from itertools import combinations
from typing import NamedTuple

from steptrace.algorithms.common.bayes import smoothed
from steptrace.algorithms.common.winners import leaders
from steptrace.algorithms.text._pictures import word_table
from steptrace.algorithms.text._words import quotes
from steptrace.algorithms.text.topic_model.pictures import added
from steptrace.algorithms.text.topic_model.problem import Problem
from steptrace.algorithms.text.topic_model.sampler import togetherness
from steptrace.maths.calculation import calc
from steptrace.maths.functions import total
from steptrace.maths.names import Name
from steptrace.maths.number import Number
from steptrace.maths.terms import term
from steptrace.maths.words import agree, listed, sentences
from steptrace.trace.step import Context, Frames, Step, Working
from steptrace.trace.views import table

_MOST_TOPICS = 4


class Coherent(NamedTuple):
    top: Sequence[str]
    pairs: Sequence[tuple[int, int]]
    """For each pair of top words: the documents with both, and those with the higher of the two."""
    value: Number | None


class TopicWords(Step):
    kind = "read-topics"
    shares: Context[Sequence[Mapping[str, Number]]]
    counts: Context[Sequence[Mapping[str, int]]]
    tops: Context[Sequence[Sequence[str]]]
    problem: Context[Problem]

    def title(self) -> str:
        return "Read off the topics"

    def _shared(self) -> str:
        """The first leading word that is in several topics."""
        for word in dict.fromkeys(word for top in self.tops for word in top):
            using = [topic for topic, counts in enumerate(self.counts, 1) if counts[word]]
            if len(using) > 1:
                return f"A word can belong to several topics, as {quotes([word])} does to {listed(using)}."
        return ""

    def text(self) -> str:
        return sentences(
            "A topic is its share of each word: the word's count there plus β, over the topic's size plus β for each"
            " word of the vocabulary.",
            *[
                (
                    f"Topic {topic} is led by {quotes(top)}."
                    if top
                    else f"Topic {topic} is empty, so its shares are all equal."
                )
                for topic, top in enumerate(self.tops[:_MOST_TOPICS], 1)
            ],
            self._shared(),
            sum(len(top) < 3 for top in self.tops) > len(self.tops) / 2 > 1
            and "Most topics have fewer than three different words, a sign that there are too many topics for this"
            " text.",
            (
                "Do not read too much into this: it is one random sample. Another seed may swap the topics' numbers or"
                " split the words differently, and any name for a topic is yours, not the model's."
                if self.problem.draws
                else "Nothing was drawn, so these shares only restate the given topics."
            ),
        )

    def working(self) -> Working:
        beta = self.problem.beta
        for topic, counts in enumerate(self.counts[:_MOST_TOPICS]):
            for word in self.tops[topic]:
                working = smoothed(term(counts[word]), term(sum(counts.values())), term(beta), added(beta, len(counts)))
                yield calc(
                    ("word", topic + 1, word),
                    Name(f"P({{}} | topic {topic + 1})", word),
                    working,
                    self.shares[topic][word],
                )

    def frames(self) -> Frames:
        corpus = self.problem.corpus
        shown = list(dict.fromkeys([*(word for top in self.tops for word in top), *corpus.shown]))[: table.MOST_ROWS]
        columns = [(f"topic {topic}", each) for topic, each in enumerate(self.shares, 1)]
        yield word_table("topic-words", "Each topic's words", shown, columns, len(corpus.vocabulary)).frame(
            "Each word's share of each topic, with the leading words first."
        )


class DocumentTopics(Step):
    kind = "read-documents"
    shares: Context[Sequence[Sequence[Number]]]
    counts: Context[Sequence[Sequence[int]]]
    problem: Context[Problem]

    def title(self) -> str:
        return "Read off each document's mix"

    def text(self) -> str:
        purest = max(range(len(self.shares)), key=lambda place: max(self.shares[place]))
        mixed = [
            f"D{place}"
            for place, counts in enumerate(self.counts, 1)
            if 3 * max(counts) <= 2 * sum(counts) and any(counts)
        ]
        best = max(self.shares[purest])
        return sentences(
            "A document's share of a topic is its count of words in that topic plus α, over its length plus α for each"
            " topic.",
            len(set(self.shares[purest])) > 1
            and f"No document leans further than D{purest + 1}, with {best:%} in topic"
            f" {self.shares[purest].index(best) + 1}.",
            bool(mixed)
            and f"{listed(mixed)} {agree(len(mixed), 'blends', 'blend')} topics, which a clustering of whole documents"
            " could not show.",
        )

    def working(self) -> Working:
        alpha = self.problem.alpha
        for place, counts in enumerate(self.counts[:2]):
            for topic, count in enumerate(counts[:_MOST_TOPICS]):
                working = smoothed(term(count), term(sum(counts)), term(alpha), added(alpha, len(counts)))
                yield calc(
                    ("mix", place + 1, topic + 1),
                    Name(f"P(topic {topic + 1} | {{}})", f"D{place + 1}"),
                    working,
                    self.shares[place][topic],
                )

    def frames(self) -> Frames:
        shown = [each[: table.MOST_COLUMNS - 1] for each in self.shares[: table.MOST_ROWS]]
        rows = [
            table.row(f"D{place}", [f"D{place}", *each], [None, *map(float, each)])
            for place, each in enumerate(shown, 1)
        ]
        columns = ["document", *(f"topic {topic + 1}" for topic in range(len(shown[0])))]
        whole = (len(shown), len(shown[0])) == (len(self.shares), len(self.shares[0]))
        said = "Each document's share of each topic."
        yield table.Table(
            "mixes",
            "Each document's topics",
            said,
            columns,
            rows,
            note="" if whole else "The first documents and topics.",
        ).frame(said)


class Coherence(Step):
    kind = "coherence"
    topics: Context[Sequence[Coherent]]

    def title(self) -> str:
        return "Check that each topic hangs together"

    def text(self) -> str:
        full = {
            topic: each.value
            for topic, each in enumerate(self.topics, 1)
            if each.value is not None and len(each.top) == 3
        }
        top = leaders(full) if full else ()
        return sentences(
            "In a good topic, the leading words turn up in the same documents. For each pair of its three leading"
            " words, take ln((documents with both + 1)/documents with the higher-ranked word), and add up. Higher is"
            " better.",
            len(top) < len(full)
            and f"By this measure, {agree(len(top), 'topic', 'topics')} {listed(top)}"
            f" {agree(len(top), 'hangs', 'hang')} together best.",
            len(top) == len(full) > 1 and f"Here topics {listed(full)} are level.",
            len(full) < len(self.topics)
            and "A topic with fewer than three different words cannot be compared, and with fewer than two its"
            " coherence is undefined.",
        )

    def working(self) -> Working:
        for topic, each in enumerate(self.topics, 1):
            if each.value is not None:
                working = total([togetherness(term(both), term(leading)) for both, leading in each.pairs])
                yield calc(("coherence", topic), f"coherence(topic {topic})", working, each.value)

    def frames(self) -> Frames:
        lines = [
            [topic, a, b, both, leading]
            for topic, each in enumerate(self.topics, 1)
            for (a, b), (both, leading) in zip(combinations(each.top, 2), each.pairs, strict=True)
        ]
        if rows := [table.row(str(place), line) for place, line in enumerate(lines[: table.MOST_ROWS])]:
            columns = ["topic", "higher", "lower", "with both", "with higher"]
            said = "How many documents hold each pair of a topic's leading words."
            note = "The first topics." * (len(rows) < len(lines))
            yield table.Table("pairs", "Documents that hold the leading words", said, columns, rows, note=note).frame(
                said
            )
