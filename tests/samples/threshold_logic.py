from tests.samples import IRIS, TEXTBOOK


def sample(random, size, words):
    rows = 8 if size <= TEXTBOOK else 64 if size <= IRIS else 128
    return {"outputs": [random.randint(0, 1) for _ in range(rows)]}
