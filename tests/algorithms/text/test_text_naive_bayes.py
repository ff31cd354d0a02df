import pytest
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.naive_bayes import BernoulliNB, MultinomialNB

from tests.algorithms.networks.graphs import assert_refused, exact_scores
from tests.algorithms.text.corpora import WORDS, untidy
from tests.conformance.checks import assert_sound, result_of

ID = "text-naive-bayes"


def test_it_agrees_with_scikit_learn():
    for seed, random, documents in untidy(40):
        labels, alpha = random.choices("xyz", k=len(documents)), random.choice((1, 0.5, 2))
        query = " ".join(random.choices(WORDS, k=random.choice((0, 3, 6, 3000))))
        name, model = random.choice((("multinomial", MultinomialNB), ("bernoulli", BernoulliNB)))
        bags = CountVectorizer(analyzer=str.split)
        fitted = model(alpha=alpha).fit(bags.fit_transform(documents), labels)
        expected = dict(zip(fitted.classes_, fitted.predict_proba(bags.transform([query]))[0], strict=True))
        input = {"documents": documents, "labels": labels, "query": query, "model": name, "alpha": alpha}
        result = result_of(ID, input)
        assert result["posteriors"] == pytest.approx(expected, abs=1e-9), input
        best = {label for label, each in expected.items() if each > max(expected.values()) - 1e-9}
        assert set(result["tied"] or [result["prediction"]]) == best
        if seed % 5 == 0:
            assert_sound(ID, input)


def test_counts_priors_and_a_vocabulary_size_stand_in_for_documents():
    input = {
        "documents": [{"free": 3, "cash": 1}, {"lunch": 6}],
        "labels": ["Spam", "ham"],
        "priors": {"spam": "1/4", "ham": "3/4"},
        "vocabulary_size": 6,
        "query": "free lunch",
    }
    assert exact_scores(ID, input) == {"Spam": "1/100", "ham": "7/192"}
    assert_sound(ID, input)


@pytest.mark.parametrize("model", ["multinomial", "bernoulli"])
def test_without_smoothing_every_class_can_be_ruled_out(model):
    input = {"documents": ["a", "b"], "labels": [0, 1], "query": "a b", "alpha": 0, "model": model}
    assert result_of(ID, input)["posteriors"] is None
    assert_sound(ID, input)


def test_a_large_vocabulary_is_worked_in_part():
    documents = [" ".join(f"w{n}" for n in range(start, 40, 2)) for start in range(8)]
    for model in ("multinomial", "bernoulli"):
        assert_sound(ID, {"documents": documents, "labels": list("abcdefgh"), "query": documents[7], "model": model})


def test_refusals():
    input = {"documents": ["a b", "c"], "labels": ["x", "y"], "query": "a"}
    assert_refused(ID, {**input, "labels": ["x"]}, "/labels", "length")
    assert_refused(ID, {**input, "priors": {"x": 0.5, "y": 0.6}}, "/priors", "add up to 1.1")
    assert_refused(ID, {**input, "priors": {"x": 1}}, "/priors", "each class")
    assert_refused(ID, {**input, "vocabulary_size": 2}, "/vocabulary_size", "3 different words")
