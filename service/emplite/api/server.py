"""Run the application under uvicorn, in this process or in several workers."""

import ctypes
import logging
import os
import platform
import shutil
import signal
import socket
import sys
from collections.abc import Callable
from contextlib import ExitStack, suppress
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import uvicorn

from emplite.api.logs import logging_config
from emplite.api.protocol import GuardedProtocol
from emplite.api.settings import Settings
from emplite.api.supervisor import Supervisor, end_with_supervisor
from emplite.model.bundle import MANIFEST_FILE, MODEL_FILE, TAGGER_FILE, default_folder, load_bundle

log = logging.getLogger(__name__)

_CANNOT_SERVE, _CANNOT_LISTEN = 1, 3
_METRICS_FOLDER = "PROMETHEUS_MULTIPROC_DIR"
_GIL_TURN_SECONDS = 0.0001
_ACCEPTS_PER_TURN = 16
_UNSENT_BYTES_IN_KERNEL = 16_384
_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD = -1, -3  # from malloc.h


def serve(settings: Settings) -> int:
    """Returns the exit code."""
    # uvicorn raises the signal again once it has drained, and that is a clean exit.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    os.environ.pop(_METRICS_FOLDER, None)
    with ExitStack() as stack:
        if settings.workers == 1:
            config = _config(settings, partial(_app, settings))
            config.load()  # so that a bad bundle is reported before any address is announced
            uvicorn.Server(config).run(_listen(config, stack))
            return 0
        load_bundle(settings.model)
        folder = _share_with_workers(settings.model or default_folder(), stack)
        config = _config(settings, partial(_worker_app, settings, folder))
        supervisor = Supervisor(config, _listen(config, stack))
        supervisor.run()
        return _CANNOT_SERVE if supervisor.gave_up else 0


def _config(settings: Settings, make_app: Callable[[], Any]) -> uvicorn.Config:
    protocol: Any = partial(GuardedProtocol, settings)
    return uvicorn.Config(
        make_app,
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
        timeout_lame_duck=settings.drain_seconds,
        timeout_graceful_shutdown=settings.shutdown_timeout,
    )


def _listen(config: uvicorn.Config, stack: ExitStack) -> list[socket.socket]:
    listener = stack.enter_context(config.bind_socket())
    try:
        listener.listen(config.backlog)  # two servers may both bind a port, but only one can listen
    except OSError as error:
        log.error(error)
        sys.exit(_CANNOT_LISTEN)
    # Without this the kernel takes megabytes of an answer: memory that the account cannot see,
    # and a slow reader would seem to stand still while it works through them.
    with suppress(AttributeError, OSError):  # not on Windows
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NOTSENT_LOWAT, _UNSENT_BYTES_IN_KERNEL)
    # uvloop accepts one connection from each handle in a turn of the loop. Under load turns are
    # long, and with one handle a probe would wait behind a burst of clients for half a second.
    return [listener, *(stack.enter_context(listener.dup()) for _ in range(_ACCEPTS_PER_TURN - 1))]


def _share_with_workers(bundle: Path, stack: ExitStack) -> Path:
    """A folder for the metrics, and for a copy of the bundle that replacements will load too."""
    try:
        folder = Path(stack.enter_context(TemporaryDirectory(prefix="emplite-")))
        for name in (MANIFEST_FILE, MODEL_FILE, TAGGER_FILE):
            shutil.copyfile(bundle / name, folder / name)
    except OSError as error:
        cause = f"several workers need 4 MB in the temporary folder: {error.strerror}"
        raise OSError(error.errno, cause) from None
    os.environ[_METRICS_FOLDER] = str(folder)
    return folder


def _worker_app(settings: Settings, shared_folder: Path) -> Any:
    end_with_supervisor(shared_folder)
    try:
        return _app(settings.model_copy(update={"model": shared_folder}))
    except Exception as error:  # no request has come yet, so the message holds nobody's text
        log.exception("cannot start: %s", error)
        sys.exit(_CANNOT_SERVE)


def _app(settings: Settings) -> Any:
    from emplite.api.app import create_app  # the supervising process has no need of FastAPI

    # While a large request is scored, the event loop waits this long for the GIL at every read.
    sys.setswitchinterval(_GIL_TURN_SECONDS)
    _give_freed_memory_back()
    return create_app(settings)


def _give_freed_memory_back() -> None:
    """After it has seen large blocks freed, glibc keeps such blocks, for each thread apart."""
    if sys.platform == "linux" and platform.libc_ver()[0] == "glibc":
        mallopt = ctypes.CDLL(None).mallopt
        mallopt(_M_MMAP_THRESHOLD, 256 << 10)
        mallopt(_M_TRIM_THRESHOLD, 2 << 20)
