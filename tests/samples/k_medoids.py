from tests.algorithms.clustering.tables import pairwise_size, points


def sample(random, size, words):
    return {"data": points(random, pairwise_size(size), words), "k": 3, "seed": random.randrange(100)}
