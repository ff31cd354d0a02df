import math
from itertools import count
from random import Random

import pytest

import steptrace
from tests.conformance.checks import assert_sound, result_of


def grown(random, depth):
    return [
        grown(random, depth - 1) if depth and random.random() < 0.8 else random.randint(-2, 3)
        for _ in range(random.randint(1, 3))
    ]


def minimax(tree, sign):
    return sign * max(sign * minimax(child, -sign) for child in tree) if isinstance(tree, list) else tree


def never_read(tree, sign, strict):
    """By the definition: a leaf is pruned if the true values of the moves to the left of its path close the window."""
    places = count(1)

    def walk(node, sign, alpha, beta):
        if not isinstance(node, list):
            place = next(places)
            yield from [place] * (alpha > beta if strict else alpha >= beta)
            return
        for child in node:
            yield from walk(child, -sign, alpha, beta)
            value = minimax(child, -sign)
            alpha, beta = (max(alpha, value), beta) if sign > 0 else (alpha, min(beta, value))

    return list(walk(tree, sign, -math.inf, math.inf))


def test_it_agrees_with_the_definitions():
    for seed in range(150):
        random = Random(seed)
        tree, sign, strict, pruning = grown(random, 3), random.choice((1, -1)), seed % 3 == 0, seed % 5 > 0
        input = {
            "tree": tree,
            "first": "max" if sign > 0 else "min",
            "strict": strict,
            "pruning": "alpha-beta" if pruning else "none",
        }
        result, values = result_of("game-tree", input), [minimax(child, -sign) for child in tree]
        assert (result["value"], result["move"]) == (minimax(tree, sign), values.index(minimax(tree, sign)) + 1)
        assert result["pruned"] == (never_read(tree, sign, strict) if pruning else [])
        for step in steptrace.steps("game-tree", input):
            if step.kind == "visit":
                true = step.child.worth
                assert {"=": true == step.value, "≤": true <= step.value, "≥": true >= step.value}[step.bound]
        if seed < 12:
            assert_sound("game-tree", input)


@pytest.mark.parametrize(
    ("tree", "words", "pointer"),
    [
        (3, "expected a list", "/tree"),
        ([[1], []], "empty", "/tree/1"),
        ([[1, "x"]], "item 1, item 2", "/tree/0/1"),
        ([[0] * 20_000], "limit", "/tree"),
    ],
)
def test_refusals(tree, words, pointer):
    with pytest.raises(steptrace.InputError, match=words) as caught:
        steptrace.run("game-tree", {"tree": tree})
    assert caught.value.errors[0]["pointer"] == pointer


@pytest.mark.parametrize(
    ("tree", "value", "pruned"),
    [
        ([[[10, "inf"], [5]], [["-inf"], [7, 5]]], "5", [5, 6]),
        ([["−∞", 3], "+inf", 2], "∞", [2, 4]),
        (["-inf", ["-inf"]], "−∞", []),
    ],
)
def test_a_leaf_may_be_an_outright_win(tree, value, pruned):
    result = assert_sound("game-tree", {"tree": tree})["result"]
    assert (result["value"]["text"], result["pruned"]) == (value, pruned)
