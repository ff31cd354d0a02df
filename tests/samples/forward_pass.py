from itertools import pairwise

from tests.samples import IRIS, TEXTBOOK


def sample(random, size, words):
    """`size` is about the number of weights."""
    sizes = [2, 2, 1] if size <= TEXTBOOK else [10, 10, 4] if size <= IRIS else [30, 30, 15, 10]

    def some(count):
        return [round(random.uniform(-1, 1), 1) for _ in range(count)]

    layers = [
        {
            "weights": [some(inputs) for _ in range(units)],
            "biases": some(units),
            "activation": random.choice(("sigmoid", "tanh", "relu")),
        }
        for inputs, units in pairwise(sizes)
    ]
    return {"x": some(sizes[0]), "layers": layers}
