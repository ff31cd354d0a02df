from tests.samples import TEXTBOOK
from tests.samples.pagerank import network


def sample(random, size, words):
    """Past textbook size, `size` is about ten times the number of nodes."""
    return {"edges": network(random, max(TEXTBOOK, size // 10), words), "measure": "betweenness"}


def peer(input):
    import networkx as nx

    return nx.betweenness_centrality(nx.Graph(input["edges"]))
