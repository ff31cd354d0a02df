"""The server against the published OpenAPI file."""

import json
from functools import cache
from pathlib import Path
from random import Random

import jsonschema_rs
import pytest
import schemathesis
from hypothesis import HealthCheck, Phase, given, settings
from schemathesis import GenerationMode

from steptrace.trace import registry
from steptrace_api.catalogue import PUBLISHED
from tests.api.damage import ROUNDS, damaged
from tests.api.servers import serving
from tests.samples import sample

OPENAPI = json.loads((PUBLISHED / "openapi.json").read_bytes())
SCHEMAS = OPENAPI["components"]["schemas"]


def _reachable(schema, found):
    if isinstance(schema, dict) and isinstance(schema.get("$ref"), str):
        name = schema["$ref"].rpartition("/")[2]
        if name not in found:
            found[name] = SCHEMAS[name]
            _reachable(found[name], found)
    for each in schema.values() if isinstance(schema, dict) else schema if isinstance(schema, list) else ():
        _reachable(each, found)
    return found


@cache
def validator(id):
    schema = OPENAPI["paths"][f"/v1/traces/{id}"]["post"]["responses"]["200"]["content"]["application/json"]["schema"]
    return jsonschema_rs.Draft202012Validator({**schema, "components": {"schemas": _reachable(schema, {})}})


def faults(id, response):
    """What is outside the contract, in a trace or a refusal."""
    if response.status_code != 200:
        return [] if response.status_code == 422 and response.json()["errors"] else [response.text]
    trace = json.loads(response.content, parse_constant=pytest.fail)
    return [f"{error.instance_path}: {error.message[:300]}" for error in validator(id).iter_errors(trace)]


def test_the_schema_types_the_result_and_the_facts(client):
    trace = client.get("/v1/traces/knn").json()
    assert validator("knn").is_valid(trace)
    assert not validator("knn").is_valid(trace | {"result": trace["result"] | {"neighbours": 3}})
    assert not validator("knn").is_valid(trace | {"steps": [trace["steps"][0] | {"facts": trace["steps"][1]["facts"]}]})
    general = jsonschema_rs.validator_for(json.loads((PUBLISHED / "trace.schema.json").read_bytes()))
    assert general.is_valid(trace) and not general.is_valid(trace | {"views": {"a": {"kind": "plot"}}})


@pytest.mark.parametrize("id", registry.families())
def test_sound_problems_give_traces_within_the_schema(client, id):
    for input in [*registry.algorithm(id).examples.values(), *(sample(id, seed) for seed in range(ROUNDS))]:
        response = client.post(f"/v1/traces/{id}", json=input)
        assert response.status_code == 200 and not faults(id, response), json.dumps(input)


@pytest.mark.parametrize("id", registry.families())
def test_damaged_problems_give_a_trace_or_a_refusal(client, id):
    random, algorithm = Random(id), registry.algorithm(id)
    whole = [algorithm.problem.model_validate(each).model_dump(mode="json") for each in algorithm.examples.values()]
    for _ in range(10 * ROUNDS):
        input = damaged(random.choice([*whole, *algorithm.examples.values()]), random)
        assert not faults(id, client.post(f"/v1/traces/{id}?math=latex,mathml,expression", json=input)), json.dumps(
            input
        )


@pytest.fixture(scope="module")
def url():
    with serving(inline_seconds=5, niceness=0, access_log=False) as server:
        yield server.url


@pytest.fixture(scope="module")
def api():
    config = schemathesis.Config.from_path(Path(__file__).parents[2] / "schemathesis.toml")
    return schemathesis.openapi.from_dict(OPENAPI, config=config)


@pytest.mark.parametrize("path", OPENAPI["paths"])
def test_schemathesis(api, url, path):
    for method in OPENAPI["paths"][path].keys() & {"get", "post"}:
        operation = api[path][method]
        cases = operation.as_strategy(GenerationMode.POSITIVE) | operation.as_strategy(GenerationMode.NEGATIVE)

        @settings(
            max_examples=3 * ROUNDS,
            derandomize=True,
            database=None,
            deadline=None,
            phases=[Phase.generate],
            suppress_health_check=list(HealthCheck),
        )
        @given(cases)
        def check(case):
            case.call_and_validate(base_url=url, timeout=120)

        check()
