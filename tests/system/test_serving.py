"""A real server under stress. Its worker is held with SIGSTOP, so that no test depends on how long a job takes."""

import json
import os
import signal
import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager
from http.client import HTTPConnection

import pytest

from steptrace.trace import registry
from tests.api.servers import descendants, serving, state, until
from tests.samples import sample

PENDING = 'steptrace_pending_jobs{lane="heavy"}'


def large(k):
    """A body that is too long for any lane but the heavy one."""
    return json.dumps(registry.algorithm("knn").example() | {"k": k}).ljust(300_000)


def post(server, k):
    return server.client.post("/v1/traces/knn", content=large(k))


@contextmanager
def held(**settings):
    """A server whose one heavy worker is stopped, the worker, and a way to send requests in the background."""
    with ThreadPoolExecutor() as pool, serving(heavy_workers=1, niceness=0, **settings) as server:
        assert post(server, 1).status_code == 200
        (worker,) = descendants(server.process.pid)
        os.kill(worker, signal.SIGSTOP)

        def send(k):
            before = server.metric(PENDING)
            future = pool.submit(post, server, k)
            until(lambda: server.metric(PENDING) > before)
            return future

        try:
            yield server, worker, send
        finally:
            if state(worker):
                os.kill(worker, signal.SIGCONT)


def test_a_full_queue_refuses_heavy_work_and_answers_small_work():
    with held(heavy_queue=1) as (server, worker, send):
        futures = [send(2), send(3)]
        refused = post(server, 4)
        assert (refused.status_code, refused.headers["retry-after"]) == (503, "5")
        assert server.client.get("/v1/traces/naive-bayes").json()["result"]["prediction"] == "crowded"
        os.kill(worker, signal.SIGCONT)
        assert [future.result().status_code for future in futures] == [200, 200]


def test_a_class_that_opens_one_heavy_link_shares_one_job():
    with held(heavy_queue=0, inline_seconds=0, quick_seconds=0) as (server, worker, _), ExitStack() as stack:
        students = [stack.enter_context(closing(HTTPConnection(server.url[7:], timeout=60))) for _ in range(50)]
        for student in students:
            student.request("GET", "/v1/traces/knn")
            until(lambda: server.metric(PENDING) == 1)
        students[0].close()  # The one whose job it is. Another takes over, with a new worker.
        assert [student.getresponse().status for student in students[1:]] == [200] * 49
        assert server.metric('steptrace_jobs_total{lane="heavy"}') == 3 and state(worker) is None


def test_a_worker_that_dies_costs_one_request():
    with held() as (_, worker, send):
        futures = [send(2), send(3)]
        os.kill(worker, signal.SIGKILL)
        assert [future.result().status_code for future in futures] == [503, 200]


def test_a_worker_that_dies_while_idle_costs_none():
    with held() as (server, worker, _):
        os.kill(worker, signal.SIGKILL)
        until(lambda: not os.path.exists(f"/proc/{worker}"))  # noqa: PTH110
        assert post(server, 2).status_code == 200


def test_the_deadline_ends_the_worker():
    with held(deadline_seconds=5) as (server, worker, _):
        late = post(server, 2)
        assert late.status_code == 503 and "limit of 5 s" in late.json()["detail"]
        assert state(worker) is None


def test_a_client_that_leaves_frees_its_work():
    with held() as (server, worker, _):
        with socket.create_connection(("127.0.0.1", server.client.base_url.port)) as connection:
            head = f"POST /v1/traces/knn HTTP/1.1\r\nHost: test\r\nContent-Length: {len(large(2))}\r\n\r\n"
            connection.sendall((head + large(2)).encode())
            until(lambda: server.metric(PENDING) == 1)
        until(lambda: server.metric('steptrace_abandoned_jobs_total{reason="left"}') == 1, 20)
        assert state(worker) is None and post(server, 3).status_code == 200


def test_sigterm_finishes_what_is_in_flight_and_leaves_no_process():
    with held() as (server, worker, send):
        future = send(3)
        for pid in (server.process.pid, worker):  # As systemd sends it: to every process.
            os.kill(pid, signal.SIGTERM)
        until(lambda: "Shutting down" in server.log())
        os.kill(worker, signal.SIGCONT)
        assert future.result().json()["result"]["prediction"] == "fail"
        assert server.process.wait(30) == 0 and state(worker) is None
        assert all(json.loads(line)["level"] == "info" for line in server.log().splitlines())


@pytest.mark.parametrize("ending", [signal.SIGTERM, signal.SIGINT])
def test_several_server_processes_share_their_metrics_and_all_end(ending):
    with serving(workers=2, niceness=0) as server:
        until(lambda: server.log().count("startup complete") == 2)
        with ThreadPoolExecutor(8) as pool:
            assert {each.status_code for each in pool.map(lambda k: post(server, k), range(1, 9))} == {200}
        until(lambda: server.metric('steptrace_request_seconds_count{route="/v1/traces/{id}",status="200"}') == 8, 10)
        processes = descendants(server.process.pid)
        server.process.send_signal(ending)
        assert server.process.wait(30) == 0
        until(lambda: not any(map(state, processes)), 10)


def test_every_lane_gives_the_same_bytes():
    body, answers = sample("knn", size=600), set()
    for lane, settings in {
        "inline": {"inline_seconds": 60},
        "quick": {"inline_seconds": 0.001, "quick_seconds": 60},
        "heavy": {"inline_seconds": 0.001, "quick_seconds": 0.001},
    }.items():
        with serving(niceness=0, **settings) as server:
            answers.add(server.client.post("/v1/traces/knn", json=body).raise_for_status().content)
            assert server.metric(f'steptrace_jobs_total{{lane="{lane}"}}') == 1
    assert len(answers) == 1
