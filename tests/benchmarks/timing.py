"""Paired timing on fresh input."""

import json
import statistics
import time
from random import Random

import steptrace
from tests.samples import TEXTBOOK, sample

_SEEDS = Random()


def fresh(id, size, count=None):
    """JSON texts of problems that no run has seen."""
    return [
        json.dumps(sample(id, _SEEDS.getrandbits(32), size)) for _ in range(count or (41 if size <= TEXTBOOK else 9))
    ]


def traced(id, **options):
    """JSON in to JSON out, through the public library."""
    return lambda text: steptrace.run(id, json.loads(text), **options).model_dump_json()


def paired(inputs, *works):
    """The median seconds of each work. They take turns on each input, and the first input only warms them up."""
    times = [[] for _ in works]
    for input in inputs:
        for work, own in zip(works, times, strict=True):
            start = time.perf_counter()
            work(input)
            own.append(time.perf_counter() - start)
    return [statistics.median(own[1:]) for own in times]


def heading(title, *columns):
    print(f"\n## {title}\n")
    row(*columns)
    row("---", *["---:"] * (len(columns) - 1))


def row(*cells):
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def ms(seconds):
    return f"{seconds * 1e3:,.{2 if seconds < 0.01 else 0}f}"


def times(ratio):
    return f"{ratio:.{2 if ratio < 10 else 0}f}×"
