from collections import Counter
from math import log10

import numpy as np
import pytest
from sklearn.feature_extraction.text import TfidfVectorizer

import steptrace
from tests.algorithms.networks.graphs import assert_refused
from tests.algorithms.text.corpora import WORDS, told, untidy
from tests.conformance.checks import assert_sound, result_of


def dense(result):
    return np.array([[each.get(word, 0) for word in result["vocabulary"]] for each in result["weights"]])


def test_it_agrees_with_scikit_learn():
    for seed, random, documents in untidy(40):
        tf, idf = random.choice(("share", "count", "log")), random.choice(("plain", "smooth", "none"))
        query, normalise = " ".join(random.choices(WORDS, k=4)), random.random() < 0.5
        model = TfidfVectorizer(
            analyzer=str.split, norm=None, use_idf=idf != "none", smooth_idf=idf == "smooth", sublinear_tf=tf == "log"
        ).fit(documents)
        if idf == "plain":
            model.idf_ = model.idf_ - 1
        weights = model.transform([*documents, query]).toarray()
        if tf == "share":
            weights /= [[max(len(text.split()), 1)] for text in (*documents, query)]
        lengths = np.linalg.norm(weights, axis=1)
        units = weights / np.where(lengths, lengths, 1)[:, None]
        given = [Counter(text.split()) if seed % 2 else text.upper() for text in documents]
        input = {"documents": given, "tf": tf, "idf": idf, "base": "e", "normalise": normalise, "query": query}
        result = result_of("tf-idf", input)
        assert result["vocabulary"] == list(model.get_feature_names_out())
        assert dense(result) == pytest.approx((units if normalise else weights)[:-1]), input
        cosines = [
            unit @ units[-1] if length and lengths[-1] else None for unit, length in zip(units, lengths, strict=True)
        ]
        assert result["similarities"] == pytest.approx(cosines[:-1]), input
        if seed % 5 == 0:
            assert_sound("tf-idf", input)


def test_a_summary_of_a_larger_collection():
    """Manning, Raghavan and Schütze's “best car insurance”. No given document holds “best”."""
    input = {
        "documents": [{"car": 1, "auto": 1, "insurance": 2}],
        "document_frequencies": {"auto": 5000, "best": 50_000, "car": 10_000, "insurance": 1000},
        "collection_size": 1_000_000,
        "lengths": [100],
        "query": "best car insurance",
    }
    result = result_of("tf-idf", input)
    document, query = np.array([log10(200), 0, 2, 6]), np.array([0, log10(20), 2, 3])
    assert result["weights"][0]["insurance"] == pytest.approx(0.06)
    assert result["similarities"] == pytest.approx([22 / np.linalg.norm(document) / np.linalg.norm(query)])
    assert_sound("tf-idf", input)


def test_long_documents_are_worked_in_part():
    text = " ".join(f"w{n}" for n in range(40))
    input = {"documents": [text, "w1 w39 z", "z"], "query": text, "normalise": True}
    assert_sound("tf-idf", input)
    assert "one number stands for all the rest" in told("tf-idf", input)


def test_it_says_when_the_other_idf_would_change_the_match():
    assert "With idf = smooth, D1 would" in told("tf-idf", {"documents": ["a", "a b c d e"], "query": "a a a b"})


def test_refusals():
    assert_refused("tf-idf", {"documents": ["", "?"]}, "/documents", "no words")
    assert_refused("tf-idf", {"documents": [{"new york": 1}]}, "/documents/0/new york", "not one word")
    assert_refused("tf-idf", {"documents": [{"a": 10**12}]}, "/documents", "limit")
    assert_refused("tf-idf", {"documents": ["a b"], "document_frequencies": {"a": 1}}, "/document_frequencies", "“b”")
    assert_refused("tf-idf", {"documents": ["a"], "document_frequencies": {"a": 2}}, "/document_frequencies/a", "size")
    assert_refused("tf-idf", {"documents": ["a b"], "lengths": [1]}, "/lengths/0", "has 2 words")


@pytest.mark.parametrize("normalise", [False, True])
def test_texts_with_the_same_mix_of_words_have_a_cosine_of_exactly_one(normalise):
    documents = ["green tea cup", "green tea cup " * 3, "black tea", "milk", {"green": 1, "tea": 1, "cup": 2}]
    trace = assert_sound("tf-idf", {"documents": documents, "query": "green tea cup", "normalise": normalise})
    assert [each["exact"] for each in trace["result"]["similarities"]] == ["1", "1", None, "0", None]
    assert "cosine = 1." in trace["summary"]


def test_a_cosine_follows_from_a_wrong_weight_and_the_vocabulary_is_a_set():
    input = {"documents": ["tea milk", "coffee"], "query": "tea", "tf": "count", "base": 2}
    answers = {"result/weights/0/milk": 0.75, "result/similarities/0": 0.8, "result/vocabulary": "tea, milk, coffee"}
    marks = steptrace.check("tf-idf", input, answers)["marks"]
    assert [marks[id]["verdict"] for id in answers] == ["wrong", "follows", "correct"]
