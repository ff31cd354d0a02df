import json
from pathlib import Path

import pytest

import steptrace
from steptrace import InputError
from steptrace.courses import trace_of
from steptrace.render.formats import render
from steptrace.stored import stored_record
from steptrace.trace.records import every_step
from steptrace.trace.registry import algorithm

LESSON = Path(__file__).parents[2] / "docs" / "lesson"
KNN = {"algorithm": "knn", "input": algorithm("knn").example("eight-points")}
BAYES = {"algorithm": "naive-bayes", "input": algorithm("naive-bayes").example("library-days")}
POSTERIOR = {"ask": "result/posteriors/crowded"}
CSV = "x,y,class\n1,1,a\n5,5,b\n"


def kinds(trace):
    return {step["id"]: step["kind"] for step in every_step(trace["steps"])}


def check_references(trace):
    steps = every_step(trace["steps"])
    lines = [each for step in steps for each in step["calculations"]]
    questions = trace.get("questions", [])
    for items in (steps, lines, questions):
        assert len({each["id"] for each in items}) == len(items)
    assert {used for each in lines for used in each["uses"]} <= {each["id"] for each in lines}
    assert {frame["view"] for step in steps for frame in step["frames"]} == set(trace["views"])
    pointed = [each["before_step"] for each in questions]
    pointed += [slip.get("step") for each in questions for slip in each["key"]["mistakes"]]
    assert set(pointed) <= {None, *kinds(trace)}
    assert stored_record(json.dumps(trace).encode()) == trace


def with_file(folder, name):
    problem = {"algorithm": "knn", "input": {"data": {"file": name}, "query": [2, 2], "k": 1}}
    (folder / "problem.json").write_text(json.dumps(problem))
    return trace_of(folder / "problem.json")


def test_a_plain_problem_is_the_trace_of_its_input():
    assert trace_of(KNN) == steptrace.run("knn", KNN["input"], math="latex,mathml,expression").record()


def test_data_comes_from_the_folder_or_below(tmp_path):
    (tmp_path / "data").mkdir()
    (tmp_path / "data" / "rows.csv").write_text(CSV)
    assert with_file(tmp_path, "data/rows.csv")["result"]["prediction"] == "a"


@pytest.mark.parametrize("name", ["../secret.csv", "{}/secret.csv", "link.csv", "up/secret.csv", "../absent.csv"])
def test_data_comes_from_nowhere_else(tmp_path, name):
    (secret := tmp_path / "secret.csv").write_text(CSV)
    (folder := tmp_path / "course").mkdir()
    (folder / "link.csv").symlink_to(secret)
    (folder / "up").symlink_to(tmp_path)
    with pytest.raises(InputError, match="outside the problem file's folder") as caught:
        with_file(folder, name.format(tmp_path))
    assert caught.value.errors[0]["pointer"] == "/input/data"


def test_a_document_with_no_folder_reads_no_file(tmp_path, monkeypatch):
    (tmp_path / "rows.csv").write_text(CSV)
    monkeypatch.chdir(tmp_path)
    with pytest.raises(InputError, match="not in a folder"):
        trace_of({"algorithm": "knn", "input": {"data": {"file": "rows.csv"}, "query": [2, 2], "k": 1}})


def test_show_takes_kinds_and_ids_and_numbers_what_is_left():
    trace = trace_of({**BAYES, "show": ["normalise", 3]})
    assert kinds(trace) == {"1": "apply-laplace-smoothing", "2": "normalise"}
    assert trace["result"] == trace_of(BAYES)["result"]
    check_references(trace)


@pytest.mark.parametrize(("show", "before"), [([3, 5], ["1", "2"]), ([1, 2], ["1", None])])
def test_a_question_on_a_hidden_step_moves_to_the_next(show, before):
    trace = trace_of({**BAYES, "show": show, "questions": [{"ask": "result/priors/crowded"}, POSTERIOR]})
    assert [each["before_step"] for each in trace["questions"]] == before
    check_references(trace)


def test_parts_keep_everything_apart():
    part = {**BAYES, "questions": [POSTERIOR, {"prompt": "Sure?", "options": [True, False], "answer": False}]}
    trace, alone = trace_of({"title": "Twice", "parts": [part, {**part, "show": [4, 5]}]}), trace_of(BAYES)
    assert trace["algorithm"] == "parts" and trace["result"] == {"parts": [alone["result"]] * 2}
    assert trace["input"] == {"parts": [{"algorithm": "naive-bayes", "input": alone["input"]}] * 2}
    assert [(each["id"], each["before_step"]) for each in trace["questions"]] == [
        ("result/parts/0/posteriors/crowded", "1.5"),
        ("part-1/own", "2"),
        ("result/parts/1/posteriors/crowded", "2.2"),
        ("part-2/own", None),
    ]
    assert kinds(trace)["1.5"] == kinds(trace)["2.2"] == "normalise"
    check_references(trace)


def test_each_part_states_its_problem_in_a_document():
    text = render(trace_of(LESSON / "3-three-small-cases.yaml"), "latex").text
    assert (
        text.index("Given: w = [6, 8]") < text.index("1.1. ") < text.index("layers = [10, 5, 1]") < text.index("3.1. ")
    )


def test_a_question_on_another_input_says_so_and_comes_last():
    trace = trace_of({**BAYES, "questions": [POSTERIOR, {**POSTERIOR, "input": {"alpha": 2}}]})
    same, other = trace["questions"]
    assert other["prompt"].startswith("Now take alpha = 2. ") and other["before_step"] is None
    assert same["key"]["answer"] == pytest.approx(243 / 371) != other["key"]["answer"]
    check_references(trace)


def test_true_asks_the_algorithms_own_questions():
    assert len(trace_of({**BAYES, "questions": True})["questions"]) > 2


@pytest.mark.parametrize(
    ("given", "kind", "answer", "range"),
    [
        ({"options": ["Yes", "No"], "answer": "no"}, "choice", "No", None),
        ({"options": [1, 3, 5], "answer": [1, 5]}, "choices", ["1", "5"], None),
        ({"answer": "1/4", "tolerance": 0.01}, "number", 0.25, [0.24, 0.26]),
        ({"answer": "tie"}, "choice", "tie", None),
    ],
)
def test_the_authors_own_question(given, kind, answer, range):
    (question,) = trace_of({**KNN, "questions": [{"prompt": "Well?", "before": 2, **given}]})["questions"]
    assert (question["kind"], question["key"]["answer"], question["key"]["range"]) == (kind, answer, range)
    assert question["before_step"] == "2"


@pytest.mark.parametrize(
    ("document", "pointer", "message"),
    [
        ([1, 2], "", "not a problem file"),
        ({**KNN, "algorithm": "kn"}, "/algorithm", "Did you mean “knn”"),
        ({"algorithm": "python", "input": {}}, "/algorithm", "cannot run a script"),
        ({**KNN, "shows": [1]}, "/shows", "Did you mean “show”"),
        ({**KNN, "show": ["sort-distance"]}, "/show/0", "Did you mean “sort-distances”"),
        ({**KNN, "input": {"data": "rows.csv"}}, "/input/data", "file: NAME"),
        ({**KNN, "questions": [{"prompt": "Well?"}]}, "/questions/0", "a prompt and an answer"),
        ({**KNN, "questions": [{"ask": "nothing"}]}, "/questions/0", "question 1: "),
        ({**KNN, "questions": [{"prompt": "?", "options": ["a"], "answer": "b"}]}, "/questions/0", "not among"),
        (
            {"title": "T", "parts": [BAYES, {**KNN, "input": {**KNN["input"], "k": 9}}]},
            "/parts/1/input/k",
            "part 2: k is 9",
        ),
    ],
)
def test_a_fault_is_named(document, pointer, message):
    with pytest.raises(InputError, match=message) as caught:
        trace_of(document)
    assert caught.value.errors[0]["pointer"].startswith(pointer)


def test_the_lesson_has_its_checkpoints():
    traces = [trace_of(path) for path in sorted(LESSON.glob("*.yaml"))]
    knn, bayes, cases = ([each["key"] for each in trace["questions"]] for trace in traces)
    assert [key["answer"] for key in knn[:2]] == ["fail", "tie"]
    low, high = bayes[-1]["range"]
    assert bayes[-1]["answer"] == pytest.approx(10 / 19) and 0.523 < low <= 0.524 and 0.528 <= high < 0.529
    assert [key["answer"] for key in cases] == pytest.approx([2 / 13, 1, 33])
    for trace in traces:
        check_references(trace)
