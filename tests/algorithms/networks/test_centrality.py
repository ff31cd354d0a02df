import networkx as nx
import numpy as np
import pytest

from steptrace.algorithms.networks import _paths
from tests.algorithms.networks.graphs import assert_refused, exact_scores, multigraph, untidy
from tests.conformance.checks import assert_sound, result_of


def simple(graph):
    return (nx.DiGraph if graph.is_directed() else nx.Graph)(graph)


def power_limit(graph, _):
    """NetworkX's iteration, run for 2²⁴ rounds, since its own stopping rule gives up on slow graphs."""
    matrix = nx.to_numpy_array(simple(graph), weight=None) + np.eye(len(graph))
    for _ in range(24):
        matrix = matrix @ matrix
        matrix /= matrix.max()
    return dict(zip(graph, matrix.sum(axis=0) / np.linalg.norm(matrix.sum(axis=0)), strict=True))


ORACLES = {
    "degree": lambda graph, scaled: nx.degree_centrality(graph) if scaled else dict(graph.degree),
    "in-degree": lambda graph, scaled: nx.in_degree_centrality(graph) if scaled else dict(graph.in_degree),
    "out-degree": lambda graph, scaled: nx.out_degree_centrality(graph) if scaled else dict(graph.out_degree),
    "closeness": lambda graph, scaled: (
        nx.closeness_centrality(graph)
        if scaled
        else {node: 1 / (sum(nx.shortest_path_length(graph, target=node).values()) or np.inf) for node in graph}
    ),
    "betweenness": lambda graph, scaled: nx.betweenness_centrality(graph, normalized=scaled),
    "eigenvector": power_limit,
    "katz": lambda graph, scaled: nx.katz_centrality(simple(graph), normalized=scaled, tol=1e-12),
}


@pytest.mark.parametrize("measure", ORACLES)
def test_it_agrees_with_networkx(measure):
    for seed, random, input in untidy(30):
        input |= {"measure": measure, "normalise": random.random() < 0.6}
        input["directed"] |= "-" in measure
        expected = ORACLES[measure](multigraph(input), input["normalise"])
        slack = 1e-5 if measure == "eigenvector" else 1e-9
        assert result_of("centrality", input)["scores"] == pytest.approx(expected, abs=slack), input
        if seed % 10 == 0:
            assert_sound("centrality", input)


def test_betweenness_goes_on_in_floats_once_its_denominator_is_too_long(monkeypatch):
    monkeypatch.setattr(_paths, "_LONGEST_SCALE", 20)
    graph = nx.karate_club_graph()
    input = {"nodes": list(graph), "edges": list(map(list, graph.edges)), "measure": "betweenness"}
    scores = result_of("centrality", input)["scores"]
    assert list(scores.values()) == pytest.approx(list(nx.betweenness_centrality(graph).values()))


def test_rational_scores_are_exact():
    square = {"edges": [list(pair) for pair in ("AB", "BC", "CD", "DA")]}
    for measure, score in (("betweenness", "1/6"), ("closeness", "3/4"), ("eigenvector", "1/2"), ("katz", "1/2")):
        assert set(exact_scores("centrality", {**square, "measure": measure}).values()) == {score}


def test_refusals():
    triangle = {"edges": [[1, 2], [2, 3], [3, 1]]}
    assert_refused("centrality", {**triangle, "measure": "katz", "alpha": 0.5}, "/alpha", "below 1/λ")
    assert_refused("centrality", {**triangle, "measure": "in-degree"}, "/measure", "direction")
    assert_refused(
        "centrality", {"edges": [[n, n + 1] for n in range(1500)], "measure": "betweenness"}, "/edges", "limit"
    )


@pytest.mark.parametrize(("edges", "first"), [("AB BC CA CD", [2, 2, 3, 1]), ("AB BC", [2, 3, 2])])
def test_a_node_keeps_its_own_score_only_where_plain_iteration_would_not_settle(edges, first):
    trace = assert_sound("centrality", {"edges": list(map(list, edges.split())), "measure": "eigenvector"})
    assert [line["value"]["value"] for line in trace["steps"][1]["calculations"]] == first


def test_a_numbered_node_is_called_a_node_and_an_idle_one_gets_no_step():
    trace = assert_sound("centrality", {"edges": [[1, 2], [2, 3]], "measure": "betweenness"})
    assert trace["summary"] == "Node 2 has the highest betweenness, 1."
    assert [step["title"] for step in trace["steps"][2]["steps"]] == ["Follow the paths through node 2"]
