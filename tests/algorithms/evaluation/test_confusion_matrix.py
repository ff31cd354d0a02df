from random import Random

import numpy as np
import pytest
from sklearn import metrics

import steptrace
from tests.conformance.checks import assert_sound, result_of

ID = "confusion-matrix"


@pytest.mark.filterwarnings("ignore:A single label")
@pytest.mark.parametrize("seed", range(12))
def test_it_agrees_with_scikit_learn(seed):
    random = Random(seed)
    size = random.choice((1, 3, 8, 40))
    actual, predicted = (random.choices("abcd"[: random.randint(1, 4)], k=size) for _ in range(2))
    input = {"actual": actual, "predicted": predicted, "beta": 2}
    result = result_of(ID, input)
    labels, how = result["labels"], {"labels": result["labels"], "zero_division": np.nan}

    def rates(found):
        return [np.nan if found[name] is None else found[name] for name in ("precision", "recall", "f1")]

    each = np.array(metrics.precision_recall_fscore_support(actual, predicted, average=None, **how)[:3]).T
    assert result["matrix"] == metrics.confusion_matrix(actual, predicted, labels=labels).tolist()
    assert result["accuracy"] == pytest.approx(1 - result["error_rate"]) == np.equal(actual, predicted).mean()
    assert result["f_beta"] == pytest.approx(metrics.fbeta_score(actual, predicted, beta=2, average=None, **how)[0])
    np.testing.assert_allclose([rates(result["per_class"][label]) for label in labels], each)
    np.testing.assert_allclose(rates(result), each[0])
    np.testing.assert_allclose(rates(result["macro"]), each.mean(0))
    np.testing.assert_allclose(rates(result["micro"]), result["accuracy"])
    np.testing.assert_allclose(rates(result["weighted"]), each[[labels.index(label) for label in actual]].mean(0))
    assert_sound(ID, input)


def test_the_cancer_table_of_han_and_kamber():
    result = result_of(ID, {"matrix": [[90, 140], [210, 9560]], "labels": ["yes", "no"], "rows": "predicted"})
    expected = {"recall": 0.3, "precision": 90 / 230, "specificity": 9560 / 9700, "error_rate": 0.035}
    expected |= {"false_positive_rate": 140 / 9700, "npv": 9560 / 9770}
    assert {name: result[name] for name in expected} == pytest.approx(expected)


def test_without_true_negatives_only_what_needs_them_is_null():
    result = result_of(ID, {"tp": 6, "fp": 2, "fn": 4})
    assert [result[name] for name in ("precision", "recall", "accuracy", "npv")] == [0.75, 0.6, None, None]


def test_truth_values_match_ones_and_zeros():
    assert result_of(ID, {"actual": [1, 0, 1], "predicted": [True, False, False]})["recall"] == 0.5


def test_small_classes_are_not_blamed_when_the_classes_are_level():
    assert "small classes" not in steptrace.run(ID, {"matrix": [[10, 0], [9, 1]]}).steps[-1].text
    assert "small classes" in steptrace.run(ID, {"matrix": [[90, 0], [9, 1]]}).steps[-1].text


@pytest.mark.parametrize(
    ("input", "cause"),
    [
        ({"tp": 1, "fp": 2}, "fn is missing"),
        ({"matrix": [[1, 2], [3]]}, "must be square"),
        ({"actual": ["a", "b"], "predicted": ["a"]}, "predicted has length 1"),
        ({"actual": ["a", "b"], "predicted": ["a", "b"], "positive": "c"}, "no class"),
    ],
)
def test_refusals(input, cause):
    with pytest.raises(steptrace.InputError, match=cause):
        steptrace.run(ID, input)


def test_counts_may_be_strings():
    assert result_of(ID, {"tp": "20", "fp": "40", "fn": "60"})["f1"] == pytest.approx(2 / 7)


def test_scores_are_not_taken_for_predicted_classes():
    with pytest.raises(steptrace.InputError, match=r"0\.9, which is a score"):
        steptrace.run(ID, {"actual": [1, 0, 1], "predicted": [0.9, 0.2, 1]})
    assert result_of(ID, {"actual": [0.5, 1], "predicted": [0.5, 1.5]})["accuracy"] == 0.5


def test_the_counts_of_one_class_among_several_are_worked():
    input = {"matrix": [[8, 10, 1], [5, 60, 50], [3, 30, 200]], "positive": 3}
    lines = [line["text"] for line in steptrace.run(ID, input).model_dump()["steps"][0]["calculations"]]
    assert [line.rpartition(" = ")[2] for line in lines] == ["51", "33", "83"]
