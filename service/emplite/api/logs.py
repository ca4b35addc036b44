"""JSON Lines on standard error. Nothing here is ever given a text, a raw path or a query."""

import logging
import os
import sys
import time
import traceback
from collections import deque
from collections.abc import Callable
from datetime import UTC, datetime
from threading import Event, Thread
from typing import Any

import orjson

_MAX_WAITING_LINES = 4096
_LINES_PER_WRITE = 16  # under a pipe's atomic 4 KiB, so that workers' lines never interleave
_PAUSE_SECONDS = 0.005  # waking the thread for every line would slow the requests
_FLUSH_SECONDS = 1
_TIME_AND_NEWLINE = orjson.OPT_UTC_Z | orjson.OPT_APPEND_NEWLINE


def log_line(level: str, message: str, **fields: object) -> bytes:
    entry = {"time": datetime.now(UTC), "level": level, "message": message, **fields}
    return orjson.dumps(entry, default=str, option=_TIME_AND_NEWLINE)


class LineWriter:
    """Writes on a thread of its own. If nobody reads, lines are dropped and the service goes on."""

    def __init__(self) -> None:
        self.count_dropped: Callable[[int], None] = lambda lines: None
        self._lines: deque[bytes] = deque()
        self._has_lines = Event()
        self._thread = Thread(target=self._run, name="emplite-log", daemon=True)

    def start(self) -> None:
        if not self._thread.is_alive():
            self._thread.start()

    def write(self, line: bytes) -> None:
        if len(self._lines) >= _MAX_WAITING_LINES:
            self.count_dropped(1)
            return
        self._lines.append(line)
        if not self._has_lines.is_set():
            self._has_lines.set()

    def flush(self) -> None:
        deadline = time.monotonic() + _FLUSH_SECONDS
        while self._lines and self._thread.is_alive() and time.monotonic() < deadline:
            time.sleep(_PAUSE_SECONDS)

    def _run(self) -> None:
        while self._has_lines.wait():
            self._has_lines.clear()
            while count := min(len(self._lines), _LINES_PER_WRITE):
                try:
                    os.write(sys.stderr.fileno(), b"".join([self._lines[i] for i in range(count)]))
                except (OSError, AttributeError):  # a full disk, or no standard error at all
                    self.count_dropped(count)
                for _ in range(count):
                    self._lines.popleft()  # only now, so that `flush` waits for the write
            time.sleep(_PAUSE_SECONDS)


standard_error = LineWriter()


class JsonHandler(logging.Handler):
    def __init__(self) -> None:
        super().__init__()
        standard_error.start()
        logging.captureWarnings(True)

    def emit(self, record: logging.LogRecord) -> None:
        fields = dict(getattr(record, "fields", {}))
        if record.exc_info and (error := record.exc_info[1]):
            # An exception's message may quote the user's text, so only its kind and place go in.
            fields["error"] = type(error).__name__
            fields["stack"] = [
                f"{frame.filename}:{frame.lineno} {frame.name}"
                for frame in traceback.extract_tb(error.__traceback__)
            ]
        message = record.getMessage().strip().encode(errors="replace").decode()
        standard_error.write(log_line(record.levelname.lower(), message, **fields))

    def flush(self) -> None:
        standard_error.flush()


def logging_config(level: str) -> dict[str, Any]:
    return {
        "version": 1,
        "disable_existing_loggers": False,
        "handlers": {"stderr": {"class": f"{__name__}.JsonHandler"}},
        "root": {"handlers": ["stderr"], "level": level.upper()},
    }
