from random import Random

import numpy as np
import pytest

import steptrace
from tests.conformance.checks import assert_sound, result_of

GRID = [[1, 2, 3], [4, 5, 6]]


def part(random):
    """The text of one part of an index, and the same for NumPy."""
    kind = random.randrange(12)
    if kind < 6:
        ends = [random.choice((None, random.randint(-5, 5))) for _ in range(3)]
        return ":".join("" if end is None else str(end) for end in ends), slice(*ends)
    places = [random.randint(-2, 2) for _ in range(random.randint(0, 3))]
    key = [random.randint(-3, 3), random.randint(-1, 1), places, [place > 0 for place in places], None, ...][kind - 6]
    return str(key).replace("Ellipsis", "..."), key


def check(seed, run):
    random = Random(seed)
    shape = [random.randint(1, 4) for _ in range(random.randint(1, 3))]
    array = np.arange(np.prod(shape)).reshape(shape)
    texts, key = zip(*(part(random) for _ in range(random.randint(1, len(shape) + 1))), strict=True)
    assign = random.choice((None, None, None, 7, -2.5, [8, 9], [[7]]))
    input = {"array": array.tolist(), "index": ", ".join(texts), "assign": assign}
    try:
        expected = array[key]
        view = isinstance(expected, np.ndarray) and not any(isinstance(each, list) for each in key)
        if assign is not None:
            array[key], expected = np.array(assign), array
            assert np.ndim(array[key]) or not np.ndim(assign)
    except IndexError, ValueError, TypeError, AssertionError, DeprecationWarning:
        with pytest.raises(steptrace.InputError):
            run("array-slice", input)
    else:
        assert run("array-slice", input) == {"shape": list(expected.shape), "values": expected.tolist(), "view": view}


def test_it_agrees_with_numpy():
    for seed in range(500):
        check(seed, result_of if seed > 50 else lambda *given: assert_sound(*given)["result"])


@pytest.mark.parametrize(
    ("index", "values"),
    [
        ("a[1][::-1]", [6, 5, 4]),
        ("[:, 1]", [2, 5]),
        ("[1, 0]", [[4, 5, 6], [1, 2, 3]]),
        ("(1, 0)", 4),
        ("(1, 0),", [[4, 5, 6], [1, 2, 3]]),
        ("a[a % 2 == 0]", [2, 4, 6]),
        ("−1, …", [4, 5, 6]),
        ("0, np.newaxis", [[1, 2, 3]]),
        ("[[0], [1]], [0, 2]", [[1, 3], [4, 6]]),
    ],
)
def test_an_index_is_read_as_people_write_it(index, values):
    assert assert_sound("array-slice", {"array": GRID, "index": index})["result"]["values"] == values


def test_assigning_through_a_copy_is_lost():
    def after(index):
        return assert_sound("array-slice", {"array": GRID, "index": index, "assign": 0})["result"]["values"]

    assert (after("a[:1][0]"), after("a[[0]][0]")) == ([[0, 0, 0], [4, 5, 6]], GRID)


@pytest.mark.parametrize(
    ("more", "words"),
    [
        ({"index": "1:2; 0"}, "character 4"),
        ({"index": "print(1)"}, "not expected"),
        ({"index": "n:"}, "“n” has no value"),
        ({"index": "2"}, "out of range for axis 0"),
        ({"index": "::0"}, "step"),
        ({"index": "0, 0, 0"}, "3 axes"),
        ({"array": [[1], [2, 3]]}, "ragged"),
        ({"assign": [1, 2]}, "broadcast"),
    ],
)
def test_refusals(more, words):
    with pytest.raises(steptrace.InputError, match=words):
        steptrace.run("array-slice", {"array": GRID, "index": ":", **more})
