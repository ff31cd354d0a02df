from random import Random

import numpy as np
import pandas as pd
import pytest

import steptrace
from tests.algorithms.preparation.lists import said
from tests.conformance.checks import result_of


@pytest.mark.parametrize("names", [["tram", "Bus", "air", "Ferry"], [10, 9, -1, 2.5], ["only"]])
def test_codes_match_pandas(names):
    random = Random(3)
    for size in (1, 2, 5, 9, 40):
        values, targets = random.choices(names, k=size), [random.randint(-5, 5) / 10 for _ in range(size)]
        series = pd.Series(values)

        def encoded(values=values, **settings):
            return result_of("encode", {"values": values, **settings})["encoded"]

        assert encoded() == pd.get_dummies(series, dtype=int).to_numpy().tolist()
        assert encoded(method="label", start=1) == (pd.factorize(series, sort=True)[0] + 1).tolist()
        assert encoded(method="ordinal", order=names) == pd.Categorical(values, names).codes.tolist()
        assert encoded(targets=targets) == pytest.approx(np.array(pd.Series(targets).groupby(series).transform("mean")))
        if series.nunique() > 1:
            assert encoded(drop_first=True) == pd.get_dummies(series, dtype=int, drop_first=True).to_numpy().tolist()


@pytest.mark.parametrize(
    ("settings", "encoded"),
    [
        ({"targets": ["1/2", 1, "25%"]}, [0.75, 0.75, 0.25]),
        ({"targets": ["no", "Yes", "yes"]}, [0.5, 0.5, 1]),
        ({"targets": [False, True, False]}, [0.5, 0.5, 0]),
        ({"targets": ["x", "y", "z"], "positive": "z"}, [0, 0, 1]),
    ],
)
def test_targets_are_numbers_or_classes_and_survive_a_second_run(settings, encoded):
    trace = steptrace.run("encode", {"values": ["a", "a", "b"], **settings})
    assert trace.input["targets"] == settings["targets"]
    assert result_of("encode", trace.input)["encoded"] == encoded


def test_the_words_give_the_codes_without_the_pictures():
    words = said("encode", values=["tram", "Tram ", "bus"], drop_first=True)
    assert "bus is (0) and tram is (1)" in words
    assert "affects “Tram”" in words


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"order": ["a", "b"]}, "“c” is not in order"),
        ({"order": ["a", "a"]}, "twice"),
        ({"method": "target"}, "targets is missing"),
        ({"targets": [1, 2]}, "length 2"),
        ({"targets": [1, None, 2]}, "target 2 is missing"),
        ({"targets": ["x", "y", "z"]}, "two classes"),
    ],
)
def test_refusals_name_their_cause(settings, cause):
    with pytest.raises(steptrace.InputError, match=cause):
        steptrace.run("encode", {"values": ["a", "b", "c"], **settings})


def test_a_mean_of_long_decimals_can_be_redone():
    assert "≈ 0.484" in said("encode", values=["a"] * 3, targets=[0.35757362731, 0.32689477396, 0.76868602761])
