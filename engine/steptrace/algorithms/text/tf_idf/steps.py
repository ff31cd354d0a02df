"""From counts to weights."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import islice

from steptrace.algorithms.common.winners import leaders
from steptrace.algorithms.text._corpus import Corpus
from steptrace.algorithms.text._cosines import CUT_SHORT, MOST_TERMS, Entry, length_line
from steptrace.algorithms.text._pictures import MOST_BARS, bar_chart, word_table
from steptrace.algorithms.text._words import quotes
from steptrace.algorithms.text.tf_idf.problem import Problem, Weights, inverse_frequency, term_frequency, weight
from steptrace.errors import quoted
from steptrace.maths.calculation import calc
from steptrace.maths.names import Name
from steptrace.maths.number import Number
from steptrace.maths.terms import named, term
from steptrace.maths.words import agree, listed, plural, sentences
from steptrace.trace.step import Context, Frames, Step, Working
from steptrace.trace.views.table import MOST_COLUMNS, Table

_MOST_LINES = 30
MOST_DOCUMENTS = 5


def _table(name: str, title: str, corpus: Corpus, columns: Sequence[Mapping[str, Number | int]]) -> Table:
    return word_table(
        name,
        title,
        corpus.shown,
        [(f"D{place}", each) for place, each in enumerate(columns, 1)],
        len(corpus.vocabulary),
    )


def cells(documents: Sequence[Weights]) -> Iterator[tuple[int, str]]:
    """The first documents' words, as far as there is room to work them."""
    return islice(((place, word) for place, each in enumerate(documents) for word in each), _MOST_LINES)


def the_rest(documents: Sequence[Weights]) -> str:
    return f"The first {_MOST_LINES} are worked here, and the others go the same way." * (
        sum(map(len, documents)) > _MOST_LINES
    )


def weight_lines(problem: Problem) -> str:
    """What the lines are called that find the documents' weights, before any scaling."""
    return "tf" if problem.idf == "none" else "weight"


def entries(weights: Weights, *scope: str | int) -> list[Entry]:
    """Each points to the line of that name and its own word."""
    return [Entry(x, (*scope, word)) for word, x in weights.items()]


def named_documents(places: Sequence[int]) -> str:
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
            "Treat each document as a bag of words: keep how often each word comes, and forget the order. Here there"
            f" {agree(corpus.size, 'is', 'are')} {corpus.described()}.",
            count > 1
            and f"No word comes more often than {quoted(word)} ({count} times), but a common word need not be a telling"
            " one.",
            bool(empty) and f"{named_documents(empty)} {agree(len(empty), 'has', 'have')} no words.",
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
        lengths = self.problem.word_totals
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
        return sentences(said, the_rest(self.tf))

    def working(self) -> Working:
        problem, corpus = self.problem, self.problem.corpus
        for place, word in cells(self.tf):
            working = term_frequency(
                term(corpus.counts[place][word]), term(problem.word_totals[place]), problem.tf, problem.log_base
            )
            yield calc(
                ("tf", place + 1, word), Name("tf({}, {})", word, f"D{place + 1}"), working, self.tf[place][word]
            )

    def frames(self) -> Frames:
        yield _table("tf", "The term frequencies", self.problem.corpus, self.tf).frame(
            "Each word's tf in each document."
        )


class InverseFrequency(Step):
    kind = "inverse-document-frequency"
    idf: Context[Weights]
    problem: Context[Problem]

    def title(self) -> str:
        return "Find how rare each word is"

    def text(self) -> str:
        size, holding, smooth = self.problem.size, self.problem.holding, self.problem.idf == "smooth"
        fewest = min(holding.values())
        everywhere = [word for word in holding if holding[word] == size]
        rarest = [word for word in holding if holding[word] == fewest]
        return sentences(
            "A word that few documents hold tells them apart. Its df is how many of the"
            f" N = {size:,} documents hold it, however often, and its idf is"
            f" {'log((1 + N)/(1 + df)) + 1' if smooth else 'log(N/df)'}.",
            fewest < size and f"The highest idf goes to {quotes(rarest, 4)}, in only {plural(fewest, 'document')}.",
            bool(everywhere)
            and f"Every document holds {quotes(everywhere, 4)}, which gives an idf of "
            + (
                "1: the + 1 keeps such a word from vanishing."
                if smooth
                else "log 1 = 0: such a word tells nothing apart."
            ),
            len(self._shown()) < len(holding) and "The commonest words are worked here.",
        )

    def _shown(self) -> Collection[str]:
        return self.idf if len(self.idf) <= _MOST_LINES else self.problem.corpus.shown

    def working(self) -> Working:
        problem = self.problem
        for word in self._shown():
            working = inverse_frequency(term(problem.size), term(problem.holding[word]), problem.idf, problem.log_base)
            yield calc(("idf", word), Name("idf({})", word), working, self.idf[word])

    def frames(self) -> Frames:
        order = sorted(self._shown(), key=lambda word: -self.idf[word].f)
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
        return (
            ""
            if any(self.idf[word] for word in self.corpus.vocabulary)
            else "Here every word is in every document, so every weight is 0."
        )

    def text(self) -> str:
        return sentences(
            "A word weighs most where it is frequent in this document and rare in the others.",
            self._outcome(),
            the_rest(self.tf),
        )

    def working(self) -> Working:
        for place, word in cells(self.tf):
            idf = named("idf", self.idf[word], ("idf", word))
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
    problem: Context[Problem]

    def title(self) -> str:
        return "Scale each document to length 1"

    def text(self) -> str:
        zero = [place for place, length in enumerate(self.lengths) if not length]
        return sentences(
            "Divide each document's weights by their Euclidean length. The proportions are kept and the size is lost,"
            " so long and short documents can be compared, and the dot product of two is their cosine.",
            any(len(each) > MOST_TERMS for each in self.raw[:MOST_DOCUMENTS]) and CUT_SHORT,
            "The heaviest word of a document is worked as an example." * any(self.lengths[:MOST_DOCUMENTS]),
            bool(zero) and f"There is nothing to scale in {named_documents(zero)}, where every weight is 0.",
        )

    def working(self) -> Working:
        for place, length in enumerate(self.lengths[:MOST_DOCUMENTS]):
            name, key = f"D{place + 1}", ("length", place + 1)
            found = (weight_lines(self.problem), place + 1)
            yield length_line(key, name, entries(self.raw[place], *found), length)
            if length:
                word = leaders(self.raw[place])[0]
                working = named("w", self.raw[place][word], (*found, word)) / named("length", length, key)
                yield calc(("unit", place + 1, word), Name("ŵ({}, {})", word, name), working, self.weights[place][word])

    def frames(self) -> Frames:
        yield _table("unit", "The weights at length 1", self.problem.corpus, self.weights).frame(
            "Each document's weights, divided by their length."
        )
