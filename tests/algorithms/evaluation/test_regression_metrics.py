from random import Random

import pytest
from sklearn import metrics

import steptrace
from tests.conformance.checks import assert_sound, result_of


def check(seed, sound):
    random = Random(seed)
    size = random.choice((1, 2, 5, 45))
    y, guess = ([random.randint(-top, top) / 4 for _ in range(size)] for top in random.choices((0, 1, 30, 30), k=2))
    input, mse = {"actual": y, "predicted": guess}, metrics.mean_squared_error(y, guess)
    expected = {"sse": mse * size, "mse": mse, "rmse": mse**0.5, "mae": metrics.mean_absolute_error(y, guess)}
    r2 = metrics.r2_score(y, guess) if len(set(y)) > 1 else None
    assert result_of("regression-metrics", input) == pytest.approx({**expected, "r2": r2})
    if sound:
        assert_sound("regression-metrics", input)


def test_it_agrees_with_scikit_learn():
    for seed in range(40):
        check(seed, seed < 20)


def test_lists_of_different_lengths_are_refused():
    with pytest.raises(steptrace.InputError, match="predicted has length 1"):
        steptrace.run("regression-metrics", {"actual": [1, 2], "predicted": [1]})
