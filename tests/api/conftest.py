import pytest
from litestar.testing import TestClient

from steptrace_api.app import create_app
from steptrace_api.server.settings import Settings


@pytest.fixture(scope="session")
def client():
    """The application in this process, with no allowance, so that only tables go to a worker."""
    with TestClient(create_app(Settings(inline_seconds=float("inf"), access_log=False, niceness=0))) as client:
        yield client
