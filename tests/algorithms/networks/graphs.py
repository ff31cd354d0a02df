"""Small, untidy graphs: loops, repeated edges, isolated nodes and several pieces."""

import os
from random import Random

import networkx as nx
import pytest

import steptrace

ROUNDS = int(os.environ.get("STEPTRACE_SEEDS", "1"))


def untidy(count, most=7):
    for seed in range(count * ROUNDS):
        random = Random(seed)
        nodes = [f"n{n}" for n in range(random.randint(1, most))]
        edges = [random.choices(nodes, k=2) for _ in range(random.randint(0, 2 * len(nodes)))]
        if random.random() < 0.4:
            edges = [[*edge, random.choice((1, 2, 0.5, 3.25))] for edge in edges]
        yield seed, random, {"nodes": nodes, "edges": edges, "directed": random.random() < 0.5}


def multigraph(input):
    graph = nx.MultiDiGraph() if input.get("directed") else nx.MultiGraph()
    graph.add_nodes_from(input.get("nodes", ()))
    graph.add_weighted_edges_from((*edge, 1)[:3] for edge in input["edges"])
    return graph


def exact_scores(id, input):
    return {node: score["exact"] for node, score in steptrace.run(id, input, detail="answer").result["scores"].items()}


def assert_refused(id, input, pointer, words):
    with pytest.raises(steptrace.InputError, match=words) as caught:
        steptrace.run(id, input)
    assert caught.value.errors[0]["pointer"] == pointer
