"""Keep several workers running, and give up on those that cannot start."""

import logging
import os
import shutil
import signal
import socket
from multiprocessing import parent_process
from pathlib import Path
from threading import Thread

from uvicorn import Config
from uvicorn.supervisors.multiprocess import Multiprocess, Process

log = logging.getLogger(__name__)

_START_SECONDS = 120  # imports are slow on a loaded machine
_MAX_FAILED_STARTS = 3


class Supervisor(Multiprocess):
    """uvicorn's own gives a worker 5 s to start, and tries again for ever without a word."""

    def __init__(self, config: Config, sockets: list[socket.socket]) -> None:
        super().__init__(config, sockets)
        self._started: set[Process] = set()
        self._failed_starts: dict[Process, int] = {}
        # A signal must also end the wait for a start. A thread sets the event, because the
        # handler may have interrupted the very code that holds the event's lock.
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, lambda *_: Thread(target=self.should_exit.set).start())

    @property
    def gave_up(self) -> bool:
        return not self.processes

    def keep_subprocess_alive(self) -> None:
        self._started &= set(self.processes)
        for worker in list(self.processes):
            if not self._is_well(worker) and not self.should_exit.is_set():
                self._replace(worker)
        if self.gave_up:
            log.error("no worker can start, so the service stops")
            self.should_exit.set()

    def terminate_all(self) -> None:
        for listener in self.sockets:
            listener.close()  # or clients would queue here after the workers have stopped listening
        super().terminate_all()

    def _is_well(self, worker: Process) -> bool:
        if worker in self._started:
            return worker.is_alive(self.config.timeout_worker_healthcheck)
        if worker.wait_until_ready(_START_SECONDS, self.should_exit):
            self._started.add(worker)
        return worker in self._started

    def _replace(self, worker: Process) -> None:
        worker.kill()
        worker.join()
        self.processes.remove(worker)
        started = worker in self._started
        failures = self._failed_starts.pop(worker, 0)
        failures = 0 if started else failures + 1
        fields = {"pid": worker.pid, "exit_code": worker.exitcode}
        log.error("a worker %s", "died" if started else "failed to start", extra={"fields": fields})
        if failures >= _MAX_FAILED_STARTS:
            log.error("giving up on a worker", extra={"fields": {"left": len(self.processes)}})
            return
        successor = Process(self.config, self.sockets)
        successor.start()
        self.processes.append(successor)
        self._failed_starts[successor] = failures


def end_with_supervisor(shared_folder: Path) -> None:
    """In a worker: shut down as for SIGTERM when the supervisor is killed, and tidy up for it."""

    def watch() -> None:
        if supervisor := parent_process():
            supervisor.join()
            log.error("the supervisor has gone, so this worker stops")
            shutil.rmtree(shared_folder, ignore_errors=True)
            os.kill(os.getpid(), signal.SIGTERM)

    Thread(target=watch, name="emplite-supervisor-watch", daemon=True).start()
