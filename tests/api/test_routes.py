import json
import re
import subprocess
import sys
from urllib.parse import quote, urljoin

import pytest
from litestar.testing import TestClient

import steptrace
from steptrace import limits
from steptrace.trace import registry
from steptrace_api.app import create_app
from steptrace_api.server import jobs
from steptrace_api.server.settings import Settings

KNN = registry.algorithm("knn").example()


def refused(response, status, pointer, words):
    document = response.json()
    assert (response.status_code, document["status"]) == (status, status)
    assert response.headers["content-type"] == "application/problem+json"
    assert response.headers["access-control-allow-origin"] == "*"
    assert response.headers["cache-control"] == "no-store"
    assert document["errors"][0]["pointer"] == pointer
    assert words in document["errors"][0]["message"]


def test_post_link_and_library_give_one_trace(client):
    posted = client.post("/v1/traces/knn", json=KNN)
    assert posted.json() == steptrace.run("knn", KNN).record()
    assert posted.json()["result"]["by_k"] == {"1": "pass", "3": "fail", "5": "pass"}
    for query in ({}, {"example": "eight-points"}, {"input": json.dumps(KNN)}):
        assert client.get("/v1/traces/knn", params=query).content == posted.content


def test_a_decimal_is_read_as_it_was_typed(client):
    body = '{"data": [[0.1, 0.1], [0.2, 0.2]], "query": [0], "k": 2, "task": "regress"}'
    assert client.post("/v1/traces/knn", content=body).json()["result"]["prediction"]["exact"] == "3/20"


@pytest.mark.parametrize("math", ["math=mathml,expression", "math=mathml&math=expression"])
def test_options_come_in_the_query(client, math):
    trace = client.get(f"/v1/traces/knn?{math}").json()
    lines = [line for step in trace["steps"] for line in step["calculations"]]
    assert {"mathml", "expression"} <= lines[0].keys() and "latex" not in lines[0]
    assert "0.65499" in client.get("/v1/traces/naive-bayes?decimals=5").text
    assert client.get("/v1/traces/knn?detail=answer").json()["steps"] == []


@pytest.mark.parametrize(
    ("format", "media", "inside"),
    [
        ("text", "text/plain", "2. "),
        ("markdown", "text/markdown", "# "),
        ("latex", "application/x-latex", "\\begin{document}"),
        ("html", "text/html", "<math"),
        ("svg", "image/svg+xml", "<svg"),
    ],
)
def test_formats(client, format, media, inside):
    response = client.get(f"/v1/traces/knn?format={format}&step=2")
    assert response.headers["content-type"].startswith(media) and inside in response.text


@pytest.mark.parametrize(
    ("path", "body", "status", "pointer", "words"),
    [
        ("/v1/traces/knn", '{"k": 3 4}', 400, "", "line 1, column 9"),
        ("/v1/traces/knn", "", 400, "", "not JSON"),
        ("/v1/traces/knn", '{"k": NaN}', 400, "", "NaN"),
        ("/v1/traces/knnn", "{", 404, "", "Did you mean “knn”?"),
        ("/v1/traces/python", '{"code": "print(1)"}', 404, "", "no algorithm"),
        ("/v1/traces/knn", KNN | {"k": 9}, 422, "/k", "k is 9, but there are only 8 rows"),
        ("/v1/traces/knn", KNN | {"metirc": "cosine"}, 422, "/metirc", "Did you mean “metric”?"),
        ("/v1/traces/knn", KNN | {"data": "pyproject.toml"}, 422, "/data", "not a table"),
        ("/v1/traces/knn", KNN | {"data": {"file": "pyproject.toml"}}, 422, "/data/columns", "missing"),
        ("/v1/traces/knn?detial=full", KNN, 422, "/detial", "Did you mean “detail”?"),
        ("/v1/traces/knn?decimals=99", KNN, 422, "/decimals", "at most 12"),
        ("/v1/traces/knn?decimals=1&decimals=2", KNN, 422, "/decimals", "twice"),
        ("/v1/traces/knn?step=99", KNN, 422, "/step", "no step"),
        ("/v1/traces/knn?example=wieghted", None, 404, "", "Did you mean “weighted”?"),
        ("/v1/traces/knn?example=weighted&input={}", None, 422, "/example", "not both"),
        ("/v1/traces/knn?input=%ff", None, 400, "", "UTF-8"),
        ("/v1/questions/knn", {"input": KNN | {"k": 9}}, 422, "/input/k", "only 8 rows"),
        ("/v1/checks/knn", {"input": KNN}, 422, "/answers", "missing"),
        ("/v1/problems/knn?seed=-1", None, 422, "/seed", "at least 0"),
        ("/v1/algorithms", {}, 405, "", "another method"),
        ("/docs/..%2f__init__.py", None, 404, "", "nothing at this address"),
        ("/nowhere", None, 404, "", "nothing at this address"),
    ],
)
def test_refusals(client, path, body, status, pointer, words):
    content = json.dumps(body) if isinstance(body, dict) else body
    refused(client.request("GET" if body is None else "POST", path, content=content), status, pointer, words)


def test_past_a_limit_the_refusal_names_it(client):
    def post(content):
        return client.post("/v1/traces/knn", content=content)

    refused(post(b" " * (limits.BODY_BYTES + 1)), 413, "", "4,000,000 bytes")
    refused(post(iter([b" " * limits.BODY_BYTES, b"{}"])), 413, "", "4,000,000 bytes")
    refused(post("[" * 5000 + "]" * 5000), 422, "", "64 levels")
    refused(post(json.dumps(KNN)[:-1] + ', "p": 1e-999999999}'), 422, "/p", "100")
    refused(post(json.dumps(KNN | {"data": [[1, "a"]] * 10_001})), 422, "/data", "10,000")
    refused(client.get("/v1/traces/knn?input=" + quote(" " * 2700)), 414, "", "8,000 bytes")
    assert post(json.dumps(KNN).ljust(limits.BODY_BYTES)).status_code == 200


def test_caches_can_keep_a_link(client):
    first, plain = (client.get("/v1/traces/knn", headers={"accept-encoding": each}) for each in ("gzip", "gzip;q=0"))
    assert first.headers["content-encoding"] == "gzip" and "content-encoding" not in plain.headers
    assert first.content == plain.content and first.headers["vary"] == "Accept-Encoding"
    assert first.headers["cache-control"] == "public, max-age=3600"
    held = {"if-none-match": f'"other", {first.headers["etag"]}'}
    again = client.get("/v1/traces/knn", headers=held)
    assert (again.status_code, again.content, again.headers["etag"]) == (304, b"", first.headers["etag"])
    assert client.get("/v1/traces/knn?example=weighted", headers=held).status_code == 200
    assert client.head("/v1/traces/knn").headers["etag"] == first.headers["etag"]
    assert client.post("/v1/traces/knn", json=KNN).headers["cache-control"] == "no-store"


def test_a_repeated_request_is_not_worked_again(client, monkeypatch):
    worked, real = [], jobs.trace_for
    monkeypatch.setattr(jobs, "trace_for", lambda *arguments: worked.append(1) or real(*arguments))
    answers = [client.post("/v1/traces/knn", json=KNN | {"query": [x, 0.125]}).content for x in (1, 2, 1)]
    assert len(worked) == 2 and answers[0] == answers[2] != answers[1]


def test_any_origin_may_call(client):
    asking = {"access-control-request-method": "POST", "access-control-request-headers": "content-type"}
    response = client.options("/v1/traces/knn", headers={"origin": "https://course.example", **asking})
    assert (response.status_code, response.headers["access-control-allow-origin"]) == (204, "*")
    assert "content-type" in response.headers["access-control-allow-headers"]
    assert client.options("/v1/traces/knn").headers["allow"] == "GET, OPTIONS, POST"
    assert client.get("/player.js").headers["access-control-allow-origin"] == "*"


@pytest.mark.parametrize("path", ["/v1/traces/knn?decimals=7", "/player.js", "/v1/traces/nothing"])
def test_one_visitors_origin_and_cookie_do_not_reach_the_next(client, path):
    for headers in ({"origin": "https://a.example", "cookie": "a=1"}, {"origin": "https://b.example"}, {}):
        answered = client.get(path, headers=headers).headers
        assert (answered["access-control-allow-origin"], answered["vary"]) == ("*", "Accept-Encoding")


def test_an_answer_is_shared_only_by_those_whom_it_suits(client):
    for path in ("/player.js", "/v1/traces/knn?decimals=8"):
        for accepted, encoding in (("gzip, br", "gzip"), ("gzip;q=0", None), ("GZIP", "gzip"), ("br", None)):
            assert client.get(path, headers={"accept-encoding": accepted}).headers.get("content-encoding") == encoding
    kinds = ("text/csv", "multipart/form-data; boundary=a", "text/plain")
    tables = [client.post("/v1/tables", content="a\n1\n", headers={"content-type": kind}) for kind in kinds]
    assert [each.status_code for each in tables] == [200, 422, 200]


def test_pages_are_remembered_for_any_browser_and_metrics_are_not(client):
    def hits():
        return float(re.search(r"^steptrace_cache_hits_total (.+)", client.get("/metrics").text, re.MULTILINE)[1])

    before = hits()
    for accepted in ("gzip, deflate, br", "gzip, deflate, br, zstd", "gzip"):
        client.get("/player.js?v=2", headers={"accept-encoding": accepted})
    assert hits() == before + 2


def test_a_page_may_learn_that_its_method_is_wrong(client):
    asking = {"origin": "https://course.example", "access-control-request-method": "PUT"}
    assert "PUT" in client.options("/v1/traces/knn", headers=asking).headers["access-control-allow-methods"]
    refused(client.put("/v1/traces/knn"), 405, "", "another method")


@pytest.mark.parametrize(
    ("path", "page"), [("/docs/", "/docs"), ("/embed/knn/?example=weighted", "/embed/knn?example=weighted")]
)
def test_a_last_slash_would_break_a_pages_links_so_it_is_dropped(client, path, page):
    location = client.get(path, follow_redirects=False).headers["location"]
    assert urljoin(f"https://course.example/prefix{path}", location) == f"https://course.example/prefix{page}"


def test_an_empty_setting_is_no_setting(monkeypatch):
    """An empty host would mean every interface."""
    monkeypatch.setenv("STEPTRACE_HOST", "")
    assert Settings().host == "127.0.0.1"


def test_catalogue(client):
    assert [each["id"] for each in client.get("/v1/algorithms").json()] == list(registry.families())
    about = client.get("/v1/algorithms/knn").json()
    assert about["examples"][0] == {"name": "eight-points", "input": KNN}
    assert "vote" in about["step_kinds"] and about["input_schema"]["required"] == ["data"]


def test_practice(client):
    fresh = client.get("/v1/problems/knn?seed=7").json()
    assert fresh["seed"] == 7 and fresh["input"] != client.get("/v1/problems/knn?seed=8").json()["input"]
    request = {"input": KNN, "ask": ["result/prediction"]}
    assert [each["id"] for each in client.post("/v1/questions/knn", json=request).json()["questions"]] == request["ask"]
    for answer, score in (("pass", 1), ("fail", 0)):
        marks = client.post("/v1/checks/knn", json={"input": KNN, "answers": {"result/prediction": answer}}).json()
        assert (marks["score"], marks["out_of"]) == (score, 1)


def test_tables(client):
    table = client.post("/v1/tables", content="größe;klasse\r\n1,5;a\r\n2,25;b\r\n".encode("utf-16")).json()
    assert (table["columns"], table["rows"]) == (["größe", "klasse"], [[1.5, "a"], [2.25, "b"]])
    assert len(client.post("/v1/tables?header=false", content="a,b\nc,d").json()["rows"]) == 2
    assert client.post("/v1/tables", content="").json()["errors"][0]["message"]


def test_the_interactive_docs_need_no_other_host(client):
    assert "//" not in client.get("/docs").text
    assert "SwaggerUIBundle" in client.get("/docs/swagger-ui-bundle.js").text
    assert client.get("/openapi.json").json()["openapi"] == "3.1.0"


def test_logs_and_metrics_hold_no_data(capsys, monkeypatch):
    secret = "Asha-failed"
    input = {"data": [[1, secret], [2, "b"]], "query": [1], "k": 1}
    with TestClient(create_app(Settings(inline_seconds=float("inf")))) as client:
        assert secret in client.get("/v1/traces/knn", params={"input": json.dumps(input)}).text
        client.get(f"/v1/traces/{secret}")
        client.get(f"/{secret}")
        monkeypatch.setattr(jobs, "trace_for", lambda id, input, *_: int(input["data"][0][1]))
        failed = client.post("/v1/traces/knn", json=input)
        metrics = client.get("/metrics").text
    refused(failed, 500, "", "The fault is ours")
    logs = capsys.readouterr().err
    assert secret not in logs + metrics + failed.text
    lines = [json.loads(line) for line in logs.splitlines()]
    assert [line.get("status", line.get("type")) for line in lines] == [200, 404, 404, "ValueError", 500, 200]
    assert (lines[0]["route"], lines[0]["algorithm"]) == ("/v1/traces/{id}", "knn")
    assert 'steptrace_request_seconds_count{route="/v1/traces/{id}",status="500"}' in metrics


def test_starting_up_imports_no_algorithm():
    code = (
        "import sys; from steptrace_api import app, catalogue; app.create_app(); catalogue.catalogue();"
        "print([name for name in sys.modules if name.startswith(('steptrace.algorithms.classifiers.', 'sympy'))])"
    )
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "[]\n"


def test_a_table_sent_as_a_form_is_refused(client):
    response = client.post("/v1/tables", files={"file": ("marks.csv", b"mark\n1\n2\n")})
    assert response.status_code == 422 and "--data-binary" in response.json()["detail"]


def test_a_failure_in_cleaning_up_is_logged_without_its_message():
    code = """
from steptrace_api.server.logs import log_to_stderr
log_to_stderr()
class Abandoned:
    def __del__(self):
        raise ValueError("Asha failed")
Abandoned()
"""
    logged = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stderr
    assert json.loads(logged)["type"] == "ValueError" and "Asha" not in logged
