from tests.samples.graph_search import names


def sample(random, size, words):
    nodes = names(size, words)
    pairs = {(random.randrange(max(0, n - 4), n), n) for n in range(1, size) for _ in range(1 + (n % 3 == 0))}
    x, y, *given = random.sample(nodes, 4)
    return {"edges": [[nodes[a], nodes[b]] for a, b in sorted(pairs)], "x": x, "y": y, "given": given}


def peer(input):
    import networkx as nx

    return nx.is_d_separator(nx.DiGraph(input["edges"]), input["x"], input["y"], set(input["given"]))
