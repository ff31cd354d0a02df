from itertools import combinations
from random import Random

import networkx as nx
import pytest

import steptrace
from tests.conformance.checks import assert_sound, result_of


def problem(random, size=8):
    nodes = [str(n) for n in random.sample(range(size), size)]
    density = random.choice((0.15, 0.3, 0.45))
    edges = [pair for pair in combinations(nodes, 2) if random.random() < density]
    picked, split = random.sample(nodes, random.randint(3, 7)), random.randint(1, 2)
    return {"nodes": nodes, "edges": edges, "x": picked[:split], "y": picked[split], "given": picked[split + 1 :]}


def test_it_agrees_with_networkx():
    for seed in range(200):
        input = problem(Random(seed), 14 if seed % 25 == 0 else 8)
        graph = nx.DiGraph(input["edges"])
        graph.add_nodes_from(input["nodes"])
        result = assert_sound("d-separation", input)["result"] if seed < 12 else result_of("d-separation", input)
        assert result["independent"] == nx.is_d_separator(graph, set(input["x"]), input["y"], set(input["given"]))
        if result["paths"] is not None:
            assert result["independent"] == (result["open_paths"] == 0)
            if len(input["x"]) == 1:
                assert result["paths"] == len(list(nx.all_simple_paths(graph.to_undirected(), *input["x"], input["y"])))


def test_too_many_paths_to_list_still_give_the_answer():
    edges = [*combinations(range(20), 2), (19, "y")]
    result = assert_sound("d-separation", {"edges": edges, "x": 0, "y": "y", "given": 19})["result"]
    assert result == {"independent": True, "paths": None, "open_paths": None}


@pytest.mark.parametrize(
    ("more", "words"),
    [
        ({"edges": [["A", "B"], ["B", "A"]]}, "cycle"),
        ({"given": ["A"]}, "both x and given"),
        ({"y": "Q"}, "no node"),
        ({"directed": False}, "must be directed"),
    ],
)
def test_refusals(more, words):
    with pytest.raises(steptrace.InputError, match=words):
        steptrace.run("d-separation", {"edges": [["A", "B"]], "x": "A", "y": "B", **more})


def test_each_question_names_both_ends():
    questions = steptrace.questions("d-separation", {"edges": [["P", "M"], ["M", "Q"]], "x": "P", "y": "Q"})
    assert len(questions) == 3
    assert all(" P " in each["prompt"] and " Q" in each["prompt"] for each in questions)
