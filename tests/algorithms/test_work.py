"""Work stays in proportion to the job, and what would take too long is refused early. Work is counted, not timed."""

from random import Random

import pytest

import steptrace
from steptrace import InputError
from steptrace.algorithms.classifiers.naive_bayes import sources
from steptrace.algorithms.classifiers.svm.machine import Machine
from steptrace.algorithms.clustering import _space
from steptrace.algorithms.clustering._space import PointSpace, Space
from steptrace.algorithms.clustering.hierarchical import work as hierarchical
from steptrace.algorithms.common import distance
from steptrace.algorithms.common.validation.trials import Bench
from steptrace.algorithms.trees.random_forest import work as forest
from steptrace.inputs import column
from steptrace.maths.number import Number
from tests.conformance.checks import result_of


@pytest.fixture
def calls(monkeypatch):
    """Records the arguments of each call of a function."""

    def watch(owner, name):
        seen, function = [], getattr(owner, name)
        monkeypatch.setattr(owner, name, lambda *given: seen.append(given) or function(*given))
        return seen

    return watch


def table(size, width, cell=Random.random, labelled=True):
    random = Random(0)
    return [[cell(random) for _ in range(width)] + ["ab"[row % 2]] * labelled for row in range(size)]


def bit(random):
    return random.randrange(2)


def test_folds_read_each_cell_once(calls):
    read = calls(column, "typed")
    result_of("cross-validation", {"data": table(60, 3), "model": {"algorithm": "lda"}, "folds": 10})
    assert len(read) < 2 * 60 * 3


@pytest.mark.parametrize("model", [{"algorithm": "lda"}, {"algorithm": "svm", "c": 1}, {"algorithm": "perceptron"}])
def test_a_slow_learner_is_refused_after_one_fit(calls, model):
    fits, rows = calls(Bench, "_fitted"), table(600, 19, lambda random: random.randrange(1000) / 100)
    with pytest.raises(InputError, match=r"600 fits of .* would pass the limit on work"):
        result_of("cross-validation", {"data": rows, "model": model, "method": "leave-one-out"})
    assert len(fits) == 1


def test_slow_predictions_are_refused_within_the_first_fold(calls):
    searches = calls(distance, "_shortlist")
    with pytest.raises(InputError, match="5 fits of knn and the predictions would pass the limit on work"):
        result_of("cross-validation", {"data": table(2000, 4, lambda _: 1), "model": {"algorithm": "knn"}})
    assert len(searches) < 10


@pytest.mark.parametrize("kernel", ["rbf", "polynomial"])
def test_floats_give_an_svm_the_sides_that_exact_scores_do(calls, monkeypatch, kernel):
    rows = table(40, 2, lambda random: random.randrange(9))
    input = {"data": rows, "model": {"algorithm": "svm", "kernel": kernel, "c": 1}, "folds": 4}
    scored = calls(Machine, "score")
    found = result_of("cross-validation", input)
    assert len(scored) < 10
    monkeypatch.setattr(Machine, "side_of", lambda self, x: self.side(self.score(x)))
    assert result_of("cross-validation", input) == found


def test_a_slow_forest_is_refused_after_one_tree(calls):
    trees, rows = calls(forest, "grow_tree"), table(300, 100, lambda random: f"v{random.randrange(60)}")
    with pytest.raises(InputError, match=r"200 trees of this size are past the limit on work, which allows about \d+"):
        result_of("random-forest", {"data": rows, "trees": 200})
    assert len(trees) == 1


def test_one_tree_of_a_forest_is_within_the_limit_too(monkeypatch):
    monkeypatch.setattr("steptrace.algorithms.trees.random_forest.search.MOST_GROWING", 1000)
    with pytest.raises(InputError, match="the trees grow past the limit on work"):
        result_of("random-forest", {"data": table(100, 5), "trees": 1})


def test_a_forest_keeps_only_the_rows_of_each_split(calls):
    pruned = calls(forest, "prune")
    result_of("random-forest", {"data": table(40, 5)})
    cuts = [node.split.at for tree, *_ in pruned for node in tree.nodes() if node.split]
    assert cuts and all(cut.rows.base is None for cut in cuts)


UNLIKE = [[f"a{row}", f"b{row}"] for row in range(60)]
BITS = [[1, *row] for row in table(120, 7, bit, labelled=False)]
TIED = [
    ("hierarchical", {"data": UNLIKE, "metric": "hamming", "linkage": "average"}),
    ("hierarchical", {"data": UNLIKE, "metric": "hamming", "direction": "divisive"}),
    ("hierarchical", {"data": BITS, "metric": "cosine"}),
    ("hierarchical", {"data": BITS, "metric": "minkowski", "p": 3}),
    ("k-medoids", {"data": UNLIKE, "metric": "hamming", "k": 3}),
]


@pytest.mark.parametrize(("id", "input"), TIED)
def test_floats_settle_ties_among_short_numbers(calls, monkeypatch, id, input):
    settled = calls(Space, "_settled")
    found = result_of(id, input)
    assert not settled
    lowest = Space.lowest
    monkeypatch.setattr(
        Space,
        "lowest",
        lambda self, values, exact, plain=False, size=0, grain=0: lowest(self, values, exact, size=size),
    )
    assert result_of(id, input) == found and settled


def test_equal_rows_are_divided_without_comparing_all_pairs_again(calls):
    blocks = calls(Space, "_among")
    result_of("hierarchical", {"data": [[1]] * 60, "direction": "divisive"})
    assert sum(len(rows) * len(others) for _, rows, others in blocks) < 4 * 60**2


@pytest.mark.parametrize("measure", [{"metric": "cosine", "eps": 0.5}, {"metric": "minkowski", "p": 3, "eps": 1}])
def test_pairs_on_the_edge_are_settled_once_for_each_kind(calls, monkeypatch, measure):
    keys, input = calls(PointSpace, "key"), {"data": BITS, "min_points": 8, **measure}
    found = result_of("dbscan", input)
    assert 0 < len(keys) < 10
    monkeypatch.setattr(_space.Coordinates, "lattice", None)
    assert result_of("dbscan", input) == found and len(keys) > 100


def test_too_many_ties_to_settle_are_refused(monkeypatch):
    rows = [[row * 10**9] for row in range(50)]
    monkeypatch.setattr(_space, "MOST_EFFORT", 1000)
    monkeypatch.setattr(_space, "MOST_SETTLED", 100)
    with pytest.raises(InputError, match="settling them exactly is past the limit on work"):
        result_of("hierarchical", {"data": rows})
    with pytest.raises(InputError, match="49 pairs of rows are within rounding"):
        result_of("dbscan", {"data": rows, "eps": 10**9, "min_points": 2})


def test_a_chain_of_long_names_is_refused():
    data = {"columns": ["name", "x"], "rows": [[f"{row:0200}", row * row] for row in range(750)]}
    with pytest.raises(InputError, match=f"past the limit of {hierarchical.MOST_LISTED:,}. Give the rows shorter"):
        result_of("hierarchical", {"data": data, "id": "name"})


def test_a_mixture_counts_the_work_on_its_matrices():
    with pytest.raises(InputError, match="is past the limit of 300,000,000"):
        result_of("gaussian-mixture", {"data": table(200, 50, labelled=False), "k": 28, "iterations": 1000})


def test_long_weights_lower_the_limit_on_joining():
    edges = [[node, node + 1, f"1/{node + 1}"] for node in range(1500)]
    with pytest.raises(InputError, match="for weights as long as these"):
        result_of("communities", {"edges": edges, "method": "modularity"})


def test_a_wide_frontier_is_sorted_once(calls):
    random = Random(0)
    edges = [["hub", f"n{leaf}", random.random()] for leaf in range(300)]
    input = {
        "edges": edges,
        "start": "hub",
        "goal": max(edges, key=lambda edge: edge[2])[1],
        "strategy": "uniform-cost",
    }
    compared = calls(Number, "__lt__")
    steptrace.run("graph-search", input)
    assert len(compared) < 40 * 300


def test_predictions_do_not_go_through_a_columns_cells_again(calls):
    scanned = calls(sources, "is_measured")
    result_of("cross-validation", {"data": table(60, 3), "model": {"algorithm": "naive-bayes"}, "folds": 2})
    assert len(scanned) == 2 * 3


@pytest.mark.parametrize("metric", ["euclidean", "hamming"])
def test_a_long_table_of_categories_gives_the_neighbours_that_counting_does(metric):
    rows, query = table(80, 6, lambda random: random.choice("uvw")), [*"uvwuv", "unseen"]
    gaps = [sum(cell != asked for cell, asked in zip(row, query, strict=False)) for row in rows]
    nearest = sorted(range(80), key=gaps.__getitem__)[:7]
    found = result_of("knn", {"data": rows, "query": query, "k": 7, "metric": metric})
    assert found["neighbours"] == [str(row + 1) for row in nearest]
