"""The functions that `import steptrace` offers."""

from collections.abc import Iterator, Mapping
from os import PathLike
from typing import Any

from steptrace.inputs.native import as_json
from steptrace.inputs.validation import validate
from steptrace.model import Trace
from steptrace.trace import registry
from steptrace.trace.collect import flatten
from steptrace.trace.options import Options
from steptrace.trace.records import TraceRecord
from steptrace.trace.solve import problem_of, solve
from steptrace.trace.step import Step
lazy from steptrace.inputs import files


def trace_record(id: str, input: Any, options: Options) -> TraceRecord:
    """The JSON form of the trace of a JSON input."""
    algorithm = registry.algorithm(id)
    return solve(id, algorithm, problem_of(algorithm, input), options).trace


def run(id: str, input: Mapping[str, Any], **options: Any) -> Trace:
    """Works a problem. The options are `detail`, `decimals` and `math`. Raises `InputError`.

    A table may also be a `pathlib.Path`, a pandas or Polars frame or a NumPy array. A string is never a path.
    """
    input = as_json(registry.algorithm(id).problem, input)
    return Trace.of(trace_record(id, input, validate(Options, options)))


def steps(id: str, input: Mapping[str, Any]) -> Iterator[Step]:
    """The Step records, lazily and with no repeat left out. A section's heading follows its substeps."""
    algorithm = registry.algorithm(id)
    return flatten(algorithm.work(problem_of(algorithm, as_json(algorithm.problem, input))))


def read_table(path: str | PathLike[str], header: bool | None = None, decimal: str | None = None) -> dict[str, Any]:
    """The table in a CSV, TSV, xlsx, ARFF, Markdown or JSON file, ready to be an input's `data`.

    `header` overrules the guess at whether there is one. `decimal`, "point" or "comma", settles what 1,234 means.
    """
    return files.read_table(path, header, decimal)
