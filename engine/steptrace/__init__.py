"""Works machine-learning and AI algorithms step by step, exactly, on your own data."""

from steptrace.errors import InputError
from steptrace.library import read_table, run, steps
from steptrace.model import Trace
from steptrace.stored import load
from steptrace.version import __version__
lazy from steptrace.practice.library import check, problem, questions
lazy from steptrace.scripts import trace_script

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
