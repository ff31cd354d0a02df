import pickle

import pytest

import steptrace
from steptrace import limits
from steptrace.algorithms.common.examples import PLAY_TENNIS
from steptrace.trace.collect import collect
from steptrace.trace.flow import Skipped, each, fold, section
from steptrace.trace.step import Context, Step


class Tick(Step):
    kind = "tick"
    n: int

    def notable(self):
        return self.n == 50


class Gap(Step):
    kind = "gap"
    skipped: Context[Skipped]


def ticks(count):
    yield from map(Tick, range(count))
    return count


def outline(nodes):
    return [
        node.step.n if node.step.kind == "tick" else (node.step.skipped.first.n, node.step.skipped.last.n)
        for node in nodes
    ]


def test_a_fold_keeps_the_first_the_notable_and_the_last():
    nodes, result = collect(fold(ticks(1000), Gap))
    assert (outline(nodes), result) == ([0, 1, 2, (3, 49), 50, (51, 998), 999], 1000)


def test_one_repeat_is_never_replaced_by_a_summary():
    assert outline(collect(fold(ticks(5), Gap))[0]) == [0, 1, 2, 3, 4]


def test_past_the_budget_later_sections_lose_their_substeps():
    def many():
        for n in range(10):
            yield from section(each(*map(Tick, range(100))), Tick(n))

    nodes, _ = collect(many())
    assert len(nodes) == 10
    assert sum(1 + len(node.children) for node in nodes) <= limits.SHOWN_STEPS
    assert [node.abridged for node in nodes] == [False] * 3 + [True] * 7


def test_detail_and_decimals():
    input = {"data": PLAY_TENNIS}
    full, top, answer = (
        steptrace.run("decision-tree", input, detail=detail) for detail in ("full", "outline", "answer")
    )
    assert full.steps[0].steps[1].calculations[-1]["id"] == "node-1/gain/outlook"
    assert [step.title for step in top.steps] == [step.title for step in full.steps]
    assert not top.steps[0].steps and not answer.steps and answer.result == full.result
    assert "≈ 0.94029" in str(steptrace.run("decision-tree", input, decimals=5))


def test_steps_come_lazily():
    input = {
        "x": [1],
        "y": [0],
        "layers": [{"weights": [[1]], "activation": "tanh"}],
        "learning_rate": 0.1,
        "iterations": 10_000,
    }
    assert next(steptrace.steps("backpropagation", input)).kind == "forward"


def test_a_mistyped_id_gets_a_suggestion_and_the_error_pickles():
    with pytest.raises(steptrace.InputError, match="Did you mean “naive-bayes”") as caught:
        steptrace.run("naive_bays", {})
    assert pickle.loads(pickle.dumps(caught.value)).errors == caught.value.errors
