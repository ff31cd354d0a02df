"""Writes traces/ and openapi/, or checks that they are up to date: `python -m steptrace_api.generate`."""
