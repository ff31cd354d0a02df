import numpy as np
import pytest
from sklearn.decomposition import PCA
from sklearn.linear_model import LogisticRegression, Perceptron
from sklearn.model_selection import KFold, LeaveOneOut, cross_val_predict, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, StandardScaler

import steptrace
from steptrace.algorithms.common.examples import table_of
from steptrace.trace import registry
from tests.conformance.checks import assert_sound, result_of, wording
from tests.samples._models import CLASSIFIERS, REGRESSORS, measured

ID = "cross-validation"
NEAREST = {"algorithm": "knn", "k": 1}
PREPARATIONS = [
    ({}, []),
    ({"scale": "min-max"}, [MinMaxScaler()]),
    ({"scale": "z-score", "components": 2}, [StandardScaler(), PCA(2)]),
]
SCORING = {"auc": "roc_auc", "mse": "neg_mean_squared_error"}


def line(targets):
    return {"columns": ["x", "y"], "rows": [[x * x, y] for x, y in enumerate(targets)]}


@pytest.mark.parametrize(("seed", "twins"), list(enumerate(CLASSIFIERS + REGRESSORS)))
def test_it_agrees_with_scikit_learn(seed, twins):
    (model, twin), classes = twins, seed < len(CLASSIFIERS)
    data, x, y = measured(seed, classes)
    metrics = ("accuracy", "auc", "f1", "recall") if classes else ("mse", "r2")
    for turn, (settings, stages) in enumerate(PREPARATIONS):
        metric = metrics[(seed + turn) % len(metrics)]
        result = result_of(ID, {"data": data, "model": model, "folds": 3, "metric": metric, **settings})
        scores = cross_val_score(make_pipeline(*stages, twin), x, y, cv=KFold(3), scoring=SCORING.get(metric, metric))
        scores *= -1 if metric == "mse" else 1
        assert [*result["scores"], result["mean"], result["std"]] == pytest.approx(
            [*scores, scores.mean(), scores.std()], rel=1e-5, abs=1e-9
        )


def test_every_learner_can_be_validated():
    for id in registry.families():
        if learner := registry.algorithm(id).learner:
            model = {"algorithm": id, **{"svm": {"c": 1}, "lasso": {"alpha": 0.1}}.get(id, {})}
            input = {"data": measured(0, True, size=8, features=2)[0], "model": model, "folds": 2}
            assert None not in assert_sound(ID, input)["result"]["scores"], learner


def test_pooling_gives_a_score_where_no_single_fold_has_one():
    (model, twin), (data, x, y) = REGRESSORS[0], measured(0, False, size=8)
    result = result_of(ID, {"data": data, "model": model, "method": "leave-one-out", "metric": "r2"})
    misses = y - cross_val_predict(twin, x, y, cv=LeaveOneOut())
    assert (result["mean"], result["pooled"]) == (None, pytest.approx(1 - (misses**2).mean() / np.var(y)))


def test_a_test_table_is_matched_by_column_and_spelling():
    test = {"columns": ["Y", "x"], "rows": [["A", 0], ["a", 9], ["new", 4]]}
    assert result_of(ID, {"data": line("aabb"), "test": test, "model": NEAREST})["scores"] == [pytest.approx(1 / 3)]


def test_a_model_that_can_do_either_follows_the_target():
    assert result_of(ID, {"data": line([1, 2, 4, 8]), "model": NEAREST, "folds": 4})["scores"] == [1, 1, 4, 16]
    assert result_of(ID, {"data": line([1, 1, 2, 2]), "model": NEAREST, "folds": 4})["scores"] == [1, 1, 0, 1]


def test_many_whole_numbers_are_amounts_even_where_they_repeat():
    assert "regress" in result_of(ID, {"data": line([y // 3 for y in range(120)]), "model": NEAREST})["model"]


@pytest.mark.parametrize(
    ("model", "twin"),
    [
        (
            {"algorithm": "logistic-regression", "l2": 0.25, "learning_rate": 0.5, "iterations": 200},
            LogisticRegression(alpha=0.25 * 12, tol=1e-10),
        ),
        ({"algorithm": "perceptron", "rule": "sign", "epochs": 3}, Perceptron(max_iter=3, tol=None, shuffle=False)),
    ],
)
def test_models_that_learn_in_steps_agree_with_scikit_learn(model, twin):
    data, x, y = measured(3, True)
    scores = cross_val_score(make_pipeline(StandardScaler(), twin), x, y, cv=KFold(3))
    assert result_of(ID, {"data": data, "model": model, "folds": 3, "scale": "z-score"})["scores"] == scores.tolist()


def test_oversampled_copies_are_named_in_the_working_of_the_model():
    input = {"data": line("abaabaaa"), "model": {"algorithm": "svm", "c": 1}, "folds": 2, "resample": "over"}
    assert "(copy 1)" in str(assert_sound(ID, input)["views"])


def test_the_positive_class_is_the_same_in_every_fold():
    model = {"algorithm": "logistic-regression", "iterations": 0, "threshold": 0.1}
    assert result_of(ID, {"data": line("abbaba"), "model": model, "folds": 3, "metric": "recall"})["scores"] == [1] * 3


def test_a_test_share_alone_implies_a_holdout():
    assert result_of(ID, {"data": line("abbb"), "model": NEAREST, "test_share": 0.5})["scores"] == [1]


@pytest.mark.parametrize(
    ("input", "pointer", "cause"),
    [
        ({"model": {"algorithm": "knn", "k": 3}}, "/model/k", "2 rows of fold 1"),
        ({"model": {"algorithm": "k-means"}}, "/model/algorithm", "does not learn to predict"),
        ({"model": {"algorithm": "lda"}}, "/target", "all of one class"),
        ({"model": NEAREST, "components": 2}, "/components", "only 1 feature"),
    ],
)
def test_refusals(input, pointer, cause):
    with pytest.raises(steptrace.InputError, match=cause) as caught:
        steptrace.run(ID, {"data": line("aabb"), "folds": 2, **input})
    assert caught.value.errors[0]["pointer"] == pointer


def test_a_fold_names_the_neighbours_that_voted_and_a_tie_between_them():
    input = {"data": line("abab"), "model": {"algorithm": "knn", "k": 2}, "method": "leave-one-out"}
    text = steptrace.run(ID, input).model_dump()["steps"][1]["text"]
    assert "It asks rows 2 and 3, as no other is nearer. The vote on row 1 is tied" in text


def test_many_fits_of_a_wide_linear_model_are_refused():
    data = {"columns": [f"x{j}" for j in range(101)], "rows": [[row % 3] * 101 for row in range(20)]}
    with pytest.raises(steptrace.InputError, match="10,000,000 fits × features³"):
        steptrace.run(ID, {"data": data, "model": {"algorithm": "ridge", "lambda": 1}, "folds": 10})


def test_the_width_of_a_table_counts_towards_the_limit():
    data = {"columns": list("abcdefghy"), "rows": [[row % 7] * 8 + ["ab"[row % 2]] for row in range(400)]}
    with pytest.raises(steptrace.InputError, match="1,280,000 fits × rows × features"):
        steptrace.run(ID, {"data": data, "model": NEAREST, "method": "leave-one-out", "components": 2})


@pytest.mark.parametrize(
    ("input", "said"),
    [
        (
            {
                "data": table_of("x, y; 1, p; 2, p; 3, p; 4, p; 10, n; 11, n; 1, p; 12, n"),
                "model": NEAREST,
                "metric": "recall",
                "positive": "p",
                "folds": 4,
            },
            "Every fold that has a score",
        ),
        (
            {"data": line("ppnn"), "model": NEAREST, "folds": 2, "resample": "over"},
            "2 of class “n”. It has no row of “p”",
        ),
    ],
)
def test_a_remark_is_true_of_its_data(input, said):
    assert said in wording("cross-validation", input)
