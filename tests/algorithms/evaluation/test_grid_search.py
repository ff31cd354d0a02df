import pytest
from sklearn.linear_model import Ridge
from sklearn.model_selection import GridSearchCV, KFold
from sklearn.neighbors import KNeighborsClassifier

import steptrace
from tests.conformance.checks import assert_sound, result_of
from tests.samples._models import measured

ID = "grid-search"


def test_two_settings_agree_with_scikit_learn():
    (data, x, y), metrics = measured(1, True), ["manhattan", "euclidean"]
    input = {"data": data, "model": {"algorithm": "knn"}, "grid": {"metric": metrics, "k": [5, 1, 3]}, "folds": 3}
    grid = {"metric": metrics, "n_neighbors": [5, 1, 3]}
    scores = (
        GridSearchCV(KNeighborsClassifier(), grid, cv=KFold(3), refit=False).fit(x, y).cv_results_["mean_test_score"]
    )
    result, best = result_of(ID, input), scores.round(9).argmax()
    assert result["scores"] == pytest.approx(scores.tolist())
    assert (result["best"], result["fits"]) == ({"metric": metrics[best // 3], "k": [5, 1, 3][best % 3]}, 18)
    assert_sound(ID, input)


def test_the_lowest_error_wins():
    (data, x, y), penalties = measured(0, False), [100, 0.5, 1e-20]
    input = {"data": data, "model": {"algorithm": "ridge"}, "grid": {"lambda": penalties}, "folds": 3}
    search = GridSearchCV(Ridge(), {"alpha": penalties}, cv=KFold(3), scoring="neg_mean_squared_error").fit(x, y)
    trace = assert_sound(ID, input)
    assert trace["result"]["best"] == {"lambda": search.best_params_["alpha"]}
    assert trace["result"]["best_score"]["value"] == pytest.approx(-search.best_score_)
    assert "Try lambda = 0" not in [step["title"] for step in trace["steps"]]


@pytest.mark.parametrize(
    ("grid", "pointer"),
    [({"k": [1, 99]}, "/grid/k/1"), ({"depth": [1]}, "/grid/depth"), ({"k": [1] * 30, "p": [1] * 30}, "/grid")],
)
def test_a_refusal_points_into_the_grid(grid, pointer):
    with pytest.raises(steptrace.InputError) as caught:
        steptrace.run(ID, {"data": measured(0, True)[0], "model": {"algorithm": "knn"}, "grid": grid})
    assert caught.value.errors[0]["pointer"] == pointer


@pytest.mark.parametrize(("id", "more"), [(ID, {"grid": {"degree": [1]}}), ("learning-curve", {"sizes": [2]})])
def test_the_spread_of_the_folds_takes_either_variance(id, more):
    data = {"columns": ["x", "y"], "rows": [[0, 2], [2, 2], [3, 1]]}
    input = {"data": data, "model": {"algorithm": "linear-regression"}, "method": "leave-one-out", **more}
    last = steptrace.run(id, input | {"variance": "sample"}).model_dump()["steps"][-1]
    assert "sample standard deviation of its validation scores is 1.913" in last["text"]
