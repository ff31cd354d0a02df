"""Freshly generated problems for every algorithm, for the conformance suite, the oracles and the benchmark.

The module named after an algorithm has `sample(random, size, words)`, which gives a valid input. `size` is TEXTBOOK,
IRIS or LARGE: that many rows, or the algorithm's equivalent. Every label and name in the input comes from `words`. It
may also have `peer(input)`, the bare answer from scikit-learn, SciPy or NetworkX as JSON data.
"""

from importlib import import_module
from random import Random

TEXTBOOK, IRIS, LARGE = 10, 150, 1500
WORDS = [
    f"{start}{end}" for end in ("ta", "mo", "ri", "su") for start in ("al", "be", "co", "du", "en", "fi", "ga", "hu")
]
AWKWARD = ["50%", "<b>", "a_b", "$", "हिन्दी", "R&D", "a/b", "{}", "\\x", "x^2 ~y", '"q"', "#1", "é", "[z]", "%s", "10"]


def module(id):
    return import_module(f"tests.samples.{id.replace('-', '_')}")


def sample(id, seed=0, size=TEXTBOOK, words=WORDS):
    return module(id).sample(Random(f"{id}/{seed}/{size}"), size, list(dict.fromkeys([*words, *WORDS])))


def clouds(random, size, words, features=None, classes=2, spread=1.0):
    """Overlapping classes: whole numbers in the plane at textbook size, and else four features to one decimal."""
    features = features or (2 if size <= TEXTBOOK else 4)
    centres = [[random.uniform(2, 8) for _ in range(features)] for _ in range(classes)]
    digits = None if size <= TEXTBOOK else 1
    rows = [
        [
            *(round(random.gauss(centre, 1.5 * spread), digits) for centre in centres[row % classes]),
            words[row % classes],
        ]
        for row in range(size)
    ]
    return {"columns": words[classes : classes + features + 1], "rows": rows}


def categories(random, size, words, features=4, values=3, classes=2):
    """Categorical features, of which the first two mostly settle the class."""
    rows = []
    for row in range(size):
        codes = [random.randrange(values) for _ in range(features)]
        label = row if row < classes else random.randrange(classes) if random.random() < 0.1 else sum(codes[:2]) // 2
        rows.append([*(words[classes + code] for code in codes), words[label % classes]])
    return {"columns": words[classes + values : classes + values + features + 1], "rows": rows}


def split(table):
    """The features and the target, as a peer takes them."""
    return [row[:-1] for row in table["rows"]], [row[-1] for row in table["rows"]]
