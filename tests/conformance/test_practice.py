"""Every algorithm's practice. Set STEPTRACE_SEEDS=50 for a longer run, and pick one algorithm with `-k its-id`."""

import json
import os
import re
from collections import defaultdict
from functools import cache
from typing import NamedTuple

import pytest

import steptrace
from steptrace.practice.asking import questions_of
from steptrace.practice.fresh import draw
from steptrace.practice.library import solved
from steptrace.practice.marking import marks_of
from steptrace.practice.quiz.items import item_of
from steptrace.practice.worked import Worked, working
from steptrace.trace import registry

SEEDS = range(int(os.environ.get("STEPTRACE_SEEDS", "4")))
SEEDS_FOR_RARE_MISTAKES = 30


class Case(NamedTuple):
    name: str
    worked: Worked
    questions: list

    def marks(self, answers):
        return marks_of(self.worked, answers)["marks"]


@pytest.fixture(scope="module", params=list(registry.families()))
def id(request):
    return request.param


@cache
def seeded(id, seed):
    algorithm = registry.algorithm(id)
    with working(id, algorithm, draw(algorithm, seed)[1]) as worked:
        return Case(f"seed {seed}", worked, list(questions_of(worked)))


@pytest.fixture(scope="module")
def cases(id):
    found = [seeded(id, seed) for seed in SEEDS]
    for name, input in registry.algorithm(id).examples.items():
        with solved(id, input) as worked:
            found.append(Case(f"example {name}", worked, list(questions_of(worked))))
    yield found
    seeded.cache_clear()


def test_a_fresh_problem_is_plain_json_that_repeats_and_is_marked(id):
    fresh = steptrace.problem(id, seed=0)
    assert json.loads(json.dumps(fresh, allow_nan=False))["questions"] == fresh["questions"]
    assert fresh["statement"].strip()
    assert fresh["input"] == draw(registry.algorithm(id), 0)[0].input, "draw only from the Random that is passed in"
    marked = steptrace.check(id, fresh["input"], {each["id"]: each["key"]["answer"] for each in fresh["questions"]})
    assert marked["score"] == marked["out_of"] == len(fresh["questions"]) > 0


def test_seeds_give_different_problems_that_a_quiz_can_hold(cases):
    fresh = cases[: len(SEEDS)]
    assert len({json.dumps(case.worked.trace["input"]) for case in fresh}) > 1
    for case in fresh:
        assert case.questions, f"{case.name} asks nothing"
        assert all(item_of(case.worked, question["id"]).prompt for question in case.questions)


def test_every_ask_resolves(cases):
    for case in cases:
        for asked, ask in case.worked.asks.items():
            quantity = case.worked.quantity(asked)
            assert ask.prompt.strip() and ask.hint.strip(), (case.name, asked)
            assert ask.before in (None, *case.worked.algorithm.kinds), f"{asked}: no step is of kind {ask.before}"
            assert quantity.before is not None, (case.name, asked)


def test_the_key_earns_full_marks_as_a_value_and_as_text(cases):
    for case in cases:
        for form in ("answer", "text"):
            marks = case.marks({each["id"]: each["key"][form] for each in case.questions})
            assert {asked: mark for asked, mark in marks.items() if mark["verdict"] != "correct"} == {}, case.name


def _says(text, answer):
    return re.search(rf"(?<![\w./]){re.escape(answer)}(?![\w/]|\.[0-9])", text) is not None


def _gives_away(question):
    hint, key = question["hint"], question["key"]
    if question["kind"] == "choice":
        named = [option for option in question["options"] if _says(hint, option)]
        return _says(hint, key["answer"]) and len(named) < 2
    # Small whole numbers belong to formulas: "the shares add up to 1".
    return any(_says(hint, form) for form in re.split(" [=≈] ", key["text"]) if form not in ("0", "1", "2", "−1"))


def test_hints_do_not_hold_the_answer(id, cases):
    """A hint that is the same whatever the answer may hold it by chance."""
    uses = defaultdict(list)
    for question in (question for case in cases for question in case.questions):
        uses[question["hint"]].append(_gives_away(question))
    telling = {hint for hint, told in uses.items() if all(told)}
    for seed in range(SEEDS_FOR_RARE_MISTAKES):
        if telling:
            telling -= {each["hint"] for each in seeded(id, seed).questions if not _gives_away(each)}
    assert not telling


def test_each_mistake_names_a_kind_of_step(id):
    algorithm = registry.algorithm(id)
    mistakes = algorithm.practice.mistakes
    assert mistakes, "declare the usual mistakes"
    assert [(each.name, each.step) for each in mistakes if each.step not in algorithm.kinds] == []


def _named(case):
    """Checks the answer that each mistake gives, and returns the names of those that give one."""
    names = set()
    for question in case.questions:
        for mistake in question["key"]["mistakes"]:
            mark = case.marks({question["id"]: mistake["answer"]})[question["id"]]
            assert mark["verdict"] == "wrong", (case.name, question["id"], mistake, mark)
            assert mistake["name"] in mark["mistakes"] and mistake["text"] in mark["feedback"], (case.name, mistake)
            assert mark["step"] in case.worked.steps
            names.add(mistake["name"])
    return names


def test_each_mistake_changes_an_answer_and_is_then_marked_wrong_and_named(id, cases):
    unseen = {mistake.name for mistake in registry.algorithm(id).practice.mistakes}
    for case in cases:
        unseen -= _named(case)
    for seed in range(len(SEEDS), SEEDS_FOR_RARE_MISTAKES):
        if unseen:
            unseen -= _named(seeded(id, seed))
    assert not unseen, "these change no answer that is asked, on any example or seed"
