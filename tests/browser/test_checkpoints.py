"""Questions, marked from their keys with the network off."""

import json

import pytest
from playwright.sync_api import expect

import steptrace
from steptrace.trace import registry
from tests.browser.support import example, line, listen, made_up, show, step, traced, violations

POSTERIOR = "result/posteriors/crowded"


def question(kind, answer, options=(), before="1", **key):
    key = {"answer": answer, "range": None, "explanation": "Because.", "mistakes": [], **key}
    fields = {"kind": kind, "prompt": "Which?", "options": options, "hint": "Think.", "key": key}
    return {"id": kind, "before_step": before, **fields}


def asking(page, *questions):
    steps = step("1", calculations=[line("1 = 1")], steps=[step("1.1")]), step("2")
    listen(page, "answer")
    return show(page, made_up(*steps, questions=questions), questions="")


def verdicts(page, trace, answers):
    """Types each answer into a fresh copy of the trace's first question."""
    show(page, trace, questions="", step=trace["questions"][0]["before_step"])
    listen(page, "answer")
    return page.evaluate(
        """(answers) => {
            for (const answer of answers) {
              player.trace = player.trace;
              player.shadowRoot.querySelector("form input").value = answer;
              player.shadowRoot.querySelector("form").requestSubmit();
            }
            return heard.map(({verdict, mistakes}) => [verdict, mistakes]);
        }""",
        answers,
    )


@pytest.fixture(scope="module")
def bayes():
    input = example("naive-bayes")
    return traced("naive-bayes", input) | {"questions": steptrace.questions("naive-bayes", input, ask=[POSTERIOR])}


def test_the_player_stops_to_ask_hints_names_the_slip_and_goes_on(offline, bayes, tools):
    asked = bayes["questions"][0]
    slip = asked["key"]["mistakes"][0]
    player = show(offline, bayes, questions="", step=asked["before_step"])
    assert "0.655" not in player.locator("[part=body]").text_content()
    feedback, box = player.get_by_role("status"), player.get_by_role("textbox")
    player.get_by_role("button", name="Hint").click()
    expect(feedback).to_contain_text(asked["hint"])
    for typed, said in ((str(slip["answer"]), slip["text"]), ("lots", "could not be read"), ("0,655", "Correct.")):
        box.fill(typed)
        box.press("Enter")
        expect(feedback).to_contain_text(said)
    assert not violations(offline)
    player.get_by_role("button", name="Continue").click()
    expect(player.locator(".lines")).to_contain_text("0.655")


def test_the_player_and_the_library_mark_typed_numbers_alike(offline, bayes):
    right = [
        *("0.655", ".655", "0,655", " 243 / 371 ", "65.5%", "65,5 %", "6.55e-1", "p = 243/371 ≈ 0.655", "0.656"),
        *("sqrt(0.429)", "√0.429", "2√0.1072", "1 − 0.345", "(27/640)/(27/640 + 1/45)", "6.55 × 10⁻¹", "0.655."),
        *("6.55 x 10^-1", "exp(-0.423)", "about 0.655", "０.６５５"),
    ]
    wrong = ["0.66", "-0.655", "655", "0", "½", "1,000", "2^3^2", "undefined", "∞"]
    unreadable = ["", "crowded", "0.6.5", "1/0", "(0.655", "0.655 0.655", "alert(1)", "sqrt(-1)", "9^9^9", "1 +"]
    slips = [str(slip["answer"]) for slip in bayes["questions"][0]["key"]["mistakes"]]
    answers = [*right, *wrong, *unreadable, *slips]
    marks = [steptrace.check("naive-bayes", bayes["input"], {POSTERIOR: each})["marks"][POSTERIOR] for each in answers]
    found = verdicts(offline, bayes, answers)
    assert dict(zip(answers, found, strict=True)) == {
        answer: [mark["verdict"], mark["mistakes"]] for answer, mark in zip(answers, marks, strict=True)
    }
    expected = ["correct"] * len(right) + ["wrong"] * len(wrong) + ["unreadable"] * len(unreadable)
    assert [verdict for verdict, _ in found] == expected + ["wrong"] * len(slips)
    assert slips


@pytest.mark.parametrize(
    ("asked", "right", "wrong"),
    [
        (question("number", 1250, range=[1250, 1250]), ["1,250", "1 250", "1250.0"], ["1251", "1.250"]),
        (question("choice", "tie"), ["TIE", "a tie", "It's a draw"], ["pass"]),
        (question("choices", ["A", "Bé"]), ["be, a", "{A; Bé}", "a and bé"], ["A", "A, A", "A, Bé, C"]),
        (question("sequence", ["S", "A", "G"]), ["s, a, g", "S → A → G", "S-A-G", "SAG"], ["S, G, A", "S, A"]),
        (
            question("sequence", [0.5, -1.414], ranges=[[0.498, 0.502], [-1.416, -1.412]]),
            ["(0.5, -1.414)", "1/2, -sqrt(2)", "0,5; −1,414", "[.5 -√2]"],
            ["-1.414, 0.5", "0.5"],
        ),
    ],
)
def test_typed_answers_of_each_kind(offline, asked, right, wrong):
    found = verdicts(offline, made_up(step("1"), questions=[asked]), right + wrong)
    assert [verdict for verdict, _ in found] == ["correct"] * len(right) + ["wrong"] * len(wrong)


def test_options_are_picked_ticked_or_put_in_order(offline):
    slip = {"name": "hasty", "answer": "a", "text": "Too hasty."}
    player = asking(
        offline,
        question("choice", "A", ["a", "A"], mistakes=[slip]),
        question("choices", ["z", "x"], ["x", "y", "z"]),
        question("sequence", ["q", "p"], ["p", "q"]),
    )
    for role, names in (
        ("radio", ["a"]),
        ("radio", ["A"]),
        ("checkbox", ["x"]),
        ("checkbox", ["z"]),
        ("button", ["p", "q"]),
        ("button", ["Undo", "Undo", "q", "p"]),
    ):
        for name in names:
            player.get_by_role(role, name=name, exact=True).click()
        player.get_by_role("button", name="Check").click()
        if offline.evaluate("heard.at(-1).verdict") == "correct":
            offline.keyboard.press("Enter")
    assert offline.evaluate("heard.map(({verdict}) => verdict)") == ["wrong", "correct"] * 3
    assert offline.evaluate("heard[0].mistakes") == ["hasty"]
    expect(player.locator("h3")).to_contain_text("Title 1")


def test_questions_stand_in_substeps_or_at_the_end_and_can_be_skipped(offline):
    player = asking(offline, question("number", 1, before="1.1"), question("number", 2, before=None))
    for heading in ("1.1Checkpoint", "1.1Title 1.1", "2Title 2"):
        player.get_by_role("button", name="Next step").click()
        expect(player.locator("h3")).to_have_text(heading)
    expect(player.locator("[part=summary]")).to_have_count(0)
    player.get_by_role("button", name="Show the answer").click()
    expect(player.get_by_role("status")).to_contain_text("The answer is 2.")
    player.get_by_role("button", name="Continue").click()
    expect(player.locator("[part=summary]")).to_be_visible()


def test_nothing_is_asked_without_the_attribute(offline):
    player = show(offline, made_up(step("1"), questions=[question("number", 1)]))
    expect(player.locator("h3")).to_contain_text("Title 1")


def test_every_algorithm_s_key_is_right_and_its_mistakes_are_named(offline):
    asked = [[id, each] for id in registry.families() for each in steptrace.questions(id, example(id))]
    show(offline, made_up(step("1")), questions="")
    listen(offline, "answer")
    faults = offline.evaluate(
        """(text) => JSON.parse(text).flatMap(([algorithm, question]) =>
            [...question.key.mistakes, question.key].flatMap(({name, answer}) => {
              player.trace = {...player.trace, questions: [{...question, before_step: "1"}]};
              const form = player.shadowRoot.querySelector("form");
              const [box, entries] = [form.querySelector("[type=text]"), [answer].flat().map(String)];
              const options = [...form.querySelectorAll("fieldset :is(label, button)")];
              if (box) box.value = entries.join(", ") || "none";
              else for (const entry of entries) options.find((option) => option.textContent === entry)?.click();
              form.requestSubmit();
              const {verdict, mistakes} = heard.pop();
              const fine = name ? mistakes.includes(name) : verdict === "correct";
              return fine ? [] : `${algorithm} ${question.id}: ${entries} (${name ?? "the key"}) is ${verdict}`;
            }))""",
        json.dumps(asked),
    )
    assert asked
    assert not faults, "\n".join(faults)
