"""Problem files, and the static site that a folder of them makes."""

from steptrace.courses.panel import trace_of
from steptrace.courses.site import build

__all__ = ["build", "trace_of"]
