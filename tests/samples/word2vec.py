from tests.samples._texts import texts


def sample(random, size, words):
    """About `size` words."""
    documents = texts(random, size // 4, words)
    return {"documents": documents, "window": 1, "iterations": 5 if size <= 10 else 1, "seed": random.randrange(100)}
