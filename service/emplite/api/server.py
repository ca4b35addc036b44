"""Run the app under uvicorn, in this process or in its workers. What is global is set only here."""

import ctypes
import gc
import os
import signal
import sys
from functools import partial
from multiprocessing import parent_process
from tempfile import TemporaryDirectory
from threading import Thread

import uvicorn
from fastapi import FastAPI
from uvicorn.supervisors import Multiprocess

from emplite.api import Settings, create_app
from emplite.api.logs import JsonHandler
from emplite.api.protocol import BoundedProtocol


def serve(settings: Settings) -> int:
    os.environ.pop("PROMETHEUS_MULTIPROC_DIR", None)
    app = create_app(settings)
    app.state.service.load()  # ahead of the lifespan, so that a bad bundle gets a plain message
    root = {"handlers": ["json"], "level": settings.log_level.upper()}
    logs = {"handlers": {"json": {"()": JsonHandler}}, "root": root}
    config = uvicorn.Config(
        partial(_start_worker, settings, app if settings.workers == 1 else None),
        factory=True,
        **settings.model_dump(include={"host", "port", "workers"}),
        http=BoundedProtocol,
        ws="none",
        log_config={"version": 1, "disable_existing_loggers": False, **logs},
        access_log=False,
        server_header=False,
        proxy_headers=False,
        timeout_keep_alive=settings.keep_alive_timeout,
        timeout_lame_duck=settings.drain_seconds,
        timeout_graceful_shutdown=settings.shutdown_timeout,
        timeout_worker_healthcheck=20,  # a worker answers no ping during its imports
    )
    if settings.workers == 1:
        server = uvicorn.Server(config)
        signal.signal(signal.SIGTERM, server.handle_exit)  # uvicorn raises it again at the end
        server.run()
        return 0
    with TemporaryDirectory(prefix="emplite-") as os.environ["PROMETHEUS_MULTIPROC_DIR"]:
        (workers := Multiprocess(config, [config.bind_socket()])).run()
    return int(any(each.exitcode == uvicorn.config.STARTUP_FAILURE for each in workers.processes))


def _start_worker(settings: Settings, app: FastAPI | None) -> FastAPI:
    def stop_with_parent() -> None:
        if parent := parent_process():
            parent.join()
            signal.raise_signal(signal.SIGTERM)

    Thread(target=stop_with_parent, daemon=True).start()
    gc.set_threshold(10_000)  # more objects than requests that are scored together keep alive
    if sys.platform == "linux":  # or glibc keeps freed uploads: large decks took 320 MiB
        ctypes.CDLL(None).mallopt(-3, 1 << 20)  # M_MMAP_THRESHOLD
    return app or create_app(settings)
