import numpy as np
import pytest
from sklearn.feature_selection import SequentialFeatureSelector
from sklearn.model_selection import KFold
from sklearn.preprocessing import MinMaxScaler

import steptrace
from tests.conformance.checks import assert_sound, result_of
from tests.samples._models import CLASSIFIERS, REGRESSORS, measured

ID = "feature-selection"


@pytest.mark.parametrize(("seed", "twins"), list(enumerate(CLASSIFIERS + REGRESSORS[:4])))
def test_a_search_agrees_with_scikit_learn(seed, twins):
    (model, twin), classes, method = twins, seed < len(CLASSIFIERS), ("forward", "backward")[seed % 2]
    data, x, y = measured(seed, classes, size=16)
    scoring = "accuracy" if classes else "neg_mean_squared_error"
    search = SequentialFeatureSelector(twin, n_features_to_select=2, direction=method, cv=KFold(2), scoring=scoring)
    result = result_of(ID, {"data": data, "model": model, "method": method, "keep": 2, "folds": 2})
    assert result["selected"] == np.array(data["columns"][:-1])[search.fit(x, y).get_support()].tolist()


@pytest.mark.parametrize("seed", range(8))
def test_the_variance_filter_agrees_with_numpy(seed):
    x = np.random.default_rng(seed).integers(0, [1, 2, 3, 9], size=(4 * (1 + seed), 4))
    data = {"columns": [*"abcdy"], "rows": [[*row, "same"] for row in x.tolist()]}
    input = {"data": data, "threshold": 0.25, "variance": ("population", "sample")[seed % 2]}
    variances, result = x.var(0, ddof=seed % 2), result_of(ID, input)
    assert list(result["variances"].values()) == pytest.approx(variances)
    assert result["selected"] == [name for name, each in zip("abcd", variances, strict=True) if each > 0.25 + 1e-9]
    assert_sound(ID, input)


@pytest.mark.parametrize("method", ["forward", "backward"])
def test_without_keep_a_feature_that_adds_nothing_is_left_out(method):
    data = {"columns": ["noise", "x", "y"], "rows": [[x * x % 5, x, 2 * x] for x in (3, 1, 4, 7, 5, 9)]}
    input = {"data": data, "model": {"algorithm": "linear-regression"}, "method": method, "split": "leave-one-out"}
    trace = assert_sound(ID, input)
    assert trace["result"]["selected"] == ["x"]
    assert "a better one" not in trace["steps"][-1]["text"]


def test_more_features_than_there_are_cannot_be_kept():
    with pytest.raises(steptrace.InputError, match="only 3 features"):
        steptrace.run(ID, {"data": measured(0, True)[0], "keep": 4})


def test_a_filter_by_variance_needs_no_target():
    """The example in scikit-learn's guide to VarianceThreshold."""
    data = {"columns": list("abc"), "rows": [[0, 0, 1], [0, 1, 0], [1, 0, 0], [0, 1, 1], [0, 1, 0], [0, 1, 1]]}
    assert result_of(ID, {"data": data, "features": list("cba"), "threshold": 0.16})["selected"] == ["b", "c"]
    assert result_of(ID, {"data": data, "threshold": 0.16})["selected"] == ["b"]


def test_a_test_share_alone_implies_a_holdout():
    input = {"data": measured(1, False)[0], "model": {"algorithm": "linear-regression"}, "test_share": 0.3}
    assert result_of(ID, input) == result_of(ID, input | {"split": "holdout"}) != result_of(ID, input | {"folds": 5})


def test_variances_are_those_of_the_scaled_features():
    rows = [[100, 0, 7], [110, 1, 7], [110, 0, 7], [120, 1, 7]]
    input = {"data": {"columns": ["a", "b", "c"], "rows": rows}, "features": ["a", "b", "c"], "keep": 1}
    assert_sound(ID, input | {"scale": "min-max"})
    scaled = result_of(ID, input | {"scale": "min-max"})
    assert list(scaled["variances"].values()) == pytest.approx(MinMaxScaler().fit_transform(rows).var(axis=0))
    assert (result_of(ID, input)["selected"], scaled["selected"]) == (["a"], ["b"])
    assert result_of(ID, input | {"scale": "z-score"})["variances"] == {"a": 1, "b": 1, "c": 0}


@pytest.mark.parametrize(("field", "value"), [("components", 1), ("resample", "over")])
def test_the_variance_method_refuses_what_only_a_model_can_use(field, value):
    with pytest.raises(steptrace.InputError, match=f"{field} prepares a model's training data"):
        steptrace.run(ID, {"data": {"columns": ["a", "y"], "rows": [[1, "p"], [2, "q"]]}, field: value})
