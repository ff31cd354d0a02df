from random import Random

import networkx as nx
import pytest

from tests.algorithms.networks.graphs import ROUNDS, assert_refused
from tests.conformance.checks import assert_sound, result_of


def test_a_seed_gives_the_graph_that_networkx_gives():
    for seed in range(80 * ROUNDS):
        random = Random(seed)
        size = random.randint(3, 14)
        if seed % 2:
            input = {"k": random.randrange(2, size, 2), "p": random.choice((0, 0.3, 1))}
            graph = nx.watts_strogatz_graph(size, input["k"], input["p"], seed)
        else:
            input = {"model": "barabasi-albert", "m": random.randrange(1, size)}
            graph = nx.barabasi_albert_graph(size, input["m"], seed)
        input |= {"nodes": size, "seed": seed}
        assert result_of("random-graph", input) == {
            "edges": [[str(a), str(b)] for a, b in sorted(map(sorted, graph.edges))],
            "clustering": pytest.approx(nx.average_clustering(graph)),
            "path_length": pytest.approx(nx.average_shortest_path_length(graph)) if nx.is_connected(graph) else None,
        }, input
        if seed % 11 == 0:
            assert_sound("random-graph", input)


def test_choices_can_be_given_outright():
    result = result_of("random-graph", {"nodes": 6, "k": 2, "rewirings": [[2, 3, 0], [5, 0, 3]]})
    assert (result["clustering"], result["path_length"]) == (1, None)
    result = result_of("random-graph", {"model": "barabasi-albert", "nodes": 4, "m": 1, "attachments": [[1], [2]]})
    assert result["edges"] == [["0", "1"], ["1", "2"], ["2", "3"]]


def test_refusals():
    growing = {"model": "barabasi-albert", "nodes": 4}
    assert_refused("random-graph", {"k": 3}, "/k", "even")
    assert_refused("random-graph", {"nodes": 4}, "/k", "below the number of nodes")
    assert_refused("random-graph", {"nodes": 2000, "k": 20}, "/k", "limit")
    assert_refused("random-graph", {"rewirings": [[0, 5, 6]]}, "/rewirings/0", "no edge 0–5")
    assert_refused("random-graph", {**growing, "m": 4}, "/m", "below the number of nodes")
    assert_refused("random-graph", {**growing, "attachments": [[1, 1]]}, "/attachments/0", "all different")
