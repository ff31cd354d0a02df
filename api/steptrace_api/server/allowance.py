"""Gives a function a little CPU time, and abandons it if that is not enough."""

import gc
import signal
import threading
from collections.abc import Callable
from contextvars import copy_context
from time import thread_time
from types import FrameType

_TICK = 0.002
_SETTING_UP = ("importlib.", "pydantic._internal._mock_val_ser", "pydantic._internal._generate_schema")


class _Spent(BaseException):
    """Not an Exception, so that the work does not take it for an error of its own."""


def _setting_up(frame: FrameType | None) -> bool:
    """An import, or the building of a validator or a parser, happens once. Interrupted, it is left broken or undone."""
    while frame is not None and frame.f_code is not within.__code__:
        if frame.f_globals.get("__name__", "").startswith(_SETTING_UP) or frame.f_code.co_qualname == "Lark.__init__":
            return True
        frame = frame.f_back
    return False


def possible() -> bool:
    """Only a main thread gets signals, and Windows has no timer that sends them."""
    return hasattr(signal, "setitimer") and threading.current_thread() is threading.main_thread()


def within[T](seconds: float, function: Callable[[], T]) -> T | None:
    """The function's value, or None if it needs more CPU time. Time spent waiting for the processor is not counted."""
    end, running, spent = thread_time() + seconds, True, False

    def tick(_: int, frame: FrameType | None) -> None:
        nonlocal end, spent
        if not running or thread_time() < end:
            return
        if _setting_up(frame):
            end = thread_time() + seconds
            return
        # Code in between may swallow this, so it is raised again shortly, and the value is not trusted.
        spent, end = True, thread_time() + _TICK
        raise _Spent

    collecting, handler = gc.isenabled(), signal.signal(signal.SIGALRM, tick)
    gc.disable()  # A full collection is not the function's doing.
    try:
        try:
            signal.setitimer(signal.ITIMER_REAL, min(seconds, 0.01), _TICK)
            value = copy_context().run(function)
        finally:
            running = False
        return None if spent else value
    except BaseException:
        if spent:
            return None
        raise
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, signal.SIG_DFL if handler is None else handler)
        if collecting:
            gc.enable()
