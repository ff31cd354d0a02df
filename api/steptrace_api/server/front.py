"""What stands before the routes: limits on size, a cache of replies, conditional requests, logs and metrics.

It is plain ASGI, outside the router, so that a class that asks the same thing at once costs next to nothing.
"""

import asyncio
from collections.abc import Awaitable, Callable
from functools import cache
from time import perf_counter
from typing import Any, NamedTuple, TypeAlias

from cachetools import LRUCache

from steptrace import limits
from steptrace.trace import registry
from steptrace_api.server.lanes import QUICK_BYTES
from steptrace_api.server.logs import log
from steptrace_api.server.metrics import REMEMBERED, REQUESTS
from steptrace_api.server.queries import LINK_BYTES
from steptrace_api.server.replies import Reply, problem
from steptrace_api.server.settings import Settings

Message: TypeAlias = dict[str, Any]
Receive: TypeAlias = Callable[[], Awaitable[Message]]
Send: TypeAlias = Callable[[Message], Awaitable[None]]

CLIENT_LEFT = 499
_EVERYWHERE = {
    b"access-control-allow-origin": b"*",
    b"access-control-expose-headers": b"ETag, Retry-After",
    b"cache-control": b"no-store",
    b"x-content-type-options": b"nosniff",
    b"vary": b"Accept-Encoding",
}
"""On every answer that does not set its own. They are the same for any origin, so a cache can keep one copy."""
_OVERHEAD_BYTES = 2000
"""Roughly what Python spends on a remembered reply beside its bodies."""
_LONG_BODY = problem(413, f"the body is past the limit of {limits.BODY_BYTES:,} bytes")
_LONG_LINK = problem(414, f"the link is past the limit of {LINK_BYTES:,} bytes. Send the input in a POST")


class _Answer(NamedTuple):
    status: int
    headers: list[tuple[bytes, bytes]]
    body: bytes
    route: str = "other"
    algorithm: str | None = None
    size: int = 0

    def unless_held(self, tags: bytes) -> "_Answer":
        etag = dict(self.headers).get(b"etag")
        if self.status != 200 or etag is None or (tags != b"*" and etag.removeprefix(b"W/") not in tags):
            return self
        headers = [(name, value) for name, value in self.headers if not name.startswith(b"content-")]
        return self._replace(status=304, headers=headers, body=b"")


@cache
def _timer(route: str, status: int) -> Any:
    return REQUESTS.labels(route, status)


async def _body(receive: Receive, declared: bytes) -> bytes | Reply:
    if declared.isdigit() and (len(declared) > 20 or int(declared) > limits.BODY_BYTES):
        return _LONG_BODY
    body = bytearray()
    while True:
        message = await receive()
        if message["type"] == "http.disconnect":
            return Reply(b"", status=CLIENT_LEFT)
        body += message.get("body", b"")
        if len(body) > limits.BODY_BYTES:
            return _LONG_BODY
        if not message.get("more_body"):
            return bytes(body)


class Front:
    def __init__(self, app: Any, settings: Settings) -> None:
        self.app = app
        self._settings = settings
        self._kept: LRUCache[Any, _Answer] = LRUCache(settings.cache_mb * 2**20, getsizeof=lambda answer: answer.size)
        self._under_way: dict[Any, asyncio.Future[_Answer | None]] = {}

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        if scope["type"] != "http":
            await self.app(scope, receive, send)
            return
        started, method, headers = perf_counter(), scope["method"], dict(scope["headers"])
        answer = await self._answer(scope, headers, receive)
        if method in ("GET", "HEAD") and b"if-none-match" in headers:
            answer = answer.unless_held(headers[b"if-none-match"])
        await send({"type": "http.response.start", "status": answer.status, "headers": answer.headers})
        await send({"type": "http.response.body", "body": b"" if method == "HEAD" else answer.body})
        seconds = perf_counter() - started
        _timer(answer.route, answer.status).observe(seconds)
        if self._settings.access_log:
            where = {"method": method, "route": answer.route, "algorithm": answer.algorithm}
            log("info", "request", **where, status=answer.status, bytes=len(answer.body), ms=round(seconds * 1000, 2))

    async def _answer(self, scope: Message, headers: dict[bytes, bytes], receive: Receive) -> _Answer:
        path, query = scope["path"], scope["query_string"]
        too_long = len(scope.get("raw_path") or path) + len(query) > LINK_BYTES
        body = _LONG_LINK if too_long else await _body(receive, headers.get(b"content-length", b""))
        if isinstance(body, Reply):
            own = {b"content-type": body.media_type.encode(), b"content-length": b"%d" % len(body.body)}
            return _Answer(body.status, list((_EVERYWHERE | own).items()), body.body)
        method = "GET" if scope["method"] == "HEAD" else scope["method"]
        key = (method, path, query, headers.get(b"accept-encoding", b""), body)
        if (answer := self._kept.get(key)) is not None:
            REMEMBERED.inc()
            return answer
        scope = {**scope, "method": method}
        if method != "OPTIONS":
            # Given an origin and a cookie, Litestar would allow that origin alone, in an answer that others then get.
            scope["headers"] = [header for header in scope["headers"] if header[0] != b"origin"]
        if method == "OPTIONS" or not path.startswith(("/v1/", "/openapi")) or len(body) > QUICK_BYTES:
            return await self._routed(scope, body, receive)
        return await self._once(key, scope, body, receive)

    async def _once(self, key: tuple[Any, ...], scope: Message, body: bytes, receive: Receive) -> _Answer:
        """Those who ask what is already being worked share its answer, and take no place in a queue."""
        while key in self._under_way:
            if (answer := await asyncio.shield(self._under_way[key])) and answer.status != CLIENT_LEFT:
                REMEMBERED.inc()
                return answer
        answer, self._under_way[key] = None, asyncio.get_running_loop().create_future()
        try:
            answer = await self._routed(scope, body, receive)
        finally:
            self._under_way.pop(key).set_result(answer)
        size = len(answer.body) + sum(map(len, key)) + _OVERHEAD_BYTES
        if answer.status == 200 and size <= self._kept.maxsize / 8:
            self._kept[key] = answer._replace(size=size)
        return answer

    async def _routed(self, scope: Message, body: bytes, receive: Receive) -> _Answer:
        unread, sent = [{"type": "http.request", "body": body}], list[Message]()

        async def again() -> Message:
            return unread.pop() if unread else await receive()

        async def keep(message: Message) -> None:
            sent.append(message)

        await self.app(scope, again, keep)
        start, *parts = sent
        id = scope.get("path_params", {}).get("id")
        return _Answer(
            start["status"],
            list((_EVERYWHERE | dict(start["headers"])).items()),
            b"".join([part.get("body", b"") for part in parts]),
            scope.get("path_template") or "other",
            id if id in registry.families() else None,
        )
