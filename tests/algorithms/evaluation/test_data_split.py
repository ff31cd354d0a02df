from collections import Counter
from random import Random

import pytest
from sklearn.model_selection import KFold, LeaveOneOut, StratifiedKFold, train_test_split

import steptrace
from tests.conformance.checks import assert_sound, result_of

ID = "data-split"


def table(labels):
    return {"columns": ["x", "y"], "rows": [[0, label] for label in labels]}


def places(input):
    return [[int(name) - 1 for name in test] for test in result_of(ID, input)["test_rows"]]


@pytest.mark.filterwarnings("ignore:The least populated")
@pytest.mark.parametrize("seed", range(15))
def test_it_agrees_with_scikit_learn(seed):
    random = Random(seed)
    folds, share = random.randint(2, 5), random.choice((0.1, 0.25, 0.5))
    labels = [*random.choices("abc"[: random.randint(1, 3)], k=random.randint(0, 25)), *"a" * folds]
    for settings, oracle in (
        ({"method": "k-fold", "folds": folds}, KFold(folds)),
        ({"method": "k-fold", "folds": folds, "stratify": True}, StratifiedKFold(folds)),
        ({"method": "leave-one-out"}, LeaveOneOut()),
    ):
        input = {"data": table(labels), **settings}
        assert places(input) == [test.tolist() for _, test in oracle.split(labels, labels)]
        if seed < 4:
            assert_sound(ID, input)
    held = train_test_split(list(range(len(labels))), test_size=share, shuffle=False)[1]
    assert places({"rows": len(labels), "test_share": share}) == [held]


@pytest.mark.parametrize(("resample", "each"), [("over", 12), ("under", 3)])
def test_resampling_levels_the_classes_and_never_takes_a_test_row(resample, each):
    labels = "a" * 16 + "b" * 4
    input = {"data": table(labels), "test_share": 0.25, "stratify": True, "shuffle": True, "resample": resample}
    result = assert_sound(ID, input)["result"]
    (train,), (test,) = result["train_rows"], result["test_rows"]
    assert Counter(labels[int(name) - 1] for name in train) == {"a": each, "b": each}
    assert Counter(labels[int(name) - 1] for name in test) == {"a": 4, "b": 1}
    assert not set(train) & set(test)


def test_folds_alone_imply_k_fold():
    trace = assert_sound(ID, {"rows": 5, "folds": 2})
    assert trace["result"]["test_rows"] == [["1", "2", "3"], ["4", "5"]]
    assert trace["input"]["method"] == "k-fold"


def test_a_column_of_classes_is_table_enough():
    data = {"columns": ["class"], "rows": [["a"], ["a"], ["b"], ["b"]]}
    assert places({"data": data, "folds": 2, "stratify": True}) == [[0, 2], [1, 3]]


@pytest.mark.parametrize(
    ("input", "cause"),
    [
        ({"rows": 3, "folds": 4}, "only 3 rows"),
        ({"rows": 3, "test_share": 0.9}, "none to train on"),
        ({"rows": 6, "stratify": True}, "target is a class"),
        ({"rows": 3, "folds": [[1], [1, 2]]}, "listed twice"),
    ],
)
def test_refusals(input, cause):
    with pytest.raises(steptrace.InputError, match=cause):
        steptrace.run(ID, input)


def test_repeated_training_rows_are_counted_and_not_listed_twice():
    trace = steptrace.run(ID, {"data": table("aaaabb"), "test_share": 0.1, "resample": "over"}).model_dump()
    assert "Train on rows 1 to 5 (plus 3 copies)" in trace["steps"][-1]["text"]
