from random import Random

import numpy as np
import pytest
from pytest import approx

import steptrace
from tests.algorithms.clustering.tables import grid, table
from tests.conformance.checks import assert_sound, result_of


def pam(distances, medoids):
    def cost(chosen):
        return round(distances[chosen].min(axis=0).sum(), 9)

    while True:
        others = [row for row in range(len(distances)) if row not in medoids]
        swaps = [[*medoids[:i], row, *medoids[i + 1 :]] for i in range(len(medoids)) for row in others]
        if (best := min([medoids, *swaps], key=cost)) is medoids:
            return medoids, cost(medoids)
        medoids = best


def test_it_agrees_with_trying_every_swap():
    for seed in range(24):
        random = Random(seed)
        rows, power = grid(random, random.choice((3, 8, 45)), random.randint(1, 3)), random.choice((1, 2))
        start, x = random.sample(range(len(rows)), random.randint(1, 3)), np.array(rows)
        input = {
            "data": table(rows),
            "medoids": [row + 1 for row in start],
            "metric": ["manhattan", "euclidean"][power - 1],
        }
        if seed < 3:
            assert_sound("k-medoids", input)
        medoids, cost = pam(np.linalg.norm(x[:, None] - x, power, axis=2), start)
        found = result_of("k-medoids", input)
        assert found["cost"] == approx(cost) and [rows[int(name) - 1] for name in found["medoids"]] == [
            rows[row] for row in medoids
        ]


@pytest.mark.parametrize(("medoids", "words"), [(["1", "1"], "twice"), ([[2, 2]], "must list rows"), (["Z"], "no row")])
def test_refusals(medoids, words):
    with pytest.raises(steptrace.InputError, match=words):
        steptrace.run("k-medoids", {"data": table([[1, 2], [3, 4]]), "medoids": medoids})


def test_points_on_a_line_may_be_given_by_value():
    line = {"columns": ["x"], "rows": [[10], [20], [30], [80], [90]]}
    for medoids in ([10, 20], ["1", "2"], [1, 2]):
        trace = steptrace.run("k-medoids", {"data": line, "medoids": medoids}).record()
        assert trace["steps"][1]["facts"]["medoids"] == ["1", "2"]
    assert trace["summary"] == "The medoids are 80 and 20, with the clusters {80, 90} and {10, 20, 30} and cost = 30."


def test_a_swap_for_a_twin_is_the_best_when_all_others_cost_more():
    trace = assert_sound("k-medoids", {"data": {"columns": ["x"], "rows": [[5], [5], [9]]}, "medoids": ["1"]})
    assert "leave the cost at 4" in trace["steps"][-1]["text"]
