"""JSON Lines on standard error. Nothing here is ever given a text, a raw path or a query."""

import asyncio
import logging
import sys
import traceback
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any

import orjson

_LINES_PER_WRITE = 16  # under a pipe's atomic 4 KiB, so that workers' lines never interleave
_TIME_AND_NEWLINE = orjson.OPT_UTC_Z | orjson.OPT_APPEND_NEWLINE


def log_line(level: str, message: str, **fields: object) -> str:
    entry = {"time": datetime.now(UTC), "level": level, "message": message, **fields}
    return orjson.dumps(entry, default=str, option=_TIME_AND_NEWLINE).decode()


class RequestLog:
    """Writes once for each turn of the event loop; `logging` would cost a tenth of a request."""

    def __init__(self) -> None:
        self._lines: list[str] = []

    def add(self, **fields: object) -> None:
        if not self._lines:
            asyncio.get_running_loop().call_soon(self._flush)
        self._lines.append(log_line("info", "request", **fields))

    def _flush(self) -> None:
        lines, self._lines = self._lines, []
        with suppress(OSError):  # a full disk must not stop the service
            for start in range(0, len(lines), _LINES_PER_WRITE):
                sys.stderr.write("".join(lines[start : start + _LINES_PER_WRITE]))


class JsonFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        fields = dict(getattr(record, "fields", {}))
        if record.exc_info and (error := record.exc_info[1]):
            # An exception's message may quote the user's text, so only its kind and place go in.
            fields["error"] = type(error).__name__
            fields["stack"] = [
                f"{frame.filename}:{frame.lineno} {frame.name}"
                for frame in traceback.extract_tb(error.__traceback__)
            ]
        return log_line(record.levelname.lower(), record.getMessage().strip(), **fields).rstrip()


def logging_config(level: str) -> dict[str, Any]:
    return {
        "version": 1,
        "disable_existing_loggers": False,
        "formatters": {"json": {"class": f"{__name__}.JsonFormatter"}},
        "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "json"}},
        "root": {"handlers": ["stderr"], "level": level.upper()},
    }
