import json
from dataclasses import replace

import pytest
from click.testing import CliRunner

from steptrace.differences import differences
from steptrace.trace import registry
from steptrace_api.generate.__main__ import main
from steptrace_api.generate.files import as_json


@pytest.fixture
def generate(tmp_path):
    return lambda *arguments: CliRunner().invoke(main, ["--root", str(tmp_path), *arguments])


def changed_knn(monkeypatch, **changes):
    real = registry.algorithm
    monkeypatch.setattr(registry, "algorithm", lambda id: replace(real(id), **changes) if id == "knn" else real(id))


def edit(path, change):
    trace = json.loads(path.read_bytes())
    change(trace)
    path.write_text(json.dumps(trace))


def test_only_floats_have_a_tolerance():
    assert not list(differences({"a": [0.1 + 0.2, 1]}, {"a": [0.3, 1.0]}))
    for stored, fresh in [
        (0.3, 0.30000001),
        ("1/3", "1/4"),
        (10**12, 10**12 + 1),
        (1, True),
        ([1], []),
        ({}, {"a": 1}),
    ]:
        assert len(list(differences(stored, fresh))) == 1


def test_files_read_back_as_they_were_written():
    value = {"a": [1, "x,\n  y", "[\n]", []], "b": [[1, 2], {"c": ["]"]}]}
    assert json.loads(as_json(value)) == value and "[1, 2]" in as_json(value)


def test_drift_is_found_and_mended(generate, tmp_path):
    assert "is missing" in generate("--check", "knn").stderr
    assert generate("knn").exit_code == generate("--check", "knn").exit_code == 0
    edit(tmp_path / "traces/knn/regression.json", lambda trace: trace["result"]["prediction"].update(exact="1/2"))
    (tmp_path / "traces/knn/old.json").write_text("{}")
    done = generate("--check", "knn")
    assert (
        done.exit_code == 1 and "/result/prediction/exact" in done.stderr and "old.json: belongs to no" in done.stderr
    )
    assert generate("knn").stdout.startswith("1 of ") and generate("--check", "knn").exit_code == 0


def test_a_chaotic_run_is_compared_up_to_its_first_chaotic_step(generate, tmp_path, monkeypatch):
    changed_knn(monkeypatch, chaotic=("vote", "prediction"))
    generate("knn")
    file = tmp_path / "traces/knn/eight-points.json"
    edit(file, lambda trace: (trace["result"].update(prediction="x"), trace["steps"][-1].update(text="x")))
    assert generate("--check", "knn").exit_code == 0
    edit(file, lambda trace: trace["steps"][0].update(text="x"))
    assert generate("--check", "knn").exit_code == 1


def test_a_broken_algorithm_is_named(generate, tmp_path, monkeypatch):
    changed_knn(monkeypatch, conclusion=lambda *_: 1 / 0)
    done = generate("knn", "naive-bayes")
    assert done.exit_code == 1 and "knn cannot be generated: ZeroDivisionError" in done.stderr
    assert [path.name for path in (tmp_path / "traces").iterdir()] == ["naive-bayes"]
