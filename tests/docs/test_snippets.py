"""The manual's quick snippets, and where each of the others is run."""

import ast
import json
import re
from contextlib import suppress

import pytest

import steptrace
from steptrace.courses import trace_of
from steptrace.trace import registry
from steptrace.trace.records import every_step
from tests.api.servers import serving, until
from tests.docs.pages import ROOT, SET_UP, SNIPPETS, furnish, snippets

HERE = {"python", "json", "yaml"}
IN_A_SHELL = {"sh", "console", "command"}  # tests/system/test_manual.py
IN_A_BROWSER = {"html", "css", "js", "ts"}  # tests/browser/test_manual.py, which also builds the YAML for MkDocs


def test_every_snippet_has_a_way_to_run():
    others = [(each.page, each.language) for each in SNIPPETS if each.language not in HERE | IN_A_SHELL | IN_A_BROWSER]
    # A diagram, and the configuration that tests/system/test_nginx.py runs.
    assert others == [("docs/architecture.md", "text"), ("docs/deployment.md", "nginx")]


def test_ci_runs_the_test_line_of_the_readme():
    _, line = SET_UP.text.splitlines()
    assert f"\ncheck '{line}'\n" in (ROOT / ".ci/run").read_text()


def execute(code):
    """A literal in the comment after an expression is its value."""
    names, lines = {}, code.splitlines()
    for statement in ast.parse(code).body:
        if not isinstance(statement, ast.Expr):
            exec(ast.unparse(statement), names)
            continue
        value = eval(ast.unparse(statement), names)
        with suppress(SyntaxError, ValueError):
            assert value == ast.literal_eval(lines[statement.end_lineno - 1].partition("  # ")[2])


@pytest.mark.parametrize("snippet", snippets("python"), ids=str)
def test_python(snippet, tmp_path, monkeypatch):
    monkeypatch.chdir(furnish(tmp_path))
    execute(snippet.runnable())


def test_a_wrong_value_in_a_comment_is_noticed():
    execute("n = 1\nn + 1  # 2\nn  # just words")
    with pytest.raises(AssertionError):
        execute("n = 1\nn + 1  # 3")


@pytest.mark.parametrize("snippet", [each for each in snippets("yaml") if each.heading != "MkDocs"], ids=str)
def test_problem_file(snippet, tmp_path):
    path = furnish(tmp_path) / "panel.yaml"
    path.write_text(snippet.text, encoding="utf-8")
    trace = trace_of(path)
    assert trace["steps"] and f"title: {trace['title']}\n" in snippet.text
    assert [each["id"] for each in trace.get("questions", ())] == re.findall(r"ask: (\S+)", snippet.text)


def log_line(server, shown):
    server.client.get("/v1/traces/knn")
    logged = json.loads(until(lambda: re.search(r'.*"algorithm":"knn".*"status":200.*\n', server.log()))[0])
    return logged | {name: shown[name] for name in ("time", "bytes", "ms") if logged[name] > 0}


def refusal(server, _):
    return server.client.post("/v1/traces/knn", json=registry.algorithm("knn").example() | {"k": 9}).json()


def calculation(_, shown):
    trace = steptrace.run("naive-bayes", registry.algorithm("naive-bayes").example(), math="latex,expression")
    lines = [line for step in every_step(json.loads(trace.model_dump_json())["steps"]) for line in step["calculations"]]
    return next(line for line in lines if line["id"] == shown["id"])


REAL_OUTPUT = {"Logs and metrics": log_line, "Errors": refusal, "Steps": calculation}


@pytest.fixture(scope="module")
def server():
    with serving(inline_seconds=5) as server:
        yield server


@pytest.mark.parametrize("snippet", snippets("json"), ids=str)
def test_json(snippet, server):
    shown = json.loads(snippet.text)
    assert REAL_OUTPUT[snippet.heading](server, shown) == shown
