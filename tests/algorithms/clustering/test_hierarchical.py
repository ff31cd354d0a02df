from fractions import Fraction
from itertools import combinations
from random import Random

import pytest
from pytest import approx
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import pdist, squareform

import steptrace
from tests.algorithms.clustering.tables import grid, places, smooth, table
from tests.conformance.checks import assert_sound, result_of


def mean(values):
    return Fraction(sum(values), len(values))


def tenths(rows):
    return [[sum(round(10 * abs(x - y)) for x, y in zip(a, b, strict=True)) for b in rows] for a in rows]


@pytest.mark.parametrize("method", ["single", "complete", "average", "weighted", "centroid", "ward"])
def test_heights_and_cuts_agree_with_scipy(method):
    for size in (7, 45):
        rows = smooth(Random(size), size, 3)
        tree = linkage(rows, method)
        labels = fcluster(tree, 3, "distance").tolist()
        given = {"data": table(rows)} if size > 7 else {"distances": squareform(pdist(rows)).tolist()}
        found = result_of("hierarchical", {**given, "linkage": method, "cut": 3})
        assert [each["height"] for each in found["merges"]] == approx(tree[:, 2])
        assert places(found["clusters"]) == [
            [i for i in range(size) if labels[i] == label] for label in dict.fromkeys(labels)
        ]


def test_equal_heights_go_in_input_order():
    for seed in range(18):
        random = Random(seed)
        rows, (method, rule) = (
            grid(random, random.choice((1, 6, 14)), 2),
            [("single", min), ("complete", max), ("average", mean)][seed % 3],
        )
        d, groups, merges = tenths(rows), [[i] for i in range(len(rows))], []
        while len(groups) > 1:
            _, a, b = min((rule([d[i][j] for i in a for j in b]), a, b) for a, b in combinations(groups, 2))
            merges.append(sorted(a + b))
            groups = sorted([merges[-1], *(each for each in groups if each not in (a, b))])
        input = {"data": table(rows), "linkage": method, "metric": "manhattan"}
        found = assert_sound("hierarchical", input)["result"] if seed < 3 else result_of("hierarchical", input)
        assert places(each["members"] for each in found["merges"]) == merges


def diana(d, k):
    groups = [list(range(len(d)))]
    while len(groups) < k:
        rest = max(
            (each for each in groups if len(each) > 1), key=lambda each: max(d[i][j] for i in each for j in each)
        )
        gone = []
        while len(rest) > 1:
            gains = [mean([d[i][j] for j in rest if j != i]) - mean([d[i][j] for j in gone] or [0]) for i in rest]
            if gone and max(gains) <= 0:
                break
            gone.append(rest.pop(gains.index(max(gains))))
        groups = sorted([*groups, sorted(gone)])
    return groups


def test_splitting_agrees_with_the_definition():
    for seed in range(10):
        rows = grid(Random(seed), 10, 2)
        input = {"data": table(rows), "direction": "divisive", "metric": "manhattan", "k": seed + 1}
        assert places(result_of("hierarchical", input)["clusters"]) == diana(tenths(rows), seed + 1)


def test_a_near_tie_that_floats_miss():
    rows = [[0, 0], [10**9, 1], [5 * 10**9, 0], [6 * 10**9, 0]]
    assert result_of("hierarchical", {"data": table(rows)})["merges"][0]["members"] == ["3", "4"]


@pytest.mark.parametrize(
    "distances", [[[0], [4, 0], [9, 6, 0]], [[4], [9, 6]], [[4, 9], [6]], [[0, 4, 9], [None, 0, 6], [None, None, 0]]]
)
def test_one_triangle_is_enough(distances):
    assert [each["height"] for each in result_of("hierarchical", {"distances": distances})["merges"]] == [4, 6]


@pytest.mark.parametrize(
    ("input", "words"),
    [
        ({"distances": [[1, 2], [2, 1]]}, "itself"),
        ({"distances": [[0, 2], [2, 0]], "names": ["a", "a"]}, "two rows"),
        ({"data": table([[1], [2]]), "k": 1, "cut": 1}, "not both"),
        ({"data": table([[1], [2]]), "linkage": "ward", "metric": "manhattan"}, "euclidean"),
        ({"data": table([[1]] * 3001)}, "limit of 3,000"),
    ],
)
def test_refusals(input, words):
    with pytest.raises(steptrace.InputError, match=words):
        steptrace.run("hierarchical", input)


def test_the_members_of_a_merge_may_come_in_any_order():
    input = {"data": {"columns": ["name", "x"], "rows": [["A", 1], ["B", 2], ["C", 9]]}}
    assert steptrace.check("hierarchical", input, {"result/merges/0/members": "B, A"})["score"] == 1
