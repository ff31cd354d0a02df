"""best-split, decision-tree and random-forest, against brute force and scikit-learn."""

import gc
import weakref
from collections import Counter
from itertools import combinations
from random import Random

import numpy as np
import pytest
from scipy.stats import entropy
from sklearn.tree import DecisionTreeRegressor

import steptrace
from steptrace.algorithms.common.examples import PLAY_TENNIS, table_of
from steptrace.algorithms.trees import _categories, _floats, _levels
from tests.conformance.checks import assert_sound, result_of, wording
from tests.samples import IRIS, sample

CRITERIA = ["entropy", "gini", "gain-ratio", "variance", "std"]


def impurity(rows, criterion):
    targets = [row[-1] for row in rows]
    if criterion in ("variance", "std"):
        return np.var(targets) ** (1 if criterion == "variance" else 0.5)
    shares = np.array(list(Counter(targets).values())) / len(rows)
    return 1 - shares @ shares if criterion == "gini" else -shares @ np.log2(shares)


def partings(rows, column, binary):
    values = list(dict.fromkeys(row[column] for row in rows))
    if not isinstance(values[0], str):
        sides = [{each for each in values if each <= value} for value in sorted(values)[:-1]]
    elif binary:
        sides = [{values[0], *more} for size in range(len(values) - 1) for more in combinations(values[1:], size)]
    else:
        return [[[row for row in rows if row[column] == value] for value in values]] * (len(values) > 1)
    return [[[row for row in rows if (row[column] in side) == left] for left in (True, False)] for side in sides]


def score(rows, parts, criterion):
    drop = impurity(rows, criterion) - sum(len(part) * impurity(part, criterion) for part in parts) / len(rows)
    return drop / entropy(list(map(len, parts)), base=2) if criterion == "gain-ratio" else drop


def messy(random, size):
    rows = [
        [random.randint(1, 5) / 10, random.choice("pqrs"), 7, random.randint(0, 3), random.randint(0, 2)]
        for _ in range(size)
    ]
    return {"columns": list("abcdy"), "rows": rows}


@pytest.mark.parametrize("criterion", CRITERIA)
@pytest.mark.parametrize("splits", ["multiway", "binary"])
def test_gains_match_brute_force(criterion, splits):
    random = Random(criterion + splits)
    for size in (1, 2, 6, 12, 45):
        input = {"data": (data := messy(random, size)), "criterion": criterion, "splits": splits}
        assert_sound("best-split", input)
        rows = data["rows"]
        best = {
            name: max(
                (score(rows, parts, criterion) for parts in partings(rows, column, splits == "binary")), default=0
            )
            for column, name in enumerate("abcd")
        }
        assert result_of("best-split", input)["gains"] == pytest.approx(best, abs=1e-9)


def sizes_of_leaves(rows, criterion, depth, smallest):
    ways = [parts for column in range(4) for parts in partings(rows, column, False) if min(map(len, parts)) >= smallest]
    if not depth or not ways or len({row[-1] for row in rows}) == 1:
        return [len(rows)]
    parts = max(ways, key=lambda parts: round(score(rows, parts, criterion), 9))
    return sorted(size for part in parts for size in sizes_of_leaves(part, criterion, depth - 1, smallest))


@pytest.mark.parametrize("criterion", CRITERIA)
def test_whole_trees_match_brute_force_ties_and_all(criterion):
    random = Random(criterion)
    for size, depth, smallest in ((1, 9, 1), (8, 9, 1), (14, 2, 1), (30, 9, 2), (30, 9, 1)):
        data = messy(random, size)
        input = {"data": data, "criterion": criterion, "max_depth": depth, "min_samples_leaf": smallest}
        input["query"] = [0.3, random.choice("pz"), 7, 1]
        nodes = (assert_sound("decision-tree", input)["result"] if size < 20 else result_of("decision-tree", input))[
            "tree"
        ]
        found = sorted(node["rows"] for node in nodes if not node["children"] and node["rows"])
        assert found == sizes_of_leaves(data["rows"], criterion, depth, smallest)


@pytest.mark.parametrize("alpha", [0.001, 0.02, 0.2, 50])
def test_cost_complexity_matches_scikit_learn(alpha):
    random = np.random.default_rng(0)
    x = np.arange(60)[:, None] / 4
    y = (np.sin(x[:, 0]) + random.normal(0, 0.3, 60)).round(4)
    data = {"columns": ["x", "y"], "rows": np.column_stack([x, y]).tolist()}
    input = {"data": data, "criterion": "variance", "prune": "cost-complexity", "alpha": alpha, "query": [3.3]}
    result, peer = assert_sound("decision-tree", input)["result"], DecisionTreeRegressor(ccp_alpha=alpha).fit(x, y)
    assert (result["leaves"], result["depth"]) == (peer.get_n_leaves(), peer.get_depth())
    assert result["prediction"]["value"] == pytest.approx(peer.predict([[3.3]])[0])


def test_reduced_error_keeps_only_tests_that_help_on_held_out_rows():
    input = {"data": PLAY_TENNIS, "prune": "reduced-error"}
    assert result_of("decision-tree", {**input, "validation": PLAY_TENNIS})["leaves"] == 5
    held = table_of(
        "outlook, temperature, humidity, wind, play; sunny, hot, high, weak, no; rain, hot, high, strong, yes"
    )
    assert result_of("decision-tree", {**input, "validation": held})["leaves"] == 3


@pytest.mark.parametrize("criterion", ["variance", "std"])
def test_a_narrow_node_is_split_well_beside_a_wide_one(criterion):
    targets = [9e9, 7e9, 9e9, 8e9, 1e-6, 1e-6, 1e-6, 5e-6, 6e-6]
    data = {"columns": ["x", "y"], "rows": [[x, y] for x, y in enumerate(targets)]}
    nodes = result_of("decision-tree", {"data": data, "criterion": criterion, "max_depth": 2})["tree"]
    assert [node["threshold"] for node in nodes if node["children"]][::2] == [3.5, 6.5]


def test_no_second_split_is_promised_where_there_can_be_none():
    trace = assert_sound("decision-tree", {"data": table_of("a, y; p, x; p, z; q, x; q, z")})
    assert "XOR" not in trace["steps"][0]["text"]


def test_a_query_in_a_tied_leaf_is_a_tie():
    result = result_of("decision-tree", {"data": table_of("x, y; 1, a; 1, b; 2, a"), "query": [1]})
    assert (result["prediction"], result["tied"]) == (None, ["a", "b"])


@pytest.mark.parametrize("criterion", ["gini", "variance"])
def test_a_forest_is_the_vote_of_its_trees(criterion):
    random = Random(criterion)
    data = messy(random, 9)
    samples = [random.choices(range(9), k=9) for _ in range(3)]
    settings = {"criterion": criterion, "features": ["a", "d"], "max_depth": 1}

    def says(sample, query):
        own = {**data, "rows": [data["rows"][row] for row in sample]}
        result = result_of("decision-tree", {**settings, "data": own, "query": query})
        return (
            result["prediction"]
            if not result["tied"]
            else min(result["tied"], key=[str(row[-1]) for row in data["rows"]].index)
        )

    input = {
        **settings,
        "data": data,
        "samples": [[row + 1 for row in sample] for sample in samples],
        "query": [0.2, 2],
    }
    assert_sound("random-forest", input)
    result, said = result_of("random-forest", input), [says(sample, [0.2, 2]) for sample in samples]
    if criterion == "gini":
        assert +Counter(result["votes"]) == Counter(said)
    else:
        unseen = [
            [says(sample, [row[0], row[3]]) for sample in samples if place not in sample]
            for place, row in enumerate(data["rows"])
        ]
        errors = [(np.mean(own) - row[-1]) ** 2 for own, row in zip(unseen, data["rows"], strict=True) if own]
        assert (result["prediction"], result["oob_error"]) == pytest.approx((np.mean(said), np.mean(errors)))


@pytest.mark.parametrize(
    ("id", "input", "words"),
    [
        ("decision-tree", {"data": PLAY_TENNIS, "query": {"wind": "weak"}}, "no value for “outlook”"),
        ("decision-tree", {"data": PLAY_TENNIS, "prune": "reduced-error"}, "validation is missing"),
        ("decision-tree", {"data": [{"x": n, "y": n % 2} for n in range(400)]}, "limit of 200 levels"),
        ("best-split", {"counts": {"f": {"u": {"a": 1}}, "g": {"u": {"a": 2}}}}, "same rows"),
        ("random-forest", {"data": PLAY_TENNIS, "samples": [["D1", "D99"]]}, "no row “D99”"),
    ],
)
def test_refusals(id, input, words):
    with pytest.raises(steptrace.InputError, match=words):
        steptrace.run(id, input)


def test_the_branches_of_a_split_may_be_given_in_any_order():
    input = {"counts": {"size": {"small": {"sold": 4, "unsold": 1}, "large": {"sold": 1, "unsold": 2}}}}
    assert steptrace.check("best-split", input, {"result/branches": ["large", "small"]})["score"] == 1
    assert steptrace.check("best-split", input, {"result/branches": ["large"]})["score"] == 0


def test_features_measured_in_batches_give_the_same_trace(monkeypatch):
    input = sample("decision-tree", size=IRIS)
    together = steptrace.run("decision-tree", input)
    monkeypatch.setattr(_floats, "MOST_TOTALS", 1)
    assert steptrace.run("decision-tree", input) == together


@pytest.mark.parametrize("criterion", CRITERIA)
@pytest.mark.parametrize("splits", ["multiway", "binary"])
@pytest.mark.parametrize("smallest", [1, 3])
def test_categories_screened_in_floats_give_the_exact_trace(monkeypatch, criterion, splits, smallest):
    random = Random(f"{criterion}{splits}{smallest}")
    for values, classes in ((3, 3), (6, 4), (10 if criterion == "std" else 14, 2)):
        rows = [
            [*(f"v{random.randrange(n)}" for n in (values, 2, 4)), random.randrange(3), random.randrange(classes)]
            for _ in range(40)
        ]
        input = {"data": {"columns": list("abcdy"), "rows": rows}, "criterion": criterion, "splits": splits}
        traces = []
        for few in (0, 10**9):
            monkeypatch.setattr(_categories, "_FEW_SPLITS", few)
            traces.append(steptrace.run("decision-tree", input | {"min_samples_leaf": smallest}))
        assert traces[0] == traces[1]


def test_a_tree_of_too_many_nodes_is_refused_with_a_depth_that_fits(monkeypatch):
    monkeypatch.setattr(_levels, "MOST_COUNTS", 6 * 12)
    with pytest.raises(steptrace.InputError, match="limit of 6 nodes: set max_depth to 1 or less"):
        steptrace.run("decision-tree", {"data": PLAY_TENNIS})
    assert result_of("decision-tree", {"data": PLAY_TENNIS, "max_depth": 1})["leaves"] == 3


def test_a_trees_arrays_are_freed_without_the_collector():
    """Cross-validation grows many, and the server pauses the collector while it works."""
    input = sample("decision-tree")
    gc.disable()
    try:
        steps = list(steptrace.steps("decision-tree", input))
        ruler = weakref.ref(next(step for step in steps if step.kind == "try-feature").candidates.ruler)
        del steps
        assert ruler() is None
    finally:
        gc.enable()


@pytest.mark.parametrize("criterion", CRITERIA[:4])
@pytest.mark.parametrize("smallest", [1, 7, 10])
def test_many_categories_are_parted_as_well_as_by_trying_every_way(criterion, smallest):
    random = Random(f"{criterion}{smallest}")
    rows = [[value, int(value < "d" or random.random() < 0.1)] for value in "abcdefghijk" + "fffffgghk"]
    ways = [parts for parts in partings(rows, 0, True) if min(map(len, parts)) >= smallest]
    input = {"data": rows, "criterion": criterion, "splits": "binary", "min_samples_leaf": smallest, "max_depth": 1}
    found = steptrace.run("decision-tree", input).steps[0].facts["scores"]["x1"]["value"]
    assert found == pytest.approx(max(score(rows, parts, criterion) for parts in ways))


def test_many_categories_are_refused_where_no_order_is_known_to_hold_the_best():
    rows = [[value, place] for place, value in enumerate("abcdefghijk" * 2)]
    with pytest.raises(steptrace.InputError, match="11 values, past the limit of 10 for binary splits by std"):
        steptrace.run("best-split", {"data": rows, "criterion": "std", "splits": "binary"})


@pytest.mark.parametrize(
    ("input", "said"),
    [
        (
            {"data": table_of("x, y; 1, a; 2, b; 3, c; 4, d"), "samples": [[1], [1], [2], [3], [4]], "query": [1]},
            "the commonest wins: “a”, with 2 of the 5 votes",
        ),
        ({"data": table_of("x, y; 1, a; 2, b"), "samples": [[1], [1], [2]], "query": [1]}, "the majority wins"),
        (
            {"data": table_of("x, y; 1, 1; 2, 2; 3, 3"), "trees": 1, "criterion": "variance", "query": [1]},
            "With only one tree",
        ),
    ],
)
def test_a_vote_is_told_as_it_fell(input, said):
    assert said in wording("random-forest", input)
