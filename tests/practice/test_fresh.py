from dataclasses import replace
from random import Random

import pytest

import steptrace
from steptrace.inputs.problem import Problem
from steptrace.practice.chance import SteadyRandom
from steptrace.practice.fresh import draw
from steptrace.practice.given import given_tables
from steptrace.trace.exercise import Draft
from tests.practice.problems import CENTRING


def test_every_draw_comes_from_the_one_method_that_python_keeps_steady():
    class Guarded(SteadyRandom):
        def getrandbits(self, k):
            raise AssertionError("this may differ between versions")

    steady, plain = Guarded(7), Random(7)
    assert [steady.randint(1, 100) for _ in range(3)] == [1 + int(plain.random() * 100) for _ in range(3)]
    items = list(range(6))
    steady.shuffle(items)
    assert items == [4, 3, 5, 1, 2, 0]
    assert (steady.sample("abcde", 2), steady.choice("xyz"), steady.randrange(0, 10, 5)) == (["a", "c"], "x", 0)
    assert steady.choices("abc", [0, 1, 0], k=3) == ["b"] * 3


def test_drafts_are_drawn_until_one_runs_and_suits():
    def draft(random):
        return Draft("", {"x": random.choice([[], [1, 1], [2, 4]])})

    practice = replace(CENTRING.practice, draft=draft, suits=lambda _, result: result.mean == 3)
    assert all(draw(replace(CENTRING, practice=practice), seed)[0].input == {"x": [2, 4]} for seed in range(8))


def test_the_point_of_the_lesson_is_present():
    for seed in range(3):
        by_k = steptrace.run("knn", steptrace.problem("knn", seed)["input"]).result["by_k"]
        assert by_k["1"] != by_k["3"]
        raw = steptrace.run("naive-bayes", {**steptrace.problem("naive-bayes", seed)["input"], "alpha": 0})
        assert [score["value"] for score in raw.result["scores"].values()].count(0) == 1


def test_a_bad_seed_is_refused():
    with pytest.raises(steptrace.InputError, match="seed"):
        steptrace.problem("knn", seed=-1)


def test_the_table_is_shown_with_the_names_that_questions_use():
    fresh = steptrace.problem("knn", seed=7)
    table = fresh["given"][0]
    assert table["columns"] == ["row", *fresh["input"]["data"]["columns"]]
    assert table["rows"] == [
        [str(place), *map(str, row)] for place, row in enumerate(fresh["input"]["data"]["rows"], 1)
    ]


@pytest.mark.parametrize(
    ("input", "tables"),
    [
        ({"image": [[1, 2], [3, 0.5]]}, [("image", [], [["1", "2"], ["3", "0.5"]])]),
        ({"edges": [["A", "B", 2], ["B", "C"]]}, [("edges", ["between", "and", "weight"], [[*"AB2"], [*"BC1"]])]),
        ({"tree": [[3, 5], [2, 9]], "k": 2}, [("given", [], [["tree", "[[3, 5], [2, 9]]"], ["k", "2"]])]),
        ({"documents": ["a b, c", "d"]}, [("documents", [], [["1", "a b, c"], ["2", "d"]])]),
        (
            {"actual": ["p", "n"], "scores": [0.9, 0.2]},
            [("data", ["", "actual", "scores"], [["1", "p", "0.9"], ["2", "n", "0.2"]])],
        ),
        (
            {"nodes": [{"name": "R", "table": [[0.8]]}, {"name": "W", "parents": ["R"], "table": [[0.3], [0.1]]}]},
            [("P(R)", ["R = true"], [["0.8"]]), ("P(W | R)", ["R", "W = true"], [["true", "0.3"], ["false", "0.1"]])],
        ),
        ({"counts": {"sun": {"y": 2, "n": 3}}}, [("counts", ["", "y", "n"], [["sun", "2", "3"]])]),
        (
            {"layers": [{"weights": [[1, 2]], "biases": [0]}]},
            [("layers 1", [], [["biases", "[0]"]]), ("layers 1: weights", [], [["1", "2"]])],
        ),
        (
            {"distances": [[0, 4], [4, 0]], "names": ["P", "Q"]},
            [("distances", ["", "P", "Q"], [[*"P04"], [*"Q40"]]), ("given", [], [["names", "[P, Q]"]])],
        ),
    ],
)
def test_any_input_becomes_tables(input, tables):
    assert [tuple(table.values()) for table in given_tables(input, Problem())] == tables
