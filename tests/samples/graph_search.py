from tests.samples import TEXTBOOK


def names(size, words):
    return [words[n] if n < len(words) else f"{words[n % len(words)]}{n}" for n in range(size)]


def sample(random, size, words):
    nodes = names(size, words)
    pairs = {(max(0, n - random.randint(1, 3 if size <= TEXTBOOK else 20)), n) for n in range(1, size) for _ in "ab"}
    edges = [[nodes[a], nodes[b], b - a + random.randint(0, 6)] for a, b in sorted(pairs)]
    heuristic = {name: size - 1 - place for place, name in enumerate(nodes)}
    return {"edges": edges, "start": nodes[0], "goal": nodes[-1], "strategy": "a-star", "heuristic": heuristic}


def peer(input):
    import networkx as nx

    graph = nx.Graph()
    graph.add_weighted_edges_from(input["edges"])
    return nx.astar_path(graph, input["start"], input["goal"], lambda node, _: input["heuristic"][node])
