from tests.samples.graph_search import names


def network(random, size, words):
    """A connected graph, with about twice as many edges as nodes."""
    nodes = names(size, words)
    pairs = {(random.randrange(n), n) for n in range(1, size) for _ in "ab"}
    return [random.sample([nodes[a], nodes[b]], 2) for a, b in sorted(pairs)]


def sample(random, size, words):
    return {"edges": network(random, size, words)}


def peer(input):
    import networkx as nx

    return nx.pagerank(nx.DiGraph(input["edges"]))
