"""The routes of the API. Each names its job."""

import asyncio
from collections.abc import Callable
from typing import Any

from litestar import Request, Response, get, post, route
from prometheus_client import CONTENT_TYPE_LATEST

from steptrace import __version__
from steptrace.errors import InputError
from steptrace_api.server import jobs
from steptrace_api.server.answers import CLIENT_LEFT, RETRY_SECONDS
from steptrace_api.server.jobs import Job
from steptrace_api.server.lanes import Lanes
from steptrace_api.server.metrics import exposition
from steptrace_api.server.replies import Reply, json_reply

AnyRequest = Request[Any, Any, Any]


def accepts_gzip(request: AnyRequest) -> bool:
    """Front has read the client's own header, and passes on this alone or nothing."""
    return request.headers.get("accept-encoding") == "gzip"


def response_of(request: AnyRequest, reply: Reply) -> Response[bytes]:
    headers = {}
    if reply.etag:
        headers = {"etag": reply.etag, "cache-control": f"public, max-age={request.app.state.settings.max_age_seconds}"}
    if reply.gzipped:
        headers["content-encoding"] = "gzip"
    if reply.status == 503:
        headers["retry-after"] = str(RETRY_SECONDS)
    return Response(reply.body, status_code=reply.status, media_type=reply.media_type, headers=headers)


async def _unless_client_leaves(request: AnyRequest, work: asyncio.Task[Reply]) -> Reply:
    leaving = asyncio.ensure_future(request.receive())
    try:
        await asyncio.wait([work, leaving], return_when=asyncio.FIRST_COMPLETED)
        if work.done():
            return work.result()
        work.cancel()
        await asyncio.wait([work])  # Its place is free only once its worker has ended.
        return Reply(b"", status=CLIENT_LEFT)
    finally:
        work.cancel()
        leaving.cancel()


async def answer(request: AnyRequest, work: Callable[[Job], Reply], confined: bool = False) -> Response[bytes]:
    """Does a job in the lane that it needs. A `confined` one never runs without a cap on its memory."""
    lanes: Lanes = request.app.state.lanes
    body = await request.body()
    id, query = request.path_params.get("id", ""), request.scope["query_string"]
    job = Job(work, id, query, body, tagged=request.method == "GET", compress=accepts_gzip(request))
    reply = None if confined else lanes.at_once(job, len(body))
    reply = reply or await _unless_client_leaves(request, asyncio.create_task(lanes.apart(job, len(body))))
    return response_of(request, reply)


@get("/v1/algorithms")
async def algorithms(request: AnyRequest) -> Response[bytes]:
    return await answer(request, jobs.algorithms)


@get("/v1/algorithms/{id:str}")
async def description(request: AnyRequest) -> Response[bytes]:
    return await answer(request, jobs.description)


@route("/v1/traces/{id:str}", http_method=["GET", "POST"])
async def trace(request: AnyRequest) -> Response[bytes]:
    return await answer(request, jobs.link if request.method == "GET" else jobs.trace)


@post("/v1/questions/{id:str}")
async def questions(request: AnyRequest) -> Response[bytes]:
    return await answer(request, jobs.questions)


@post("/v1/checks/{id:str}")
async def check(request: AnyRequest) -> Response[bytes]:
    return await answer(request, jobs.check)


@get("/v1/problems/{id:str}")
async def problem(request: AnyRequest) -> Response[bytes]:
    return await answer(request, jobs.problem)


@post("/v1/tables")
async def table(request: AnyRequest) -> Response[bytes]:
    if request.content_type[0] == "multipart/form-data":  # Its boundaries would be read as rows.
        raise InputError("send the file's own bytes and not a form, as curl's --data-binary @FILE does")
    return await answer(request, jobs.table, confined=True)


@get("/openapi.json")
async def contract(request: AnyRequest) -> Response[bytes]:
    return await answer(request, jobs.contract)


@get("/health")
async def health(request: AnyRequest) -> Response[bytes]:
    return response_of(request, json_reply({"status": "ok", "version": __version__}))


@get("/metrics")
async def metrics() -> Response[bytes]:
    return Response(exposition(), headers={"content-type": CONTENT_TYPE_LATEST})


ROUTES = [algorithms, description, trace, questions, check, problem, table, contract, health, metrics]
