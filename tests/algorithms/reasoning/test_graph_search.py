from itertools import combinations, pairwise
from random import Random

import networkx as nx
import pytest

import steptrace
from tests.conformance.checks import assert_sound, result_of

STRATEGIES = ("bfs", "dfs", "depth-limited", "iterative-deepening", "uniform-cost", "greedy", "a-star")


def problem(random):
    nodes, directed = list("ABCDEFG")[: random.randint(1, 7)], random.random() < 0.5
    edges = [[*random.choices(nodes, k=2), random.randint(0, 4)] for _ in range(random.randint(0, 12))]
    graph = (nx.MultiDiGraph if directed else nx.MultiGraph)()
    graph.add_nodes_from(nodes)
    graph.add_weighted_edges_from(edges)
    true = nx.shortest_path_length(graph, target=nodes[-1], weight="weight")
    heuristic = {name: random.randint(0, true.get(name, 9)) for name in nodes}
    input = {"nodes": nodes, "edges": edges, "directed": directed, "start": "A", "goal": nodes[-1]}
    return graph, true, {**input, "heuristic": heuristic, "limit": random.randint(0, 6)}


def up_to(goal, order):
    order = list(order)
    return order[: order.index(goal) + 1] if goal in order else order


def test_it_agrees_with_networkx():
    for seed in range(60):
        graph, true, input = problem(Random(seed))
        goal, h = input["goal"], input["heuristic"]
        found = {name: result_of("graph-search", {**input, "strategy": name}) for name in STRATEGIES}
        hops = nx.shortest_path_length(graph, "A").get(goal, 99)
        assert found["bfs"]["expanded"] == up_to(goal, nx.bfs_tree(graph, "A", sort_neighbors=sorted))
        assert found["dfs"]["expanded"] == up_to(goal, nx.dfs_preorder_nodes(graph, "A", sort_neighbors=sorted))
        assert found["uniform-cost"]["cost"] == found["a-star"]["cost"] == true.get("A")
        assert found["a-star"]["admissible"]
        assert found["a-star"]["consistent"] == all(
            h[a] <= w + h[b] for a, b, w in graph.to_directed().edges(data="weight")
        )
        for name, result in found.items():
            assert bool(result["path"]) == (hops <= (input["limit"] if name in STRATEGIES[2:4] else 9))
            if path := result["path"]:
                assert result["cost"] == nx.path_weight(graph, path, "weight")
                assert name not in ("bfs", "iterative-deepening") or len(path) == hops + 1


def test_every_option_gives_a_sound_trace():
    for seed in range(28):
        random = Random(seed)
        options = {"revisit": seed % 3 == 0, "reopen": seed % 2 == 0, "order": random.choice(("alphabetical", "given"))}
        input = {**problem(random)[2], **options, "strategy": STRATEGIES[seed % 7]}
        input["edges"] = [[a, b, cost + 1] for a, b, cost in input["edges"]] + [["A", input["goal"], 6]]
        assert_sound("graph-search", {**input, "goal_test": random.choice(("expand", "generate"))})


def search(edges, **more):
    return result_of(
        "graph-search", {"edges": [list(edge) for edge in edges.split()], "start": "S", "goal": "G", **more}
    )


def test_the_orders():
    star = {"edges": [["S", 10], ["S", 2], ["S", "b"], ["S", "A"]], "start": "S", "goal": "b"}
    assert result_of("graph-search", star)["expanded"] == ["S", "2", "10", "A", "b"]
    assert result_of("graph-search", {**star, "order": "given", "strategy": "uniform-cost"})["expanded"] == [
        "S",
        "10",
        "2",
        "b",
    ]


def test_iterative_deepening_joins_its_rounds_and_avoids_only_the_path():
    assert "".join(search("SA SB AB BG", strategy="iterative-deepening")["expanded"]) == "S" + "SAB" + "SABBAG"


def test_names_may_differ_in_letter_case():
    assert search("SA AG", start="s", strategy="a-star", heuristic={"a": 1})["path"] == ["S", "A", "G"]


def test_testing_on_generation_appends_the_goal():
    assert search("SA SB AG", goal_test="generate")["expanded"] == ["S", "A", "G"]


def test_the_ways_to_end_without_a_path_are_told_apart():
    assert search("SA GB")["outcome"] == "exhausted"
    assert search("SA AG", strategy="depth-limited", limit=1)["outcome"] == "cut-off"
    assert search("SA AB AG", strategy="dfs", revisit=True)["outcome"] == "endless"
    lured = search("SA SB BG", strategy="greedy", revisit=True, heuristic={"S": 2, "A": 1, "B": 3})
    assert (lured["outcome"], lured["expanded"]) == ("endless", ["S", "A", "S"])


def test_a_map_is_drawn_without_crossings():
    ring = [(f"Town{n}", f"Town{(n + 1) % 10}") for n in range(10)]
    edges = [*ring, ("Town0", "Town3"), ("Town5", "Port"), ("Port", "Bay"), ("Port", "Cape"), ("Town8", "Hill")]
    view = steptrace.run("graph-search", {"edges": edges, "start": "Town1", "goal": "Bay"}).views["graph"]
    lines = [list(pairwise(map(complex, edge["x"], edge["y"], strict=True))) for edge in view["edges"]]

    def parts(line, other):
        sides = [((point - line[0]) / (line[1] - line[0])).imag for point in other]
        return sides[0] * sides[1] < 0

    assert not any(parts(a, b) and parts(b, a) for (a,), (b,) in combinations(lines, 2))


@pytest.mark.parametrize(
    ("more", "words"),
    [
        ({"goal": "Z"}, "no node “Z”"),
        ({"strategy": "a-star"}, "needs a heuristic"),
        ({"strategy": "greedy", "heuristic": {"G": 0}}, "reaches “A”"),
        ({"strategy": "depth-limited"}, "needs a limit"),
        ({"strategy": "uniform-cost", "edges": [["S", "G", -1]]}, "negative"),
    ],
)
def test_refusals(more, words):
    with pytest.raises(steptrace.InputError, match=words):
        steptrace.run("graph-search", {"edges": [["S", "A"], ["A", "G"]], "start": "S", "goal": "G", **more})


@pytest.mark.parametrize("strategy", ["BFS", "depth first search"])
def test_with_no_goal_it_is_a_traversal(strategy):
    random = Random(strategy)
    for _ in range(5):
        graph, _, input = problem(random)
        trace = assert_sound("graph-search", {**input, "goal": None, "strategy": strategy})
        edges = (nx.bfs_edges if strategy == "BFS" else nx.dfs_edges)(graph, "A", sort_neighbors=sorted)
        assert trace["result"]["expanded"] == ["A", *(name for _, name in edges)]


@pytest.mark.parametrize(("dead", "admissible"), [("D", True), ("B", False)])
def test_an_infinite_heuristic_is_admissible_only_at_a_dead_end(dead, admissible):
    edges = [["S", "D", 1], ["S", "B", 5], ["B", "G", 4]]
    input = {"edges": edges, "directed": True, "start": "S", "goal": "G", "strategy": "A*"}
    result = assert_sound("graph-search", {**input, "heuristic": {"S": 8, "B": 4, "D": 9, dead: "∞"}})["result"]
    assert (result["path"], result["admissible"]) == (["S", "B", "G"], admissible)
