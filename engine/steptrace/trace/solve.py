"""From an input to the JSON form of its trace."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

import numpy as np

from steptrace.errors import InputError, quoted, suggestion
from steptrace.inputs.problem import Problem
from steptrace.inputs.validation import validate
from steptrace.maths.style import STYLE, Style
from steptrace.trace.algorithm import Algorithm
from steptrace.trace.collect import collect
from steptrace.trace.flow import answer
from steptrace.trace.options import Options
from steptrace.trace.records import FORMAT, Convention, TraceRecord
from steptrace.trace.write import Writer
from steptrace.version import __version__


class Solution(NamedTuple):
    trace: TraceRecord
    result: Any
    writer: Writer
    """Knows the terms behind each line, which marking needs."""


def problem_of(algorithm: Algorithm[Any, Any], input: Any) -> Any:
    problem: Problem = validate(algorithm.problem, input)
    if problem.wording:
        fields = [field.alias or name for name, field in algorithm.problem.model_fields.items()]
        for part, what, known in (("steps", "kind of step", algorithm.kinds), ("symbols", "input", fields)):
            for name in getattr(problem.wording, part):
                if name not in known:
                    raise InputError(
                        f"there is no {what} {quoted(name)}. {suggestion(name, known)}", "wording", part, name
                    )
    return problem


@contextmanager
def styled(style: Style) -> Iterator[None]:
    """Overflow in a column gives infinities, which traces explain, and not warnings."""
    token = STYLE.set(style)
    try:
        with np.errstate(all="ignore"):
            yield
    finally:
        STYLE.reset(token)


def solve(id: str, algorithm: Algorithm[Any, Any], problem: Problem, options: Options) -> Solution:
    wording = problem.wording
    style = options.style(wording)
    writer = Writer(style, wording.steps if wording else {}, substeps=options.detail == "full")
    with styled(style):
        work = algorithm.work(problem)
        nodes, result = ([], answer(work)) if options.detail == "answer" else collect(work)
        steps, views = writer.write(nodes)
        choices = (*problem.reading(), *algorithm.conventions(problem, result))
        conventions: list[Convention] = [{"name": name, "text": text} for name, text in choices]
        trace: TraceRecord = {
            "format": FORMAT,
            "engine": __version__,
            "algorithm": id,
            "title": (wording and wording.title) or algorithm.title,
            "input": problem.model_dump(mode="json"),
            "conventions": conventions,
            "views": views,
            "steps": steps,
            "result": result.facts(),
            "summary": algorithm.conclusion(problem, result),
        }
    return Solution(trace, result, writer)
