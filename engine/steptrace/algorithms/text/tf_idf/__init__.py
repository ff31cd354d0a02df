"""Term frequency times inverse document frequency, and search by cosine."""

from collections.abc import Iterator
from random import Random

from steptrace.algorithms.common.winners import leaders
from steptrace.algorithms.text._corpus import numbered
from steptrace.algorithms.text._cosines import cosine
from steptrace.algorithms.text._words import quotes
from steptrace.algorithms.text.tf_idf import search, steps
from steptrace.algorithms.text.tf_idf.problem import Problem, Result, inverse_frequency
from steptrace.algorithms.text.tf_idf.work import tf_idf
from steptrace.inputs.problem import Conventions
from steptrace.maths.number import ratio
from steptrace.maths.words import listed
from steptrace.trace.algorithm import Algorithm
from steptrace.trace.exercise import Ask, Draft, Mistake, Practice
from steptrace.trace.flow import answer

_CHEAP = 500
"""Up to this many words, the other idf is tried too."""


def conclusion(_: Problem, result: Result) -> str:
    if result.similarities is not None:
        return search.best_match(result.similarities)
    tops = [
        f"{quotes(leaders(each), 3)} in D{place}" for place, each in enumerate(result.weights, 1) if any(each.values())
    ]
    return (
        f"The most weight goes to {'; '.join(tops[:4])}{'; and so on' * (len(tops) > 4)}."
        if tops
        else "Every weight is 0: no word tells the documents apart."
    )


def _other_match(problem: Problem, result: Result) -> str:
    """Where the other usual idf would put another document first."""
    if not result.similarities or problem.idf == "none" or problem.corpus.size > _CHEAP:
        return ""
    other = "smooth" if problem.idf == "plain" else "plain"
    rankings = map(search.ranking, (result.similarities, answer(tf_idf(problem.but(idf=other))).similarities or ()))
    own, theirs = (leaders(each) if any(each.values()) else () for each in rankings)
    return f" With idf = {other}, {listed(theirs)} would match best." if theirs and theirs != own else ""


def conventions(problem: Problem, result: Result) -> Conventions:
    tf = {"share": "a word's count over the document's length", "count": "the raw count", "log": "1 + log(count)"}
    idf = {"plain": "log(N/df)", "smooth": "log((1 + N)/(1 + df)) + 1", "none": "not used"}
    yield "tf", f"The term frequency is {tf[problem.tf]}."
    same = (problem.tf, problem.idf, problem.log_base, problem.normalise) == ("count", "smooth", None, True)
    other = (
        "These are the weights of scikit-learn's defaults"
        if same
        else "To match scikit-learn, set tf = count, idf = smooth and normalise, in base e"
    )
    yield (
        "idf",
        f"The inverse document frequency is {idf[problem.idf]}. {other}; it also drops words of one letter, and cuts"
        " words at apostrophes." + _other_match(problem, result),
    )
    if problem.idf != "none" or problem.tf == "log":
        scales = problem.idf == "plain" and problem.tf != "log"
        yield (
            "base",
            f"Logarithms are to base {problem.log_base or 'e'}."
            + " Another base would scale every idf alike, and change no cosine." * scales,
        )


def _last_weighing(problem: Problem) -> str:
    """The kind of the step that gives the final weights."""
    if problem.normalise:
        return steps.UnitLength.kind
    if problem.idf != "none":
        return steps.Multiply.kind
    return steps.CountWords.kind if problem.tf == "count" else steps.TermFrequency.kind


def asks(problem: Problem, result: Result) -> Iterator[Ask]:
    place, weights = next((place, each) for place, each in enumerate(result.weights) if each)
    word = leaders(weights)[0]
    if problem.idf != "none":
        yield Ask(
            ("result", "idf", word),
            f"What is the idf of “{word}”?",
            "Count documents, not occurrences.",
            before="inverse-document-frequency",
        )
    yield Ask(
        ("result", "weights", place, word),
        f"What is the weight of “{word}” in D{place + 1}?",
        "Start from its count in that document.",
        before=_last_weighing(problem),
    )
    if result.similarities and result.similarities[place] is not None:
        yield Ask(
            ("result", "similarities", place),
            f"What is the cosine of the query and D{place + 1}?",
            "Only shared words add to the dot product, but every word adds to a length.",
            before="compare",
        )


_IDF = "inverse-document-frequency"
MISTAKES: list[Mistake[Problem]] = [
    Mistake(
        "natural-logarithm",
        "The logarithm was taken to base e. Use the base that the problem gives.",
        _IDF,
        {"base": "e"},
    ),
    Mistake(
        "base-ten",
        "The logarithm was taken to base 10. Use the base that the problem gives.",
        _IDF,
        {"base": ratio(10)},
    ),
    Mistake(
        "logarithm-left-out",
        "That uses N/df itself. Take its logarithm.",
        _IDF,
        swaps={inverse_frequency: lambda size, holding, *_: size / holding},
    ),
    Mistake(
        "count-for-share",
        "The raw count was used. Divide it by the length of the document.",
        "term-frequency",
        lambda problem: {"tf": "count"} if problem.tf == "share" else None,
    ),
    Mistake("idf-left-out", "That uses the term frequency alone. Multiply it by the idf.", "multiply", {"idf": "none"}),
    Mistake(
        "dot-product-for-cosine",
        "That is the dot product. Divide it by both lengths.",
        "compare",
        swaps={cosine: lambda overlap, *_: overlap},
    ),
]
_THEMES = [
    ("tea", "milk", "sugar", "lemon", "ice"),
    ("rain", "wind", "sun", "snow", "fog"),
    ("goal", "team", "cup", "match", "win"),
]


def draft(random: Random) -> Draft:
    theme = random.choice(_THEMES)
    documents = [" ".join(random.choices(theme, (5, 3, 2, 1, 1), k=random.choice((2, 4, 4)))) for _ in range(4)]
    query = " ".join(random.sample(theme, 2))
    return Draft(
        f"The documents are {numbered(documents)}. Take tf as a word's count over the document's length, and idf ="
        f" log₂(N/df). Weigh the query “{query}” in the same way.",
        {"documents": documents, "base": 2, "query": query},
    )


def suits(problem: Problem, result: Result) -> bool:
    """Every idf is whole, one of them is 0, and the query partly matches the first document."""
    match = result.similarities[0] if result.similarities else None
    return (
        all(each.exact for each in result.idf.values())
        and not all(result.idf.values())
        and match is not None
        and 0 < match < 1
    )


_PETS = ["The cat sat on the mat.", "The dog sat.", "The dog chased the dog."]

ALGORITHM = Algorithm(
    title="TF-IDF",
    summary=(
        "Turns each text into a bag of words, weighs each word by how often a document uses it and how few documents"
        " do, and ranks documents against a query."
    ),
    formula="w(t, d) = tf(t, d) × log(N/df(t))",
    terms={
        "bag of words": "A document as the counts of its words, without their order.",
        "term frequency (tf)": "How much one document uses a word.",
        "document frequency (df)": "How many documents hold a word.",
        "inverse document frequency (idf)": "How rare a word is among the documents.",
        "cosine similarity": "The dot product of two vectors, divided by both their lengths.",
    },
    references=[
        "Manning, Raghavan and Schütze, Introduction to Information Retrieval, Cambridge University Press, 2008,"
        " chapter 6"
    ],
    examples={
        "pets": {"documents": _PETS},
        "search": {
            "documents": ["green tea", "black tea with milk", "black coffee", "green green salad"],
            "tf": "count",
            "base": 2,
            "query": "hot green tea",
        },
        "as-scikit-learn": {"documents": _PETS, "tf": "count", "idf": "smooth", "normalise": True},
        "from-counts": {
            "documents": [{"cat": 3, "the": 8}],
            "lengths": [100],
            "document_frequencies": {"cat": 1000, "the": 10_000_000},
            "collection_size": 10_000_000,
        },
        "query-of-common-words": {"documents": _PETS, "query": "the"},
    },
    problem=Problem,
    result=Result,
    work=tf_idf,
    steps=[steps, search],
    conclusion=conclusion,
    conventions=conventions,
    practice=Practice(asks, MISTAKES, draft, suits, unordered=("vocabulary",)),
)
