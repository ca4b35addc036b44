"""JSON Lines on standard error, for `emplite serve`. No text, raw path or query is ever logged."""

import logging
import os
import time
from datetime import UTC, datetime
from queue import SimpleQueue
from threading import Thread

import orjson

from emplite.api.errors import describe_error
from emplite.api.metrics import DROPPED_LOG_LINES

_MAX_WAITING_LINES = 4096
_LINES_PER_WRITE = 16  # under a pipe's atomic 4 KiB, so that workers' lines never interleave
_PAUSE_SECONDS = 0.02  # waking the thread for every line would slow the requests


class JsonHandler(logging.Handler):
    """Writes on a thread of its own. If nobody reads, lines are dropped and the service goes on."""

    def __init__(self) -> None:
        super().__init__()
        self._lines = SimpleQueue[bytes]()
        Thread(target=self._write, daemon=True).start()
        logging.captureWarnings(True)

    def emit(self, record: logging.LogRecord) -> None:
        if self._lines.qsize() >= _MAX_WAITING_LINES:
            return DROPPED_LOG_LINES.inc()
        entry = {"time": datetime.now(UTC), "level": record.levelname.lower()}
        entry |= {"message": record.getMessage().strip(), **getattr(record, "fields", {})}
        entry |= describe_error(record.exc_info[1]) if record.exc_info else {}
        return self._lines.put(orjson.dumps(entry, option=orjson.OPT_UTC_Z) + b"\n")

    def flush(self) -> None:
        time.sleep(5 * _PAUSE_SECONDS)  # at exit, for the last lines

    def _write(self) -> None:
        while lines := [self._lines.get()]:
            lines += [self._lines.get() for _ in range(min(self._lines.qsize(), _LINES_PER_WRITE))]
            try:
                os.write(2, b"".join(lines))
            except OSError:  # a full disk, or no standard error at all
                DROPPED_LOG_LINES.inc(len(lines))
            if self._lines.empty():
                time.sleep(_PAUSE_SECONDS)
