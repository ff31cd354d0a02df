"""pooling, against plain loops."""

import numpy as np
import pytest

import steptrace
from tests.conformance.checks import assert_sound, result_of


def pooled(image, size, stride, padding, mode, count_padding):
    image = np.pad(image, padding, constant_values=0 if count_padding else np.nan)
    reduce = np.nanmax if mode == "max" else np.nanmean
    rows, columns = (range(0, n - f + 1, s) for n, f, s in zip(image.shape, size, stride, strict=True))
    return [[reduce(image[i : i + size[0], j : j + size[1]]) for j in columns] for i in rows]


@pytest.mark.parametrize("seed", range(24))
def test_it_matches_plain_loops(seed):
    random = np.random.default_rng(seed)
    image = random.integers(-5, 3, (random.integers(1, 5), *random.integers(3, 8, 2))) / random.choice([1, 10])
    size = random.integers(1, 4, 2).tolist()
    settings = {
        "size": size,
        "stride": random.integers(1, 4, 2).tolist(),
        "padding": int(random.integers(min(size))),
        "mode": ("max", "average")[seed % 2],
        "count_padding": seed % 4 < 2,
    }
    input = {"image": image.tolist(), **settings}
    expected = np.array([pooled(channel, **settings) for channel in image])
    assert np.array(result_of("pooling", input)["output"]) == pytest.approx(expected)
    if seed < 6:
        assert_sound("pooling", input)


def test_padding_never_wins_a_max_and_the_other_choice_is_given():
    trace = assert_sound("pooling", {"image": [[-3, -1], [-4, 2]], "padding": 1})
    assert trace["summary"] == "The output is [[−3, −1], [−4, 2]]."
    assert trace["conventions"][-1]["text"].endswith("would be [[0, 0], [0, 2]].")


def test_means_read_as_a_person_writes_them():
    assert steptrace.run("pooling", {"image": [1, 2, 2, 2], "size": 4, "mode": "average"}).summary.endswith("(1.75).")
    assert steptrace.run("pooling", {"image": [1, 2, 2], "size": 3, "mode": "average"}).summary.endswith("(5/3).")


def test_a_window_of_nothing_but_padding_is_refused():
    with pytest.raises(steptrace.InputError, match="nothing but padding"):
        steptrace.run("pooling", {"image": [[1]], "padding": 2})
