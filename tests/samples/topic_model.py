from tests.samples._texts import texts


def sample(random, size, words):
    return {
        "documents": texts(random, size, words),
        "iterations": 10 if size <= 10 else 2,
        "seed": random.randrange(100),
    }
