import os
import signal
import sys
from contextlib import ExitStack, suppress
from functools import partial
from tempfile import TemporaryDirectory
from typing import Any

import click
lazy import uvicorn
lazy from pydantic import ValidationError

lazy from steptrace_api.server.logs import log_to_stderr
lazy from steptrace_api.server.protocol import Connection
lazy from steptrace_api.server.settings import Settings
lazy from steptrace_api.server.supervisor import Supervisor


@click.command()
@click.option("--host", help="The address to listen on.  [default: 127.0.0.1]")
@click.option("--port", type=click.IntRange(0, 65535), help="[default: 8000]")
@click.option("--workers", type=click.IntRange(1), help="Server processes.  [default: 1]")
def command(**given: str | int | None) -> None:
    """Serves the API, its docs and the playground. Other settings come from STEPTRACE_* in the environment."""
    os.environ.update({f"STEPTRACE_{name.upper()}": str(value) for name, value in given.items() if value is not None})
    try:
        settings = Settings()
    except ValidationError as error:
        faults = [f"STEPTRACE_{str(each['loc'][0]).upper()}: {each['msg']}" for each in error.errors()]
        raise click.ClickException("\n".join(faults)) from None
    log_to_stderr()
    # uvicorn sends itself the signal again once it has finished, which would otherwise count as a failure.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    connection: Any = partial(Connection, stall_seconds=settings.stall_seconds)
    config = uvicorn.Config(
        "steptrace_api.app:server_process",
        factory=True,
        host=settings.host,
        port=settings.port,
        workers=settings.workers,
        log_config=None,
        access_log=False,
        proxy_headers=False,
        server_header=False,
        http=connection,
        ws="none",
        timeout_keep_alive=75,
        # Long enough to wait and to run in both lanes; a client that is still sending is then dropped.
        timeout_graceful_shutdown=round(4 * settings.deadline_seconds) + 1,
    )
    with ExitStack() as stack, suppress(KeyboardInterrupt):
        if settings.workers == 1:
            uvicorn.Server(config).run()
            return
        if "PROMETHEUS_MULTIPROC_DIR" not in os.environ:
            os.environ["PROMETHEUS_MULTIPROC_DIR"] = stack.enter_context(TemporaryDirectory(prefix="steptrace-"))
        Supervisor(config, sockets=[config.bind_socket()]).run()
