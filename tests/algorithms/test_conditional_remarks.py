"""A remark that holds only for some inputs is made for those, and not for the others."""

import pytest

from steptrace.algorithms.common.examples import table_of
from tests.conformance.checks import words_of

COIN = {"name": "B", "table": [[0.5, 0.5]]}
LAMP = {"name": "C", "parents": ["B"], "table": [[0.9, 0.1], [0.2, 0.8]]}
BELL = {"name": "D", "parents": ["C"], "table": [[0.7, 0.3], [0.4, 0.6]]}
ROADS = [["S", "A", 1], ["S", "B", 3], ["A", "B", 1], ["B", "G", 4], ["S", "X", 9], ["X", "G", 1]]
TRIANGLE = [["A", "B"], ["B", "C"], ["C", "A"], ["A", "C"]]
MIXTURE = {"data": table_of("x; 1; 2; 4; 6; 7"), "means": [[2], [5]], "covariances": [4, 4], "iterations": 30}
TOPICS = {"documents": ["bank river", "bank loan"], "assignments": [[1, 1], [2, 2]]}
PAIR = {"documents": ["cats purr"], "iterations": 1, "vectors": {"cats": [1, 0], "purr": [0, 1]}}

# The remark, an input for which it holds, and the change that makes it untrue.
REMARKS = [
    (
        "hierarchical",
        "goes too, as it rests on one above the cut",
        {"data": table_of("x, y; 0, 0; 20, 0; 10, 18"), "linkage": "centroid", "cut": 18},
        {"linkage": "single"},
    ),
    (
        "hierarchical",
        "exactly at the cut, and is kept",
        {"data": table_of("x, y; 0, 0; 20, 0; 10, 18"), "linkage": "centroid", "cut": 20},
        {"cut": 18},
    ),
    ("gaussian-mixture", "No round can lower the log-likelihood", {**MIXTURE, "regularise": 0}, {"regularise": 2}),
    (
        "k-medoids",
        "an outlier cannot drag it away",
        {"data": table_of("x; 1; 2; 3; 4; 40"), "medoids": [1]},
        {"metric": "squared-euclidean"},
    ),
    (
        "t-sne",
        "σ is small in crowds",
        {"data": table_of("x; 0; 1; 3; 20; 50"), "perplexity": 2, "iterations": 1},
        {"data": table_of("x; 0; 1; 12; 23; 24"), "perplexity": 2.5},
    ),
    (
        "centrality",
        "a longer walk counts for less",
        {"edges": [["A", "B"]], "directed": True, "measure": "katz"},
        {"alpha": 2},
    ),
    (
        "centrality",
        "its neighbours",
        {"edges": TRIANGLE[:3], "measure": "eigenvector"},
        {"edges": TRIANGLE, "directed": True},
    ),
    (
        "pagerank",
        "drains away to 0",
        {"edges": [*TRIANGLE, ["D", "A"]], "damping": 1},
        {"start": {"A": 1, "B": 0, "C": 0, "D": 0}},
    ),
    (
        "pagerank",
        "The largest supply",
        {"edges": TRIANGLE, "iterations": 1},
        {"edges": [["A", "B"], ["A", "C"], ["B", "C"]]},
    ),
    (
        "random-graph",
        "Short paths with high clustering make a small world",
        {"nodes": 30, "k": 4, "p": 0.1, "seed": 1},
        {"p": 1},
    ),
    (
        "moving-average",
        "the newest counts for more",
        {"values": [1, 2, 3, 4], "weights": [1, 3]},
        {"weights": [-3, -1]},
    ),
    (
        "impute",
        "What was commonest now",
        {
            "data": {"columns": ["team", "car"], "rows": [["a", "x"], ["a", "x"], ["b", "y"], ["b", None]]},
            "column": "car",
            "method": "mode",
        },
        {"by": "team"},
    ),
    (
        "scale",
        "robust scaling would keep them apart",
        {"values": [3, 5, 6, 8, 103], "method": "min-max"},
        {"values": [3, 5, 5, 5, 103]},
    ),
    (
        "scale",
        "The units are gone",
        {"data": table_of("a, b; 1, 3; 2, 4; 3, 5; 4, 6; 5, 900"), "method": "robust"},
        {"data": table_of("a, b; 1, 3; 2, 5; 3, 5; 4, 5; 5, 900")},
    ),
    ("scale", "not every result is below 1", {"values": [500], "min": 0, "max": 90, "method": "decimal"}, {"max": 900}),
    ("topic-model", "Another seed", {**TOPICS, "iterations": 1}, {"iterations": 0}),
    (
        "word2vec",
        "no input vector moves",
        {**PAIR, "output_vectors": {"cats": [1, 1], "purr": [1, 1]}},
        {"output_vectors": {"cats": [1, 2], "purr": [3, 1]}},
    ),
    (
        "bayes-net",
        "Neighbouring states of a chain are alike",
        {"nodes": [COIN, LAMP], "query": "B", "method": "gibbs", "samples": 100},
        {"evidence": {"C": True}},
    ),
    (
        "bayes-net",
        "can stay outside the sum",
        {"nodes": [COIN, LAMP, BELL], "query": "D", "method": "elimination"},
        {"nodes": [COIN, LAMP], "query": "C"},
    ),
    ("game-tree", "α never reached β", {"tree": [[1, 2], [3, 4]]}, {"tree": [[1, 2], [1, 4]], "strict": True}),
    ("first-order", "evidence and not a proof", {"formula": "forall x (P(x) | ~P(x))"}, {"formula": "P | ~P"}),
    (
        "first-order",
        "evidence and not a proof",
        {"formula": "P(A) & P(B) -> P(C)", "domain": 1},
        {"formula": "P(A) & P(B) -> P(A)", "domain": 2},
    ),
    (
        "graph-search",
        "The heuristic overestimates along it",
        {
            "edges": ROADS,
            "directed": True,
            "start": "S",
            "goal": "G",
            "strategy": "a-star",
            "reopen": False,
            "heuristic": {"S": 0, "A": 20, "B": 0, "X": 50, "G": 0},
        },
        {"heuristic": {"S": 0, "A": 5, "B": 0, "X": 50, "G": 0}},
    ),
    (
        "graph-search",
        "None is the goal",
        {"edges": ROADS, "start": "S", "goal": "G", "strategy": "iterative-deepening"},
        {"goal": None},
    ),
    (
        "array-slice",
        "first with first and second with second",
        {"array": [[1, 2], [3, 4]], "index": "[0, 1], [1, 0]"},
        {"index": "[[0], [1]], [1, 0]"},
    ),
    ("array-slice", "just before position 0", {"array": [1, 2, 3], "index": "2:-4:-1"}, {"index": "2:-3:-1"}),
]


@pytest.mark.parametrize(("id", "remark", "input", "change"), REMARKS, ids=[each[1] for each in REMARKS])
def test_a_remark_is_made_only_where_it_holds(id, remark, input, change):
    assert remark in words_of(id, input)
    assert remark not in words_of(id, input | change)
