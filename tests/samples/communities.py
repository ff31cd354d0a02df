from tests.samples import IRIS, TEXTBOOK
from tests.samples.pagerank import network


def sample(random, size, words):
    if size <= IRIS:
        return {"edges": network(random, max(TEXTBOOK, size // 6), words), "k": 2}
    return {"edges": network(random, size // 6, words), "method": "modularity"}


def peer(input):
    import networkx as nx

    graph = nx.Graph(input["edges"])
    found = (
        next(nx.community.girvan_newman(graph)) if "k" in input else nx.community.greedy_modularity_communities(graph)
    )
    return [sorted(group) for group in found]
