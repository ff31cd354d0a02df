"""Enormous values, on a server with caps on time and memory. A 503 means that a cap had to do a limit's job."""

import json
from contextlib import closing
from copy import deepcopy
from http.client import HTTPConnection

import pytest

from steptrace.trace import registry
from tests.api.damage import places
from tests.api.servers import serving

NUMBERS = [10**9, "1e-999999999", "9^9^9^9"]
FORMULAS = ["9^9^9^9", "x^999999999", "(" * 5000 + "x" + ")" * 5000, " & ".join(f"p{n}" for n in range(60))]


@pytest.fixture(scope="module")
def server():
    with serving(deadline_seconds=15, memory_mb=1024, niceness=0, access_log=False) as server:
        yield server


def enormous(value):
    if isinstance(value, str):
        return FORMULAS
    return NUMBERS if isinstance(value, int | float) and not isinstance(value, bool) else []


def variants(algorithm):
    """For each field, its first and its last value made enormous, and any list in it made very long."""
    tried = set()
    for example in algorithm.examples.values():
        whole = algorithm.problem.model_validate(example).model_dump(mode="json")
        for name in whole:
            kind = (name, type(whole[name]))
            if kind in tried:
                continue
            tried.add(kind)
            input = deepcopy(whole)
            inside = [(input, name), *places(input[name])]
            lists = [(holder, key) for holder, key in inside if isinstance(holder[key], list)]
            changes = [(holder, key, holder[key] * 20_000) for holder, key in lists[:2] if len(holder[key]) < 100]
            for holder, key in inside[:2] + inside[2:][-1:]:
                changes += [(holder, key, value) for value in enormous(holder[key])]
            for holder, key, value in changes:
                before, holder[key] = holder[key], value
                yield f"{name}: {key} = {value!r:.60}", json.dumps(input)
                holder[key] = before


@pytest.mark.parametrize("id", registry.families())
def test_an_enormous_value_is_worked_or_refused(server, id):
    statuses = {
        what: server.client.post(f"/v1/traces/{id}", content=body).status_code
        for what, body in variants(registry.algorithm(id))
    }
    assert statuses
    assert {what: status for what, status in statuses.items() if status not in (200, 413, 422)} == {}


def test_a_link_too_long_for_the_parser(server):
    with closing(HTTPConnection(server.url.removeprefix("http://"))) as connection:
        connection.request("GET", "/v1/traces/knn?input=" + "1" * 500_000)
        response = connection.getresponse()
        assert response.status == 414 and b"8,000 bytes" in response.read()


def test_a_tree_nested_5000_deep(server):
    response = server.client.post("/v1/traces/game-tree", content=f'{{"tree": {"[" * 5000}1{"]" * 5000}}}')
    assert response.status_code == 422 and "limit of 64 levels" in response.text
