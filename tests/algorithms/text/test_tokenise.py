import unicodedata
from random import Random

import pytest

import steptrace
from tests.algorithms.networks.graphs import assert_refused
from tests.algorithms.text.corpora import WORDS, told
from tests.conformance.checks import assert_sound, result_of


def tokens(text, **more):
    return result_of("tokenise", {"text": text, **more})["tokens"]


def test_it_recovers_the_words_that_a_text_was_made_from():
    pool = [*WORDS, "संस्कृति", "క్షేత్రం", "தமிழ்", "naïve", "ελλάδα", "مُحَمَّد", "می\u200cخواهم", "x2"]
    gaps = [" ", ", ", "। ", "-", "_", "\n", " '", "' ", "…", " 🙂 ", "\u00a0", "—", " ❤️ "]
    for seed in range(60):
        random = Random(seed)
        words = random.choices(pool, k=random.randint(0, 8))
        text = "".join(random.choice((word, word.upper())) + random.choice(gaps) for word in words)
        text = unicodedata.normalize(random.choice(("NFC", "NFD")), text.replace("'", random.choice("'’")))
        stops = random.sample(pool, 2)
        assert tokens(text, stop_words=stops) == [word for word in words if word not in stops], text
        if seed % 10 == 0:
            assert_sound("tokenise", {"text": text, "stop_words": stops, "reduce": "stem"})


def test_stems_are_those_of_porters_paper():
    text = "caresses ponies cats feed plastered motoring sing hopping filing happy sky generalizations oscillators is"
    assert (
        " ".join(tokens(text, reduce="stem"))
        == "caress poni cat feed plaster motor sing hop file happi sky gener oscil is"
    )


def test_a_lemma_does_not_change_the_meaning():
    assert tokens("Mice ate; it's the 1990s, don't", reduce="lemma") == [
        "mouse",
        "eat",
        "it's",
        "the",
        "1990s",
        "don't",
    ]


def test_other_languages_have_their_own_stop_words_and_lemmas():
    assert tokens("लड़कियों का घर", language="Hindi", stop_words="standard", reduce="lemma") == ["लड़की", "घर"]


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("a b a b c", "commonest are “a” and “b”"),
        ("pi is 3.14", "cuts a number"),
        ("cats cat dogs dog", "as do “dogs”"),
    ],
)
def test_it_notices(text, said):
    assert said in told("tokenise", {"text": text, "reduce": "stem"})


def test_refusals():
    assert_refused("tokenise", {"text": "టీ", "language": "telugu", "reduce": "stem"}, "/language", "no stemmer")
    assert_refused("tokenise", {"text": "a" * 201}, "/text", "limit")


def test_the_vocabulary_is_a_set_but_the_tokens_keep_their_order():
    answers = {"result/vocabulary": "milk, tea, cup", "result/tokens": "milk, tea, cup"}
    marks = steptrace.check("tokenise", {"text": "tea cup milk"}, answers)["marks"]
    assert [marks[id]["verdict"] for id in answers] == ["correct", "wrong"]


def test_a_fresh_problem_names_its_stemmer():
    assert "Porter" in steptrace.problem("tokenise", seed=1)["statement"]
