import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pydantic_core import from_json, to_json

import steptrace
from steptrace.maths.parse import typed
from steptrace.practice.marking import marks_of
from steptrace.practice.tolerance import target
from steptrace.practice.values import value_of
from tests.practice.problems import DRY_WEEKDAY, POINTS, SMOOTHED, centring

CROWDED = "result/posteriors/crowded"


def mark(input, id, answer, algorithm="naive-bayes", **options):
    return steptrace.check(algorithm, input, {id: answer}, **options)["marks"][id]


def verdicts(marked):
    return [each["verdict"] for each in marked["marks"].values()]


@pytest.mark.parametrize(
    ("verdict", "answers"),
    [
        ("correct", ["0.526", "10/19", "52.6%", "0,526", "0.524", 0.528, "52.4%"]),
        ("wrong", ["0.5239", "0.529", "0", 52.6, "undefined"]),
        ("unreadable", ["", "crowded", "9^9^9^9", [1, 2], True]),
    ],
)
def test_the_default_tolerance_is_two_units_round_the_printed_answer(verdict, answers):
    assert [mark(DRY_WEEKDAY, CROWDED, answer)["verdict"] for answer in answers] == [verdict] * len(answers)


def test_a_chosen_tolerance_is_absolute():
    assert mark(DRY_WEEKDAY, CROWDED, "0.52", tolerance=0.01)["verdict"] == "correct"
    assert mark(DRY_WEEKDAY, CROWDED, "0.526", tolerance=0)["verdict"] == "wrong"
    assert mark(DRY_WEEKDAY, CROWDED, "10/19", tolerance=0)["verdict"] == "correct"


@settings(max_examples=80, derandomize=True, deadline=None, database=None)
@given(st.integers(-99_999, 99_999), st.integers(-8, 8), st.integers(-40, 40))
def test_the_range_holds_the_answer_but_never_0_or_a_slip_that_reads_differently(digits, power, gap):
    right, slip = (value_of(typed(f"{each}e{power}")) for each in (digits, digits + gap))
    narrowed = target(right, rivals=[slip])
    assert narrowed.accepts(right) and narrowed.accepts(value_of(0)) == (digits == 0)
    if abs(gap) * 10.0**power > 0.001 and abs(digits) * 10.0**power < 1e6:
        assert not narrowed.accepts(slip)


def test_rounding_along_the_way_is_forgiven():
    assert target(value_of(typed("0.3219"))).accepts(value_of(typed("0.323")))
    with centring(10, 0, 0) as worked:
        # 100 × (10 − 3.333) is 666.7, and the exact value is 666.667.
        assert verdicts(marks_of(worked, {"first": "666.7"})) == ["correct"]
        assert verdicts(marks_of(worked, {"first": "666.8"})) == ["wrong"]


def test_a_slip_is_named_and_its_step_pointed_at():
    found = mark(SMOOTHED, CROWDED, "27/640")
    assert (found["verdict"], found["mistakes"], found["step"]) == ("wrong", ["not-normalised"], "5")
    found = mark(SMOOTHED, CROWDED, "1")
    assert (found["mistakes"], found["step"]) == (["no-smoothing"], "3")
    assert "raw counts" in found["feedback"] and "step 3" in found["feedback"]


def test_a_line_is_diagnosed_even_where_the_slip_gives_it_another_id():
    assert mark(SMOOTHED, "smoothed/quiet/exam", "0")["mistakes"] == ["no-smoothing"]


def test_every_slip_that_fits_is_listed_and_none_is_guessed():
    found = mark(SMOOTHED, "smoothed/crowded/day", "0.9")
    assert (found["verdict"], found["mistakes"], found["step"]) == ("wrong", [], "3")
    found = mark(POINTS, "distance/3", "2", "knn")
    assert found["mistakes"] == ["wrong-metric", "root-taken"] and "More than one" in found["feedback"]


def test_later_answers_follow_from_an_own_slip_through_unanswered_lines():
    # With a prior of 0.1, the score is 0.1 × 1/4 × 3/4 × 3/8, and so P(crowded | x) is 0.240.
    answers = {"result/prediction": "quiet", CROWDED: "0.240", "result/priors/crowded": "0.1", "prior/quiet": "2/5"}
    marked = steptrace.check("naive-bayes", SMOOTHED, answers)
    assert list(marked["marks"]) == ["result/priors/crowded", "prior/quiet", "result/prediction", CROWDED]
    assert verdicts(marked) == ["wrong", "correct", "follows", "follows"]
    assert (marked["score"], marked["out_of"], marked["marks"][CROWDED]["step"]) == (3, 4, "1")
    assert verdicts(steptrace.check("naive-bayes", SMOOTHED, {"prior/crowded": "0.1", CROWDED: "0.3"})) == ["wrong"] * 2


def test_a_slip_made_throughout_costs_one_mark_and_one_made_twice_costs_two():
    answers = {"smoothed/quiet/exam": "0", "score/crowded": "1/36", CROWDED: "1"}
    assert verdicts(steptrace.check("naive-bayes", SMOOTHED, answers)) == ["wrong", "follows", "follows"]
    for answers in ({CROWDED: "27/640", "posterior/quiet": "1/45"}, {CROWDED: "0.9", "posterior/crowded": "0.9"}):
        assert verdicts(steptrace.check("naive-bayes", SMOOTHED, answers)) == ["wrong", "wrong"]


def test_a_slip_that_is_carried_into_a_later_pass_follows():
    input = {"edges": [["A", "B"], ["B", "C"], ["A", "C"], ["C", "A"]], "damping": 0.5, "iterations": 2}
    ids = ["iteration-1/C", "result/scores/A"]
    keys = [each["key"]["mistakes"] for each in steptrace.questions("pagerank", input, ask=ids)]
    undamped = [next(slip["answer"] for slip in key if slip["name"] == "no-damping") for key in keys]
    assert verdicts(steptrace.check("pagerank", input, dict(zip(ids, undamped, strict=True)))) == ["wrong", "follows"]


def test_an_answer_that_is_only_rounded_too_far_is_told_so():
    assert mark(DRY_WEEKDAY, CROWDED, "0.53")["feedback"].startswith("That is rounded too far.")
    assert mark(DRY_WEEKDAY, CROWDED, "0.54")["feedback"].startswith("That is not right.")


def test_vectors_and_truth_values_follow_too():
    with centring() as worked:
        answers = {"sum": "-4", "result/centred": "(10, 2, 5, 7)", "first": "1000", "positive": "no"}
        assert verdicts(marks_of(worked, answers)) == ["wrong", "follows", "follows", "follows"]
        assert verdicts(marks_of(worked, {"centred": "3 -4 -1 1", "first": "300"})) == ["wrong", "follows"]


@pytest.mark.parametrize(
    ("id", "right", "wrong", "unreadable"),
    [
        ("result/size", [4, "4", "4.0", "8/2", "four"], ["4.001", 5], ["several"]),
        ("sum", ["20"], ["20.001"], []),
        ("result/spread", ["undefined", "None", None, "0/0"], ["0"], ["?"]),
        ("result/balanced", [True, "TRUE", "yes"], [False, "no"], ["perhaps"]),
        ("centred", ["(4, −4, −1, 1)", "4 -4 -1 1", "4,0; -4; -1; 2/2", [4, "-4", -1, 1.0]], ["4, -4, -1"], ["4, x"]),
        ("result/grid", ["[[1,2],[3,4]]", "1 2; 3 4", [[1, 2], [3, 4]]], ["1 3; 2 4"], []),
        ("result/above", ["A, D", "d and a", "{D,A}", ["d", "A"], "AD"], ["A", "A, B, D", "none", []], ["A, Z"]),
        ("result/order", ["B, C, D, A", "b → c → d → a", "B-C-D-A", "b c d a", "B->C->D->A"], ["A, B, C, D"], ["?"]),
        ("result/sides", ["{A, D}, {B, C}", "c b; d a", [["C", "B"], ["A", "D"]], "[[a,d],[b,c]]"], ["A; B, C, D"], []),
        ("line", ["2x + 5", "2X+5", "5 + 2x", "y = 2*(x + 2.5)"], ["-2x + 5", "2x"], ["2t + 5"]),
    ],
)
def test_every_sort_of_answer_is_read(id, right, wrong, unreadable):
    with centring() as worked:
        for verdict, answers in (("correct", right), ("wrong", wrong), ("unreadable", unreadable)):
            for answer in answers:
                assert verdicts(marks_of(worked, {id: answer})) == [verdict], answer


ENTRIES = st.text('AaBD1.,;-→(){}[]“”" \n', max_size=12) | st.text(max_size=5) | st.floats() | st.integers() | st.none()


@settings(max_examples=60, derandomize=True, deadline=None, database=None)
@given(ENTRIES | st.lists(ENTRIES, max_size=4) | st.lists(st.lists(ENTRIES, max_size=2), max_size=2))
def test_any_answer_gets_a_verdict(answer):
    ids = ["sum", "mean", "centred", "result/spread", "result/above", "result/order", "result/sides", "positive"]
    with centring() as worked:
        assert marks_of(worked, dict.fromkeys(ids, answer))["out_of"] == len(ids)


@pytest.mark.parametrize("answer", [10**400, float("nan"), float("inf"), "1" * 100_000, "[" * 10_000, "\ud800"])
def test_outlandish_answers_are_not_right(answer):
    with centring() as worked:
        marked = marks_of(worked, dict.fromkeys(["sum", "centred", "result/sides", "result/order"], answer))
    assert from_json(to_json(marked))["score"] == 0


def test_a_tie_and_labels_in_any_case():
    for id, input in (("result/prediction", {**POINTS, "k": 2}), ("result/by_k/2", {**POINTS, "k": [2, 3]})):
        found = [mark(input, id, answer, "knn")["verdict"] for answer in ("tie", "It's a TIE", "Pass", "banana")]
        assert found == ["correct", "correct", "wrong", "unreadable"]
    assert mark(SMOOTHED, "result/prediction", " CROWDED ")["verdict"] == "correct"


def test_a_result_of_a_large_problem_is_answerable():
    rows = [[place, place % 7, "even" if place % 2 else "odd"] for place in range(600)]
    input = {"data": {"columns": ["x", "y", "c"], "rows": rows}, "features": ["x", "y"], "query": [0, 0], "k": 41}
    result = steptrace.run("knn", input, detail="answer").result
    answers = {"result/prediction": result["prediction"], "result/neighbours": ", ".join(result["neighbours"])}
    assert steptrace.check("knn", input, answers)["score"] == 2


def test_refusals_point_into_the_request():
    with pytest.raises(steptrace.InputError, match="Did you mean “result/posteriors/crowded”") as refusal:
        mark(SMOOTHED, "result/posterior/crowded", "1")
    assert refusal.value.errors[0]["pointer"] == "/answers/result~1posterior~1crowded"
    with pytest.raises(steptrace.InputError) as refusal:
        mark({**POINTS, "k": 9}, "result/prediction", "pass", "knn")
    assert refusal.value.errors[0]["pointer"] == "/input/k"
