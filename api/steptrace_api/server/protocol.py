"""uvicorn's HTTP connection, with bounds on what a client can make it keep, and for how long."""

import asyncio
import re
from typing import Any

from uvicorn.protocols.http.httptools_impl import STATUS_LINE, HttpToolsProtocol

from steptrace_api.server.answers import Answer
from steptrace_api.server.queries import LINK_BYTES
from steptrace_api.server.replies import Reply, problem

HEADER_BYTES = 64_000
_OFFER_OF_HTTP2 = re.compile(rb"\r\n[Uu]pgrade: h2c(?=\r\n|$)")
_LONG_HEADERS = problem(431, f"the headers are past the limit of {HEADER_BYTES:,} bytes")
_NOT_HTTP = problem(400, "this is not a valid HTTP request. In a link, percent-encode spaces and all that is not ASCII")


class Connection(HttpToolsProtocol):
    def __init__(self, *arguments: Any, stall_seconds: float, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self._stall_seconds = stall_seconds
        self._between_requests = True
        self._received = 0
        self._header_bytes = 0

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._watch(None)

    def connection_lost(self, exc: Exception | None) -> None:
        self._watching.cancel()
        super().connection_lost(exc)

    def _watch(self, before: tuple[int, int] | None) -> None:
        """Drops a client whose turn it is to send or to read, and who has done neither since the last look."""
        unsent = self.transport.get_write_buffer_size()
        working = self.cycle and not self.cycle.response_complete and (self.pipeline or not self.cycle.more_body)
        idle = self.timeout_keep_alive_task is not None
        progress = (self._received, unsent) if unsent or not (working or idle) else None
        if progress and progress == before:
            self.transport.abort()
        else:
            self._watching: asyncio.TimerHandle = self.loop.call_later(self._stall_seconds, self._watch, progress)

    def data_received(self, data: bytes) -> None:  # type: ignore[override]
        self._received += len(data)
        self._header_bytes += len(data)
        if self._between_requests and b"h2c" in data:
            # Java's client makes this offer by default. The parser would answer it by dropping the request's body.
            head, blank, rest = data.partition(b"\r\n\r\n")
            data = _OFFER_OF_HTTP2.sub(b"", head) + blank + rest
        super().data_received(data)
        if self._header_bytes > HEADER_BYTES:
            self._refuse(_LONG_HEADERS)

    def on_url(self, url: bytes) -> None:
        """Keeps enough of a long link to refuse it by name. Past 64 kB, the parser would only call it invalid."""
        self._between_requests, self._header_bytes = False, 0
        super().on_url(url[: 2 * LINK_BYTES - len(self.url)])

    def on_body(self, body: bytes) -> None:
        self._header_bytes = 0
        super().on_body(body)

    def on_message_complete(self) -> None:
        self._between_requests = True
        super().on_message_complete()

    def send_400_response(self, msg: str) -> None:
        self._refuse(_NOT_HTTP)

    def _refuse(self, reply: Reply) -> None:
        if self.transport.is_closing():
            return
        headers = [*self.server_state.default_headers, *Answer.of(reply).headers, (b"connection", b"close")]
        head = STATUS_LINE[reply.status] + b"".join(b"%b: %b\r\n" % header for header in headers)
        self.transport.write(head + b"\r\n" + reply.body)
        self.transport.close()
