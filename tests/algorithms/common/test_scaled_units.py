"""Numbers that depend on the scale are not passed off as being in the table's units."""

import pytest

import steptrace
from steptrace.algorithms.common.examples import table_of
from tests.conformance.checks import words_of

LABELLED = table_of("age, pay, buys; 25, 1000, no; 30, 2000, no; 45, 5000, yes; 50, 8000, yes; 28, 6000, no")
NUMBERS = table_of("age, pay; 25, 10; 30, 20; 45, 50; 50, 80; 28, 60")
PROBLEMS = {
    **{id: {"data": LABELLED} for id in ("svm", "perceptron", "lda")},
    "logistic-regression": {"data": LABELLED, "iterations": 2, "learning_rate": 0.1},
    "svm-margin": {"data": LABELLED, "w": [1, 1], "b": 0},
    **{id: {"data": NUMBERS} for id in ("linear-regression", "pca", "hierarchical")},
    **{id: {"data": NUMBERS, "lambda": 1} for id in ("ridge", "lasso")},
    **{id: {"data": NUMBERS, "k": 2} for id in ("k-means", "k-medoids")},
    "gradient-descent": {"data": NUMBERS, "learning_rate": 0.0001},
}


@pytest.mark.parametrize("id", PROBLEMS)
def test_a_summary_says_when_its_numbers_are_scaled(id):
    assert "scaled" not in steptrace.run(id, PROBLEMS[id]).summary
    assert "on the scaled features" in steptrace.run(id, PROBLEMS[id] | {"scale": "min-max"}).summary


def test_a_points_name_is_not_read_as_its_scaled_values():
    input = {"data": LABELLED, "scale": "z-score"}
    assert "keeps its unscaled values as its name" in words_of("svm", input)
    assert "scaled (30, 2000)·scaled (30, 2000) ≈" in str(steptrace.run("svm", input))
