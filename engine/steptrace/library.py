"""The functions that `import steptrace` offers."""

from collections.abc import Iterator, Mapping
from typing import Any

from steptrace.inputs.validation import validate
from steptrace.model import Trace
from steptrace.trace import registry
from steptrace.trace.collect import flatten
from steptrace.trace.options import Options
from steptrace.trace.records import TraceRecord
from steptrace.trace.solve import problem_of, solve
from steptrace.trace.step import Step


def trace_record(id: str, input: Any, options: Options) -> TraceRecord:
    """The JSON form of the trace of a JSON input."""
    algorithm = registry.algorithm(id)
    return solve(id, algorithm, problem_of(algorithm, input), options).trace


def run(id: str, input: Mapping[str, Any], **options: Any) -> Trace:
    """Works a problem. The options are `detail`, `decimals` and `math`. Raises `InputError`."""
    return Trace.of(trace_record(id, input, validate(Options, options)))


def steps(id: str, input: Mapping[str, Any]) -> Iterator[Step]:
    """Every Step record, lazily and with nothing folded. A section's heading follows its substeps."""
    algorithm = registry.algorithm(id)
    return flatten(algorithm.work(problem_of(algorithm, input)))
