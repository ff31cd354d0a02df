"""A step's remarks hold for the data at hand: no tie is told as a sole winner, and no cause is given that is absent."""

import pytest

import steptrace
from steptrace.algorithms.common.examples import table_of
from steptrace.algorithms.common.winners import foremost
from steptrace.trace.records import every_step

CAUSES = [
    (
        "gradient-descent",
        {
            "function": "x^2",
            "start": {"x": 4},
            "learning_rate": 0.4,
            "iterations": 3,
            "optimiser": "momentum",
            "momentum": 0.9,
        },
        "slope, with what is kept from earlier updates, leads to x = −3.712",
    ),
    (
        "logistic-regression",
        {"weights": [1, 1], "bias": -9, "query": [2, 1]},
        "Among the features, the largest part, 2,",
    ),
    (
        "bayes-rule",
        {"priors": {"a": 0, "b": 0.5, "c": 0.5}, "likelihoods": {"a": 0.8, "b": 0.8, "c": 0.2}},
        "takes “b” from 50% to 80%",
    ),
    (
        "bayes-rule",
        {"priors": {"a": 0.1, "b": 0.3, "c": 0.6}, "likelihoods": {"a": 0.5, "b": 0.5, "c": 0.2}},
        "takes “b” from 30% to 46.9%",
    ),
    (
        "lasso",
        {"data": table_of("a, b, y; 1, 1, 2; 1, -1, 0; -1, 1, 0; -1, -1, -2"), "lambda": 2},
        "An update can change the pull",
    ),
    ("parameter-count", {"layers": [3, 2, 3], "bias": True}, "52.9%, but only through its biases"),
    ("random-graph", {"nodes": 5, "k": 4, "p": 1}, "no edge can move"),
    (
        "bayes-net",
        {
            "nodes": [{"name": "B", "table": [[0.5, 0.5]]}, {"name": "C", "parents": ["B"], "table": [[1, 0], [0, 1]]}],
            "query": "B",
            "method": "gibbs",
            "samples": 1000,
        },
        "If the chain can reach every state",
    ),
    (
        "perceptron",
        {"data": table_of("a, b, y; 0, 0, 1; 1, 1, 0"), "rule": "sign", "fit_bias": False},
        "That correction is 0",
    ),
    ("outliers", {"values": [0, 0, 0, 0, 0, 0, 0, 0, 0, 10], "method": "z-score"}, "the values run from 0 to 10"),
    (
        "backpropagation",
        {
            "x": [1],
            "layers": [
                {"weights": [[-1]], "biases": [0], "activation": "relu"},
                {"weights": [[1]], "biases": [1], "activation": "linear"},
            ],
            "y": [1],
            "learning_rate": 1,
            "l2": 1,
        },
        "Apart from the penalty",
    ),
    (
        "knn",
        {"data": table_of("x, y; 0, 5; 1, 10; -1, 20"), "query": [0], "k": 2, "task": "regress", "weights": "inverse"},
        "They have no weight",
    ),
    (
        "knn",
        {"data": table_of("a, b, y; 0, 1, p; 0, 2, p; 0, 8, q; 0, 9, q; 100, 5, q"), "query": [0, 1.2], "k": 1},
        "a can drown out b",
    ),
    (
        "knn",
        {
            "data": table_of("a, b, y; 2, 2, p; 1, 2, q; 3, 1, q"),
            "query": [1, 1],
            "k": 3,
            "metric": "cosine",
            "weights": "inverse",
        },
        "only what is at distance 0",
    ),
    (
        "knn",
        {"data": table_of("a, c, y; 1, u, p; 5, v, q; 3, v, q"), "query": [2, "w"], "k": 1},
        "Values with an order",
    ),
    ("lda", {"data": table_of("x, y; 1, A; 3, A; 0, B; 4, B"), "query": [4]}, "the first to appear."),
    (
        "decision-tree",
        {
            "data": table_of("c, y; a, p; b, q; c, p; d, q; e, p; f, q; g, p; h, q; i, p; j, q; k, p"),
            "splits": "binary",
        },
        "can be best, so try 10.",
    ),
    (
        "decision-tree",
        {"data": table_of("x, z, y; 1, 0, a; 2, 1, b; 3, 0, b; 4, 1, a"), "min_samples_leaf": 2},
        "one cut that leaves at least 2 rows",
    ),
    (
        "decision-tree",
        {
            "data": table_of("x, y; 1, a; 2, a; 3, b; 4, b"),
            "prune": "reduced-error",
            "validation": table_of("x, y; 1, a; 2, a"),
        },
        "They show no gain from the test",
    ),
    ("pca", {"data": table_of("x, y; 0, 0; 1, 100; 2, 0"), "standardise": True}, "mirrors the standardised cloud"),
    (
        "pca",
        {"data": table_of("x, y; 1, 20; 2, 10; 3, 50; 4, 40"), "scale": "z-score", "variance": "population"},
        "covariance matrix of the scaled features",
    ),
]
TIES = [
    ("pca", {"covariance": [[2, 1, 1, 1], [1, 2, 1, 1], [1, 1, 2, 1], [1, 1, 1, 2]]}, "no other feature more"),
    (
        "pca",
        {"data": table_of("x, y, z; 1, 1, 1; 1, 0, 0; 0, 1, 0; 0, 0, 1; 0, 0, 0; 1, 1, 1")},
        "joint strongest is that",
    ),
    (
        "logistic-regression",
        {"data": table_of("a, b, y; 1, 1, 1; -1, -1, 0; 2, 2, 1; -2, -2, 0"), "iterations": 1},
        "joint steepest",
    ),
    (
        "lasso",
        {"data": table_of("a, b, y; 1, 1, 2; 1, -1, 0; -1, 1, 0; -1, -1, -2"), "lambda": 2},
        "joint strongest pull",
    ),
    (
        "naive-bayes",
        {
            "data": table_of("a, b, y; u, p, yes; u, p, yes; v, q, yes; v, q, no; v, q, no; u, p, no"),
            "query": ["u", "q"],
        },
        "joint most telling",
    ),
    (
        "text-naive-bayes",
        {"documents": ["good fun", "bad dull"], "labels": ["p", "n"], "query": "good fun"},
        "joint strongest ratio",
    ),
    ("bias-variance", {"predictions": [[1, 1], [3, 3]], "truth": [0, 4]}, "joint widest gap"),
    ("bias-variance", {"predictions": [[1, 1], [3, 3]], "truth": [0, 4]}, "joint widest disagreement"),
    ("hierarchical", {"data": table_of("n, x; A, 0; B, 1; C, 3; D, 6"), "k": 3}, "2 or 3 clusters fit equally well"),
    (
        "hierarchical",
        {"data": table_of("x, y; 0, 0; 0, 1; 1, 0; 1, 1"), "k": 2, "direction": "divisive"},
        "No cluster left is wider",
    ),
    (
        "gaussian-mixture",
        {"data": table_of("x; -2; -1; 1; 2"), "means": [[-1], [1]], "covariances": [1, 1], "iterations": 1},
        "None is more torn than −1",
    ),
    (
        "t-sne",
        {"data": table_of("n, x, y; A, 0, 0; B, 0, 1; C, 1, 0; D, 1, 1"), "perplexity": 2.5, "iterations": 20},
        "joint strongest affinity",
    ),
    (
        "cluster-quality",
        {"data": table_of("x; 0; 1; 4; 5"), "labels": ["a", "a", "b", "b"], "truth": ["u", "v", "u", "v"]},
        "0.714, for 1 and 4",
    ),
    (
        "cluster-quality",
        {"data": table_of("n, x; A, 0; B, 2; C, 1; D, 1"), "labels": ["a", "a", "b", "c"]},
        "joint nearest other",
    ),
    ("k-medoids", {"data": table_of("x, y; 0, 0; 0, 2; 2, 0; 2, 2"), "k": 2}, "joint best"),
    (
        "cross-validation",
        {
            "data": table_of("x, y; 1, 1; 2, 2; 3, 3"),
            "model": {"algorithm": "linear-regression"},
            "test": table_of("x, y; 1, 2; 2, 1"),
        },
        "joint worst miss",
    ),
    (
        "cross-validation",
        {
            "data": table_of("x, y; 1, a; 2, b; 3, a; 4, b"),
            "models": [{"algorithm": "knn", "k": 1}, {"algorithm": "knn", "k": 3}],
            "method": "leave-one-out",
        },
        "row 1, as no other is nearer",
    ),
    (
        "feature-selection",
        {
            "data": table_of("a, b, y; 1, 1, n; 2, 2, n; 8, 8, p; 9, 9, p; 3, 3, n; 7, 7, p"),
            "method": "backward",
            "model": {"algorithm": "knn", "k": 1},
            "folds": 2,
        },
        "joint widest gap",
    ),
    ("binning", {"values": [1, 2, 3, 7, 8, 9], "bins": 2, "smooth": "mean"}, "joint largest move"),
    ("tf-idf", {"documents": ["a b", "b a", "c d"], "query": "a c", "stop_words": "none"}, "D3 > D1 = D2"),
]


def texts(id, input):
    trace = steptrace.run(id, input).record()
    return " ".join(each["text"] for each in (*every_step(trace["steps"]), *trace["conventions"]))


@pytest.mark.parametrize(("id", "input", "said"), CAUSES + TIES)
def test_a_remark_is_true_of_its_data(id, input, said):
    assert said in texts(id, input)


def test_a_filter_with_one_place_is_not_said_to_share_weights():
    layers = [{"type": "conv", "filters": 1, "size": 3}, {"type": "dense", "units": 50}]
    said = [
        "same weights all over" in texts("cnn-shapes", {"shape": [side, side, 1], "layers": layers}) for side in (3, 4)
    ]
    assert said == [False, True]


def test_only_a_tie_is_joint():
    assert foremost([1, 3, 2]) == (1, "")
    assert foremost([1, 3, 3]) == (1, "joint ")
