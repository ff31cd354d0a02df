from tests.algorithms.clustering.tables import map_size, points


def sample(random, size, words):
    return {"data": points(random, map_size(size), words), "perplexity": 3, "iterations": 30}
