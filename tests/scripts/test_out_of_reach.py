"""A script is run only by `steptrace python` and `steptrace.trace_script`."""

import json
import re
from pathlib import Path

import pytest
from click.testing import CliRunner
from litestar.testing import TestClient

import steptrace
import steptrace_api
from steptrace_api.app import create_app
from steptrace_api.cli import main
from steptrace_api.server.settings import Settings


@pytest.fixture(scope="module")
def traced(tmp_path_factory):
    """The trace of a script that leaves a file behind whenever it runs."""
    folder = tmp_path_factory.mktemp("script")
    script, mark = folder / "marks.py", folder / "ran"
    script.write_text(f"open({str(mark)!r}, 'w').close()")
    trace = steptrace.trace_script(script)
    mark.unlink()
    return trace, script, mark


@pytest.fixture
def input(traced):
    trace, script, mark = traced
    yield {**trace.input, "file": str(script)}
    assert not mark.exists()


def test_not_by_the_library(input):
    for way in (steptrace.run, steptrace.steps, steptrace.questions):
        with pytest.raises(steptrace.InputError, match="no algorithm"):
            way("python", input)


def test_not_by_a_route(input):
    with TestClient(create_app(Settings(inline_seconds=float("inf"), access_log=False, niceness=0))) as client:
        replies = [client.post(f"/v1/{route}/python", json=input) for route in ("traces", "questions", "checks")]
        replies += [
            client.get(f"/{route}/python", params={"input": json.dumps(input)})
            for route in ("v1/traces", "v1/problems")
        ]
    assert {reply.status_code for reply in replies} == {404}


def test_not_by_a_problem_file_nor_by_verify(input, traced, tmp_path):
    (tmp_path / "course").mkdir()
    (tmp_path / "course" / "one.json").write_text(json.dumps({"algorithm": "python", "input": input}))
    (tmp_path / "trace.json").write_text(json.dumps({**traced[0].record(), "input": input}))
    built = CliRunner().invoke(main, ["build", str(tmp_path / "course"), "-o", str(tmp_path / "site")])
    assert built.exit_code == 1 and "cannot run a script" in built.output
    assert "never run again" in CliRunner().invoke(main, ["verify", str(tmp_path / "trace.json")]).output


def test_only_the_command_and_the_export_mention_the_tracer():
    users = {
        path.relative_to(root.parent).as_posix()
        for root in (Path(steptrace.__file__).parent, Path(steptrace_api.__file__).parent)
        for path in root.rglob("*.py")
        if path.parent.name != "scripts"
        and re.search(r"trace_script|import.*\bscripts\b|scripts\S* import", path.read_text("utf-8"))
    }
    assert users == {"steptrace/__init__.py", "steptrace_api/cli/python.py"}


def test_the_list_mentions_it_as_a_command():
    assert "steptrace python FILE" in CliRunner().invoke(main, ["list"]).stderr
