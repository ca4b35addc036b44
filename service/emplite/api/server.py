"""Run the app under uvicorn, in this process or in its workers. What is global is set only here."""

import os
import shutil
import signal
from collections.abc import Callable
from functools import partial
from multiprocessing import parent_process
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Thread

import uvicorn
from fastapi import FastAPI
from uvicorn.config import STARTUP_FAILURE
from uvicorn.supervisors import Multiprocess

from emplite.api.app import create_app
from emplite.api.logs import JsonHandler
from emplite.api.protocol import BoundedProtocol
from emplite.api.service import Service
from emplite.api.settings import Settings
from emplite.model.bundle import MANIFEST_FILE, default_folder

_SHARED_FOLDER = "PROMETHEUS_MULTIPROC_DIR"


def serve(settings: Settings) -> int:
    """Returns the exit code."""
    os.environ.pop(_SHARED_FOLDER, None)
    if settings.workers == 1:
        app = create_app(settings)
        app.state.service.load()  # ahead of the lifespan, so that a bad bundle gets a plain message
        server = uvicorn.Server(_config(settings, lambda: app))
        signal.signal(signal.SIGTERM, server.handle_exit)  # uvicorn raises it again at the end
        server.run()
        return 0
    with TemporaryDirectory(prefix="emplite-") as folder:
        shared = settings.model_copy(update={"model": _copy_bundles(settings, Path(folder))})
        os.environ[_SHARED_FOLDER] = folder
        config = _config(settings, partial(_worker_app, shared))
        workers = Multiprocess(config, [config.bind_socket()])
        workers.run()
    return int(any(worker.exitcode == STARTUP_FAILURE for worker in workers.processes))


def _config(settings: Settings, make_app: Callable[[], FastAPI]) -> uvicorn.Config:
    root = {"handlers": ["json"], "level": settings.log_level.upper()}
    logs = {"handlers": {"json": {"()": JsonHandler}}, "root": root}
    return uvicorn.Config(
        make_app,
        factory=True,
        host=settings.host,
        port=settings.port,
        workers=settings.workers,
        http=BoundedProtocol,
        ws="none",
        log_config={"version": 1, "disable_existing_loggers": False, **logs},
        access_log=False,
        server_header=False,
        proxy_headers=False,
        timeout_keep_alive=settings.keep_alive_timeout,
        timeout_lame_duck=settings.drain_seconds,
        timeout_graceful_shutdown=settings.shutdown_timeout,
        timeout_worker_healthcheck=60,  # a worker answers no ping during its imports
    )


def _copy_bundles(settings: Settings, folder: Path) -> tuple[Path, ...]:
    """So that a worker that replaces another serves the same models."""
    (service := Service(settings)).load()
    for number, model in enumerate(service.models.values()):
        (folder / str(number)).mkdir()
        for name in (MANIFEST_FILE, *model.bundle.manifest.files):
            shutil.copy((model.bundle.folder or default_folder()) / name, folder / str(number))
    return tuple(folder / str(number) for number in range(len(service.models)))


def _worker_app(settings: Settings) -> FastAPI:
    def stop_with_parent() -> None:
        if parent := parent_process():
            parent.join()
            shutil.rmtree(os.environ[_SHARED_FOLDER], ignore_errors=True)
            signal.raise_signal(signal.SIGTERM)

    Thread(target=stop_with_parent, daemon=True).start()
    return create_app(settings)
