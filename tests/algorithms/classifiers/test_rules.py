import operator
from collections import Counter
from random import Random

import pytest

import steptrace
from steptrace.algorithms.common.examples import table_of
from tests.conformance.checks import assert_sound, result_of

OPS = {
    "=": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "in": lambda a, b: a in b,
}
COLUMNS = ["size", "colour", "y"]


def condition(random):
    feature, values = random.choice((("size", (0.1, 0.2, 0.3)), ("colour", ("red", "blue", "green"))))
    op = random.choice(list(OPS) if feature == "size" else ("=", "!=", "in"))
    return {"feature": feature, "op": op, "value": random.sample(values, 2) if op == "in" else random.choice(values)}


def check_one(random, sound):
    classes = "abc"[: random.randint(1, 3)]
    rows = [
        [random.choice((0.1, 0.2, 0.3)), random.choice(("red", "blue")), random.choice(classes)]
        for _ in range(random.choice((1, 4, 9, 40)))
    ]
    input = {"data": {"columns": COLUMNS, "rows": rows}, "queries": [row[:2] for row in rows]}
    splits = [[row[1] for row in rows], *([row[0] <= cut for row in rows] for cut in (0.1, 0.2))]
    best = max(
        sum(
            max(Counter(row[2] for row, own in zip(rows, split, strict=True) if own == side).values())
            for side in set(split)
        )
        for split in splits
    )
    learnt = result_of("rules", input)
    assert (
        learnt["accuracy"] == best / len(rows)
        and sum(map(operator.eq, learnt["predictions"], [row[2] for row in rows], strict=True)) == best
    )
    tests = [[condition(random) for _ in range(random.randint(1, 2))] for _ in range(random.choice((1, 3, 8)))]
    rules = [({"all": own} if len(own) > 1 else own[0]) | {"then": random.choice("abc")} for own in tests]
    given = input | {"rules": rules, "default": random.choice((None, "a"))}
    answers = [
        next(
            (
                rule["then"]
                for rule, own in zip(rules, tests, strict=True)
                if all(OPS[t["op"]](row[COLUMNS.index(t["feature"])], t["value"]) for t in own)
            ),
            given["default"],
        )
        for row in rows
    ]
    result = result_of("rules", given)
    assert result["predictions"] == answers
    assert result["accuracy"] == sum(answer == row[2] for answer, row in zip(answers, rows, strict=True)) / len(rows)
    if sound:
        assert_sound("rules", input)
        assert_sound("rules", given)


def test_it_agrees_with_brute_force():
    random = Random(0)
    for turn in range(50):
        check_one(random, turn % 5 == 0)


DATA = table_of("size, colour, y; 5, red, a; 9, blue, b")


def test_a_query_needs_only_what_the_rules_ask():
    input = {"data": DATA, "rules": [{"feature": "Colour", "value": "RED", "then": "A"}], "default": "b"}
    assert result_of("rules", input | {"queries": [{"colour": "red"}]})["predictions"] == ["a"]
    with pytest.raises(steptrace.InputError, match="no value for “colour”"):
        steptrace.run("rules", input | {"queries": [{"size": 5}]})


@pytest.mark.parametrize(
    ("rule", "pointer"),
    [
        ({"feature": "colour", "op": "<", "value": "red"}, "op"),
        ({"feature": "size", "value": "big"}, "value"),
        ({"feature": "size", "op": "in", "value": 5}, "value"),
        ({"feature": "weight", "value": 5}, "feature"),
    ],
)
def test_refusals(rule, pointer):
    with pytest.raises(steptrace.InputError) as caught:
        steptrace.run("rules", {"data": DATA, "rules": [rule | {"then": "a"}]})
    assert caught.value.errors[0]["pointer"] == f"/rules/0/{pointer}"


def test_a_gap_costs_its_row_only_in_a_tested_column():
    rows = [["sun", 30, "no"], ["sun", 20, "yes"], ["rain", 25, "yes"], ["fog", None, "yes"], ["rain", 10, "no"]]
    given = {"data": {"columns": ["sky", "heat", "play"], "rows": rows}, "default": "no"}
    by_sky = [{"feature": "Sky", "op": "!=", "value": "sun", "then": "yes"}]
    by_heat = [{"feature": "heat", "op": ">", "value": 15, "then": "yes"}]
    assert assert_sound("rules", given | {"rules": by_sky})["result"]["accuracy"]["exact"] == "3/5"
    assert assert_sound("rules", given | {"rules": by_heat})["result"]["accuracy"]["exact"] == "3/4"


def test_a_point_with_a_gap_is_named_with_a_question_mark():
    data = {"columns": ["a", "b", "y"], "rows": [[2, None, "cat"], [1, 3, "dog"]]}
    trace = assert_sound("rules", {"data": data, "rules": [{"feature": "a", "op": ">", "value": 1, "then": "cat"}]})
    assert "(2, ?)" in trace["steps"][0]["text"]
