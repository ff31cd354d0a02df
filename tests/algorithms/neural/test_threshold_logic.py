"""threshold-logic, against a linear program and the known counts of threshold functions."""

from itertools import product

import numpy as np
import pytest
from scipy.optimize import linprog

import steptrace
from tests.conformance.checks import assert_sound, result_of


def rows_of(outputs):
    return np.array(list(product((0, 1), repeat=len(outputs).bit_length() - 1)))


def solved(outputs):
    """The result, once its network has been seen to compute the table."""
    result, values = result_of("threshold-logic", {"outputs": outputs}), rows_of(outputs)
    for layer in result["layers"]:
        values = 1 * (values @ np.transpose(layer["weights"]) + layer["biases"] >= 0)
    assert values.ravel().tolist() == outputs
    assert result["parameters"] == sum(np.size(each["weights"]) + len(each["biases"]) for each in result["layers"])
    assert len(result["layers"]) == (1 if result["separable"] else 2)
    return result


@pytest.mark.parametrize(("inputs", "count"), [(1, 4), (2, 14), (3, 104)])
def test_every_small_table(inputs, count):
    assert sum(solved(list(table))["separable"] for table in product((0, 1), repeat=2**inputs)) == count


@pytest.mark.parametrize("seed", range(16))
def test_it_matches_a_linear_program(seed):
    random = np.random.default_rng(seed)
    rows = rows_of([0] * 2 ** (4 + seed % 4))
    sums = rows @ random.integers(-9, 10, rows.shape[1])
    outputs = 1 * (sums > np.median(sums))
    outputs[random.integers(len(outputs))] ^= seed % 3 == 0
    sides = (1 - 2 * outputs)[:, None] * np.c_[rows, np.ones(len(rows))]
    feasible = linprog(np.zeros(sides.shape[1]), sides, -np.ones(len(rows)), bounds=(None, None)).success
    assert solved(outputs.tolist())["separable"] == feasible
    if seed < 4:
        assert_sound("threshold-logic", {"outputs": outputs.tolist()})


@pytest.mark.parametrize("outputs", [[0, 0], [1, 0], [1, 1, 1, 1], [0, 1, 0, 1], [1, -1, -1, 1]])
def test_degenerate_tables_are_sound(outputs):
    assert assert_sound("threshold-logic", {"outputs": outputs})["result"]["separable"] == (-1 not in outputs)


def test_parity_takes_a_unit_for_each_input():
    assert len(solved([row.bit_count() % 2 for row in range(32)])["layers"][0]["weights"]) == 5


@pytest.mark.parametrize(
    ("outputs", "words"), [([0, 1, 1], "power of 2"), ([0, 2], "0 or 1"), ([0, -1], "both"), ([0] * 512, "limit")]
)
def test_refusals(outputs, words):
    with pytest.raises(steptrace.InputError, match=words):
        steptrace.run("threshold-logic", {"outputs": outputs})


def test_later_questions_do_not_give_away_whether_one_unit_is_enough():
    inputs = [{"outputs": outputs} for outputs in ([0, 1, 1, 1], [0, 1, 1, 0])]
    either, exclusive = (steptrace.questions("threshold-logic", input) for input in inputs)
    assert [each["prompt"] for each in either] == [each["prompt"] for each in exclusive]
    assert [each["key"]["answer"] for each in exclusive][1:] == [-0.5, 9]
    marks = steptrace.check("threshold-logic", inputs[1], {"bias/1": 0.5})["marks"]
    assert marks["bias/1"]["mistakes"] == ["threshold-for-bias"]
