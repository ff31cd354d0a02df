"""From a text to its tokens: split, lower-case, drop stop words, and reduce to stems or lemmas."""

from collections import Counter
from collections.abc import Iterator
from random import Random

from pydantic import Field

from steptrace.algorithms.text._corpus import MOST_WORDS, Document, TextProblem, check_vocabulary
from steptrace.algorithms.text._words import split
from steptrace.algorithms.text.tokenise import steps
from steptrace.inputs.problem import Conventions
from steptrace.maths.words import listed, plural
from steptrace.trace.algorithm import Algorithm
from steptrace.trace.exercise import Ask, Draft, Mistake, Practice
from steptrace.trace.flow import Steps
from steptrace.trace.step import Record


class Problem(TextProblem):
    text: Document = Field(
        description=(
            f"The text, of up to {MOST_WORDS:,} different words. In a script without spaces, put spaces between the"
            " words."
        )
    )


class Result(Record):
    tokens: tuple[str, ...]
    vocabulary: tuple[str, ...]


def tokenise(problem: Problem) -> Steps[Result]:
    written = split(problem.text, "text")
    tokens = [word.lower() for word in written]
    check_vocabulary(tokens, "text")
    scene = steps.Scene(problem, problem.text, written)
    yield steps.Split(len(written), scene)
    yield steps.LowerCase(tokens, scene)
    if problem.stops:
        dropped = [word for word in tokens if word in problem.stops]
        tokens = [word for word in tokens if word not in problem.stops]
        yield steps.DropStopWords(len(tokens), dropped, scene)
    if problem.reduce != "none":
        before, tokens = tokens, list(map(problem.root, tokens))
        yield steps.Reduce(problem.reduce, before, tokens, scene)
    counts = Counter(tokens)
    yield steps.CountTokens(len(tokens), len(counts), counts)
    return Result(tuple(tokens), tuple(sorted(counts)))


def conclusion(_: Problem, result: Result) -> str:
    if not result.tokens:
        return "The text gives no tokens."
    return f"The text gives {plural(len(result.tokens), 'token')}: {listed(result.tokens, 15)}."


def conventions(problem: Problem, _: Result) -> Conventions:
    if not problem.stops:
        yield "stop_words", "No stop words are dropped."


def asks(_: Problem, result: Result) -> Iterator[Ask]:
    yield Ask("tokens", "How many tokens are left at the end?", "A word that comes again is another token.")
    yield Ask(
        "vocabulary", "How many different words are left at the end?", "Compare the words after every stage is done."
    )


def draft(random: Random) -> Draft:
    one, other = random.sample(["cat", "dog", "bird", "horse", "goat", "duck"], 2)
    verb, second = random.sample(["jump", "walk", "look", "wait", "kick"], 2)
    ending = random.choice([f"the {one} is {verb}ing", f"a {other} {verb}s", f"the {one} and a {other} {second}ed"])
    text = f"The {one}s {verb}ed, a {other} is {second}ing, and {ending}."
    return Draft(
        f"Tokenise “{text}” Lower-case it, drop the stop words “the”, “a”, “and” and “is”, and cut each word to its"
        " stem with Porter's stemmer.",
        {"text": text, "stop_words": ["the", "a", "and", "is"], "reduce": "stem"},
    )


MISTAKES: list[Mistake[Problem]] = [
    Mistake(
        "stop-words-kept", "The stop words were counted. Drop them first.", "drop-stop-words", {"stop_words": None}
    ),
    Mistake(
        "forms-not-merged",
        "Forms of one word were counted apart. Once reduced, they are the same word.",
        "reduce",
        {"reduce": "none"},
    ),
]
_STUDIES = "She studies mice, and the mouse was studying the universe at university."

ALGORITHM = Algorithm(
    title="Tokenising",
    summary=(
        "Turns a text into the words that a model counts: splitting, lower-casing, dropping stop words, and stemming or"
        " lemmatisation."
    ),
    formula="text → words → lower case → without stop words → stems or lemmas",
    terms={
        "token": "One occurrence of a word.",
        "vocabulary": "The different words.",
        "stop word": "A word too common to say what a text is about.",
        "stem": "What is left when rules have stripped a word's endings.",
        "lemma": "The form of a word that a dictionary lists.",
    },
    references=[
        (
            "Manning, Raghavan and Schütze, Introduction to Information Retrieval, Cambridge University Press, 2008,"
            " chapter 2"
        ),
        "Porter, An algorithm for suffix stripping, Program 14(3), 1980",
    ],
    examples={
        "stems": {"text": _STUDIES, "stop_words": ["the", "and", "at"], "reduce": "stem"},
        "lemmas": {"text": _STUDIES, "stop_words": ["the", "and", "at"], "reduce": "lemma"},
        "lost-negation": {"text": "The film isn’t good, and I would not recommend it.", "stop_words": "standard"},
        "many-scripts": {"text": "Café-style chai: हिन्दी में चाय, తెలుగులో టీ!"},
    },
    problem=Problem,
    result=Result,
    work=tokenise,
    steps=[steps],
    conclusion=conclusion,
    conventions=conventions,
    practice=Practice(asks, MISTAKES, draft, unordered=("vocabulary",)),
)
