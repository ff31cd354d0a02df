"""Keeps small requests from waiting for heavy ones.

Nobody can tell what a problem costs without working it. So a job gets a few milliseconds in the server process, then
starts again in the quick lane, and then in the heavy lane, where it has low priority and a deadline.
"""

import asyncio
import os
import pickle
import signal
import sys
from asyncio.subprocess import PIPE, Process
from collections.abc import Callable
from contextlib import suppress

from steptrace_api.server import allowance
from steptrace_api.server.metrics import ABANDONED, JOBS, PENDING
from steptrace_api.server.replies import Reply, problem
from steptrace_api.server.settings import Settings
from steptrace_api.server.worker import LENGTH, framed

type Work = Callable[[], Reply]

INLINE_BYTES = 32_000
"""A longer body could spend more than its allowance in one call to C, which no signal interrupts."""
QUICK_BYTES = 256_000
_ONE_THREAD = dict.fromkeys(("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS"), "1")
_STOPPED_WHILE_STARTING = (-signal.SIGTERM, -signal.SIGINT)
"""Once it has started, a worker ignores these signals. They were meant for the server, which is finishing its work."""
BUSY = "the server is busy with other large problems. Try again shortly"


class Lane:
    """Worker processes, started when they are first needed, behind a bounded queue."""

    def __init__(self, name: str, workers: int, queue: int, niceness: int, settings: Settings) -> None:
        self.name = name
        self.pending = 0
        self._room = workers + queue
        self._deadline = settings.deadline_seconds
        self._arguments = [str(niceness), str(settings.memory_mb), str(self._deadline)]
        self._slots = asyncio.Semaphore(workers)
        self._idle: list[Process] = []

    async def run(self, job: Work, seconds: float | None = None) -> Reply | None:
        """None if the job needs more CPU seconds than it was given. Cancelling ends work that has no such bound."""
        if self.pending >= self._room:
            return self._give_up("full", BUSY)
        self.pending += 1
        try:
            with PENDING.labels(self.name).track_inprogress():
                return await self._in_turn(job, seconds)
        except asyncio.CancelledError:
            ABANDONED.labels("left").inc()
            raise
        finally:
            self.pending -= 1

    async def _in_turn(self, job: Work, seconds: float | None) -> Reply | None:
        try:
            async with asyncio.timeout(self._deadline):
                await self._slots.acquire()
        except TimeoutError:
            return self._give_up("full", BUSY)
        JOBS.labels(self.name).inc()
        try:
            if seconds is None:
                return await self._timed(job, seconds)
            # A new worker costs more than the rest of a quick job, and those in the queue would wait for it.
            work = asyncio.create_task(self._timed(job, seconds))
            try:
                return await asyncio.shield(work)
            finally:
                await work
        finally:
            self._slots.release()

    async def _timed(self, job: Work, seconds: float | None) -> Reply | None:
        try:
            async with asyncio.timeout(self._deadline):
                return await self._exchange(framed((job, seconds)))
        except TimeoutError:
            limit = f"the server's limit of {self._deadline:g} s"
            return self._give_up("deadline", f"this took longer than {limit}. Make it smaller, or try again later")
        except EOFError, OSError:
            return self._give_up("died", "the process that was working on this stopped. Try again")

    async def _exchange(self, message: bytes) -> Reply | None:
        worker = await self._worker()
        assert worker.stdin and worker.stdout
        try:
            worker.stdin.write(message)
            (length,) = LENGTH.unpack(await worker.stdout.readexactly(LENGTH.size))
            reply: Reply | None = pickle.loads(await worker.stdout.readexactly(length))
        except BaseException as error:
            await _end(worker)
            if isinstance(error, EOFError | ConnectionError) and worker.returncode in _STOPPED_WHILE_STARTING:
                return await self._exchange(message)
            raise
        if reply is not None and reply.status == 503:
            ABANDONED.labels("memory").inc()
            await _end(worker)
        else:
            self._idle.append(worker)
        return reply

    async def _worker(self) -> Process:
        while self._idle:
            worker = self._idle.pop()
            if worker.returncode is None:
                return worker
            await _end(worker)
        # Warnings can quote a user's data, and -P keeps the current folder off the import path.
        command = [sys.executable, "-P", "-W", "ignore", "-m", "steptrace_api.server.worker", *self._arguments]
        return await asyncio.create_subprocess_exec(*command, stdin=PIPE, stdout=PIPE, env=os.environ | _ONE_THREAD)

    def _give_up(self, reason: str, detail: str) -> Reply:
        ABANDONED.labels(reason).inc()
        return problem(503, detail)

    async def close(self) -> None:
        while self._idle:
            await _end(self._idle.pop())


async def _end(worker: Process) -> None:
    with suppress(ProcessLookupError):
        worker.kill()
    assert worker.stdin and worker.stdout
    worker.stdin.close()
    await worker.stdout.read()  # A process has not ended, for asyncio, until its pipes are empty.
    await worker.wait()


class Lanes:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._inline = JOBS.labels("inline")
        self.quick = Lane("quick", settings.quick_workers, settings.quick_queue, settings.niceness // 2, settings)
        self.heavy = Lane("heavy", settings.heavy_workers, settings.heavy_queue, settings.niceness, settings)

    def at_once(self, job: Work, size: int) -> Reply | None:
        """The reply, if the server process can make it without keeping others waiting."""
        seconds = self._settings.inline_seconds
        if seconds == float("inf"):
            return job()
        if not seconds or size > INLINE_BYTES or not allowance.possible():
            return None
        self._inline.inc()
        return allowance.within(seconds, job)

    async def apart(self, job: Work, size: int) -> Reply:
        """The reply, from another process."""
        seconds = self._settings.quick_seconds
        reply = await self.quick.run(job, seconds) if seconds and size <= QUICK_BYTES else None
        reply = reply or await self.heavy.run(job)
        assert reply is not None
        return reply

    async def close(self) -> None:
        await self.quick.close()
        await self.heavy.close()
