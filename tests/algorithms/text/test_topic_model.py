from collections import Counter
from itertools import product

import numpy as np
import pytest
from scipy.special import gammaln, softmax

import steptrace
from tests.algorithms.networks.graphs import assert_refused
from tests.algorithms.text.corpora import untidy
from tests.conformance.checks import assert_sound, result_of


def counts(documents, assignments, topics):
    """Documents by topics, and topics by words."""
    tokens = [(place, word) for place, text in enumerate(documents) for word in text.split()]
    vocabulary = sorted({word for _, word in tokens})
    mixes, words = np.zeros((len(documents), topics)), np.zeros((topics, len(vocabulary)))
    for (place, word), topic in zip(tokens, assignments, strict=True):
        mixes[place, topic - 1] += 1
        words[topic - 1, vocabulary.index(word)] += 1
    return mixes, words


def log_joint(documents, assignments, topics, priors):
    """Equations 2 and 3 of Griffiths and Steyvers."""

    def log_beta(table):
        return gammaln(table).sum() - gammaln(table.sum(axis=1)).sum()

    tables = zip(counts(documents, assignments, topics), priors, strict=True)
    return sum(log_beta(table + prior) - log_beta(0 * table + prior) for table, prior in tables)


def test_a_draw_is_the_joint_distribution_conditioned_and_the_shares_follow_the_counts():
    for seed, random, documents in untidy(30):
        topics, priors = random.randint(1, 3), random.choices((0.1, 1, 2.5), k=2)
        start = [random.randint(1, topics) for _ in " ".join(documents).split()]
        token = random.randrange(len(start))
        input = {"documents": documents, "topics": topics, "alpha": priors[0], "beta": priors[1], "assignments": start}
        input |= {"first_word": token + 1, "iterations": random.choice((0, 1, 6)), "seed": seed}
        result = result_of("topic-model", input)
        others = [[*start[:token], topic + 1, *start[token + 1 :]] for topic in range(topics)]
        assert result["first_draw"] == pytest.approx(
            softmax([log_joint(documents, each, topics, priors) for each in others])
        )
        last = [topic for each in result["assignments"] for topic in each]
        assert input["iterations"] or last == start
        found = result["document_topics"], [list(each.values()) for each in result["topic_words"]]
        for shares, table, prior in zip(found, counts(documents, last, topics), priors, strict=True):
            assert np.array(shares) == pytest.approx((table + prior) / (table + prior).sum(axis=1, keepdims=True))
        if seed % 5 == 0:
            sweeps = [step["facts"] for step in assert_sound("topic-model", input)["steps"] if step["kind"] == "sweep"]
            for facts in sweeps[-1:]:
                assert facts["log_probability"]["value"] == pytest.approx(log_joint(documents, last, topics, priors))


def test_the_sampler_visits_each_state_as_often_as_the_posterior_says():
    input = {"documents": ["a b", "a"], "alpha": 0.3, "beta": 0.5, "iterations": 3, "first_word": 2}
    runs = [result_of("topic-model", {**input, "seed": seed})["assignments"] for seed in range(600)]
    seen = Counter((*first, *second) for first, second in runs)
    states = list(product((1, 2), repeat=3))
    posterior = softmax([log_joint(input["documents"], state, 2, (0.3, 0.5)) for state in states])
    assert [seen[state] / len(runs) for state in states] == pytest.approx(posterior, abs=0.04)


def test_coherence_counts_shared_documents():
    input = {"documents": ["a a a b", "a b c", "a"], "topics": 1, "iterations": 0}
    assert result_of("topic-model", input)["coherence"] == pytest.approx([np.log(3 / 3 * 2 / 3 * 2 / 2)])


@pytest.mark.parametrize("assignments", [[0, 1, 1], [[1, 2], [2]], [["A", "B"], ["b"]]])
def test_topics_may_be_named_in_any_usual_way(assignments):
    input = {"documents": ["a b", "c"], "assignments": assignments, "iterations": 0}
    assert steptrace.run("topic-model", input).result["assignments"] == [[1, 2], [2]]


def test_refusals():
    assert_refused("topic-model", {"documents": ["a b"], "assignments": [1]}, "/assignments", "1 topic for 2 words")
    assert_refused("topic-model", {"documents": ["a b"], "first_word": 3}, "/first_word", "2 words")
    assert_refused("topic-model", {"documents": ["a b " * 999], "iterations": 9999}, "/iterations", "limit")
