"""There is no peer: NetworkX's `is_d_separator` does not finish on some large graphs of this kind."""

from tests.samples.graph_search import names


def sample(random, size, words):
    nodes = names(size, words)
    pairs = {(random.randrange(max(0, n - 4), n), n) for n in range(1, size) for _ in range(1 + (n % 3 == 0))}
    x, y, *given = random.sample(nodes, 4)
    return {"edges": [[nodes[a], nodes[b]] for a, b in sorted(pairs)], "x": x, "y": y, "given": given}
