"""Every registered algorithm joins these tests by itself."""

import json
import os

import pytest

import steptrace
from steptrace.maths.calculation import record_of
from steptrace.maths.style import STYLE
from steptrace.trace import registry
from steptrace.trace.step import adapter
from tests.conformance.checks import MOST_BYTES, assert_sound, full_trace
from tests.samples import AWKWARD, IRIS, LARGE, sample

SEEDS = int(os.environ.get("STEPTRACE_SEEDS", "2"))
pytestmark = pytest.mark.parametrize("id", registry.families())


def test_it_describes_itself(id):
    algorithm = registry.algorithm(id)
    assert algorithm.summary.endswith(".") and algorithm.formula and algorithm.terms and algorithm.references
    assert len(algorithm.examples) >= 2
    fields = algorithm.problem.model_json_schema()["properties"]
    assert not [
        name
        for name, field in fields.items()
        if "description" not in field and name not in ("wording", "data", "query")
    ]
    for record in (algorithm.result, *algorithm.step_classes):
        assert adapter(record).json_schema(mode="serialization")["type"] == "object"


def test_examples_are_sound_and_repeat_from_their_input(id):
    for name, input in registry.algorithm(id).examples.items():
        trace = assert_sound(id, input)
        assert trace["views"], f"{name} has no picture"
        assert full_trace(id, trace["input"]) == trace, name
        assert steptrace.run(id, input, detail="answer").result == trace["result"], name


def test_eager_and_late_wording_agree(id):
    def worded(step):
        return (
            step.title(),
            step.text(),
            step.facts(),
            [record_of(each, STYLE.get())["text"] for each in step.working()],
        )

    for input in list(registry.algorithm(id).examples.values())[:2]:
        early = [(step, worded(step)) for place, step in enumerate(steptrace.steps(id, input)) if place < 40]
        assert [words for _, words in early] == [worded(step) for step, _ in early]


def test_fresh_problems_are_sound(id):
    for seed in range(SEEDS):
        assert_sound(id, sample(id, seed))


def test_awkward_labels_survive_every_format(id):
    from steptrace.render.formats import render

    trace = assert_sound(id, sample(id, words=AWKWARD))
    for format in ("text", "markdown", "latex", "html", "svg"):
        text = render(trace, format).text
        assert text
        assert format not in ("html", "svg") or "<b>" not in text.replace("\\u003cb", "").split("<script")[0]


@pytest.mark.parametrize("size", [IRIS, LARGE])
def test_large_problems_stay_in_budget(id, size):
    trace = assert_sound(id, sample(id, size=size))
    steps = json.dumps([trace["steps"], trace["views"]], ensure_ascii=False, separators=(",", ":"))
    assert len(steps) < MOST_BYTES


def test_wording_changes_no_number(id):
    algorithm = registry.algorithm(id)
    input = algorithm.example()
    plain = steptrace.run(id, input)
    kind = plain.steps[0].kind
    wording = {"title": "Ours", "row": ["case", "cases"], "steps": {kind: {"title": "First", "note": "Mind this."}}}
    worded = steptrace.run(id, {**input, "wording": wording})
    assert (worded.title, worded.steps[0].title, worded.result) == ("Ours", "First", plain.result)
    assert worded.steps[0].text.endswith(" Mind this.")


def test_an_unknown_field_is_refused(id):
    with pytest.raises(steptrace.InputError, match="no field") as caught:
        steptrace.run(id, {**registry.algorithm(id).example(), "colour_scheme": 1})
    assert caught.value.errors[0]["pointer"] == "/colour_scheme"
