"""From an input to a format, in the same way over HTTP and on the command line."""

from typing import Any

from steptrace.library import trace_record
from steptrace.trace.options import ALL_MATH, Options
from steptrace.trace.records import TraceRecord
lazy from steptrace.render.formats import Rendered, render


def trace_for(id: str, input: Any, options: Options, format: str) -> TraceRecord:
    """The trace, with the notations that this format is drawn from."""
    if format not in ("json", "text"):
        options = options.model_copy(update={"math": ALL_MATH})
    return trace_record(id, input, options)


def rendered(trace: TraceRecord, format: str, step: str | None) -> Rendered:
    return render(trace, format, step)
