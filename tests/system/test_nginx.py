"""The deployment page's own configuration: two copies behind nginx."""

import re
import shutil
import socket
import subprocess
import tempfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx

from steptrace.trace import registry
from tests.api.servers import serving, until

PAGE = Path(__file__).parents[2] / "docs/deployment.md"
MAIN = """
daemon off; pid nginx.pid; events {{}}
http {{
    client_body_temp_path body; proxy_temp_path proxy;
    fastcgi_temp_path fastcgi; uwsgi_temp_path uwsgi; scgi_temp_path scgi;
    {}
}}
"""


@contextmanager
def nginx(first, second):
    with socket.create_server(("127.0.0.1", 0)) as free:
        address = f"127.0.0.1:{free.getsockname()[1]}"
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        folder.chmod(0o755)
        site = re.search(r"```nginx\n(.*?)```", PAGE.read_text(encoding="utf-8"), re.DOTALL)[1]
        for written, here in {
            "127.0.0.1:8001": first.url.removeprefix("http://"),
            "127.0.0.1:8002": second.url.removeprefix("http://"),
            "listen 80": f"listen {address}",
            "/var/lib/nginx": name,
            "/var/log/nginx": name,
        }.items():
            assert written in site
            site = site.replace(written, here)
        (folder / "nginx.conf").write_text(MAIN.format(site))
        program = shutil.which("nginx") or "/usr/sbin/nginx"
        process = subprocess.Popen([program, "-p", name, "-c", "nginx.conf", "-e", "stderr"])
        try:
            with httpx.Client(base_url=f"http://{address}/steptrace/", timeout=60, trust_env=False) as client:

                def up():
                    assert process.poll() is None
                    with suppress(httpx.ConnectError):
                        return client.get("health").is_success

                until(up)
                yield client, folder
        finally:
            process.terminate()
            process.wait(30)


def test_two_copies_under_a_prefix_lose_nothing_when_one_stops():
    knn, statuses = registry.algorithm("knn").example(), []
    with serving() as first, serving() as second, nginx(first, second) as (client, folder):
        links = [client.get("v1/traces/knn?example=weighted") for _ in range(2)]
        assert [each.headers["x-cache"] for each in links] == ["MISS", "HIT"]
        assert links[1].json()["result"]["prediction"] and links[1].headers["access-control-allow-origin"] == "*"
        assert client.get("v1/traces/knn?input=" + "+" * 7900).status_code == 400
        assert client.post("v1/traces/knn", content=" " * 3_999_000).status_code == 400
        for refused, limit in (
            (client.get("v1/traces/knn?input=" + "+" * 60_000), "8,000 bytes"),
            (client.post("v1/traces/knn", content=" " * 5_000_000), "4,000,000 bytes"),
        ):
            assert limit in refused.json()["detail"] and refused.headers["access-control-allow-origin"] == "*"
        assert {client.get(path).status_code for path in ("metrics", "metrics/", "%2Fmetrics", "%6Detrics")} == {404}
        for page in ("", "docs", "docs/", "embed/knn", "embed/knn/"):
            response = client.get(page, follow_redirects=True)
            for link in re.findall(r'(?:src|href)="(?!data:|#)([^"]+)"', response.text):
                target = response.url.join(link)
                assert str(target).startswith(str(client.base_url)) and client.get(target).is_success, link

        def ask(number):
            if number == 300:
                first.process.terminate()
            statuses.append(client.post("v1/traces/knn", json=knn | {"query": [5, number / 100]}).status_code)

        with ThreadPoolExecutor(16) as pool:
            list(pool.map(ask, range(600)))
            assert first.process.wait(30) == 0
            list(pool.map(ask, range(600, 700)))
        assert statuses == [200] * 700
        assert all(each.log().count('"method":"POST"') > 50 for each in (first, second))
        logs = "".join(path.read_text() for path in folder.glob("*.log"))
        assert "/steptrace/v1/traces/knn" in logs and "weighted" not in logs
