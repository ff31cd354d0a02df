from random import Random

import numpy as np
import pytest
from scipy.spatial.distance import cosine

import steptrace
from tests.algorithms.networks.graphs import ROUNDS, assert_refused
from tests.algorithms.text.corpora import WORDS, told
from tests.conformance.checks import assert_sound, result_of


def similarity(a, b):
    return 1 - cosine(a, b) if np.any(a) and np.any(b) else None


def spaces(count):
    for seed in range(count * ROUNDS):
        random = Random(seed)
        size = random.choice((1, 2, 2, 3, 5, 14))
        yield seed, random, {word: random.choices((-1, 0, 0, 0.5, 1, 2), k=size) for word in WORDS}


def test_an_analogy_agrees_with_scipy():
    for seed, random, vectors in spaces(40):
        add, subtract = random.choices(WORDS, k=random.randint(1, 3)), random.choices(WORDS, k=random.randint(0, 2))
        target = sum(np.array(vectors[word]) for word in add) - sum(np.array(vectors[word]) for word in subtract)
        expected = {word: similarity(target, each) for word, each in vectors.items() if word not in add + subtract}
        input = {"vectors": vectors, "add": [word.upper() for word in add], "subtract": subtract}
        result = result_of("analogy", input)
        assert result["similarities"] == pytest.approx(expected), input
        defined = {word: each for word, each in expected.items() if each is not None}
        best = [word for word, each in defined.items() if each > max(defined.values()) - 1e-9]
        assert (result["nearest"], result["tied"]) == ((best[0], []) if len(best) == 1 else (None, best))
        if seed % 4 == 0:
            assert_sound("analogy", input)


def test_sentences_agree_with_scipy():
    for seed, random, vectors in spaces(20):
        texts = [random.choices(WORDS, k=random.choice((1, 3, 15))) for _ in range(2)]
        input = {"vectors": vectors, "sentences": [" ".join([*text, "unknown"]) for text in texts]}
        expected = similarity(*(np.mean([vectors[word] for word in text], axis=0) for text in texts))
        assert result_of("analogy", input)["similarity"] == pytest.approx(expected), input
        if seed % 4 == 0:
            assert_sound("analogy", input)


def test_the_target_is_found_when_no_other_word_is_given():
    input = {"vectors": {"king": [5, 3], "man": [2, 1], "woman": [3, 2]}, "add": ["king", "woman"], "subtract": ["man"]}
    assert result_of("analogy", input)["target"] == [6, 4]
    assert_sound("analogy", input)


def test_it_compares_in_decimals_and_names_the_nearest_by_distance():
    said = told("analogy", {"vectors": {"a": [3, 4], "far": [30, 50], "near": [4, 3]}, "add": ["a"]})
    assert "0.995, against 0.96" in said
    assert "By Euclidean distance, “near”" in said


def test_refusals():
    assert_refused("analogy", {"vectors": {"a": [1], "b": [1, 2]}, "add": ["a"]}, "/vectors", "length 2")
    assert_refused("analogy", {"vectors": {"king": [1]}, "add": ["kign"]}, "/add/0", "king")
    assert_refused("analogy", {"vectors": {"a": [1]}, "sentences": ["a", "b"]}, "/sentences/1", "no word")


@pytest.mark.parametrize("padding", [[], [0, 0]])
def test_a_cosine_follows_from_a_wrong_target(padding):
    vectors = {"a": [1, 1], "b": [1, 3], "c": [1, 0]}
    input = {"vectors": {word: each + padding for word, each in vectors.items()}, "add": ["a", "b"]}
    marks = steptrace.check("analogy", input, {"target/1": 3, "result/similarities/c": 0.6})["marks"]
    assert [mark["verdict"] for mark in marks.values()] == ["wrong", "follows"]
