from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice

from steptrace.algorithms.common.hyperplane import norm
from steptrace.algorithms.common.winners import leaders
from steptrace.algorithms.text._corpus import Corpus, word_table
from steptrace.algorithms.text._pictures import MOST_BARS, bar_chart
from steptrace.algorithms.text._words import quotes
from steptrace.algorithms.text.tf_idf.problem import Problem, Weights, cosine, inverse_frequency, term_frequency, weight
from steptrace.errors import quoted
from steptrace.maths.calculation import Calculation, calc
from steptrace.maths.functions import abridged, sqrt, total
from steptrace.maths.names import Name
from steptrace.maths.number import Number
from steptrace.maths.terms import Key, named, term, terms
from steptrace.maths.words import agree, listed, plural, sentences
from steptrace.trace.step import Context, Frames, Step, Working
from steptrace.trace.views.table import MOST_COLUMNS, Table

_MOST_LINES = 16
_MOST_DOCUMENTS = 5
_MOST_TERMS = 10


def _table(name: str, title: str, corpus: Corpus, columns: Sequence[Mapping[str, object]]) -> Table:
    return word_table(
        name,
        title,
        corpus.shown,
        [(f"D{place}", each) for place, each in enumerate(columns, 1)],
        len(corpus.vocabulary),
    )


def _cells(documents: Sequence[Weights]) -> Iterator[tuple[int, str]]:
    """The first documents' words, as far as there is room to work them."""
    return islice(((place, word) for place, each in enumerate(documents) for word in each), _MOST_LINES)


def _rest(documents: Sequence[Weights]) -> str:
    return f"The first {_MOST_LINES} are worked here, and the others go the same way." * (
        sum(map(len, documents)) > _MOST_LINES
    )


def _length(key: Key, name: str, weights: Weights, length: Number) -> Calculation:
    sizes = [each for each in weights.values() if each]
    if len(sizes) <= _MOST_TERMS:
        return calc(key, Name("‖{}‖", name), norm(terms(sizes)) if sizes else 0, length)
    squares = abridged([term(each) ** 2 for each in sizes[:4]], total([each**2 for each in sizes]), len(sizes) - 4)
    return calc(key, Name("‖{}‖", name), sqrt(squares), length)


def _named(places: Sequence[int]) -> str:
    return listed([f"D{place + 1}" for place in places])


class CountWords(Step):
    kind = "count-words"
    vocabulary_size: int
    corpus: Context[Corpus]

    def title(self) -> str:
        return "Count the words"

    def text(self) -> str:
        corpus = self.corpus
        word, count = Counter(word for document in corpus.documents for word in document).most_common(1)[0]
        empty = [place for place, document in enumerate(corpus.documents) if not document]
        return sentences(
            "Treat each document as a bag of words: keep how often each word comes, and forget the order. That makes"
            f" {corpus.described()}.",
            count > 1
            and f"No word comes more often than {quoted(word)} ({count} times), but a common word need not be a telling"
            " one.",
            bool(empty) and f"{_named(empty)} {agree(len(empty), 'has', 'have')} no words.",
        )

    def frames(self) -> Frames:
        yield _table("counts", "The bag of words", self.corpus, self.corpus.counts).frame(
            "Each word's count in each document."
        )


class TermFrequency(Step):
    kind = "term-frequency"
    tf: Context[Sequence[Weights]]
    problem: Context[Problem]

    def title(self) -> str:
        return "Find the term frequencies"

    def text(self) -> str:
        lengths = [len(each) for each in self.problem.corpus.documents]
        if self.problem.tf == "log":
            said = (
                "A word that comes ten times is not ten times as important, so take 1 + log(count). A count of 1 stays"
                " 1, and an absent word stays 0."
            )
        else:
            spread = (
                f"the lengths run from {min(lengths)} to {max(lengths)}"
                if len(set(lengths)) > 1
                else f"every length is {lengths[0]}"
            )
            said = (
                "Divide each count by the length of its document, so that a long document does not win just by being"
                f" long. Here {spread}."
            )
        return sentences(said, _rest(self.tf))

    def working(self) -> Working:
        problem, corpus = self.problem, self.problem.corpus
        for place, word in _cells(self.tf):
            working = term_frequency(
                term(corpus.counts[place][word]), term(len(corpus.documents[place])), problem.tf, problem.log_base
            )
            yield calc(
                ("tf", place + 1, word), Name("tf({}, {})", word, f"D{place + 1}"), working, self.tf[place][word]
            )


class InverseFrequency(Step):
    kind = "inverse-document-frequency"
    idf: Context[Weights]
    problem: Context[Problem]

    def title(self) -> str:
        return "Find how rare each word is"

    def text(self) -> str:
        corpus, smooth = self.problem.corpus, self.problem.idf == "smooth"
        size, fewest = len(corpus.documents), min(corpus.frequencies.values())
        everywhere = [word for word in corpus.vocabulary if corpus.frequencies[word] == size]
        rarest = [word for word in corpus.vocabulary if corpus.frequencies[word] == fewest]
        return sentences(
            "A word that few documents hold tells them apart. Count the documents that hold each word (df), however"
            f" often, out of N = {size}, and take {'log((1 + N)/(1 + df)) + 1' if smooth else 'log(N/df)'}.",
            fewest < size and f"The highest idf goes to {quotes(rarest, 4)}, in only {plural(fewest, 'document')}.",
            bool(everywhere)
            and f"Every document holds {quotes(everywhere, 4)}, which gives an idf of "
            + (
                "1: the + 1 keeps such a word from vanishing."
                if smooth
                else "log 1 = 0: such a word tells nothing apart."
            ),
            len(corpus.shown) < len(corpus.vocabulary) and "The commonest words are worked here.",
        )

    def working(self) -> Working:
        problem, corpus = self.problem, self.problem.corpus
        for word in corpus.shown:
            working = inverse_frequency(
                term(len(corpus.documents)), term(corpus.frequencies[word]), problem.idf, problem.log_base
            )
            yield calc(("idf", word), Name("idf({})", word), working, self.idf[word])

    def frames(self) -> Frames:
        order = sorted(self.problem.corpus.shown, key=lambda word: -self.idf[word].f)
        if len(order) > MOST_BARS:
            order = order[: MOST_BARS // 2] + order[-MOST_BARS // 2 :]
        yield bar_chart("idf", "Rare words rise", "idf", {word: self.idf[word] for word in order})


class Multiply(Step):
    kind = "multiply"
    tf: Context[Sequence[Weights]]
    idf: Context[Weights]
    weights: Context[Sequence[Weights]]
    corpus: Context[Corpus]

    def title(self) -> str:
        return "Multiply tf by idf"

    def _outcome(self) -> str:
        found = [
            (place, leaders(self.tf[place]), leaders(each))
            for place, each in enumerate(self.weights[: MOST_COLUMNS - 1])
            if any(each.values())
        ]
        for place, common, heavy in found:
            if set(common).isdisjoint(heavy):
                return (
                    f"In D{place + 1}, counts alone favour {quotes(common, 3)}, but rarity lifts {quotes(heavy, 3)} to"
                    " the top."
                )
        if found:
            return f"In D{found[0][0] + 1}, the most weight goes to {quotes(found[0][2], 3)}."
        return "" if any(self.idf.values()) else "Here every word is in every document, so every weight is 0."

    def text(self) -> str:
        return sentences(
            "A word weighs most where it is frequent in this document and rare in the others.",
            self._outcome(),
            _rest(self.tf),
        )

    def working(self) -> Working:
        for place, word in _cells(self.tf):
            idf = named("idf", self.idf[word], ("idf", word) if word in self.corpus.shown else None)
            working = weight(named("tf", self.tf[place][word], ("tf", place + 1, word)), idf)
            yield calc(
                ("weight", place + 1, word),
                Name("w({}, {})", word, f"D{place + 1}"),
                working,
                self.weights[place][word],
            )

    def frames(self) -> Frames:
        shown = enumerate(self.weights[: MOST_COLUMNS - 1], 1)
        top = [
            f"w:{word}/{place}"
            for place, each in shown
            if any(each.values())
            for word in leaders(each)
            if word in self.corpus.shown
        ]
        yield _table("weights", "The tf-idf weights", self.corpus, self.weights).frame(
            "The weights, with each document's heaviest words marked.", chosen=top
        )


class UnitLength(Step):
    kind = "scale-to-unit-length"
    raw: Context[Sequence[Weights]]
    lengths: Context[Sequence[Number]]
    weights: Context[Sequence[Weights]]
    corpus: Context[Corpus]

    def title(self) -> str:
        return "Scale each document to length 1"

    def text(self) -> str:
        zero = [place for place, length in enumerate(self.lengths) if not length]
        return sentences(
            "Divide each document's weights by their Euclidean length. The mix of words is kept and the size is lost,"
            " so a text and the same text twice over look alike.",
            bool(zero) and f"There is nothing to scale in {_named(zero)}, where every weight is 0.",
        )

    def working(self) -> Working:
        for place, length in enumerate(self.lengths[:_MOST_DOCUMENTS]):
            name, key = f"D{place + 1}", ("length", place + 1)
            yield _length(key, name, self.raw[place], length)
            if length:
                word = leaders(self.raw[place])[0]
                working = term(self.raw[place][word]) / named("length", length, key)
                yield calc(("unit", place + 1, word), Name("ŵ({}, {})", word, name), working, self.weights[place][word])

    def frames(self) -> Frames:
        yield _table("unit", "The weights at length 1", self.corpus, self.weights).frame(
            "Each document's weights, divided by their length."
        )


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
        return sentences(
            "To be compared with the documents, the query must be weighted as they are"
            + (": its own tf times the documents' idf." if self.problem.idf != "none" else "."),
            bool(unseen)
            and f"No document holds {quotes(unseen)}, so {agree(len(unseen), 'it is', 'they are')} left out.",
            (
                f"The most weight goes to {quotes(leaders(self.query), 3)}."
                if self.length
                else "No word of the query has any weight."
            ),
            _rest([self.query]),
        )

    def working(self) -> Working:
        problem = self.problem
        for _, word in _cells([self.query]):
            tf = term_frequency(term(self.counts[word]), term(self.counts.total()), problem.tf, problem.log_base)
            working = tf if problem.idf == "none" else weight(tf, named("idf", self.idf[word], ("idf", word)))
            yield calc(("query", word), Name("w({}, q)", word), working, self.query[word])
        yield _length("query-length", "q", self.query, self.length)


def ranking(similarities: Sequence[Number | None]) -> dict[str, Number]:
    known = [(f"D{place}", each) for place, each in enumerate(similarities, 1) if each is not None]
    return dict(sorted(known, key=lambda pair: -round(pair[1].f, 12)))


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
    unit: Context[bool]

    def title(self) -> str:
        return "Rank the documents by cosine"

    def text(self) -> str:
        undefined = [place for place, each in enumerate(self.similarities) if each is None]
        return sentences(
            "Multiply the weights of the words that the query and a document share, add up, and divide by both lengths."
            " That is the cosine of their angle: 1 for the same mix of words, and 0 for nothing in common.",
            best_match(self.similarities),
            bool(undefined)
            and f"For {_named(undefined)} it is 0/0, and so undefined: a vector of zeros has no direction.",
            len(self.similarities) - len(undefined) > _MOST_DOCUMENTS
            and f"The best {_MOST_DOCUMENTS} are worked here.",
        )

    def working(self) -> Working:
        for name, similarity in islice(ranking(self.similarities).items(), _MOST_DOCUMENTS):
            place = int(name[1:])
            weights, length = self.weights[place - 1], self.lengths[place - 1]
            pairs = [(self.query[word], x) for word, x in weights.items() if x and word in self.query]
            overlap = total([a * b for a, b in pairs])
            parts = [term(a) * b for a, b in pairs[:_MOST_TERMS]]
            yield calc(("dot", place), Name("q · {}", name), abridged(parts, overlap, len(pairs) - len(parts)), overlap)
            if not self.unit:
                yield _length(("length", place), name, weights, length)
            own = term(length) if self.unit else named("‖D‖", length, ("length", place))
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
