"""The manual's snippets, the few changes that let them run in a test, and the files that they name."""

import json
import re
import shutil
from pathlib import Path
from typing import NamedTuple

from markdown_it import MarkdownIt

import steptrace
from steptrace.trace import registry

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]

SUBSTITUTIONS = {
    # Only the test's own server is called, and a new one listens on loopback.
    r"(http://)?(localhost|127\.0\.0\.1):8000|https://example\.org": "SERVER",
    r"--host 0\.0\.0\.0": "--host 127.0.0.1",
    # Nothing is written outside the scratch folder.
    r"/tmp/": "",
    r"steptrace_api\.generate( knn)?": "steptrace_api.generate --root . knn",
    # Long runs are shortened.
    r"FUZZ_ROUNDS=\d+ pytest -n auto tests/api": "FUZZ_ROUNDS=2 pytest -n 1 tests/api/test_contract.py -k impurity",
    r"STEPTRACE_SEEDS=\d+": "STEPTRACE_SEEDS=2",
    r"(tests/system/test_limits\.py)": r"\1 -k impurity",
    r"--max-examples \d+": "--max-examples 2 --include-path /v1/traces/impurity",
    r"(tests\.benchmarks\.load)": r"\1 --seconds 1 --requests 1",
    r"(-m tests\.benchmarks)(?!\.)[^#\n]*": r"\1 impurity ",
    # Placeholders, which only commands within a sentence have.
    r" \[--[^\]]*\]": "",
    r"\bID\b": "knn",
    r"\bNAME\b": "tied-vote",
    r"\bFILE\b": "lesson.py",
    r"\bDIR -o OUT\b": "docs/lesson -o site",
    r"^(steptrace (run|verify|python|table|describe|render|build|quiz|practise))$": r"\1 --help",
}


class Snippet(NamedTuple):
    page: str
    heading: str
    line: int
    language: str
    text: str

    def __str__(self):
        return f"{self.page}:{self.line}"

    def runnable(self, server=""):
        text = self.text
        for written, here in SUBSTITUTIONS.items():
            text = re.sub(written, here, text)
        assert not re.search(r"https?://|localhost", text), "a snippet may call only the test's own server"
        return text.replace("SERVER", server)


def tokens(page):
    return MarkdownIt().enable("table").parse(page.read_text(encoding="utf-8"))


def _snippets(page):
    """Blocks, and the commands within sentences, whose language is `command`."""
    name, heading, line, found = page.relative_to(ROOT).as_posix(), "", 0, tokens(page)
    for place, token in enumerate(found):
        line = token.map[0] + 1 if token.map else line
        if token.type == "heading_open":
            heading = found[place + 1].content
        if token.type in ("fence", "code_block"):
            yield Snippet(name, heading, line, token.info, token.content)
        for child in token.children or ():
            if child.type == "code_inline" and re.match(r"(steptrace|pytest|python -m) ", child.content):
                yield Snippet(name, heading, line, "command", child.content)


SNIPPETS = [snippet for page in PAGES for snippet in _snippets(page)]
SET_UP = next(snippet for snippet in SNIPPETS if snippet.page == "README.md" and "-m venv" in snippet.text)


def snippets(*languages):
    return [snippet for snippet in SNIPPETS if snippet.language in languages]


def furnish(folder):
    """Gives a scratch folder the reader's own files, and the parts of the checkout that snippets name."""
    edited = json.loads(steptrace.run("naive-bayes", registry.algorithm("naive-bayes").example()).model_dump_json())
    edited["result"]["prediction"] = "quiet"
    knn = registry.algorithm("knn").example()
    files = {
        "edited.json": json.dumps(edited),
        "heights.csv": "name;height\nAda;175,5\nBo;180\n",
        "iris.csv": "a,b,c,d,kind\n5.1,3.4,1.5,0.2,setosa\n4.9,3,1.4,0.2,setosa\n7,3.2,4.7,1.4,versicolor\n",
        "knn.json": steptrace.run("knn", knn, math="latex,mathml").model_dump_json(),
        "lesson.py": "import sys\ntotal = 0\nfor n in range(3):\n    total += n\nprint(total, sys.argv[1:])\n",
        "marks.csv": "study,sleep,result\n5,6,pass\n6,4,fail\n5,3,fail\n3,4,pass\n7,7,pass\n",
        "problem.json": json.dumps(knn),
    }
    for name, text in files.items():
        (folder / name).write_text(text, encoding="utf-8")
    for name in ("docs/lesson", "traces/knn"):
        shutil.copytree(ROOT / name, folder / name)
    for name in ("docs/lesson/library-days.csv", "pyproject.toml", "schemathesis.toml"):
        shutil.copy(ROOT / name, folder)
    (folder / "tests").symlink_to(ROOT / "tests")
    return folder
