"""A real server under stress. Its worker is held with SIGSTOP, so that no test depends on how long a job takes."""

import json
import os
import signal
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager, suppress
from http.client import HTTPConnection
from pathlib import Path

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


def posting(k):
    return f"POST /v1/traces/knn HTTP/1.1\r\nHost: test\r\nContent-Length: {len(large(k))}\r\n\r\n{large(k)}".encode()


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


@pytest.mark.parametrize(("method", "body"), [("GET", None), ("POST", large(2))], ids=["link", "large body"])
def test_a_class_that_asks_one_heavy_thing_shares_one_job(method, body):
    with held(heavy_queue=0, inline_seconds=0, quick_seconds=0) as (server, worker, _), ExitStack() as stack:
        students = [stack.enter_context(closing(HTTPConnection(server.url[7:], timeout=60))) for _ in range(30)]
        for number, student in enumerate(students):
            student.request(method, "/v1/traces/knn", body, {"Accept-Encoding": ("gzip", "gzip, br")[number % 2]})
            until(lambda: server.metric(PENDING) == 1)
        students[0].close()  # The one who asked first.
        students[1].close()
        until(lambda: '"status":499' in server.log(), 20)
        os.kill(worker, signal.SIGCONT)
        assert [student.getresponse().status for student in students[2:]] == [200] * 28
        assert server.metric('steptrace_jobs_total{lane="heavy"}') == 2 and state(worker)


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


def test_work_is_freed_when_its_last_client_leaves():
    link = b"GET /v1/traces/knn HTTP/1.1\r\nHost: test\r\n\r\n"
    with held(inline_seconds=0, quick_seconds=0) as (server, worker, _):
        with server.sent(link), server.sent(link), server.sent(link):
            until(lambda: server.metric(PENDING) == 1)
        until(lambda: server.metric('steptrace_abandoned_jobs_total{reason="left"}') == 1, 20)
        assert state(worker) is None and server.metric('steptrace_jobs_total{lane="heavy"}') == 2
        assert server.client.get("/v1/traces/knn").status_code == 200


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


def test_several_server_processes_refuse_new_connections_while_they_finish():
    def refused():
        try:
            server.sent(b"").close()
        except ConnectionError:
            return True

    with serving(workers=2, niceness=0) as server, server.sent(posting(1)[:-1]) as unfinished:
        until(lambda: server.log().count("startup complete") == 2 and server.client.get("/health"))
        server.process.terminate()
        until(refused, 20)
        unfinished.sendall(b" ")
        assert unfinished.recv(12) == b"HTTP/1.1 200"


def test_a_killed_server_process_leaves_no_pending_job_and_a_killed_supervisor_no_process():
    def stopped_worker():
        for pid in descendants(server.process.pid):
            with suppress(OSError):
                if b"server.worker" in Path(f"/proc/{pid}/cmdline").read_bytes():
                    os.kill(pid, signal.SIGSTOP)
                    return pid
        return None

    with serving(workers=2, niceness=0) as server:
        assert post(server, 1).status_code == 200
        worker = until(stopped_worker)
        with ExitStack() as stack:
            stack.callback(os.kill, worker, signal.SIGCONT)
            # The client's one connection leads to the process whose worker is stopped.
            stack.enter_context(ThreadPoolExecutor()).submit(post, server, 2)
            until(lambda: server.metric(PENDING) == 1, 20)
            os.kill(int(state(worker)[1]), signal.SIGKILL)
        until(lambda: server.log().count("startup complete") == 3)
        assert server.metric(PENDING) == 0
        processes = descendants(server.process.pid)
        server.process.kill()
        until(lambda: not any(map(state, [worker, *processes])), 20)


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
