from itertools import product
from random import Random

import pytest

from steptrace import InputError, run
from tests.conformance.checks import assert_sound, result_of

ARITIES = {"S": 0, "P": 1, "Q": 1, "R": 2, "E": 2}


def atom(random, terms):
    name = random.choice(list(ARITIES))
    return name, *random.choices(terms, k=ARITIES[name])


def typed(atom):
    return f"{atom[0]}({', '.join(atom[1:])})" if atom[1:] else atom[0]


def least_model(rules):
    """Over every instance of every rule. A fact is a rule with no condition."""
    instances = [
        [tuple(dict(zip("xyz", values, strict=True)).get(part, part) for part in each) for each in rule]
        for rule in rules
        for values in product("ABC", repeat=3)
    ]
    known = set()
    while new := {head for head, *body in instances if known.issuperset(body)} - known:
        known |= new
    return known


@pytest.mark.parametrize("seed", range(30))
def test_agrees_with_the_least_model(seed):
    random = Random(seed)
    facts = [atom(random, "ABCABCx") for _ in range(4)]
    rules = [[atom(random, "xyzxyA") for _ in range(random.randint(2, 3))] for _ in range(6)]
    model, goal = least_model([[fact] for fact in facts] + rules), atom(random, "ABCw")
    input = {
        "facts": list(map(typed, facts)),
        "rules": [f"{' & '.join(map(typed, body))} -> {typed(head)}" for head, *body in rules],
        "goal": typed(goal),
    }
    answers = [name for name in "ABC" if tuple(name if part == "w" else part for part in goal) in model]
    for options in ({}, {"use_at_once": True}, {"direction": "backward"}):
        result = result_of("chaining", input | options)
        assert result["entailed"] == bool(answers)
        assert set(result["substitution"].values()) & set("ABC") <= set(answers)
        assert {each for each in result["derived"] if not set(each) & set("wxyz")} <= set(map(typed, model))


def test_the_order_of_new_facts_is_a_choice():
    input = {"facts": ["A"], "rules": ["A -> B", "B -> C", "A -> D"]}
    trace = assert_sound("chaining", input)
    assert trace["result"]["derived"] == ["B", "D", "C"]
    assert "would be B, C and D" in trace["conventions"][-1]["text"]
    assert result_of("chaining", {**input, "use_at_once": True})["derived"] == ["B", "C", "D"]


@pytest.mark.parametrize("direction", ["forward", "backward"])
def test_prolog_arithmetic(direction):
    input = {"facts": ["add(0, X, X)."], "rules": ["add(s(X), Y, s(Z)) :- add(X, Y, Z)."], "direction": direction}
    result = assert_sound("chaining", {**input, "goal": "?- add(s(s(0)), s(0), R)."})["result"]
    assert result["substitution"] == {"R": "s(s(s(0)))"}


@pytest.mark.parametrize(("direction", "rule"), [("forward", "N(x) -> N(s(x))"), ("backward", "N(s(x)) -> N(x)")])
def test_a_stopped_search_settles_nothing(direction, rule):
    result = result_of("chaining", {"facts": ["N(0)"], "rules": [rule], "goal": "N(A)", "direction": direction})
    assert result["stopped"]
    assert result["entailed"] is None


def test_a_rule_that_is_not_definite_is_refused():
    with pytest.raises(InputError, match="Use resolution") as caught:
        result_of("chaining", {"facts": ["A"], "rules": ["A -> B", "A -> B | C"]})
    assert caught.value.errors[0]["pointer"] == "/rules/1"


@pytest.mark.parametrize(
    ("goal", "direction", "said"),
    [
        ("Evil(Richard)", "forward", "rule 1 still lacks Greedy(Richard)"),
        ("Wise(John)", "forward", "No rule concludes Wise(John)"),
        ("Evil(John)", "backward", "Evil(x), matches under {x/John}"),
    ],
)
def test_a_step_says_how_the_rules_bear_on_the_goal(goal, direction, said):
    facts, rules = ["King(John)", "King(Richard)", "Greedy(John)"], ["King(x) & Greedy(x) -> Evil(x)"]
    trace = run("chaining", {"facts": facts, "rules": rules, "goal": goal, "direction": direction})
    assert any(said in step.text for step in trace.steps)
