import math
from fractions import Fraction
from itertools import product
from random import Random

import pytest

import steptrace
from steptrace.trace.registry import algorithm
from tests.conformance.checks import assert_sound, result_of

FLU = [{"name": "Flu", "table": [0.2, 0.8]}, {"name": "Fever", "parents": ["Flu"], "table": [[0.9], [0.3]]}]
ASKED = {"nodes": FLU, "query": "Flu", "evidence": {"Fever": True}}


def problem(random):
    nodes = []
    for name in "ABCDE"[: random.randint(1, 5)]:
        parents, values = (
            random.sample(nodes, random.randint(0, min(2, len(nodes)))),
            list("xyz")[: random.choice((1, 2, 2, 3))],
        )
        rows = [random.choices(values, k=6) for _ in product(*(parent["values"] for parent in parents))]
        table = [[f"{row.count(value)}/6" for value in values] for row in rows]
        nodes.append(
            {"name": name, "parents": [parent["name"] for parent in parents], "values": values, "table": table}
        )
    random.shuffle(nodes)
    evidence = {node["name"]: random.choice(node["values"]) for node in nodes if random.random() < 0.35}
    names = [node["name"] for node in nodes]
    return {
        "nodes": nodes,
        "query": random.choice([*names, None]),
        "evidence": evidence,
        "order": random.sample(names, random.randint(0, len(names))),
    }


def brute_force(input, fixed):
    values, found = {node["name"]: node["values"] for node in input["nodes"]}, 0
    for combination in product(*values.values()):
        world = dict(zip(values, combination, strict=True))
        if all(world[name] == value for name, value in fixed):
            entries = []
            for node in input["nodes"]:
                rows = dict(zip(product(*(values[name] for name in node["parents"])), node["table"], strict=True))
                entries.append(
                    rows[tuple(world[name] for name in node["parents"])][node["values"].index(world[node["name"]])]
                )
            found += math.prod(map(Fraction, entries))
    return found


def test_both_exact_methods_agree_with_the_whole_joint_distribution():
    for seed in range(60):
        input = {**problem(Random(seed)), "method": ("elimination", "enumeration")[seed % 2]}
        evidence = brute_force(input, input["evidence"].items())
        if not evidence:
            with pytest.raises(steptrace.InputError, match="probability 0"):
                steptrace.run("bayes-net", input)
            continue
        result = (
            assert_sound("bayes-net", input)["result"]
            if seed < 12
            else steptrace.run("bayes-net", input, detail="answer").result
        )
        assert result["evidence_probability"]["exact"] == str(evidence)
        assert (result["posterior"] is None) == (input["query"] is None)
        for value, found in (result["posterior"] or {}).items():
            assert found["exact"] == str(
                brute_force(input, [*input["evidence"].items(), (input["query"], value)]) / evidence
            )


@pytest.mark.parametrize("method", ["rejection", "likelihood-weighting", "gibbs"])
def test_sampling_comes_close(method):
    input = {**algorithm("bayes-net").example(), "method": method, "samples": 3000}
    result = result_of("bayes-net", input)
    assert result["exact_posterior"]["true"] == pytest.approx(0.1082 / 0.2778)
    assert result["posterior"]["true"] == pytest.approx(0.389, abs=0.06)
    assert result["evidence_probability"] == pytest.approx(0.2778, abs=0.03)


def test_samples_can_be_given():
    weighted = {**ASKED, "method": "likelihood-weighting", "samples": [{"Flu": "T"}, {"Flu": "F"}, {"Flu": "F"}]}
    assert assert_sound("bayes-net", weighted)["result"]["posterior"]["true"]["exact"] == "3/5"
    rejected = {**ASKED, "method": "rejection", "samples": [[True, True], [False, True], [True, False], [False, True]]}
    assert assert_sound("bayes-net", rejected)["result"]["posterior"]["true"]["exact"] == "1/3"
    assert assert_sound("bayes-net", {**rejected, "samples": [[True, False]]})["result"]["posterior"] is None


@pytest.mark.parametrize(
    ("more", "words"),
    [
        ({"nodes": [{**FLU[1], "name": "Flu", "parents": ["Fever"]}, FLU[1]]}, "Flu → Fever → Flu is a cycle"),
        ({"nodes": [FLU[0], {**FLU[1], "table": [[0.9, 0.1], [0.3, 0.8]]}]}, r"“Fever” \(Flu=false\) adds up to 1.1"),
        ({"nodes": [FLU[0], {**FLU[1], "table": [[0.9, 0.1]]}]}, "has 1 row, but needs 2"),
        ({"nodes": [FLU[0], FLU[0]]}, "twice"),
        ({"evidence": {"Fever": "high"}}, "no value of Fever"),
        ({"method": "gibbs", "query": None}, "needs a query"),
        ({"method": "likelihood-weighting", "samples": [[True, False]]}, "disagrees with the evidence"),
    ],
)
def test_refusals(more, words):
    with pytest.raises(steptrace.InputError, match=words):
        steptrace.run("bayes-net", {**ASKED, **more})


def test_a_column_of_probabilities_stands_for_a_table():
    nodes = [{"name": "Flu", "table": [0.2]}, {**FLU[1], "table": [0.9, 0.3]}]
    assert assert_sound("bayes-net", {**ASKED, "nodes": nodes})["result"]["posterior"]["true"]["exact"] == "3/7"


def test_a_lone_probability_is_a_table():
    found = result_of("bayes-net", {"nodes": [{"name": "A", "table": "1/4"}], "query": "A"})
    assert found["posterior"] == {"true": 0.25, "false": 0.75}
