from itertools import combinations

from steptrace.algorithms.common.graphs import MOST_EDGES, MOST_NODES, GraphPicture
from steptrace.inputs.graph import GraphProblem


def drawn(edges, *focus, directed=False, **more):
    picture = GraphPicture(GraphProblem(edges=edges, directed=directed).graph, focus, **more)
    frame = picture.frame("All.", current=picture.graph.nodes, notes=dict.fromkeys(picture.graph.nodes, "x"))
    view = picture.diagram.view([frame.record])
    assert set(frame.record["roles"]["current"]) == {node["id"] for node in view["nodes"]} == set(frame.record["set"])
    return view, {node["label"]: node for node in view["nodes"]}


def test_a_large_graph_is_drawn_round_its_focus():
    view, nodes = drawn([(n, n + 1) for n in range(500)], "250")
    assert len(nodes) == MOST_NODES and {"240", "250", "260"} <= set(nodes)
    assert "32 of its 501 nodes" in view["title"]


def test_a_dense_graph_keeps_every_edge_among_the_nodes_drawn():
    view, nodes = drawn(list(combinations(range(30), 2)))
    assert len(view["edges"]) == len(nodes) * (len(nodes) - 1) // 2 <= MOST_EDGES


def test_arrows_point_down():
    edges = [("a", "c"), ("b", "c"), ("c", "d"), ("a", "d"), ("e", "d")]
    _, nodes = drawn(edges, directed=True, shape="downward")
    assert all(nodes[a]["y"] < nodes[b]["y"] for a, b in edges)


def test_a_tree_hangs_from_its_root_however_its_edges_are_written():
    _, nodes = drawn([("b", "a"), ("a", "c"), ("d", "b")], root="a")
    assert nodes["a"]["y"] < nodes["b"]["y"] == nodes["c"]["y"] < nodes["d"]["y"]
