"""The query, and how well each document matches it."""

from collections import Counter
from collections.abc import Sequence
from itertools import islice

from steptrace.algorithms.common.winners import leaders, order_of
from steptrace.algorithms.text._cosines import CUT_SHORT, MOST_TERMS, Entry, best_first, cosine, dot_line, length_line
from steptrace.algorithms.text._pictures import bar_chart
from steptrace.algorithms.text._words import quotes
from steptrace.algorithms.text.tf_idf.problem import Problem, Weights, term_frequency, weight
from steptrace.algorithms.text.tf_idf.steps import (
    MOST_DOCUMENTS,
    cells,
    entries,
    named_documents,
    the_rest,
    weight_lines,
)
from steptrace.maths.calculation import calc
from steptrace.maths.functions import total
from steptrace.maths.names import Name
from steptrace.maths.number import Number
from steptrace.maths.terms import named, term
from steptrace.maths.words import agree, listed, sentences
from steptrace.trace.step import Context, Frames, Step, Working


class WeighQuery(Step):
    kind = "weigh-query"
    length: Number
    query: Context[Weights]
    counts: Context[Counter[str]]
    idf: Context[Weights]
    problem: Context[Problem]

    def title(self) -> str:
        return "Weigh the query"

    def text(self) -> str:
        unseen = [word for word in self.counts if word not in self.query]
        lack = "No df is given for" if self.problem.document_frequencies else "No document holds"
        return sentences(
            "To be compared with the documents, the query must be weighted as they are"
            + (": its own tf times the documents' idf." if self.problem.idf != "none" else "."),
            bool(unseen) and f"{lack} {quotes(unseen)}, so {agree(len(unseen), 'it is', 'they are')} left out.",
            (
                f"The most weight goes to {quotes(leaders(self.query), 3)}."
                if self.length
                else "No word of the query has any weight."
            ),
            the_rest([self.query]),
            len(self.query) > MOST_TERMS and CUT_SHORT,
        )

    def working(self) -> Working:
        problem = self.problem
        for _, word in cells([self.query]):
            tf = term_frequency(term(self.counts[word]), term(self.counts.total()), problem.tf, problem.log_base)
            working = tf if problem.idf == "none" else weight(tf, named("idf", self.idf[word], ("idf", word)))
            yield calc(("query", word), Name("w({}, q)", word), working, self.query[word])
        yield length_line("query-length", "q", entries(self.query, "query"), self.length)


def ranking(similarities: Sequence[Number | None]) -> dict[str, Number]:
    return best_first({f"D{place}": each for place, each in enumerate(similarities, 1)})


def best_match(similarities: Sequence[Number | None]) -> str:
    ranked = ranking(similarities)
    if not any(ranked.values()):
        return "No document shares a word of any weight with the query."
    top = leaders(ranked)
    return f"{listed(top)} {agree(len(top), 'is', 'tie for')} the best match, with cosine {ranked[top[0]]:=}."


class Compare(Step):
    kind = "compare"
    similarities: Context[Sequence[Number | None]]
    query: Context[Weights]
    size: Context[Number]
    weights: Context[Sequence[Weights]]
    lengths: Context[Sequence[Number]]
    problem: Context[Problem]

    def title(self) -> str:
        return "Rank the documents by cosine"

    def text(self) -> str:
        ranked = ranking(self.similarities)
        undefined = [place for place, each in enumerate(self.similarities) if each is None]
        return sentences(
            "Multiply the weights of the words that the query and a document share, add up, and divide by both lengths."
            " That is the cosine of their angle: 1 for the same mix of words, and 0 for nothing in common.",
            best_match(self.similarities),
            sum(map(bool, self.similarities)) > 1
            and len(leaders(ranked)) == 1
            and f"The order is {order_of(ranked, 6)}.",
            bool(undefined)
            and f"For {named_documents(undefined)} it is 0/0, and so undefined: a vector of zeros has no direction.",
            len(self.similarities) - len(undefined) > MOST_DOCUMENTS and f"The best {MOST_DOCUMENTS} are worked here.",
            any(len(self.weights[place - 1]) > MOST_TERMS for place in self._shown()) and CUT_SHORT,
        )

    def _shown(self) -> list[int]:
        return [int(name[1:]) for name in islice(ranking(self.similarities), MOST_DOCUMENTS)]

    def working(self) -> Working:
        unit = self.problem.normalise
        for place in self._shown():
            name, similarity = f"D{place}", self.similarities[place - 1]
            weights, length = self.weights[place - 1], self.lengths[place - 1]
            found = entries(weights, "unit" if unit else weight_lines(self.problem), place)
            pairs = [
                (Entry(self.query[word], ("query", word)), each)
                for word, each in zip(weights, found, strict=True)
                if each.value and word in self.query
            ]
            overlap = total([a.value * b.value for a, b in pairs])
            yield dot_line(("dot", place), Name("q · {}", name), pairs, overlap)
            if not unit:
                yield length_line(("length", place), name, found, length)
            own = term(length) if unit else named("‖D‖", length, ("length", place))
            working = cosine(named("q · D", overlap, ("dot", place)), named("‖q‖", self.size, "query-length"), own)
            yield calc(("cosine", place), Name("cos(q, {})", name), working, similarity)

    def frames(self) -> Frames:
        if ranked := ranking(self.similarities):
            yield bar_chart(
                "similarities",
                "Similarity to the query",
                "cosine",
                ranked,
                leaders(ranked) if any(ranked.values()) else (),
            )
