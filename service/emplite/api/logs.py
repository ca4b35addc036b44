"""JSON Lines on standard error, for `emplite serve`. No text, raw path or query is ever logged."""

import logging
import os
import sys
import time
import traceback
from datetime import UTC, datetime
from queue import SimpleQueue
from threading import Thread

import orjson
from prometheus_client import Counter

DROPPED_LINES = Counter("emplite_log_lines_dropped", "Lines that nobody took.", registry=None)

_MAX_WAITING_LINES = 4096
_LINES_PER_WRITE = 16  # under a pipe's atomic 4 KiB, so that workers' lines never interleave
_PAUSE_SECONDS = 0.02  # waking the thread for every line would slow the requests


def describe_error(error: BaseException) -> dict[str, object]:
    """An exception's message may quote the user's text, so this gives only its kind and place."""
    frames = traceback.extract_tb(error.__traceback__)
    stack = [f"{frame.filename}:{frame.lineno} {frame.name}" for frame in frames]
    return {"error": type(error).__name__, "stack": stack}


class JsonHandler(logging.Handler):
    """Writes on a thread of its own. If nobody reads, lines are dropped and the service goes on."""

    def __init__(self) -> None:
        super().__init__()
        self._lines = SimpleQueue[bytes]()
        Thread(target=self._write, name="emplite-log", daemon=True).start()
        logging.captureWarnings(True)

    def emit(self, record: logging.LogRecord) -> None:
        if self._lines.qsize() >= _MAX_WAITING_LINES:
            DROPPED_LINES.inc()
            return
        entry = {
            "time": datetime.now(UTC),
            "level": record.levelname.lower(),
            "message": record.getMessage().strip().encode(errors="replace").decode(),
            **getattr(record, "fields", {}),
        }
        if record.exc_info and record.exc_info[1]:
            entry |= describe_error(record.exc_info[1])
        self._lines.put(orjson.dumps(entry, option=orjson.OPT_UTC_Z | orjson.OPT_APPEND_NEWLINE))

    def flush(self) -> None:
        deadline = time.monotonic() + 1
        while not self._lines.empty() and time.monotonic() < deadline:
            time.sleep(_PAUSE_SECONDS)
        time.sleep(_PAUSE_SECONDS)  # for the write that is under way

    def _write(self) -> None:
        while lines := [self._lines.get()]:
            lines += [self._lines.get() for _ in range(min(self._lines.qsize(), _LINES_PER_WRITE))]
            try:
                os.write(sys.stderr.fileno(), b"".join(lines))
            except (OSError, AttributeError):  # a full disk, or no standard error at all
                DROPPED_LINES.inc(len(lines))
            if self._lines.empty():
                time.sleep(_PAUSE_SECONDS)
