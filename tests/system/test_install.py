"""The package as people install it: outside the checkout, with nothing but its own dependencies."""

import subprocess
import sys
from pathlib import Path

import pytest

from steptrace.trace import registry
from tests.api.servers import serving

CHECKOUT = Path(__file__).parents[2]


def call(*command, cwd):
    done = subprocess.run(command, cwd=cwd, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stderr[-3000:]
    return done.stdout


def wheel(folder):
    call(sys.executable, "-m", "pip", "wheel", "--no-deps", CHECKOUT, cwd=folder)
    return next(folder.glob("steptrace-*.whl"))


def git(_):
    return f"git+{CHECKOUT.as_uri()}"


@pytest.mark.parametrize("source", [wheel, git])
def test_it_serves_the_ten_library_days(source, tmp_path):
    call(sys.executable, "-m", "venv", "venv", cwd=tmp_path)
    programs = tmp_path / "venv/bin"
    call(programs / "pip", "install", source(tmp_path), cwd=tmp_path)
    assert "243/371 ≈ 0.655" in call(programs / "steptrace", "run", "naive-bayes", cwd=tmp_path)
    assert "serve" in call(programs / "steptrace", "--help", cwd=tmp_path)
    with serving((programs / "steptrace", "serve"), niceness=0) as server:
        trace = server.client.post("/v1/traces/naive-bayes", json=registry.algorithm("naive-bayes").example()).json()
        assert trace["result"]["posteriors"]["crowded"]["exact"] == "243/371"
        assert server.client.post("/v1/tables", content="a,b\n1,2").json()["rows"] == [[1, 2]]
        paths = ["/", "/embed/knn", "/player.js", "/docs/swagger-ui.css", "/openapi.json"]
        paths += [f"/v1/traces/knn?format={format}" for format in ("html", "latex", "svg")]
        paths += [f"/v1/traces/{each['id']}" for each in server.client.get("/v1/algorithms").json()]
        assert [path for path in paths if not server.client.get(path).is_success] == []
