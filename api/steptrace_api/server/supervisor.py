"""Several server processes, and what each owes the others when it ends."""

import multiprocessing
import os
import signal
import threading

from prometheus_client.multiprocess import mark_process_dead
from uvicorn.supervisors import Multiprocess


class Supervisor(Multiprocess):
    def terminate_all(self) -> None:
        """While this process holds the port, new connections are accepted, and then wait for nobody."""
        super().terminate_all()
        for socket in self.sockets:
            socket.close()

    def keep_subprocess_alive(self) -> None:
        """A process that died has no jobs pending, whatever it last reported."""
        before = {process.pid for process in self.processes}
        super().keep_subprocess_alive()
        for pid in before - {process.pid for process in self.processes}:
            mark_process_dead(pid)  # type: ignore[no-untyped-call]


def end_with_supervisor() -> None:
    """If the supervisor is killed, this process would otherwise keep the port from the next server."""

    def wait(supervisor: multiprocessing.process.BaseProcess) -> None:
        supervisor.join()
        os.kill(os.getpid(), signal.SIGTERM)

    if supervisor := multiprocessing.parent_process():
        threading.Thread(target=wait, args=[supervisor], daemon=True).start()
