"""What stands before the routes: limits on size, a cache of replies, conditional requests, logs and metrics.

It is plain ASGI, outside the router, so that a class that asks the same thing at once costs next to nothing.
"""

import asyncio
import re
from collections.abc import Awaitable, Callable
from functools import cache
from time import perf_counter
from typing import Any, NamedTuple
from urllib.parse import quote

from cachetools import LRUCache

from steptrace import limits
from steptrace.trace import registry
from steptrace_api.server.answers import CLIENT_LEFT, EVERYWHERE, Answer
from steptrace_api.server.lanes import BUSY, INLINE_BYTES, QUICK_BYTES
from steptrace_api.server.logs import log
from steptrace_api.server.metrics import ABANDONED, REMEMBERED, REQUESTS
from steptrace_api.server.queries import LINK_BYTES
from steptrace_api.server.replies import FAULT, Reply, problem
from steptrace_api.server.settings import Settings

type Message = dict[str, Any]
type Receive = Callable[[], Awaitable[Message]]
type Send = Callable[[Message], Awaitable[None]]

_OVERHEAD_BYTES = 2000
"""Roughly what Python spends on a remembered reply beside its bodies."""
_CHANGING = ("/health", "/metrics")
_GZIP = re.compile(rb"\bgzip\b(?!\s*;\s*q=0(\.0*)?\s*(,|$))", re.IGNORECASE)
_LONG_BODY = Answer.of(problem(413, f"the body is past the limit of {limits.BODY_BYTES:,} bytes"))
_LONG_LINK = Answer.of(problem(414, f"the link is past the limit of {LINK_BYTES:,} bytes. Send the input in a POST"))
_NO_ROOM = Answer.of(problem(503, BUSY))
_LEFT = Answer.of(Reply(b"", status=CLIENT_LEFT))
_FAULT = Answer.of(FAULT)


class _Shared(NamedTuple):
    """Work under way, and a task for each further client who waits for it, which ends if that client leaves."""

    answer: asyncio.Future[Answer]
    waiting: set[asyncio.Future[Message]]

    async def wait(self, receive: Receive) -> Answer:
        leaving = asyncio.ensure_future(receive())
        self.waiting.add(leaving)
        leaving.add_done_callback(self.waiting.discard)
        try:
            either: list[asyncio.Future[Any]] = [self.answer, leaving]
            await asyncio.wait(either, return_when=asyncio.FIRST_COMPLETED)
        finally:
            leaving.cancel()
        if not self.answer.done():
            return _LEFT
        REMEMBERED.inc()
        return self.answer.result()


@cache
def _timer(route: str, status: int) -> Any:
    return REQUESTS.labels(route, status)


def _telling(headers: dict[bytes, bytes]) -> tuple[tuple[bytes, bytes], ...]:
    """All that a route may know of a request's headers. It is part of the key, so an answer suits all who share it."""
    gzip = ((b"accept-encoding", b"gzip"),) if _GZIP.search(headers.get(b"accept-encoding", b"")) else ()
    form = headers.get(b"content-type", b"").lower().startswith(b"multipart/form-data")
    return (*gzip, (b"content-type", b"multipart/form-data")) if form else gzip


def _without_last_slash(path: bytes, query: bytes) -> Answer:
    """A page's relative links break under a last slash. The redirect is relative too, to suit any prefix."""
    page = path.rstrip(b"/")
    location = b"../" * (len(path) - len(page)) + page.rpartition(b"/")[2] + (query and b"?" + query)
    return Answer.of(Reply(b"", "text/plain", 308), (b"location", location))


class Front:
    def __init__(self, app: Any, settings: Settings) -> None:
        self.app = app
        self._settings = settings
        self._kept: LRUCache[Any, Answer] = LRUCache(settings.cache_mb * 2**20, getsizeof=lambda answer: answer.size)
        self._under_way: dict[Any, _Shared] = {}
        self._room = settings.bodies_mb * 2**20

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

    async def _answer(self, scope: Message, headers: dict[bytes, bytes], receive: Receive) -> Answer:
        """Reads the body, which takes up room until it is answered. A small one is never refused for lack of room."""
        path, query, declared = scope["path"], scope["query_string"], headers.get(b"content-length", b"")
        if len(scope.get("raw_path") or path) + len(query) > LINK_BYTES:
            return _LONG_LINK
        if declared.isdigit() and (len(declared) > 20 or int(declared) > limits.BODY_BYTES):
            return _LONG_BODY
        if path.endswith("/") and path.startswith(("/docs/", "/embed/")):
            return _without_last_slash(quote(path).encode(), query)
        parts, size, more = bytearray(), 0, True
        try:
            while more:
                message = await receive()
                if message["type"] == "http.disconnect":
                    return _LEFT
                part, more = message.get("body", b""), message.get("more_body", False)
                size += len(part)
                self._room -= len(part)
                if size > limits.BODY_BYTES:
                    return _LONG_BODY
                if size > INLINE_BYTES and self._room < 0:
                    ABANDONED.labels("full").inc()
                    return _NO_ROOM
                parts += part
            body = bytes(parts)
            del parts
            return await self._recalled(scope, headers, body, receive)
        finally:
            self._room += size

    async def _recalled(self, scope: Message, headers: dict[bytes, bytes], body: bytes, receive: Receive) -> Answer:
        """Those who ask what is already being worked share its answer, and take no place in a queue."""
        if scope["method"] == "OPTIONS":
            return await self._routed(scope, body, receive)
        method, telling = "GET" if scope["method"] == "HEAD" else scope["method"], _telling(headers)
        key = (method, scope["path"], scope["query_string"], telling, body)
        if (answer := self._kept.get(key)) is not None:
            REMEMBERED.inc()
            return answer
        if key in self._under_way:
            return await self._under_way[key].wait(receive)
        answer = await self._for_all(key, {**scope, "method": method, "headers": list(telling)}, body, receive)
        size = len(answer.body) + sum(map(len, key)) + _OVERHEAD_BYTES
        small = len(body) <= QUICK_BYTES and size <= self._kept.maxsize / 8
        if answer.status == 200 and small and answer.route not in _CHANGING:
            self._kept[key] = answer._replace(size=size)
        return answer

    async def _for_all(self, key: tuple[Any, ...], scope: Message, body: bytes, receive: Receive) -> Answer:
        """The work goes on until the last client who waits for it has left."""
        shared = self._under_way[key] = _Shared(asyncio.get_running_loop().create_future(), set())

        def close() -> None:
            if self._under_way.get(key) is shared:
                del self._under_way[key]

        async def all_have_left() -> Message:
            message = await receive()
            while shared.waiting:
                await asyncio.wait(shared.waiting)
            close()
            return message

        answer = _FAULT
        try:
            answer = await self._routed(scope, body, all_have_left)
            return answer
        finally:
            close()
            shared.answer.set_result(answer)

    async def _routed(self, scope: Message, body: bytes, receive: Receive) -> Answer:
        unread, sent = [{"type": "http.request", "body": body}], list[Message]()

        async def again() -> Message:
            return unread.pop() if unread else await receive()

        async def keep(message: Message) -> None:
            sent.append(message)

        await self.app(scope, again, keep)
        start, *parts = sent
        id = scope.get("path_params", {}).get("id")
        return Answer(
            start["status"],
            list((EVERYWHERE | dict(start["headers"])).items()),
            b"".join([part.get("body", b"") for part in parts]),
            scope.get("path_template") or "other",
            id if id in registry.families() else None,
        )
