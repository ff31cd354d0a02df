from steptrace.algorithms.common.distance import cosine_similarity
from steptrace.algorithms.common.winners import leaders, verdict
from steptrace.algorithms.text._cosines import best_first, made_exact
from steptrace.algorithms.text._vectors import as_token, spellings
from steptrace.algorithms.text._words import words
from steptrace.algorithms.text.analogy import sentences, steps
from steptrace.algorithms.text.analogy.pictures import Scene
from steptrace.algorithms.text.analogy.problem import Problem, Result, combined, eligible
from steptrace.errors import InputError, quoted, suggestion
from steptrace.maths.functions import mean
from steptrace.maths.linear import Vector, transpose
from steptrace.maths.number import Number
from steptrace.trace.flow import Steps


def _cosine(one: Vector, other: Vector) -> Number | None:
    if not any(one) or not any(other):
        return None
    return made_exact(cosine_similarity(one, other), zip(one, other, strict=True))


def _names(problem: Problem, field: str) -> list[str]:
    given, found = getattr(problem, field), []
    as_typed = all(word in problem.vectors for word in given)
    known = {} if as_typed else {as_token(name): name for name in reversed(problem.vectors)}
    for place, word in enumerate(given):
        name = word if word in problem.vectors else known.get(as_token(word))
        if name is None:
            raise InputError(
                f"there is no vector for {quoted(word)}. {suggestion(word, problem.vectors)}", field, place
            )
        found.append(name)
    return found


def _complete(problem: Problem) -> Steps[Result]:
    vectors, add, subtract = problem.vectors, _names(problem, "add"), _names(problem, "subtract")
    given = [*add, *subtract]
    target = tuple(
        combined(entries[: len(add)], entries[len(add) :]) for entries in transpose([vectors[word] for word in given])
    )
    cosines = {word: _cosine(target, vector) for word, vector in vectors.items()}
    similarities = {word: each for word, each in cosines.items() if eligible(word, given)}
    ranked = best_first(similarities)
    scene = Scene(vectors, add, subtract, target, ranked)
    yield steps.LookUp(scene)
    yield steps.Combine(target, scene)
    if similarities:
        yield steps.Cosines([word for word in similarities if word not in ranked], scene)
    top = leaders(ranked) if ranked else ()
    if top:
        yield steps.PickNearest(top, {word: each for word in given if (each := cosines[word]) is not None}, scene)
    return Result(target, *verdict(top), similarities)


def _compare(problem: Problem, texts: tuple[str, str]) -> Steps[Result]:
    known = spellings(problem.vectors, "vectors")
    used, means = [], []
    for place, text in enumerate(texts):
        found = words(text, "sentences", place)
        used.append([known[word] for word in found if word in known])
        if not used[-1]:
            raise InputError(f"no word of sentence {place + 1} has a vector, so it has no average", "sentences", place)
        means.append(tuple(map(mean, transpose([problem.vectors[word] for word in used[-1]]))))
        yield sentences.Average(
            place + 1, means[-1], used[-1], [word for word in found if word not in known], problem.vectors
        )
    similarity = _cosine(*means)
    yield sentences.CompareSentences(similarity, means, used, problem.vectors)
    return Result(None, None, (), {}, tuple(means), similarity)


def analogy(problem: Problem) -> Steps[Result]:
    if problem.sentences is None:
        if not problem.add:
            raise InputError("give at least one word to add, or else two sentences", "add")
        return (yield from _complete(problem))
    if problem.add or problem.subtract:
        raise InputError("give either two sentences, or words to add and subtract, but not both", "sentences")
    return (yield from _compare(problem, problem.sentences))
