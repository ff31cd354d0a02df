"""Logs, as a JSON object to a line. They never hold a path, a query, a body or the message of an exception."""

import logging
import sys
import time
import traceback
from typing import Any

from pydantic_core import to_json


def log(level: str, event: str, **fields: Any) -> None:
    """Written directly, since the logging module would cost more than a remembered reply does."""
    line = to_json({"time": round(time.time(), 3), "level": level, "event": event, **fields})
    sys.stderr.write(line.decode() + "\n")


def log_fault(error: BaseException) -> None:
    """Its type and its place. Its message may quote the user's data."""
    frames = traceback.walk_tb(error.__traceback__)
    stack = [f"{frame.f_globals.get('__name__')}:{line} {frame.f_code.co_name}" for frame, line in frames]
    log("error", "fault", type=type(error).__name__, stack=stack[-30:])


class _Handler(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        if record.exc_info and record.exc_info[1]:
            log_fault(record.exc_info[1])
        else:
            # Only uvicorn's messages are known to leave requests out.
            message = record.getMessage() if record.name == "uvicorn.error" else f"{record.module}:{record.lineno}"
            log(record.levelname.lower(), record.name.partition(".")[0], message=message)


def _log_unraisable(event: sys.UnraisableHookArgs) -> None:
    """Abandoned work can fail as it is cleared away. Python's own report would print its message and its objects."""
    log("info", "clean-up", type=event.exc_type.__name__)


def log_to_stderr() -> None:
    """Sends what libraries log, and their warnings, the same way."""
    logging.basicConfig(level=logging.WARNING, handlers=[_Handler()], force=True)
    logging.getLogger("uvicorn.error").setLevel(logging.INFO)
    logging.captureWarnings(True)
    sys.unraisablehook = _log_unraisable
