import pytest
from pydantic import TypeAdapter

import steptrace
from steptrace.practice.asking import questions_of
from steptrace.trace.question import Question
from tests.practice.problems import DRY_WEEKDAY, POINTS, SMOOTHED, centring


def test_a_result_takes_the_step_and_the_working_of_its_calculation():
    [asked] = steptrace.questions("naive-bayes", DRY_WEEKDAY, ask=["result/posteriors/crowded"])
    assert (asked["kind"], asked["before_step"], asked["key"]["range"]) == ("number", "4", [0.524, 0.528])
    assert asked["key"]["answer"] == 10 / 19 and asked["key"]["explanation"].endswith("= 10/19 ≈ 0.526")
    assert "3 decimal places" in asked["prompt"]


def test_a_tie_is_always_on_offer_and_each_k_is_asked_before_its_own_vote():
    asked = [each for each in steptrace.questions("knn", {**POINTS, "k": [1, 2, 3]}) if each["kind"] == "choice"]
    assert [(each["before_step"], each["key"]["answer"]) for each in asked] == [
        ("2", "pass"),
        ("3", "tie"),
        ("4", "fail"),
    ]
    assert all(sorted(each["options"]) == ["fail", "pass", "tie"] for each in asked)


def test_wrong_options_are_what_slips_give_and_the_seed_shuffles_them():
    def asked(seed):
        return steptrace.questions("naive-bayes", SMOOTHED, ["posterior/crowded"], "choice", seed)[0]

    key, options = asked(0)["key"], asked(0)["options"]
    assert key["answer"] == "0.655" and len(set(options)) == 5
    assert set(options) - {"0.655"} <= {mistake["answer"] for mistake in key["mistakes"]}
    assert options == asked(0)["options"] != asked(1)["options"]


def test_kind_keeps_the_questions_of_that_kind():
    assert [each["id"] for each in steptrace.questions("knn", POINTS, kind="sequence")] == ["result/neighbours"]
    with pytest.raises(steptrace.InputError, match="its kind is choice"):
        steptrace.questions("knn", POINTS, ["result/prediction"], "number")


@pytest.mark.parametrize(
    ("id", "kind", "prompt", "answer", "options"),
    [
        ("result/mean", "number", "Work out mean. If you round, keep 3 decimal places.", 5, []),
        ("result/size", "number", "Work out the result “size”.", 4, []),
        ("result/spread", "number", "Work out the result “spread”.", "undefined", []),
        ("result/centred", "sequence", "Work out c.", [4, -4, -1, 1], []),
        ("result/balanced", "choice", "Is the result “balanced” true or false?", "true", ["true", "false"]),
        ("result/above", "choices", "Which are above?", ["A", "D"], ["A", "B", "C", "D"]),
        ("result/order", "sequence", "In rising order?", ["B", "C", "D", "A"], ["A", "B", "C", "D"]),
    ],
)
def test_the_value_decides_the_kind(id, kind, prompt, answer, options):
    with centring() as worked:
        [asked] = questions_of(worked, [id])
    assert TypeAdapter(Question).validate_python(asked, strict=True) == asked
    assert (asked["kind"], asked["key"]["answer"], asked["options"]) == (kind, answer, options)
    assert asked["prompt"].startswith(prompt)


def test_groups_are_offered_whole():
    with centring() as worked:
        [asked] = questions_of(worked, ["result/sides"])
    assert asked["key"]["answer"] == "{A, D}, {B, C}" and "{A}, {B, C, D}" in asked["options"]


def test_a_replay_that_fails_and_a_line_that_is_not_shown_are_passed_over():
    with centring() as worked:
        assert [each["id"] for each in questions_of(worked)] == ["result/above", "result/order"]
        assert [each["name"] for each in next(questions_of(worked, ["mean"]))["key"]["mistakes"]] == ["one-fewer"]


@pytest.mark.parametrize(
    ("id", "message"),
    [
        ("posterior/crowdd", "Did you mean “posterior/crowded”"),
        ("result/priors/crowded/x", "Did you mean “result/priors/crowded”"),
        ("result/posteriors", "Ask for one of them, such as result/posteriors/crowded"),
        ("result", "has parts"),
        ("result/__class__", "there is nothing called"),
        ("", "there is nothing called"),
    ],
)
def test_an_unknown_id_is_refused_with_a_suggestion(id, message):
    with pytest.raises(steptrace.InputError, match=message) as refusal:
        steptrace.questions("naive-bayes", SMOOTHED, ask=["prior/quiet", id])
    assert refusal.value.errors[0]["pointer"] == "/ask/1"


def test_a_trace_keeps_its_questions():
    record = steptrace.run("knn", POINTS).record()
    assert "questions" not in record
    asked = steptrace.questions("knn", POINTS)
    assert steptrace.Trace.of({**record, "questions": asked}).record()["questions"] == asked
