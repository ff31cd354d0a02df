"""uvicorn's HTTP parser, with a bound on what it keeps of a link."""

from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

from steptrace_api.server.queries import LINK_BYTES


class BoundedLinks(HttpToolsProtocol):
    """Keeps enough of a long link to refuse it by name. Past 64 kB, the parser would say only that it is invalid."""

    def on_url(self, url: bytes) -> None:
        super().on_url(url[: 2 * LINK_BYTES - len(self.url)])
