"""From a problem file to its trace."""

from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from typing import Any

from steptrace.courses.checkpoints import checkpoints
from steptrace.courses.folder import Folder
from steptrace.courses.parts import joined
from steptrace.courses.records import PartsFile, ProblemFile
from steptrace.courses.steps import shown
from steptrace.errors import InputError
from steptrace.inputs.files import read_document
from steptrace.inputs.validation import validate
from steptrace.library import trace_record
from steptrace.practice.library import questions
from steptrace.trace import registry
from steptrace.trace.options import ALL_MATH, Options
from steptrace.trace.records import TraceRecord


def _single(document: Any, folder: Folder, options: Options) -> TraceRecord:
    problem = validate(ProblemFile, document)
    if problem.algorithm == "python":
        raise InputError("a problem file cannot run a script. Use steptrace python FILE", "algorithm")
    try:
        registry.algorithm(problem.algorithm)
    except InputError as error:
        raise error.within("algorithm") from None
    try:
        input = folder.filled(problem.input)
        trace = trace_record(problem.algorithm, input, options)
    except InputError as error:
        raise error.within("input") from None
    trace["title"] = problem.title or trace["title"]
    if problem.questions is True:
        trace["questions"] = questions(problem.algorithm, input)
    elif problem.questions:
        trace["questions"] = checkpoints(problem.questions, trace, input, folder)
    return shown(trace, problem.show) if problem.show else trace


def worked(document: Any, folder: Folder, options: Options | None = None) -> TraceRecord:
    options = options or validate(Options, {"math": ALL_MATH})
    if not isinstance(document, Mapping) or not {"algorithm", "input", "parts"} & set(document):
        raise InputError("this is not a problem file: it needs algorithm and input, or title and parts")
    if "parts" not in document:
        return _single(document, folder, options)
    file, parts = validate(PartsFile, document), []
    for place, part in enumerate(file.parts):
        try:
            parts.append(_single(part, folder, options))
        except InputError as error:
            faults = error.within("parts", place).errors
            raise InputError.of(
                [{**each, "message": f"part {place + 1}: {each['message']}"} for each in faults]
            ) from None
    return joined(file.title, parts)


def trace_of(problem: str | PathLike[str] | Mapping[str, Any], options: Options | None = None) -> TraceRecord:
    """The JSON form of the trace of a problem file, or of what one holds. Only a file can name a data file."""
    if not isinstance(problem, str | PathLike):
        return worked(problem, Folder(None), options)
    return worked(read_document(problem), Folder(Path(problem).parent), options)
