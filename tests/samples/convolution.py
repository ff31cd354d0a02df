from math import isqrt


def image(random, size):
    """`size` is about the number of cells."""
    side = isqrt(size) + 1
    return [[random.randint(0, 9) for _ in range(side)] for _ in range(side)]


def sample(random, size, words):
    return {"image": image(random, size), "filter": [[random.randint(-2, 2) for _ in range(3)] for _ in range(3)]}


def peer(input):
    from scipy.signal import correlate2d

    return correlate2d(input["image"], input["filter"], mode="valid").tolist()
