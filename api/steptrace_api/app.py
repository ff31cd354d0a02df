"""The ASGI application: `uvicorn --factory steptrace_api.app:create_app`."""

import gc

from litestar import Litestar, Response
from litestar.config.compression import CompressionConfig
from litestar.config.cors import CORSConfig
from litestar.datastructures import State
from litestar.exceptions import HTTPException

from steptrace.errors import InputError
from steptrace_api import pages
from steptrace_api.server import explorer, routes
from steptrace_api.server.front import Front
from steptrace_api.server.lanes import Lanes
from steptrace_api.server.logs import log_fault, log_to_stderr
from steptrace_api.server.replies import FAULT, problem, refusal
from steptrace_api.server.routes import AnyRequest, response_of
from steptrace_api.server.settings import Settings
from steptrace_api.server.supervisor import end_with_supervisor

_DETAILS = {404: "there is nothing at this address. /docs lists the routes", 405: "this route takes another method"}


def _as_problem(request: AnyRequest, error: Exception) -> Response[bytes]:
    if isinstance(error, InputError):
        return response_of(request, refusal(error))
    if isinstance(error, HTTPException) and error.status_code < 500:
        response = response_of(request, problem(error.status_code, _DETAILS.get(error.status_code, error.detail)))
        response.headers.update(error.headers or {})
        return response
    log_fault(error)
    return response_of(request, FAULT)


def create_app(settings: Settings | None = None) -> Front:
    settings = settings or Settings()
    lanes = Lanes(settings)
    app = Litestar(
        [*routes.ROUTES, *explorer.ROUTES, *pages.ROUTES],
        state=State({"settings": settings, "lanes": lanes}),
        on_shutdown=[lanes.close],
        exception_handlers={Exception: _as_problem},
        cors_config=CORSConfig(max_age=86_400),
        # Jobs compress their own replies.
        compression_config=CompressionConfig("gzip", gzip_compress_level=5, exclude=["^/v1/", "^/openapi", "^/docs"]),
        openapi_config=None,
        logging_config=None,
    )
    return Front(app, settings)


def server_process() -> Front:
    """The application, in a process that does nothing else."""
    log_to_stderr()
    end_with_supervisor()
    app = create_app()
    gc.freeze()
    return app
