from random import Random

import numpy as np
import pytest
from pytest import approx

import steptrace
from tests.algorithms.clustering.tables import grid, smooth, table
from tests.conformance.checks import assert_sound, result_of
from tests.samples.gaussian_mixture import peer


def test_it_agrees_with_scikit_learn():
    for seed in range(12):
        random, tied = Random(seed), seed % 2
        rows = (grid if tied else smooth)(random, 30, random.randint(1, 3))
        input = {
            "data": table(rows),
            "means": rows[:2],
            "covariances": [4, 3],
            "weights": [0.3, 0.7],
            "iterations": random.randint(1, 4),
            "regularise": 0.01 * tied,
        }
        if seed < 2:
            assert_sound("gaussian-mixture", input)
        found = result_of("gaussian-mixture", input)
        for field, expected in zip(("means", "covariances", "weights", "log_likelihood"), peer(input), strict=True):
            assert np.array(found[field]) == approx(np.array(expected), abs=1e-8)


def test_the_three_outcomes():
    input = {"data": table([[1], [2], [3], [20], [22]]), "means": [1, 19], "covariances": [1, 1]}
    assert result_of("gaussian-mixture", input)["outcome"] == "converged"
    assert result_of("gaussian-mixture", {**input, "iterations": 1})["outcome"] == "stopped"
    collapsed = assert_sound("gaussian-mixture", {**input, "data": table([[1], [2], [3], [20.1], [20.1]])})["result"]
    assert (collapsed["outcome"], collapsed["log_likelihood"]["special"]) == ("collapsed", "infinity")


@pytest.mark.parametrize(
    ("more", "words"),
    [
        ({"weights": [0.5, 0.6]}, "add up"),
        ({"covariances": [1]}, "one for each"),
        ({"covariances": [1, [[1, 2], [2, 1]]]}, "positive definite"),
        ({}, "never varies"),
    ],
)
def test_refusals(more, words):
    with pytest.raises(steptrace.InputError, match=words):
        steptrace.run("gaussian-mixture", {"data": table([[1, 5], [2, 5], [4, 5]]), "k": 2, **more})


def test_the_working_of_a_covariance_shows_what_regularise_adds():
    given = {"data": table([[0, 0], [2, 0], [0, 2], [2, 2]]), "k": 1, "regularise": 1, "iterations": 1}
    step = assert_sound("gaussian-mixture", given)["steps"][2]
    assert step["calculations"][-1]["expression"][0] == "Add"
    assert result_of("gaussian-mixture", given)["covariances"] == [[[2, 0], [0, 2]]]


def test_a_long_line_of_points_is_worked_in_plain_numbers():
    given = {"data": table([[x] for x in range(9)]), "k": 1, "iterations": 1}
    lines = [each["text"] for each in assert_sound("gaussian-mixture", given)["steps"][2]["calculations"]]
    assert lines[-2:] == ["μ₁ ≈ 36.000/9.000 ≈ 4.000", "σ₁² ≈ 60.000/9.000 ≈ 6.667"]


def test_a_constant_column_keeps_its_value_and_has_no_covariance():
    given = {"data": table([[x, 7] for x in (2, 1, 0, 0, 2)]), "k": 3, "regularise": 1e-6, "covariances": [1e9] * 3}
    assert_sound("gaussian-mixture", given)
    found = result_of("gaussian-mixture", given)
    assert {mean[1] for mean in found["means"]} == {7}
    assert {each[0][1] for each in found["covariances"]} == {0}


def test_the_m_step_follows_from_a_wrong_responsibility():
    x, start = np.array([1, 2, 4, 6, 7]), {"means": [[2], [5]], "covariances": [4, 4], "iterations": 1}
    input = {"data": {"columns": ["x"], "rows": x[:, None].tolist()}, **start}
    shares = np.array(result_of("gaussian-mixture", input)["responsibilities"])[:, 0]
    shares[2] = 0.9
    mean = np.average(x, weights=shares)
    found = shares[2], shares.mean(), mean, np.average((x - mean) ** 2, weights=shares)
    questions = steptrace.questions("gaussian-mixture", input)
    assert all("first component" in each["prompt"] for each in questions)
    answers = {each["id"]: f"{value:.3f}" for each, value in zip(questions, found, strict=True)}
    marks = steptrace.check("gaussian-mixture", input, answers)["marks"]
    assert [marks[id]["verdict"] for id in answers] == ["wrong", "follows", "follows", "follows"]
