"""Real Chromium, the real server, and a second site that stands for a teacher's own."""

import os
import shutil
import socket
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from itertools import count

import pytest
import uvicorn
from playwright.sync_api import expect, sync_playwright

from steptrace_api.app import create_app
from steptrace_api.server.settings import Settings
from tests.browser.support import PLAYER, TOOLS

expect.set_options(timeout=20_000)


def needs(found, what):
    if not found:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs {what}")
    return found


@pytest.fixture(scope="session")
def tools():
    needs(TOOLS.is_dir() and shutil.which("node"), "`npm install --no-package-lock` in tests/browser")
    return TOOLS


# Playwright keeps an event loop running on this thread, so it must not outlive the module that uses it.
@pytest.fixture(scope="module")
def browser():
    path = needs(shutil.which("chromium"), "Chromium")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path)
        yield browser
        browser.close()


@pytest.fixture
def errors():
    """What the console reported. A test that expects an error removes it."""
    found = []
    yield found
    assert not found


@pytest.fixture
def page(browser, errors):
    context = browser.new_context(viewport={"width": 1280, "height": 900}, reduced_motion="reduce")
    page = context.new_page()
    page.on("console", lambda message: message.type == "error" and errors.append(message.text))
    page.on("pageerror", lambda error: errors.append(str(error)))
    yield page
    context.close()


@pytest.fixture
def offline(page, tmp_path):
    """A page opened from disk, with the network off, that holds the player."""
    path = tmp_path / "page.html"
    path.write_text(
        '<!doctype html><html lang="en"><meta charset="utf-8"><title>Test</title><body><main><h1>Test</h1></main>'
        f'<script type="module">{PLAYER.read_text(encoding="utf-8")}</script>',
        encoding="utf-8",
    )
    page.context.set_offline(True)
    page.goto(path.as_uri())
    return page


@pytest.fixture(scope="session")
def api():
    app = create_app(Settings(access_log=False, inline_seconds=10))
    server = uvicorn.Server(uvicorn.Config(app, log_config=None))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        yield f"http://127.0.0.1:{listener.getsockname()[1]}"
        server.should_exit = True
        thread.join()


@pytest.fixture
def visit(page, tmp_path):
    """Opens some HTML on another origin, which also serves the other files in tmp_path."""
    server = ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path))
    threading.Thread(target=server.serve_forever, args=(0.02,)).start()

    pages = count()

    def visit(body):
        head = '<!doctype html><meta charset="utf-8"><link rel="icon" href="data:,">'
        name = f"{next(pages)}.html"  # A new name each time, or the browser may show its cached copy.
        (tmp_path / name).write_text(head + body, encoding="utf-8")
        page.goto(f"http://127.0.0.1:{server.server_port}/{name}")

    yield visit
    server.shutdown()
    server.server_close()
