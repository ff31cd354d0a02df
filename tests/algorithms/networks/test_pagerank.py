import networkx as nx
import numpy as np
import pytest

from tests.algorithms.networks.graphs import assert_refused, exact_scores, multigraph, untidy
from tests.conformance.checks import assert_sound, result_of


def test_it_agrees_with_the_google_matrix():
    for seed, random, input in untidy(60):
        damping, iterations = random.choice((0, 0.5, 0.85, 1)), random.choice((None, None, 1, 7))
        matrix = nx.google_matrix(multigraph(input), damping)
        # Averaging with the identity keeps the limit, and stops a walk with no jumps from cycling.
        power = (matrix, iterations) if iterations else ((matrix + np.eye(len(matrix))) / 2, 2**16)
        input |= {"damping": damping, "iterations": iterations}
        scores = result_of("pagerank", input)["scores"]
        assert list(scores.values()) == pytest.approx(np.linalg.matrix_power(*power).mean(axis=0), abs=1e-9), input
        if seed % 6 == 0:
            assert_sound("pagerank", input)


def test_a_large_graph_agrees_with_networkx():
    graph = nx.gnm_random_graph(80, 150, seed=1, directed=True)
    scores = result_of("pagerank", {"nodes": list(graph), "edges": list(map(list, graph.edges))})["scores"]
    assert list(scores.values()) == pytest.approx(list(nx.pagerank(graph, tol=1e-13, max_iter=999).values()))


def test_iterations_and_the_fixed_point_are_exact():
    input = {"edges": [["A", "B"]], "damping": 0.5}
    assert exact_scores("pagerank", {**input, "iterations": 1}) == {"A": "3/8", "B": "5/8"}
    assert exact_scores("pagerank", input) == {"A": "2/5", "B": "3/5"}


def test_a_node_whose_links_weigh_nothing_is_a_dead_end():
    assert exact_scores("pagerank", {"edges": [["A", "B", 1], ["B", "A", 0]], "damping": 0.5})["A"] == "2/5"


def test_refusals():
    assert_refused("pagerank", {"edges": [["A", "B", -1]]}, "/edges/0/2", "0 or more")
    assert_refused("pagerank", {"edges": [[n, n + 1] for n in range(99)], "iterations": 9999}, "/iterations", "limit")


def test_any_start_agrees_with_the_google_matrix():
    for seed, random, input in untidy(30):
        damping, iterations, nodes = random.choice((0.5, 1)), random.choice((None, 2)), input["nodes"]
        start = random.choice((1, {random.choice(nodes): 1}))
        matrix = nx.google_matrix(multigraph(input), damping)
        power = (matrix, iterations) if iterations else ((matrix + np.eye(len(matrix))) / 2, 2**16)
        expected = [1 if start == 1 else start.get(node, 0) for node in nodes] @ np.linalg.matrix_power(*power)
        input |= {"damping": damping, "iterations": iterations, "start": start}
        assert list(result_of("pagerank", input)["scores"].values()) == pytest.approx(expected, abs=1e-9), input
        if seed % 6 == 0:
            assert_sound("pagerank", input)
    assert_refused("pagerank", {"edges": [["A", "B"]], "start": {"A": 0.9}}, "/start", "add up to 0.9")


def test_it_says_what_a_leaking_dead_end_would_give():
    """With the leak, r(A) = 1/4 and r(B) = 1/4 + r(A)/2."""
    conventions = assert_sound("pagerank", {"edges": [["A", "B"]], "damping": 0.5})["conventions"]
    assert any("0.375 for B" in each["text"] for each in conventions)


def test_the_drawn_course_is_that_of_the_iterations():
    input = {"edges": [["A", "B", 2], ["A", "C", 1], ["B", "C", 1], ["B", "D", 3], ["C", "A", 1]], "damping": 0.8}
    drawn = {mark["id"]: mark["y"] for mark in assert_sound("pagerank", input)["views"]["course"]["marks"]}
    for node, rank in result_of("pagerank", {**input, "iterations": 5})["scores"].items():
        assert drawn[f"course:{node}"][5] == pytest.approx(rank, abs=1e-6)


def test_equal_gains_and_equal_supplies_are_told_as_ties():
    edges = [["home", "blog"], ["home", "shop"], ["blog", "home"], ["blog", "faq"], ["shop", "faq"], ["shop", "home"]]
    text = assert_sound("pagerank", {"edges": edges, "damping": 0.9, "iterations": 1})["steps"][2]["text"]
    assert "and faq gains as much." in text and "supply to home comes from blog and shop, equally." in text
