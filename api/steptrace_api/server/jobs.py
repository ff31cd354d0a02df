"""The work behind each route: bytes in and bytes out, with no state, so that it can start again in another process."""

from collections.abc import Callable
from dataclasses import dataclass

import steptrace
from steptrace.errors import InputError
from steptrace.inputs.json_text import read_json
from steptrace.inputs.validation import validate
from steptrace.trace import registry
from steptrace_api import catalogue
from steptrace_api.formats import rendered, trace_for
from steptrace_api.server.queries import LinkQuery, NoQuery, ProblemQuery, TableQuery, TraceQuery, read_query
from steptrace_api.server.replies import Reply, json_reply, refusal
lazy from steptrace.inputs.files import table_from_bytes
lazy from steptrace.practice.records import CheckRequest, QuestionsRequest


@dataclass(slots=True)
class Job:
    work: Callable[[Job], Reply]
    id: str = ""
    query: bytes = b""
    body: bytes = b""
    tagged: bool = False
    compress: bool = False

    def __call__(self) -> Reply:
        try:
            if self.id:
                registry.algorithm(self.id)
            return self.work(self).packed(self.tagged, self.compress)
        except InputError as error:
            return refusal(error)


def _traced(id: str, input: object, query: TraceQuery) -> Reply:
    trace = trace_for(id, input, query, query.format)
    if query.format == "json" and query.step is None:
        return json_reply(trace)
    shown = rendered(trace, query.format, query.step)
    return Reply(shown.text.encode(), shown.media_type)


def trace(job: Job) -> Reply:
    query = read_query(TraceQuery, job.query)
    return _traced(job.id, read_json(job.body), query)


def link(job: Job) -> Reply:
    query = read_query(LinkQuery, job.query)
    if query.input is None:
        return _traced(job.id, registry.algorithm(job.id).example(query.example), query)
    if query.example is not None:
        raise InputError("give input or example, not both", "example")
    return _traced(job.id, read_json(query.input), query)


def algorithms(job: Job) -> Reply:
    read_query(NoQuery, job.query)
    return json_reply(catalogue.catalogue())


def description(job: Job) -> Reply:
    read_query(NoQuery, job.query)
    return json_reply(catalogue.describe(job.id))


def contract(job: Job) -> Reply:
    return Reply((catalogue.PUBLISHED / "openapi.json").read_bytes())


def table(job: Job) -> Reply:
    return json_reply(table_from_bytes(job.body, **dict(read_query(TableQuery, job.query))))


def questions(job: Job) -> Reply:
    read_query(NoQuery, job.query)
    request = validate(QuestionsRequest, read_json(job.body))
    return json_reply({"questions": steptrace.questions(job.id, **dict(request))})


def check(job: Job) -> Reply:
    read_query(NoQuery, job.query)
    return json_reply(steptrace.check(job.id, **dict(validate(CheckRequest, read_json(job.body)))))


def problem(job: Job) -> Reply:
    return json_reply(steptrace.problem(job.id, seed=read_query(ProblemQuery, job.query).seed))
