"""A process that does jobs one at a time: `python -m steptrace_api.server.worker NICENESS MEMORY_MB DEADLINE`."""

import faulthandler
import os
import pickle
import signal
import struct
import sys
from collections.abc import Callable
from typing import Any

from steptrace_api.server import allowance
from steptrace_api.server.logs import log_fault, log_to_stderr
from steptrace_api.server.replies import FAULT, Reply, problem

LENGTH = struct.Struct("!Q")
_GRACE_SECONDS = 2


def framed(message: Any) -> bytes:
    """Only the server and its own workers write to these pipes."""
    data = pickle.dumps(message)
    return LENGTH.pack(len(data)) + data


def _confine(niceness: int, memory_mb: int) -> None:
    if sys.platform != "win32":
        os.nice(niceness)
    if sys.platform == "linux":
        import resource

        _, ceiling = resource.getrlimit(resource.RLIMIT_DATA)
        cap = memory_mb * 2**20
        resource.setrlimit(resource.RLIMIT_DATA, (cap if ceiling < 0 else min(cap, ceiling), ceiling))


def _attempt(job: Callable[[], Reply], seconds: float | None, memory_mb: int) -> Reply | None:
    try:
        return allowance.within(seconds, job) if seconds and allowance.possible() else job()
    except MemoryError:
        pass  # The traceback holds the memory until this block ends.
    except BaseException as error:  # A panic in a compiled library is no Exception, and its message may quote data.
        log_fault(error)
        return FAULT
    return problem(503, f"this needs more than the server's limit of {memory_mb:,} MB of memory. Make it smaller")


def main(niceness: int, memory_mb: int, deadline: float) -> None:
    # A signal to the whole process group must not cut short what the server is finishing.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    jobs, replies, sys.stdout = sys.stdin.buffer, sys.stdout.buffer, sys.stderr
    log_to_stderr()
    _confine(niceness, memory_mb)
    while header := jobs.read(LENGTH.size):
        # If the server itself is killed, nobody else is left to end this work.
        faulthandler.dump_traceback_later(deadline + _GRACE_SECONDS, exit=True)
        job, seconds = pickle.loads(jobs.read(*LENGTH.unpack(header)))
        replies.write(framed(_attempt(job, seconds, memory_mb)))
        replies.flush()
        faulthandler.cancel_dump_traceback_later()


if __name__ == "__main__":
    main(int(sys.argv[1]), int(sys.argv[2]), float(sys.argv[3]))
