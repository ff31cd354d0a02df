from itertools import combinations

import networkx as nx
import pytest

from tests.algorithms.networks.graphs import assert_refused, multigraph, untidy
from tests.conformance.checks import assert_sound, result_of


def ordered(groups):
    return sorted(map(sorted, groups))


def cut(graph, input):
    """NetworkX's method, with ties going to the first edge in the input."""
    order = [set(edge[:2]) for edge in input["edges"]]

    def busiest(remains):
        loads = nx.edge_betweenness_centrality(remains)
        return min(loads, key=lambda edge: (-round(loads[edge], 9), order.index(set(edge[:2]))))

    yield ordered(nx.connected_components(graph.to_undirected()))
    yield from map(ordered, nx.community.girvan_newman(graph, busiest))


def join(graph, _):
    """Tries every linked pair, and scores it from scratch."""
    groups, either = [[node] for node in graph], graph.to_undirected()
    while groups:
        yield groups
        options = [
            ordered([a + b, *(group for group in groups if group not in (a, b))])
            for a, b in combinations(groups, 2)
            if nx.cut_size(either, a, b)
        ]
        groups = max(options, key=lambda option: round(nx.community.modularity(graph, option), 9), default=None)


@pytest.mark.parametrize(("method", "oracle"), [("girvan-newman", cut), ("modularity", join)])
def test_it_agrees_with_networkx(method, oracle):
    for seed, random, input in untidy(30):
        if not input["edges"]:
            continue
        graph = multigraph(input)
        levels = list(oracle(graph, input))
        expected = max(sorted(levels, key=len), key=lambda level: round(nx.community.modularity(graph, level), 9))
        input["method"] = method
        if random.random() < 0.5:
            expected = random.choice(levels)
            input["k"] = len(expected)
        modularity = pytest.approx(nx.community.modularity(graph, expected))
        assert result_of("communities", input) == {"communities": expected, "modularity": modularity}, input
        if seed % 6 == 0:
            assert_sound("communities", input)


def test_joining_finds_networkx_communities_in_the_karate_club():
    graph = nx.karate_club_graph()
    input = {"nodes": list(graph), "edges": list(map(list, graph.edges(data="weight"))), "method": "modularity"}
    found = [list(map(int, group)) for group in result_of("communities", input)["communities"]]
    assert found == ordered(nx.community.greedy_modularity_communities(graph, "weight"))


def test_modularity_is_exact_or_undefined():
    edges = [list(pair) for pair in ("AB", "BC", "CA", "CD", "DE", "EF", "FD")]
    assert assert_sound("communities", {"edges": edges})["result"]["modularity"]["exact"] == "5/14"
    assert assert_sound("communities", {"edges": [], "nodes": ["A", "B"]})["result"]["modularity"] is None


def test_refusals():
    assert_refused("communities", {"edges": [[1, 2]], "k": 3}, "/k", "only 2 nodes")
    assert_refused("communities", {"edges": [[1, 2], [3, 4]], "k": 1}, "/k", "2 pieces")
    assert_refused("communities", {"edges": [[1, 2, 0]]}, "/edges", "every weight is 0")
    assert_refused("communities", {"edges": [[n, n + 1] for n in range(400)]}, "/edges", "limit")


def test_a_given_split_is_scored_as_networkx_does():
    for seed, random, input in untidy(20):
        nodes = random.sample(input["nodes"], len(input["nodes"]))
        input["groups"] = [group for group in (nodes[::3], nodes[1::3], nodes[2::3]) if group]
        expected = nx.community.modularity(multigraph(input), input["groups"]) if input["edges"] else None
        result = result_of("communities", input)
        assert result == {"communities": ordered(input["groups"]), "modularity": pytest.approx(expected)}
        if seed % 6 == 0:
            assert_sound("communities", input)
    assert_refused("communities", {"edges": [[1, 2]], "groups": [[1]]}, "/groups", "in no group")
    assert_refused("communities", {"edges": [[1, 2]], "groups": [[1, 2], [2]]}, "/groups/1/0", "two groups")
