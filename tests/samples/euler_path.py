from itertools import pairwise

from tests.samples.graph_search import names


def sample(random, size, words):
    walk = random.choices(names(size // 2, words), k=size + 1)
    return {"edges": random.sample([list(pair) for pair in pairwise(walk)], size)}


def peer(input):
    import networkx as nx

    return list(nx.eulerian_path(nx.MultiGraph(input["edges"])))
