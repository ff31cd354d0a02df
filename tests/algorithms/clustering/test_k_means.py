from fractions import Fraction
from random import Random

import pytest
from pytest import approx

import steptrace
from tests.algorithms.clustering.tables import grid, places, smooth, table
from tests.conformance.checks import assert_sound, result_of
from tests.samples.k_means import peer


def lloyd(rows, centres, power, limit):
    rows, centres = ([[Fraction(str(x)) for x in row] for row in each] for each in (rows, centres))
    for _ in range(limit):
        costs = [[sum(abs(a - b) ** power for a, b in zip(row, c, strict=True)) for c in centres] for row in rows]
        groups = [[i for i, cost in enumerate(costs) if cost.index(min(cost)) == c] for c in range(len(centres))]
        centres = [
            [sum(rows[i][j] for i in group) / len(group) for j in range(len(old))] if group else old
            for group, old in zip(groups, centres, strict=True)
        ]
    return groups, [list(map(str, centre)) for centre in centres]


def test_ties_and_empty_clusters_agree_with_fractions():
    for seed in range(20):
        random = Random(seed)
        rows, power = grid(random, random.choice((1, 6, 35)), random.randint(1, 3)), random.choice((1, 2))
        centres, limit = random.choices(rows, k=3), random.randint(1, 4)
        input = {
            "data": table(rows),
            "centres": centres,
            "iterations": limit,
            "metric": ["manhattan", "euclidean"][power - 1],
        }
        found = (
            assert_sound("k-means", input)["result"]
            if seed < 3
            else steptrace.run("k-means", input, detail="answer").result
        )
        exact = [[x["exact"] for x in centre] for centre in found["centres"]]
        assert (places(found["clusters"]), exact) == lloyd(rows, centres, power, limit)


def test_scaled_rows_agree_with_scikit_learn():
    from sklearn.preprocessing import scale

    rows = smooth(Random(1), 60, 3)
    scaled = scale(rows).tolist()
    centres, _, sse = peer({"data": table(scaled), "centres": scaled[:3]})
    found = result_of("k-means", {"data": table(rows), "centres": rows[:3], "scale": "z-score"})
    assert found["sse"] == approx(sse) and found["centres"] == [approx(each) for each in centres]


def test_a_near_tie_that_floats_miss():
    found = result_of("k-means", {"data": table([[0, 0]]), "centres": [[10**9, 1], [10**9, 0]], "iterations": 1})
    assert found["clusters"] == [[], ["1"]]


def test_a_text_column_is_left_out_with_a_word_and_costs_no_row():
    data = {"columns": ["x", "sex"], "rows": [[1, "f"], [2, None], [9, "m"], [8, "f"]]}
    trace = assert_sound("k-means", {"data": data, "k": 2})
    assert trace["steps"][0]["title"] == "Leave out sex"
    assert sorted(trace["result"]["clusters"]) == [["1", "2"], ["3", "4"]]
    with pytest.raises(steptrace.InputError, match="categories"):
        steptrace.run("k-means", {"data": data, "k": 2, "features": ["x", "sex"]})


@pytest.mark.parametrize(
    ("more", "words"),
    [
        ({}, "give k"),
        ({"k": 3}, "only 2 rows"),
        ({"k": 1, "centres": ["1", "2"]}, "lists 2"),
        ({"centres": [[1]]}, "each feature"),
    ],
)
def test_refusals(more, words):
    with pytest.raises(steptrace.InputError, match=words):
        steptrace.run("k-means", {"data": table([[1, 2], [3, 4]]), **more})


def test_a_first_split_gives_the_centres():
    data = table([[5, 3], [-1, 1], [1, -2], [-3, -2]])
    trace = assert_sound("k-means", {"data": data, "clusters": [["1", "2"], ["3", [-3, -2]]]})
    assert [line["value"]["text"] for line in trace["steps"][0]["calculations"]] == ["(2, 2)", "(−1, −2)"]
    assert trace["result"]["clusters"] == [["1"], ["2", "3", "4"]] and trace["result"]["sse"]["exact"] == "14"
    with pytest.raises(steptrace.InputError, match="twice"):
        steptrace.run("k-means", {"data": data, "clusters": [["1", "2"], ["2"]]})


def test_a_long_table_has_exact_centres_written_as_decimals():
    trace = assert_sound("k-means", {"data": table([[row * row] for row in range(31)] + [[1]] * 2), "k": 1})
    assert trace["result"]["centres"][0][0]["exact"] == "9457/33"
    assert "μ₁ ≈ 286.576" in trace["steps"][2]["text"]


def test_the_table_of_distances_is_exact():
    input = {"data": table([[0.1, "1/3"], [2, 1]]), "centres": [["1/2", 0], [2, 2]], "iterations": 1}
    rows = steptrace.run("k-means", input).record()["views"]["round-1"]["rows"]
    assert [row["cells"][1:3] for row in rows] == [["0.271", "6.388"], ["3.25", "1"]]


def test_points_on_a_line_are_worked_without_squares():
    rows = [[x] for x in (2, 4, 10, 12, 3, 20, 30, 11, 25)]
    trace = assert_sound("k-means", {"data": table(rows), "centres": [2, 4]})
    assert trace["steps"][1]["calculations"][0]["text"] == "d(10, μ₁) = |10 − 2| = 8"
    assert "not sure to lower" not in trace["steps"][-1]["text"]
    assert trace["summary"].endswith(
        "{2, 4, 10, 12, 3, 11} and {20, 30, 25} and SSE = 150. It ends at μ₁ = 7 and μ₂ = 25."
    )
