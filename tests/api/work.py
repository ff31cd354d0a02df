"""Jobs that misbehave on purpose. Workers import this module, so it stays light."""

import os
from time import thread_time

from steptrace_api.server.replies import Reply


def pid():
    return Reply(str(os.getpid()).encode())


def spin(seconds):
    end = thread_time() + seconds
    while thread_time() < end:
        pass
    return pid()


def stall(note):
    """Says which process it is, then makes one call to C that no signal handler can interrupt."""
    note.write_text(str(os.getpid()))
    sum(range(10**12))


def hoard():
    return Reply(bytes(len(bytearray(600 * 2**20)) % 7))


def die():
    os._exit(1)


def panic():
    raise BaseException("private")


def fail():
    raise KeyError("private")
