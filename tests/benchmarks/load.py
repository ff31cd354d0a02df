"""A bounded load test on loopback: `python -m tests.benchmarks.load`. Needs wrk, and Linux.

It starts its own servers, and prints ratios from this one run. Run it on a machine that is otherwise idle.
"""

import http.client
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from contextlib import contextmanager
from itertools import count
from pathlib import Path

import click
from litestar import Litestar, get

from steptrace.trace import registry
from tests.api.servers import descendants, serving, state
from tests.samples import sample

MARK = "@@"
"""Stands in each problem's title. A fresh request puts a new number there, so that no cache can answer it."""
PANELS = ("knn", "naive-bayes")
_RUNS = count()
_FINE = (200, 499)
"""499: wrk leaves with requests in flight."""
_SCRIPT = """
local file, fresh, problems, sent = os.getenv("PROBLEMS"), os.getenv("FRESH"), {}, 0
function init() -- Until now, wrk has no Host header to send.
  for line in io.lines(file) do
    local method, path, before, after = line:match("^(%S+) (%S+) (.-)@@(.*)$")
    local fixed = wrk.format(method, path, nil, method == "POST" and before .. after or nil)
    problems[#problems + 1] = {path = path, before = before, after = after, fixed = fixed}
  end
end
function request()
  sent = sent + 1
  local problem = problems[sent % #problems + 1]
  if fresh == "" then return problem.fixed end
  return wrk.format("POST", problem.path, nil, problem.before .. fresh .. sent .. problem.after)
end
function done(summary)
  local e = summary.errors
  print(summary.requests, summary.duration / 1e6, e.connect + e.read + e.write + e.status + e.timeout)
end
"""


def bare_app():
    @get("/")
    async def fixed() -> dict[str, str]:
        return {"status": "ok"}

    return Litestar([fixed], logging_config=None, openapi_config=None)


def line(id, input, query=""):
    return f"POST /v1/traces/{id}{query} {json.dumps({**input, 'wording': {'title': MARK}})}"


@contextmanager
def loading(server, lines, seconds, fresh=False, connections=300):
    """Runs wrk during the block. Afterwards the dict holds its requests, rate and errors."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "problems").write_text("\n".join(lines))
        Path(folder, "script.lua").write_text(_SCRIPT)
        command = f"wrk -t1 -c{connections} -d{seconds}s --timeout 60s -s script.lua {server.url}".split()
        environment = os.environ | {"PROBLEMS": "problems", "FRESH": f"{next(_RUNS)}-" if fresh else ""}
        with subprocess.Popen(command, cwd=folder, env=environment, stdout=subprocess.PIPE, text=True) as wrk:
            found = {}
            yield found
            requests, taken, errors = map(float, wrk.communicate()[0].splitlines()[-1].split())
    found.update(requests=int(requests), rate=requests / taken, errors=int(errors))


def load(*arguments, **options):
    with loading(*arguments, **options) as found:
        return found


def latencies(server, problem, seconds):
    """Of one student's fresh requests, one after another."""
    connection, (_, path, body) = http.client.HTTPConnection(server.url.removeprefix("http://")), problem.split(" ", 2)
    times, end = [], time.perf_counter() + seconds
    while (started := time.perf_counter()) < end:
        connection.request("POST", path, body.replace(MARK, str(started)))
        response = connection.getresponse()
        response.read()
        assert response.status == 200
        times.append(time.perf_counter() - started)
    connection.close()
    return times


def resident_mb(server):
    pids = [server.process.pid, *descendants(server.process.pid)]
    return sum(int(fields[21]) for fields in map(state, pids) if fields) * os.sysconf("SC_PAGE_SIZE") / 2**20


def rates(server, panels, seconds):
    """Fresh problems are generated ones for the panels' algorithms, so their numbers differ as well as their titles."""
    os.environ["PYTHONPATH"] = str(Path(__file__).parents[2])
    problems = [(id, sample(id, seed)) for seed in range(1000) for id in PANELS]
    loads = {
        "fresh traces (goal 15%)": ([line(*each) for each in problems], True),
        "fresh answers with no steps": ([line(*each, "?detail=answer") for each in problems], True),
        "repeated traces (goal 70%)": (panels, False),
    }
    with serving(
        (sys.executable, "-m", "uvicorn", "--factory", "--no-access-log", "tests.benchmarks.load:bare_app")
    ) as bare:
        rounds = [
            (
                load(bare, [f"GET / {MARK}"], seconds),
                *(load(server, lines, seconds, fresh) for lines, fresh in loads.values()),
            )
            for _ in range(3)
        ]
    assert not any(each[0]["errors"] for each in rounds), "the bare route failed, so it is no measure"
    print(f"a bare route: {statistics.median(each[0]['rate'] for each in rounds):,.0f} requests a second")
    for place, name in enumerate(loads, 1):
        ratios = sorted(each[place]["rate"] / each[0]["rate"] for each in rounds)
        errors = sum(each[place]["errors"] for each in rounds)
        print(f"{name}: {ratios[1]:.1%} of a bare route's rate ({ratios[0]:.1%} to {ratios[2]:.1%}), {errors} errors")


def isolation(server, panel, seconds):
    idle = latencies(server, panel, seconds)
    with loading(server, [line("knn", sample("knn", size=10_000))], seconds + 3, True, connections=4) as heavy:
        time.sleep(2)
        busy = latencies(server, panel, seconds)
    quiet, loaded = (statistics.quantiles(each, n=100)[98] / statistics.median(idle) for each in (idle, busy))
    print(
        f"with four heavy requests in flight: p99 is {loaded:.1f}× the idle median (goal 5×; idle p99 {quiet:.1f}×), "
        f"{heavy['requests']} heavy answered, {heavy['errors']} errors"
    )


def memory(server, panels, requests):
    """From the end of the first burst, by when the cache has filled."""
    load(server, panels, 5, True)
    sizes, sent, errors = [resident_mb(server)], 0, 0
    while sent < requests:
        burst = load(server, panels, 5, True)
        assert burst["requests"]
        sent, errors = sent + burst["requests"], errors + burst["errors"]
        sizes.append(resident_mb(server))
    growth = f"{sizes[-1] / sizes[0]:.2f}× ({sizes[0]:.0f} MB at first)"
    print(f"memory over {sent:,} fresh requests: {growth}, {errors} errors")


@click.command()
@click.option("--seconds", default=5, help="The length of each burst.")
@click.option("--requests", default=100_000, help="How many requests to watch memory over.")
def main(seconds, requests):
    panels = [line(id, registry.algorithm(id).example()) for id in PANELS]
    with serving() as server:
        load(server, panels, 1, True)
        rates(server, panels, seconds)
        isolation(server, panels[1], seconds)
        memory(server, panels, requests)
        problems = [line(id, sample(id, seed)) for seed in range(3) for id in registry.families()]
        varied = load(server, problems, 3 * seconds, True)
        print(f"300 connections, every algorithm: {varied['requests']:,} requests, {varied['errors']} errors")
        logged = [json.loads(each) for each in server.log().splitlines()]
        failed = Counter((each["algorithm"], each["status"]) for each in logged if each.get("status", 200) not in _FINE)
        for (id, status), times in failed.items():
            print(f"  {id}: {times} × {status}")


if __name__ == "__main__":
    main()
