import asyncio
import gc
import importlib
import os
import signal
import sys
from contextlib import suppress
from functools import partial
from pathlib import Path

import pytest
from lark import Lark

from steptrace_api.server import allowance
from steptrace_api.server.jobs import Job, link
from steptrace_api.server.lanes import Lanes
from steptrace_api.server.settings import Settings
from tests.api import work
from tests.api.servers import state

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="reads /proc, and needs Linux's cap on memory")


@pytest.fixture(autouse=True)
def workers_can_import_the_jobs(monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parents[2]))


def with_lanes(scenario, **settings):
    async def main():
        lanes = Lanes(Settings(**{"niceness": 0, "heavy_workers": 1, **settings}))
        try:
            await scenario(lanes)
        finally:
            await lanes.close()

    asyncio.run(main())


async def stalled(lane, note):
    task = asyncio.create_task(lane.run(partial(work.stall, note)))
    while not (note.exists() and note.read_text()):
        assert not task.done(), task.result()
        await asyncio.sleep(0.01)
    return task, int(note.read_text())


@pytest.mark.skipif(not allowance.possible(), reason="signals reach only the main thread")
class TestAllowance:
    def test_short_work_finishes_and_long_work_is_abandoned(self):
        assert allowance.within(5, lambda: 7) == 7
        assert allowance.within(0.005, partial(work.spin, 5)) is None
        assert signal.getitimer(signal.ITIMER_REAL) == (0, 0) and gc.isenabled()

    def test_errors_are_the_works_own(self):
        with pytest.raises(KeyError):
            allowance.within(5, work.fail)

    def test_a_value_is_not_trusted_once_an_interruption_was_swallowed(self):
        def stubborn():
            with suppress(BaseException):
                work.spin(5)
            return "half done"

        assert allowance.within(0.005, stubborn) is None

    def test_an_abandoned_trace_leaves_nothing_behind(self):
        job, other = Job(link, "naive-bayes"), Job(link, "naive-bayes", b"decimals=6&math=mathml")
        before, abandoned = job(), 0
        for tenths in range(1, 30):
            abandoned += allowance.within(tenths / 20_000, other) is None
            assert job() == before
        assert abandoned

    def test_an_import_is_never_interrupted(self, tmp_path, monkeypatch):
        (tmp_path / "slow_to_import.py").write_text("from tests.api.work import spin\nspin(0.1)\nDONE = True")
        monkeypatch.syspath_prepend(tmp_path)
        allowance.within(0.02, lambda: importlib.import_module("slow_to_import"))
        assert sys.modules.pop("slow_to_import").DONE

    def test_building_a_parser_is_never_interrupted(self):
        """Otherwise it would never be built in the server process, and every formula would go to a worker."""
        rules = "\n".join(f'r{n}: "w{n}" r{n + 1} | "end{n}"' for n in range(150))
        built = []
        allowance.within(0.01, lambda: built.append(Lark(f'start: r0\n{rules}\nr150: "."', parser="lalr")))
        assert built


def test_heavy_work_holds_up_only_heavy_work(tmp_path):
    async def scenario(lanes):
        quick = (await lanes.apart(work.pid, 0)).body
        heavy = (await lanes.apart(partial(work.spin, 0.2), 0)).body
        assert heavy != quick
        running, pid = await stalled(lanes.heavy, tmp_path / "pid")
        waiting = asyncio.create_task(lanes.heavy.run(work.pid))
        await asyncio.sleep(0)
        assert (await lanes.apart(work.pid, 0)).body == quick
        full = await lanes.apart(work.pid, 1_000_000)
        assert full.status == 503 and b"busy" in full.body
        running.cancel()
        assert (await waiting).status == 200
        assert state(pid) is None and lanes.heavy.pending == 0

    with_lanes(scenario, heavy_queue=1, quick_seconds=0.05)


def test_a_client_that_leaves_does_not_cost_the_quick_lane_its_worker():
    async def scenario(lanes):
        before = await lanes.quick.run(work.pid, 5)
        left = asyncio.create_task(lanes.quick.run(partial(work.spin, 0.05), 5))
        await asyncio.sleep(0.01)
        left.cancel()
        assert await lanes.quick.run(work.pid, 5) == before and lanes.quick.pending == 0

    with_lanes(scenario, quick_workers=1)


@pytest.mark.parametrize("ending", [signal.SIGTERM, signal.SIGINT])
def test_a_signal_to_every_process_does_not_fail_the_job_of_a_worker_that_is_starting(ending, monkeypatch):
    started, start = [], asyncio.create_subprocess_exec

    async def signalled(*command, **options):
        started.append(await start(*command, **options))
        if len(started) == 1:
            os.kill(started[0].pid, ending)
        return started[-1]

    async def scenario(lanes):
        assert (await lanes.heavy.run(work.pid)).status == 200

    monkeypatch.setattr(asyncio, "create_subprocess_exec", signalled)
    with_lanes(scenario)


def test_a_deadline_ends_the_process(tmp_path):
    async def scenario(lanes):
        pid = int((await lanes.heavy.run(work.pid)).body)
        lanes.heavy._deadline = 0.2
        late = await lanes.heavy.run(partial(work.stall, tmp_path / "pid"))
        assert late.status == 503 and b"limit of 0.2 s" in late.body
        assert state(pid) is None

    with_lanes(scenario)


def test_a_failure_costs_one_request(capfd):
    async def scenario(lanes):
        replies = [await lanes.heavy.run(job) for job in (work.fail, work.hoard, work.die, work.panic, work.pid)]
        assert [reply.status for reply in replies] == [500, 503, 503, 500, 200]
        assert b"limit of 500 MB" in replies[1].body and b"stopped" in replies[2].body

    with_lanes(scenario, memory_mb=500)
    logs = capfd.readouterr().err
    assert '"type":"KeyError"' in logs and "private" not in logs
