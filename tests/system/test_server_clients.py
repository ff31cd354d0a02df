"""Clients that stall, send too much, or speak HTTP in their own way."""

import json
import socket
from contextlib import ExitStack, suppress
from http.client import HTTPResponse

import pytest

from steptrace.trace import registry
from tests.api.servers import serving, until

KNN = json.dumps(registry.algorithm("knn").example()).encode()
POST = b"POST /v1/traces/knn HTTP/1.1\r\nHost: test\r\n"


@pytest.fixture(scope="module")
def server():
    with serving(bodies_mb=4, niceness=0) as server:
        yield server


def posting(body, headers=b""):
    return POST + headers + b"Content-Length: %d\r\n\r\n" % len(body) + body


def response(connection):
    answered = HTTPResponse(connection)
    answered.begin()
    return answered.status, answered.headers, json.loads(answered.read())


def test_a_client_that_stalls_is_dropped_and_cannot_delay_the_end():
    stalls = [b"", POST, posting(KNN)[:-1], posting(b" " * 5_000_000)[:-1]]
    with serving(stall_seconds=0.3) as server, ExitStack() as stack:
        idle = stack.enter_context(server.sent(posting(KNN)))
        assert response(idle)[0] == 200
        for connection in [stack.enter_context(server.sent(each)) for each in stalls]:
            while connection.recv(2**16):
                pass
        idle.sendall(posting(KNN.ljust(300_000)))  # Neither resting between requests nor waiting for work is a stall.
        assert response(idle)[0] == 200
        unread = b"GET /docs/swagger-ui-bundle.js HTTP/1.1\r\nHost: test\r\n\r\n" * 20
        stack.enter_context(server.sent(unread)).recv(1, socket.MSG_PEEK)
        server.process.terminate()
        assert server.process.wait(30) == 0


def test_large_bodies_share_a_bounded_room_that_small_ones_do_not_need(server):
    def status(size):
        return server.client.post("/v1/traces/knn", content=KNN.ljust(size)).status_code

    def crowded_out():
        """The upload itself is refused if it is still being read when the other comes, and then this is tried again."""
        with server.sent(posting(KNN.ljust(4_000_000))[:-1]):
            assert {status(30_000) for _ in range(50)} == {200}
            other = server.client.post("/v1/traces/knn", content=KNN.ljust(250_000))
            return other.status_code == 503 and other

    assert until(crowded_out, 20).headers["retry-after"] == "5"
    until(lambda: status(4_000_000) == 200, 20)


def test_headers_without_end_are_refused(server):
    with server.sent(POST + b"Cookie: ") as connection:
        with suppress(ConnectionError):
            connection.sendall(b"a" * 1_000_000)
        status, _, document = response(connection)
        assert status == 431 and "64,000 bytes" in document["detail"]
    with server.sent(posting(KNN, b"Cookie: " + b"a" * 60_000 + b"\r\n") * 3) as connection:
        assert connection.recv(12) == b"HTTP/1.1 200"


@pytest.mark.parametrize("input", ['"größe"', "[1, 2]"])
def test_a_link_that_is_not_encoded_gets_a_problem_document(server, input):
    with server.sent(f"GET /v1/traces/knn?input={input} HTTP/1.1\r\nHost: test\r\n\r\n".encode()) as connection:
        status, headers, document = response(connection)
    assert (status, headers["access-control-allow-origin"]) == (400, "*") and "percent-encode" in document["detail"]


def test_an_offer_of_http2_does_not_lose_the_body(server):
    offer = b"Connection: Upgrade, HTTP2-Settings\r\nUpgrade: h2c\r\nHTTP2-Settings: AAMAAABk\r\n"
    with server.sent(b"") as connection:
        for _ in range(2):
            connection.sendall(posting(KNN, offer))
            assert response(connection)[2]["result"]["prediction"] == "pass"
