"""Every file in traces/, and the player as a file."""

import gzip
import json
import subprocess

from steptrace.trace.records import every_step
from tests.browser.support import HERE, PLAYER, TRACE_FILES, traced


def inspected(page, files):
    page.evaluate(
        "document.body.append(Object.assign(document.createElement('input'), {type: 'file', multiple: true}))"
    )
    page.set_input_files("input", files)
    return page.eval_on_selector("input", (HERE / "inspect.js").read_text(encoding="utf-8"))


def test_every_trace_plays_from_disk_the_same_both_ways_with_clear_labels(offline):
    found = inspected(offline, TRACE_FILES)
    assert not found["faults"], "\n".join(found["faults"])
    assert found["steps"] > found["files"] == len(TRACE_FILES) > 0
    assert found["pictures"] > 0


def test_the_inspection_notices_bad_labels(offline, tmp_path):
    trace = traced("knn")
    first, second, third = [mark for mark in trace["views"]["plot"]["marks"] if mark["type"] == "label"][:3]
    second.update({field: first[field] for field in ("x", "y", "dx", "dy")})
    third["dx"] = 400
    (tmp_path / "bad.json").write_text(json.dumps(trace))
    faults = inspected(offline, [tmp_path / "bad.json"])["faults"]
    assert f'knn/bad.json step 1: "{first["text"]}" overlaps "{second["text"]}"' in faults
    assert f'knn/bad.json step 1: "{third["text"]}" is clipped' in faults


def test_all_latex_passes_katex(tools):
    steps = [step for path in TRACE_FILES for step in every_step(json.loads(path.read_bytes())["steps"])]
    formulas = sorted({line["latex"] for step in steps for line in step["calculations"]})
    script = """
        const katex = require("katex");
        const refused = (latex) => {
          try { katex.renderToString(latex, {output: "mathml", strict: "ignore"}); } catch { return true; }
        };
        console.log(JSON.stringify(JSON.parse(require("fs").readFileSync(0, "utf8")).filter(refused)));
    """
    broken = r"\text{a_b}"
    done = subprocess.run(
        ["node", "-e", script],
        cwd=HERE,
        input=json.dumps([*formulas, broken]).encode(),
        capture_output=True,
        check=True,
    )
    assert formulas
    assert json.loads(done.stdout) == [broken]


def test_the_player_agrees_with_the_published_types(tools):
    done = subprocess.run([tools / ".bin/tsc", "-p", HERE], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


def test_the_player_is_under_25_kb_gzipped():
    assert len(gzip.compress(PLAYER.read_bytes(), compresslevel=6)) < 25_000
