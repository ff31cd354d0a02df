"""Every command in the manual, in a shell."""

import os
import re
import shlex
import subprocess

import pytest

from tests.api.servers import STEPTRACE, serving
from tests.docs.pages import ROOT, SET_UP, furnish, snippets

COMMANDS = {each.text: each for each in snippets("sh", "command") if each != SET_UP}.values()


@pytest.fixture(scope="module")
def server():
    with serving(niceness=0, access_log=False) as server:
        yield server


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """With `.venv/bin` on the path, and a curl that fails when the server refuses."""
    (tmp_path / ".curlrc").write_text('fail-with-body\nnoproxy = "*"\n')
    monkeypatch.setenv("CURL_HOME", str(tmp_path))
    monkeypatch.setenv("PATH", str(STEPTRACE.parent), prepend=os.pathsep)
    return furnish(tmp_path)


def shell(line, folder):
    command = ["bash", "-o", "pipefail", "-c", line]
    pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    return subprocess.run(command, cwd=folder, encoding="utf-8", errors="replace", timeout=900, **pipes)


def assert_serves(server):
    assert "<step-trace" in server.client.get("/").text
    assert server.client.post("/v1/traces/svm-margin", json={"w": [6, 8]}).json()["result"]["margin"]["exact"] == "1/5"


@pytest.mark.parametrize("snippet", COMMANDS, ids=str)
def test_commands_succeed(snippet, server, folder):
    for line in snippet.runnable(server.url).splitlines():
        if line.startswith("steptrace serve"):
            with serving(shlex.split(line.removesuffix("&"), comments=True)) as started:
                assert_serves(started)
            continue
        done = shell(line, folder)
        assert done.returncode == 0, f"{line}\n{done.stdout[-3000:]}"
        written = [folder / name for name in re.findall(r"(?<!curl) (?:-o|>) (\S+)", line)]
        assert all(path.stat().st_size for path in written) and (written or done.stdout or "--check" in line), line


@pytest.mark.parametrize("snippet", snippets("console"), ids=str)
def test_commands_print_what_is_shown(snippet, server, folder):
    """Three dots stand for lines that are left out."""
    before, *sessions = re.split(r"^\$ ", snippet.runnable(server.url), flags=re.MULTILINE)
    assert sessions and not before
    for session in sessions:
        line, _, shown = session.partition("\n")
        done = shell(line, folder)
        assert re.fullmatch(".+".join(map(re.escape, shown.split("...\n"))), done.stdout, re.DOTALL), done.stdout
        assert done.returncode == ("Error: " in shown)


def test_the_first_line_of_the_readme_serves_from_a_fresh_clone(tmp_path):
    subprocess.run(["git", "clone", "--quiet", ROOT, tmp_path / "clone"], check=True)
    set_up, _, serve = SET_UP.text.splitlines()[0].rpartition(" && ")
    # Nothing of this environment is kept but what pip needs to reach its index.
    kept = [f"{name}={value}" for name, value in os.environ.items() if re.search(r"(?i)^(PIP_|HOME$)|_proxy$", name)]
    path = os.pathsep.join(each for each in os.get_exec_path() if each != str(STEPTRACE.parent))
    empty = ["env", "-i", "-C", tmp_path / "clone", f"PATH={path}", *kept]
    subprocess.run([*empty, "bash", "-c", set_up], check=True)
    with serving([*empty, *shlex.split(serve)]) as server:
        assert_serves(server)
