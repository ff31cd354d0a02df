"""Prometheus metrics. Every label comes from a fixed set, never from a request's text."""

import os

from prometheus_client import REGISTRY, CollectorRegistry, Counter, Gauge, Histogram, generate_latest, multiprocess

SHARED_FOLDER = "PROMETHEUS_MULTIPROC_DIR"
_SECONDS = (0.001, 0.005, 0.025, 0.1, 0.5, 2.5, 10, 30)

REQUESTS = Histogram("steptrace_request_seconds", "Time to answer.", ["route", "status"], buckets=_SECONDS)
REMEMBERED = Counter("steptrace_cache_hits", "Requests answered from the server's own cache.")
JOBS = Counter("steptrace_jobs", "Jobs started in each lane.", ["lane"])
PENDING = Gauge("steptrace_pending_jobs", "Jobs running or waiting.", ["lane"], multiprocess_mode="livesum")
ABANDONED = Counter("steptrace_abandoned_jobs", "Jobs given up: full, deadline, memory, died or left.", ["reason"])


def exposition() -> bytes:
    """With several server processes, the sum over all of them."""
    if SHARED_FOLDER not in os.environ:
        return generate_latest(REGISTRY)
    registry = CollectorRegistry()
    multiprocess.MultiProcessCollector(registry)  # type: ignore[no-untyped-call]
    return generate_latest(registry)
