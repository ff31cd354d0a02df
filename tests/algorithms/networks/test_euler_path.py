from collections import Counter
from itertools import pairwise

import networkx as nx

from tests.algorithms.networks.graphs import multigraph, untidy
from tests.conformance.checks import assert_sound, result_of


def test_it_agrees_with_networkx_and_uses_every_edge_once():
    kinds = set()
    for seed, random, input in untidy(150, most=5):
        if seed % 2:
            walk = random.choices(input["nodes"], k=12)
            input["edges"] = random.sample([list(pair) for pair in pairwise(walk)], 11)
        if not input["edges"]:
            continue
        result, graph = result_of("euler-path", input), multigraph(input)
        assert result["odd_nodes"] == [node for node, degree in graph.degree if degree % 2]
        graph.remove_nodes_from(list(nx.isolates(graph)))
        kind = "circuit" if nx.is_eulerian(graph) else "path" if nx.has_eulerian_path(graph) else "none"
        assert result["kind"] == kind, input
        key = tuple if input["directed"] else frozenset
        edges = [] if kind == "none" else [edge[:2] for edge in input["edges"]]
        assert Counter(map(key, pairwise(result["walk"]))) == Counter(map(key, edges)), input
        kinds.add((kind, input["directed"]))
        if seed % 7 == 0:
            assert_sound("euler-path", input)
    assert len(kinds) == 6


def test_standing_still_is_a_circuit_of_no_edges():
    result = assert_sound("euler-path", {"edges": [], "nodes": ["A", "B"]})["result"]
    assert result == {"kind": "circuit", "odd_nodes": [], "walk": ["A"]}
