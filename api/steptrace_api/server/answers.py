"""A response as it is sent, with all its headers."""

from typing import NamedTuple

from steptrace_api.server.replies import Reply

CLIENT_LEFT = 499
RETRY_SECONDS = 5
EVERYWHERE = {
    b"access-control-allow-origin": b"*",
    b"access-control-expose-headers": b"ETag, Retry-After",
    b"cache-control": b"no-store",
    b"x-content-type-options": b"nosniff",
    b"vary": b"Accept-Encoding",
}
"""On every answer that does not set its own. They are the same for any origin, so a cache can keep one copy."""


class Answer(NamedTuple):
    status: int
    headers: list[tuple[bytes, bytes]]
    body: bytes
    route: str = "other"
    algorithm: str | None = None
    size: int = 0

    @classmethod
    def of(cls, reply: Reply, *more: tuple[bytes, bytes]) -> Answer:
        """For what is answered before it reaches a route."""
        own = {b"content-type": reply.media_type.encode(), b"content-length": b"%d" % len(reply.body)}
        if reply.status == 503:
            own[b"retry-after"] = b"%d" % RETRY_SECONDS
        return cls(reply.status, [*(EVERYWHERE | own).items(), *more], reply.body)

    def unless_held(self, tags: bytes) -> Answer:
        etag = dict(self.headers).get(b"etag")
        if self.status != 200 or etag is None or (tags != b"*" and etag.removeprefix(b"W/") not in tags):
            return self
        headers = [(name, value) for name, value in self.headers if not name.startswith(b"content-")]
        return self._replace(status=304, headers=headers, body=b"")
