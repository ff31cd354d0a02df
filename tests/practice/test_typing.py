"""Answers as students type them."""

import pytest

from steptrace.practice.expressions import alike
from steptrace.practice.library import solved
from steptrace.practice.marking import marks_of

ROWS = [[6, 4, "fail"], [3, 6, "pass"], [7, 1, "fail"], [1, 2, "pass"], [6, 3, "pass"]]
INPUTS = {
    "knn": {"data": {"columns": ["x", "y", "result"], "rows": ROWS}, "query": [5, 4], "k": 3},
    "svm-margin": {"w": [8, 6], "b": -9, "query": [-2, 3]},
    "parameter-count": {"layers": [6, 4, 1]},
    "data-split": {"rows": 13, "method": "k-fold", "folds": 4},
    "encode": {"values": ["green", "blue", "red"], "method": "one-hot"},
    "unification": {"left": "P(x, z)", "right": "P(f(z), B)"},
    "tokenise": {"text": "the rows fall", "stop_words": ["the"]},
}
CASES = [
    (
        "knn result/prediction",
        [
            "k=3: pass",
            "class PASS",
            "result = pass",
            "pass (2 votes to 1)",
            "The answer is pass.",
            "pass is the answer",
        ],
        ["k = 3: fail"],
        ["not pass", "pass or fail", "pass (or fail)", "k=1: fail, k=3: pass", "yes"],
    ),
    (
        "knn result/neighbours",
        ["rows 1, 5 and 2", "(6,4), (6, 3), (3,6)", "#1 #5 #2", "N = {1,5,2}", "152", "1 => 5 => 2"],
        ["(6,3), (6,4), (3,6)", "1, 5, 5, 2"],
        ["all but 1, 5, 2"],
    ),
    ("svm-margin result/prediction", ["–1", "class -1", "negative"], ["y = +1", "positive"], []),
    ("parameter-count total", ["33 parameters", "total: 33"], ["28 params"], ["33 thousand", "33k", "over 33"]),
    ("data-split result/test_rows/0", ["1-4", "rows 1 to 4", "4, 1–3", "1, 1, 2, 3, 4"], ["1-5", "1, 4"], []),
    ("encode result/encoded/0", ["010", "<0,1,0>", "(0,1,0)ᵀ", "green = [0 1 0]", "0, 1 and 0"], ["100"], []),
    ("unification result/unifiable", ["Yes.", "yes, they do"], ["No, they clash"], ["yes, no"]),
    ("unification result/substitution/x", ["x/f(B)", "{x/f(B)}", "x ↦ f(B)"], ["f(A)", "{x/B}"], ["z/f(B)"]),
    ("unification unifier", ["{z/B, x/f(B)}", "x = f(B), z = B", "{f(B)/x, B/z}"], ["{x/f(B)}"], ["{x/"]),
    ("tokenise result/tokens", ["rows fall"], ["the rows fall"], []),
]


@pytest.mark.parametrize(("asked", "right", "wrong", "unreadable"), CASES, ids=[case[0] for case in CASES])
def test_the_words_round_an_answer_are_passed_over_unless_they_change_it(asked, right, wrong, unreadable):
    algorithm, id = asked.split()
    wanted = dict.fromkeys(right, "correct") | dict.fromkeys(wrong, "wrong") | dict.fromkeys(unreadable, "unreadable")
    with solved(algorithm, INPUTS[algorithm]) as worked:
        assert {typed: marks_of(worked, {id: typed})["marks"][id]["verdict"] for typed in wanted} == wanted


@pytest.mark.parametrize(
    ("right", "same", "different", "unknown"),
    [
        ("2(x − 3)", ["2x-6", "-6 + 2*x"], ["2x - 3", "x - 3", "0"], ["2y - 6", "2x = 6"]),
        ("6x₁ + 8x₂ = 0", ["3x1+4x2=0", "x_2 = -3/4 x_1"], ["6x1 - 8x2 = 0", "0 = 0", "6x1+8x2 > 0"], []),
        ("(2/3)x1 − 11/3 = 0", ["0.667x1 - 3.667 = 0", "x1 = 5.5"], ["x1 = 5.6"], []),
        ("x₁ + x₂ − 1.5 ≥ 0", ["x1 + x2 >= 1.5", "3 <= 2x1 + 2x2"], ["x1 + x2 <= 1.5", "x1 + x2 > 1.5"], []),
        ("λ² − (23/2)λ + 49/4 = 0", ["4 lambda^2 - 46 lambda + 49 = 0"], ["λ^2 + 11.5λ + 12.25 = 0"], []),
        ("1.230 + 2.025 area", ["2.025*area + 1.23"], ["1.25 + 2.025 area"], []),
        ("¬Hose ∨ Summer", ["summer | ~hose", "not Hose or Summer"], ["Hose v Summer"], ["Hose -> Summer"]),
        ("∀x ∃y Likes(x, y)", ["forall x exists y Likes(x,y)"], [], ["∃y ∀x Likes(x, y)"]),
    ],
)
def test_expressions_are_compared_by_what_they_say(right, same, different, unknown):
    wanted = dict.fromkeys(same, True) | dict.fromkeys(different, False) | dict.fromkeys(unknown)
    assert {typed: alike(typed, right) for typed in wanted} == wanted
