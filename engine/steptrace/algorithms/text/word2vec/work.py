from steptrace.algorithms.text._corpus import passes_within
from steptrace.algorithms.text.word2vec import one_update, steps
from steptrace.algorithms.text.word2vec.network import Example, Network, update, windows
from steptrace.algorithms.text.word2vec.problem import MOST_PAIRS, Problem, Result, start
from steptrace.errors import InputError
from steptrace.maths.number import inexact
from steptrace.maths.words import plural
from steptrace.trace.flow import Steps, fold

_MOST_UPDATES = 150_000
"""For a tiny model. Larger ones, and wider windows, are allowed fewer."""


def _check_pairs(problem: Problem) -> None:
    gaps = range(1, problem.window + 1)
    size = sum(2 * max(len(document) - gap, 0) for document in problem.corpus.documents for gap in gaps)
    if not size:
        raise InputError("no document has two words, so there is no pair to learn from", "documents")
    if size > MOST_PAIRS:
        raise InputError(f"the text gives {size:,} pairs, past the limit of {MOST_PAIRS:,}", "documents")


def _passes(problem: Problem, examples: int, pairs: int, words: int, dimensions: int) -> int:
    """How many are made. An update's cost is counted in those of a tiny skip-gram model."""
    cost = 1 + words * (dimensions + 8) / 10_000 + (pairs / examples - 1) / 5
    # Measuring the loss, before and after, costs about one pass more.
    most = max(int(_MOST_UPDATES / (cost * examples)) - 1, 0)
    job = f"{plural(examples, 'example')} and a vocabulary of {words:,}"
    return passes_within(problem.iterations if most else None, most, job)


def word2vec(problem: Problem) -> Steps[Result]:
    corpus = problem.corpus
    _check_pairs(problem)
    inputs, outputs = start(problem)
    contexts = list(windows(corpus.documents, problem.window))
    pairs = [(centre, word) for centre, context in contexts for word in context]
    if problem.model == "cbow":
        examples = [Example(context, centre) for centre, context in contexts]
    else:
        examples = [Example((centre,), word) for centre, word in pairs]
    passes = _passes(problem, len(examples), len(pairs), len(inputs), len(inputs[pairs[0][0]]))

    yield steps.MakePairs(len(pairs), contexts, problem)
    network = Network(examples, inputs, outputs)
    first_loss = inexact(network.loss())
    yield steps.StartVectors(first_loss, inputs, outputs, problem)
    first = update(examples[0], inputs, outputs, problem.learning_rate)
    yield one_update.Score(first.hidden, first)
    yield one_update.Softmax(first.probabilities[first.example.target], first.loss, first)
    if not passes:
        return Result(pairs, inputs, outputs, first_loss, "stopped")
    yield one_update.Errors(first.gradient, first)
    yield one_update.MoveVectors(first)
    losses: list[float] = []

    def train() -> Steps[None]:
        while len(losses) < passes and not network.ran_away:
            losses.append(network.train(problem.learning_rate.f))
            before = inexact(losses[-2]) if len(losses) > 1 else None
            yield steps.Pass(len(losses), inexact(losses[-1]), before, len(examples), network.ran_away)

    yield from fold(train(), steps.MorePasses, first=2)
    loss = inexact(network.loss())
    vectors, output_vectors = (
        {word: tuple(map(inexact, row)) for word, row in zip(inputs, each.tolist(), strict=True)}
        for each in (network.inputs, network.outputs)
    )
    diverged = network.ran_away or loss > 2 * first_loss + 1
    yield steps.ReadVectors(loss, diverged, first_loss, losses, vectors, inputs, corpus.shown)
    return Result(pairs, vectors, output_vectors, loss, "diverged" if diverged else "stopped")
