"""Works machine-learning and AI algorithms step by step, exactly, on your own data."""

from typing import TYPE_CHECKING

from steptrace.errors import InputError
from steptrace.library import read_table, run, steps
from steptrace.model import Trace
from steptrace.stored import load
from steptrace.version import __version__

if TYPE_CHECKING:
    from steptrace.practice.library import check, problem, questions
    from steptrace.scripts import trace_script
else:

    def __getattr__(name: str) -> object:
        """Practice and the tracer of scripts are imported when they are first used."""
        if name == "trace_script":
            from steptrace.scripts import trace_script

            return trace_script
        if name not in ("check", "problem", "questions"):
            raise AttributeError(f"module 'steptrace' has no attribute {name!r}")
        from steptrace.practice import library

        return getattr(library, name)


__all__ = [
    "InputError",
    "Trace",
    "__version__",
    "check",
    "load",
    "problem",
    "questions",
    "read_table",
    "run",
    "steps",
    "trace_script",
]
