import numpy as np
import pytest
from scipy.special import log_softmax

import steptrace
from tests.algorithms.networks.graphs import assert_refused
from tests.algorithms.text.corpora import untidy
from tests.conformance.checks import assert_sound, result_of


def windows(documents, window):
    for words in map(str.split, documents):
        for centre in range(len(words)):
            if near := [word for place, word in enumerate(words) if 0 < abs(place - centre) <= window]:
                yield words[centre], near


def loss(weights, given, target):
    return -log_softmax(weights[1] @ weights[0][given].mean(axis=0))[target]


def descended(weights, example, rate):
    """One step down the gradient, which is found by central differences."""
    nudges = 1e-5 * np.eye(weights.size).reshape(-1, *weights.shape)
    slopes = [(loss(weights + nudge, *example) - loss(weights - nudge, *example)) / 2e-5 for nudge in nudges]
    return weights - rate * np.reshape(slopes, weights.shape)


def test_the_worked_update_and_a_whole_pass_follow_finite_differences():
    for seed, random, documents in untidy(10):
        documents, size, window = documents[:2], random.randint(1, 2), random.randint(1, 3)
        words = sorted({*" ".join(documents).split(), *["unused"] * (seed % 2)})
        weights = np.random.default_rng(seed).integers(-9, 10, (2, len(words), size)) / 10
        model, contexts = random.choice(("skip-gram", "cbow")), list(windows(documents, window))
        pairs = [[centre, word] for centre, near in contexts for word in near]
        named = [(near, centre) for centre, near in contexts] if model == "cbow" else [([a], b) for a, b in pairs]
        examples = [([words.index(word) for word in given], words.index(target)) for given, target in named]
        input = {"documents": documents, "model": model, "window": window, "iterations": 1, "learning_rate": 0.3}
        input["vectors"], input["output_vectors"] = (dict(zip(words, each, strict=True)) for each in weights.tolist())

        step = next(step for step in assert_sound("word2vec", input)["steps"] if step["kind"] == "move-vectors")
        first = descended(weights, examples[0], 0.3)
        assert step["calculations"]
        for line in step["calculations"]:
            side, word, place = line["id"].split("/")
            expected = first[int(side == "output"), words.index(word), int(place) - 1]
            assert line["value"]["value"] == pytest.approx(expected, abs=1e-7), input

        for example in examples:
            weights = descended(weights, example, 0.3)
        result = result_of("word2vec", input)
        assert result["pairs"] == pairs
        found = [list(result[side].values()) for side in ("vectors", "output_vectors")]
        assert np.array(found) == pytest.approx(weights, abs=1e-6), input
        assert result["loss"] == pytest.approx(np.mean([loss(weights, *each) for each in examples]), abs=1e-6)


@pytest.mark.parametrize(("rate", "outcome"), [(0.1, "stopped"), (100, "diverged")])
def test_a_high_rate_diverges(rate, outcome):
    input = {"documents": ["a b c d e f g h i j"], "dimensions": 9, "learning_rate": rate, "iterations": 5}
    assert assert_sound("word2vec", input)["result"]["outcome"] == outcome


def test_refusals():
    assert_refused("word2vec", {"documents": ["a", "b"]}, "/documents", "no pair")
    assert_refused("word2vec", {"documents": ["a b"], "vectors": {"a": [1]}}, "/vectors", "“b”")
    assert_refused("word2vec", {"documents": ["a b c " * 99], "iterations": 9999}, "/iterations", "limit")


def test_each_question_on_the_worked_update_says_which_example_it_means():
    prompts = [each["prompt"] for each in steptrace.problem("word2vec", seed=1)["questions"] if each["id"] != "pairs"]
    assert len(prompts) == 4
    assert all("the first example" in prompt for prompt in prompts)
