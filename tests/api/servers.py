"""A real server on a free port of the loopback interface, and what can be seen of it from outside."""

import os
import re
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import httpx

STEPTRACE = Path(sys.executable).with_name("steptrace")


def until(condition, seconds=120):
    """Waits for something to happen. The limit is only there to end a test that has failed."""
    end = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < end, "it never happened"
        time.sleep(0.02)
    return found


def state(pid):
    """The fields of /proc/PID/stat that follow the name, or None if the process has ended."""
    try:
        fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    except OSError:
        return None
    return None if fields[0] == "Z" else fields


def descendants(pid):
    every = [int(path.name) for path in Path("/proc").iterdir() if path.name.isdigit()]
    children = [each for each in every if (fields := state(each)) and int(fields[1]) == pid]
    return children + [each for child in children for each in descendants(child)]


class Server:
    def __init__(self, process, log):
        self.process, self._log = process, log

        def listening():
            assert process.poll() is None, self.log()
            return "startup complete" in self.log() and re.search(r"http://127\.0\.0\.1:\d+", self.log())

        self.url = until(listening)[0]
        self.client = httpx.Client(base_url=self.url, timeout=120, trust_env=False)

    def log(self):
        return self._log.read_text()

    def sent(self, data):
        """A connection of its own, on which these bytes have been sent."""
        connection = socket.create_connection(("127.0.0.1", self.client.base_url.port), timeout=60)
        connection.sendall(data)
        return connection

    def metric(self, name):
        found = re.search(rf"^{re.escape(name)} (\S+)$", self.client.get("/metrics").text, re.MULTILINE)
        return float(found[1]) if found else 0


@contextmanager
def serving(command=(STEPTRACE, "serve"), **settings):
    environment = os.environ | {f"STEPTRACE_{name.upper()}": str(value) for name, value in settings.items()}
    with tempfile.TemporaryDirectory() as folder, (log := Path(folder) / "log").open("w") as stream:
        process = subprocess.Popen([*command, "--port", "0"], env=environment, cwd=folder, stdout=stream, stderr=stream)
        try:
            server = Server(process, log)
            with server.client:
                yield server
        finally:
            process.terminate()
            try:
                process.wait(30)
            finally:
                process.kill()
