"""Our own parsers, on damaged text: each gives a value or an InputError, and nothing else.

Formulas and slices are fields of problems, so test_contract.py damages those.
"""

import json
from contextlib import suppress
from fractions import Fraction
from pathlib import Path
from random import Random

import pytest

import steptrace
from steptrace import InputError
from steptrace.inputs.files import table_from_bytes
from steptrace.inputs.json_text import read_json
from steptrace.maths.parse import typed
from steptrace.render.formats import FORMATS, render
from steptrace.stored import stored_record
from steptrace.trace import registry
from steptrace.verify import verify
from tests.api.damage import ROUNDS, damaged, garbled

NUMBERS = ["0.1", "-12/7", "85%", "sqrt(10)", "2√2", "1e-5", "1,234.5", "3 1/2"]
TABLES = [
    'a,b,c\n1,"x, y",2.5\n3,z,?\n',
    "sep=;\na;b\r\n1,5;20%\r\n2,5;30%\r\n",
    "| a | b |\n|---|--:|\n| 1 | x |\n| 2 | y |\n",
    "@relation r\n@attribute a numeric\n@attribute b {x,'y z'}\n@data\n1,x\n{0 2,1 'y z'}\n",
    '[{"a": 1, "b": "x"}, {"a": 2.5, "b": null}]',
]
TRACES = sorted((Path(__file__).parents[1] / "fixtures/traces").glob("*.json"))


def texts(sound, count):
    random = Random(0)
    return [garbled(random.choice(sound), random) for _ in range(count * ROUNDS)]


def test_numbers():
    compared = 0
    for text in texts(NUMBERS, 3000):
        with suppress(ValueError, ZeroDivisionError):
            read = typed(text)
            if "e" not in text:
                assert read.f == pytest.approx(float(Fraction(text)), rel=1e-15), text
                compared += 1
    assert compared > 50


def test_json():
    for text in texts(['{"a": [1, 2.5, -3e2, "x\\"[", {"b": null}], "c": true}'], 2000):
        with suppress(InputError):
            assert type(read_json(text)) is type(json.loads(text)), text


def test_tables():
    read = 0
    for text in texts(TABLES, 500):
        with suppress(InputError):
            table = table_from_bytes(text.encode())
            assert {len(row) for row in table["rows"]} == {len(table["columns"])}, text
            json.dumps(table, allow_nan=False)
            read += 1
    assert read > 100


def test_typed_answers():
    input = registry.algorithm("knn").example("regression")
    ids = ["result/prediction", "result/neighbours"]
    for text in texts([*NUMBERS, "9^9^9^9", "(1 + 2)/3", "1, 2, 3", "2^-1 * 10**3"], 150):
        marks = steptrace.check("knn", input, dict.fromkeys(ids, text))["marks"]
        assert all(marks[id]["feedback"] for id in ids), text


@pytest.mark.parametrize("path", TRACES, ids=lambda path: path.stem)
def test_stored_traces(path):
    random, sound = Random(path.stem), steptrace.load(path).record()
    for _ in range(8 * ROUNDS):
        name = random.choice(["steps", "steps", "views", "views", "result", "input"])
        with suppress(InputError):
            trace = stored_record(json.dumps(sound | damaged({name: sound[name]}, random)).encode())
            assert all(verify(trace).faults)
            assert render(trace, random.choice(FORMATS)).text


def test_the_largest_number_can_be_a_label():
    trace = steptrace.run("knn", {"data": [[1, 1e100], [5, 2]], "query": [1], "k": 1})
    assert trace.result["prediction"] == "1e+100"
