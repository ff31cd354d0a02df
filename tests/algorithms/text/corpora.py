"""Small, untidy documents: repeats, empty texts and several scripts."""

from random import Random

import steptrace
from tests.algorithms.networks.graphs import ROUNDS

WORDS = ["tea", "milk", "a", "हिन्दी", "తెలుగు", "café", "don't", "42"]


def untidy(count):
    """`str.split` is enough to tokenise these. The first has two words or more."""
    for seed in range(count * ROUNDS):
        random = Random(seed)
        pool = random.sample(WORDS, random.randint(1, 6))
        sizes = [random.randint(2, 6), *(random.randint(0, 5) for _ in range(random.randint(0, 4)))]
        yield seed, random, [" ".join(random.choices(pool, k=size)) for size in sizes]


def told(id, input):
    """Every sentence of a trace."""
    trace = steptrace.run(id, input).model_dump()
    return " ".join(each["text"] for each in (*trace["steps"], *trace["conventions"]))
