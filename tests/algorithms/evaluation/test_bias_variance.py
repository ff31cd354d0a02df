from random import Random

import numpy as np
import pytest

import steptrace
from tests.conformance.checks import assert_sound, result_of, wording


def check(seed, sound):
    random = Random(seed)
    models, points, top = random.choice((1, 2, 3, 25)), random.choice((1, 2, 8)), random.choice((0, 1, 30))
    truth, *rows = [[random.randint(0, top) / 2 for _ in range(points)] for _ in range(models + 1)]
    input = {"predictions": rows, "truth": truth, "noise": random.choice((0, 0.3))}
    misses = np.array(rows) - truth
    expected = {
        "bias_squared": (misses.mean(0) ** 2).mean(),
        "variance": misses.var(0).mean(),
        "error": (misses**2).mean() + input["noise"],
    }
    assert result_of("bias-variance", input) == pytest.approx(expected)
    if sound:
        assert_sound("bias-variance", input)


def test_the_parts_add_up_to_the_error_found_directly():
    for seed in range(50):
        check(seed, seed < 20)


def test_a_table_that_lies_the_wrong_way_is_refused():
    with pytest.raises(steptrace.InputError, match="a row for each model"):
        steptrace.run("bias-variance", {"predictions": [[1, 2, 3], [4, 5, 6]], "truth": [1, 2]})


def test_noise_that_is_most_of_the_error_is_not_blamed_on_the_models():
    trace = steptrace.run("bias-variance", {"predictions": [[1], [3]], "truth": [2], "noise": 9}).model_dump()
    assert "90% of the error, so a better model has little to gain" in trace["steps"][-1]["text"]
    assert "the noise 9" in trace["summary"]


def test_noise_caps_what_a_better_model_can_gain():
    assert "at most the other 47.6%" in wording(
        "bias-variance", {"predictions": [[1], [3]], "truth": [2], "noise": 1.1}
    )
