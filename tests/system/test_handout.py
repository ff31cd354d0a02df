"""Handouts compile, with nothing off the page. ALL_HANDOUTS=1 sets every step of every stored trace."""

import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from steptrace.render.tex import handout
from steptrace.render.tex.prose import SIGNS
from steptrace.trace.records import every_step
from tests.render.traces import awkward, example, gallery, line, made, table

TRACES = sorted((Path(__file__).parents[2] / "traces").glob("*/*.json"))

pytestmark = pytest.mark.skipif(
    not (shutil.which("xelatex") and shutil.which("pdflatex")) and not os.environ.get("CI"), reason="needs TeX"
)


def compiled(engine, bodies, folder):
    """The log."""
    (folder / "handout.tex").write_text(handout.document("\n\n".join(bodies)), encoding="utf-8")
    command = [engine, "-interaction=batchmode", "-halt-on-error", "-no-shell-escape", "handout.tex"]
    done = subprocess.run(command, cwd=folder, capture_output=True, check=False)
    log = (folder / "handout.log").read_text(encoding="utf-8", errors="replace")
    assert done.returncode == 0, log[-2000:]
    assert re.findall(r"^(?:Overfull|Missing character).*\n.*", log, re.MULTILINE) == []
    assert (folder / "handout.pdf").stat().st_size
    return log


def long_working():
    sums = ["+".join([term] * count) for term, count in (("0.125", 60), (r"\frac{1}{3}", 50), ("10.5", 18))]
    matrix = r" \\ ".join([" & ".join(["-0.125"] * 14)] * 3)
    latex = [sums[0], rf"\exp\left({sums[1]}\right)", rf"\frac{{{sums[2]}}}{{2}}", rf"\sqrt{{{sums[0]}}}"]
    latex += [rf"\begin{{bmatrix}}{matrix}\end{{bmatrix}}", rf"\text{{{'W' * 200}}}", r"\input{missing}"]
    return made(lines=[line(sums[0], latex=f"x = {each} = 1") for each in latex], text="W" * 200 + " " + "中" * 90)


def novel_steps(traces):
    """Each step that has a letter or a command that no earlier one has, with no picture unless that has one too."""
    seen = set()
    for trace in traces:
        for step in every_step(trace["steps"]):
            views = [trace["views"][frame["view"]] for frame in step["frames"]]
            words, pictures = (
                set(re.findall(r"\\\\[a-zA-Z]+|[^ -~]", json.dumps(part, ensure_ascii=False)))
                for part in ([step["title"], step["text"], step["calculations"]], [step["frames"], views])
            )
            if not seen >= words | pictures:
                frames = step["frames"] if pictures - words - seen else []
                seen |= words | pictures
                yield {**trace, "conventions": [], "steps": [{**step, "frames": frames, "steps": []}]}


@pytest.mark.parametrize("engine", ["xelatex", "pdflatex"])
def test_awkward_text_long_working_and_every_mark(engine, tmp_path):
    tall = made(table(*((str(n), "x") for n in range(50))), text=" ".join(SIGNS) + " Ελλάδα שלום עולם مرحبا 🙂 ħ")
    traces = [awkward(), long_working(), tall, *(gallery() if engine == "xelatex" else ())]
    compiled(engine, map(handout.body, traces), tmp_path)
    if engine == "xelatex" and shutil.which("pdftotext") and "Noto Sans Devanagari" in _fonts():
        text = subprocess.run(["pdftotext", "handout.pdf", "-"], cwd=tmp_path, capture_output=True, check=True).stdout
        assert all(word in text.decode() for word in ("top 50%", "a_b", "R&D", "k$", "Привет", "ह"))


def _fonts():
    return subprocess.run(["fc-list"], capture_output=True, text=True, check=True).stdout


def test_the_stored_traces(tmp_path):
    traces = [example("knn"), *(json.loads(path.read_bytes()) for path in TRACES)]
    if not os.environ.get("ALL_HANDOUTS"):
        traces = [traces[0], *novel_steps(traces)]
    compiled("pdflatex", map(handout.body, traces), tmp_path)
