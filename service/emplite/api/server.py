"""Run the application under uvicorn."""

import os
import signal
import sys
from contextlib import ExitStack
from functools import partial
from tempfile import TemporaryDirectory
from typing import Any

import uvicorn
from uvicorn.supervisors import Multiprocess

from emplite.api.logs import logging_config
from emplite.api.protocol import GuardedProtocol
from emplite.api.settings import Settings
from emplite.model.bundle import load_bundle

_METRICS_FOLDER = "PROMETHEUS_MULTIPROC_DIR"
_GIL_TURN_SECONDS = 0.0001
_ACCEPTS_PER_TURN = 16


def serve(settings: Settings) -> None:
    # uvicorn raises the signal again once it has drained, and that is a clean exit.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    os.environ.pop(_METRICS_FOLDER, None)
    with ExitStack() as stack:
        if settings.workers > 1:
            load_bundle(settings.model)  # uvicorn exits 0 when its workers fail to start
            os.environ[_METRICS_FOLDER] = stack.enter_context(TemporaryDirectory(prefix="emplite-"))
        protocol: Any = partial(GuardedProtocol, settings)
        config = uvicorn.Config(
            partial(_worker_app, settings),
            factory=True,
            host=settings.host,
            port=settings.port,
            workers=settings.workers,
            http=protocol,
            ws="none",
            lifespan="on",
            log_config=logging_config(settings.log_level),
            access_log=False,
            server_header=False,
            proxy_headers=False,
            timeout_keep_alive=settings.keep_alive_timeout,
            timeout_lame_duck=settings.drain_seconds,
            timeout_graceful_shutdown=settings.shutdown_timeout,
        )
        if settings.workers == 1:
            config.load()  # so that a bad bundle is reported before any address is announced
        listener = stack.enter_context(config.bind_socket())
        # uvloop accepts one connection from each handle in a turn of the loop. Under load turns are
        # long, and with one handle a probe would wait behind a burst of clients for half a second.
        handles = [stack.enter_context(listener.dup()) for _ in range(_ACCEPTS_PER_TURN - 1)]
        if settings.workers > 1:
            Multiprocess(config, [listener, *handles]).run()
        else:
            uvicorn.Server(config).run([listener, *handles])


def _worker_app(settings: Settings) -> Any:
    from emplite.api.app import create_app  # the supervising process has no need of FastAPI

    # While a large request is scored, the event loop waits this long for the GIL at every read.
    sys.setswitchinterval(_GIL_TURN_SECONDS)
    return create_app(settings)
