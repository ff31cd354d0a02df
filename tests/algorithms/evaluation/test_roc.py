from random import Random

import numpy as np
import pytest
from sklearn import metrics

from tests.conformance.checks import assert_sound, result_of


@pytest.mark.parametrize("seed", range(16))
def test_it_agrees_with_scikit_learn(seed):
    random = Random(seed)
    actual, top = [0, 1, *random.choices((0, 1), k=random.choice((0, 5, 40)))], random.choice((0, 2, 50))
    input = {"actual": actual, "scores": [random.randint(-top, top) / 10 for _ in actual]}
    result = result_of("roc", input)
    fpr, tpr, thresholds = metrics.roc_curve(actual, input["scores"], drop_intermediate=False)
    np.testing.assert_allclose(result["points"], np.column_stack([fpr, tpr]))
    assert result["thresholds"][1:] == thresholds[1:].tolist()
    assert result["auc"] == pytest.approx(metrics.auc(fpr, tpr))
    assert_sound("roc", input)


def test_scores_that_floats_cannot_tell_apart_are_ranked_exactly():
    assert result_of("roc", {"actual": [0, 1], "scores": ["0.33333333333333333333", "1/3"]})["auc"] == 1


def test_one_class_has_no_curve():
    input = {"actual": ["no", "No"], "scores": [1, 2], "positive": "yes"}
    assert assert_sound("roc", input)["result"]["auc"] is None
