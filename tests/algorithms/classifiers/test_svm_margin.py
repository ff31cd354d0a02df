import numpy as np
import pytest
from sklearn.metrics import hinge_loss

import steptrace
from tests.conformance.checks import assert_sound, result_of


@pytest.mark.parametrize("seed", range(12))
def test_it_matches_numpy_and_scikit_learn(seed):
    random = np.random.default_rng(seed)
    width, size = 1 + seed % 4, 4 + 3 * seed
    w, b, x = random.choice([-1, 0.5, 2], width), int(random.integers(-2, 3)), random.integers(-2, 3, (size, width))
    y = np.resize([-1, 1], size)
    data = {"columns": [*"pqrs"[:width], "y"], "rows": np.column_stack([x, y]).tolist()}
    input = {"w": w.tolist(), "b": b, "data": data, "query": x[0].tolist()}
    assert_sound("svm-margin", input)
    result, scores = result_of("svm-margin", input), x @ w + b
    assert result["margin"] == pytest.approx(2 / np.linalg.norm(w))
    assert result["hinge_loss"] == pytest.approx(size * hinge_loss(y, scores))
    assert result["support_vectors"] == [str(row + 1) for row in np.flatnonzero(y * scores <= 1)]
    assert result["prediction"] == {1: "1", -1: "-1", 0: None}[np.sign(scores[0])]


def test_the_margin_is_exact_and_a_surd_where_it_must_be():
    assert steptrace.run("svm-margin", {"w": [5, 12]}).result["margin"]["exact"] == "2/13"
    assert steptrace.run("svm-margin", {"w": [1, 2]}).result["margin"]["text"] == "2√5/5"
    assert steptrace.run("svm-margin", {"w": ["sqrt(2)", "sqrt(7)"]}).result["norm"]["exact"] == "3"


def test_zero_weights_are_refused():
    with pytest.raises(steptrace.InputError, match="no boundary"):
        steptrace.run("svm-margin", {"w": [0, 0]})


def test_a_boundary_may_be_given_for_scaled_features():
    data = {"columns": ["age", "loan", "y"], "rows": [[20, 1000, -1], [60, 9000, 1], [30, 5000, 1]]}
    trace = assert_sound("svm-margin", {"w": [1, 1], "b": -1, "data": data, "scale": "min-max", "query": [30, 3000]})
    assert (trace["result"]["hinge_loss"]["exact"], trace["result"]["prediction"]) == ("5/4", "-1")
    assert "(20, 1000), (60, 9000) and (30, 5000)" in trace["summary"]
    with pytest.raises(steptrace.InputError, match="scale needs a table"):
        steptrace.run("svm-margin", {"w": [1, 1], "scale": "z-score"})


def test_the_question_on_the_margin_asks_for_its_full_width():
    (question,) = steptrace.questions("svm-margin", {"w": [6, 8], "b": 0}, ask=["margin"])
    assert "full width" in question["prompt"]
