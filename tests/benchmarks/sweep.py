"""Every algorithm through every way in, and every output."""

import json
import subprocess
import sys
import tracemalloc

import steptrace
from steptrace.render.formats import render
from steptrace.trace import registry
from tests import samples
from tests.api.servers import STEPTRACE, serving
from tests.benchmarks.peers import bare
from tests.benchmarks.timing import fresh, heading, ms, paired, row, times, traced
from tests.samples import IRIS, LARGE, TEXTBOOK

SIZES = (TEXTBOOK, IRIS, LARGE)


def _command(id):
    return lambda text: subprocess.run(
        [STEPTRACE, "run", id, "-", "--format", "json"], input=text, text=True, capture_output=True, check=True
    )


def _weighed(work, text):
    """Peak megabytes, and kilobytes of output."""
    tracemalloc.start()
    length = len(work(text).encode())
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return f"{peak / 1e6:.1f}", f"{length / 1e3:,.0f}"


def _example(id):
    text = json.dumps(registry.algorithm(id).example())
    return lambda _: traced(id)(text)


def algorithms(ids):
    heading(
        "Every algorithm, at textbook size / 150 rows / 1,500 rows",
        *(
            "",
            "example, in k-NN panels",
            "library, ms",
            "HTTP, ms",
            "command, ms",
            "peak, MB",
            "trace, kB",
            "against the bare answer",
        ),
    )
    with serving(cache_mb=0, access_log=False) as server:
        for id in ids:
            own, panel = paired(range(11), _example(id), _example("knn"))

            def posted(text, id=id):
                server.client.post(f"/v1/traces/{id}", content=text).raise_for_status()

            columns = []
            for size in SIZES:
                texts = fresh(id, size, 9 if size == TEXTBOOK else 4)
                peers = [bare(id)] if hasattr(samples.module(id), "peer") else []
                library, *peer = paired(texts, traced(id), *peers)
                (http,), (command,) = paired(texts, posted), paired(texts[:2], _command(id))
                versus = times(peer[0] / library) if peer else "–"
                columns.append((ms(library), ms(http), ms(command), *_weighed(traced(id), texts[0]), versus))
            row(f"`{id}`", f"{own / panel:.1f}", *map(" / ".join, zip(*columns, strict=True)))


def start_up():
    heading("Start-up", "", "ms", "share of importing `sklearn.neighbors`")
    commands = [[STEPTRACE, "run", "knn"], [sys.executable, "-c", "import sklearn.neighbors"]]
    ours, theirs = paired(
        range(8), *[lambda _, each=each: subprocess.run(each, capture_output=True, check=True) for each in commands]
    )
    row("`steptrace run knn`", ms(ours), f"{ours / theirs:.2f}")


def outputs():
    heading("Renderers and marking on `knn`, in ms", "", "textbook", "150 rows", "1,500 rows")
    inputs = [list(map(json.loads, fresh("knn", size, 7))) for size in SIZES]
    traces = [
        [steptrace.run("knn", input, math="latex,mathml,expression").record() for input in each] for each in inputs
    ]
    for format in ("text", "markdown", "latex", "html", "svg"):
        row(format, *(ms(*paired(each, lambda trace, format=format: render(trace, format))) for each in traces))
    row("questions", *(ms(*paired(each, lambda input: steptrace.questions("knn", input))) for each in inputs))
    wrong = {"result/prediction": "tie"}
    row("marking", *(ms(*paired(each, lambda input: steptrace.check("knn", input, wrong))) for each in inputs))
