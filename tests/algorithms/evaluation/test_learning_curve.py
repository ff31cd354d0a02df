import pytest
from sklearn.model_selection import KFold, learning_curve

import steptrace
from tests.conformance.checks import assert_sound, result_of
from tests.samples._models import CLASSIFIERS, REGRESSORS, measured

ID = "learning-curve"


@pytest.mark.parametrize(("seed", "twins"), list(enumerate(CLASSIFIERS + REGRESSORS)))
def test_it_agrees_with_scikit_learn(seed, twins):
    (model, twin), classes = twins, seed < len(CLASSIFIERS)
    (data, x, y), sizes = measured(seed, classes, size=24), [[10, 16], [0.7, 1.0]][seed % 2]
    scoring, sign = ("accuracy", 1) if classes else ("neg_mean_squared_error", -1)
    counts, train, validation = learning_curve(twin, x, y, train_sizes=sizes, cv=KFold(3), scoring=scoring)
    result = result_of(ID, {"data": data, "model": model, "folds": 3, "sizes": sizes})
    assert result["sizes"] == counts.tolist()
    assert result["train"] == pytest.approx(sign * train.mean(1), rel=1e-5)
    assert result["validation"] == pytest.approx(sign * validation.mean(1), rel=1e-5)


def test_default_sizes_start_where_the_model_can_be_fitted():
    input = {"data": measured(0, True, size=10)[0], "model": {"algorithm": "knn", "k": 5}}
    assert assert_sound(ID, input)["result"]["sizes"] == [5, 7, 8]


@pytest.mark.parametrize(("sizes", "cause"), [([9], "only 8 rows"), ([2.5], "whole numbers"), ([2], "k is 3")])
def test_sizes_that_cannot_be_had_are_refused(sizes, cause):
    with pytest.raises(steptrace.InputError, match=cause):
        steptrace.run(ID, {"data": measured(0, True, size=10)[0], "model": {"algorithm": "knn"}, "sizes": sizes})
