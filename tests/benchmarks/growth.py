"""How time, memory and the trace grow with ten times the input: `python -m tests.benchmarks.growth [ID...]`."""

import sys
import time
import timeit
import tracemalloc

from pydantic_core import to_json

from steptrace.library import trace_record
from steptrace.trace import registry
from steptrace.trace.options import Options
from tests.samples import IRIS, LARGE, sample


def cost(id, size):
    """CPU seconds, peak bytes and the bytes of the trace."""
    input = sample(id, size=size)

    def work():
        return to_json(trace_record(id, input, Options()))

    seconds = min(timeit.repeat(work, timer=time.process_time, number=1, repeat=3))
    tracemalloc.start()
    length = len(work())
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return seconds, peak, length


def main(ids):
    print(f"{'':28}{'time':>8}{'memory':>8}{'trace':>8}   at ten times the usual size")
    for id in ids:
        usual, large = cost(id, IRIS), cost(id, LARGE)
        ratios = "".join(f"{after / before:7.1f}×" for before, after in zip(usual, large, strict=True))
        print(f"{id:28}{ratios}   peak {large[1] / 1e6:.1f} MB, trace {large[2] / 1e3:,.0f} kB")


if __name__ == "__main__":
    main(sys.argv[1:] or registry.families())
