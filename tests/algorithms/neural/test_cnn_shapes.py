"""cnn-shapes, against published networks and windows counted one by one."""

from random import Random

import pytest

import steptrace
from tests.conformance.checks import assert_sound, result_of

POOL = {"type": "pool"}


def conv(filters, size, **more):
    return {"type": "conv", "filters": filters, "size": size, **more}


def dense(*sizes):
    return [{"type": "dense", "units": units} for units in sizes]


def test_lenet():
    layers = [conv(6, 5), {"type": "relu"}, POOL, conv(16, 5), POOL, {"type": "flatten"}, *dense(120, 84, 10)]
    result = assert_sound("cnn-shapes", {"shape": [32, 32], "layers": layers})["result"]
    assert result["per_layer"] == [156, 0, 0, 2416, 0, 0, 48120, 10164, 850]
    assert result["shapes"][4:6] == [[5, 5, 16], [400]]


@pytest.mark.parametrize(("after", "total"), [([], 138_357_544), ([{"type": "batch-norm"}], 138_365_992)])
def test_vgg_16(after, total):
    layers = []
    for filters, count in [(64, 2), (128, 2), (256, 3), (512, 3), (512, 3)]:
        layers += [*[conv(filters, 3, padding="same"), *after] * count, POOL]
    input = {"shape": [224, 224, 3], "layers": [*layers, *dense(4096, 4096, 1000)]}
    assert assert_sound("cnn-shapes", input)["result"]["total"] == total


@pytest.mark.parametrize("seed", range(20))
def test_sizes_count_the_places_of_a_window(seed):
    random = Random(seed)
    shape, size, stride, padding = ([random.randint(*ends) for _ in "hw"] for ends in [(5, 20), (1, 5), (1, 4), (0, 2)])
    sides = [len(range(0, n + 2 * p - f + 1, s)) for n, f, s, p in zip(shape, size, stride, padding, strict=True)]
    layers = [conv(4, size, stride=stride, padding=padding, bias=False), *dense(2)]
    assert result_of("cnn-shapes", {"shape": [*shape, 3], "layers": layers}) == {
        "shapes": [[*sides, 4], [2]],
        "per_layer": (counts := [size[0] * size[1] * 12, sides[0] * sides[1] * 8 + 2]),
        "total": sum(counts),
    }
    same = result_of("cnn-shapes", {"shape": shape, "layers": [conv(1, size, stride=stride, padding="same")]})
    assert same["shapes"] == [[*(-(-n // s) for n, s in zip(shape, stride, strict=True)), 1]]


@pytest.mark.parametrize(("shape", "total"), [([784], 785), ([1, 1, 1], 2)])
def test_flat_and_tiny_inputs(shape, total):
    assert assert_sound("cnn-shapes", {"shape": shape, "layers": dense(1)})["result"]["total"] == total


@pytest.mark.parametrize(
    ("layers", "words"),
    [
        ([conv(1, 3), conv(1, 5)], "in layer 2, size makes a 5 × 5 window"),
        ([*dense(3), POOL], "needs an image"),
        ([{"type": "lstm"}], "needs a type, which is conv, pool"),
    ],
)
def test_refusals(layers, words):
    with pytest.raises(steptrace.InputError, match=words):
        steptrace.run("cnn-shapes", {"shape": [5, 5, 1], "layers": layers})


def test_a_size_is_asked_for_as_a_whole_number():
    assert "round" not in steptrace.problem("cnn-shapes", seed=1)["questions"][0]["prompt"]
