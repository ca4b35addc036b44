"""uvicorn's HTTP protocol, plus the limits that it lacks: header size and stalled clients."""

import asyncio
from typing import Any

import httptools
from uvicorn.protocols.http.httptools_impl import STATUS_LINE, HttpToolsProtocol

from emplite.api.problems import MEDIA_TYPE, STATUSES, problem_json
from emplite.api.settings import Settings

_GRACE_SECONDS = 1  # the application answers a slow body with 408 before the line is cut


class GuardedProtocol(HttpToolsProtocol):
    def __init__(self, settings: Settings, **arguments: Any) -> None:
        super().__init__(**arguments)
        self._settings = settings
        self._awaiting: str | None = "headers"
        self._header_bytes = 0
        self._read_timer: asyncio.TimerHandle | None = None
        self._write_timer: asyncio.TimerHandle | None = None

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._watch()

    def connection_lost(self, exc: Exception | None) -> None:
        self._await(None)
        if self._write_timer:
            self._write_timer.cancel()
        super().connection_lost(exc)

    def data_received(self, data: bytes) -> None:
        self._unset_keepalive_if_required()
        self._awaiting = self._awaiting or "headers"
        # httptools buffers headers and trailers without limit, so feed it only what may be one.
        limit = self._settings.max_header_bytes
        while data and not self.transport.is_closing():
            if (room := limit - self._header_bytes) <= 0:
                self._refuse("headers_too_large", f"the headers are over {limit:,} bytes")
                return
            piece, data = data[:room], data[room:]
            self._header_bytes += len(piece)
            self._feed(piece)
        self._watch()

    def on_message_begin(self) -> None:
        super().on_message_begin()
        self._awaiting = "headers"

    def on_headers_complete(self) -> None:
        self._unset_keepalive_if_required()
        self._await("body")
        super().on_headers_complete()

    def on_body(self, body: bytes) -> None:
        self._header_bytes = 0
        super().on_body(body)

    def on_message_complete(self) -> None:
        self._await(None)
        super().on_message_complete()
        if self.cycle and self.cycle.response_complete and not self.timeout_keep_alive_task:
            # After an early refusal uvicorn would leave the connection with no timer at all.
            self.timeout_keep_alive_task = self.loop.call_later(
                self.timeout_keep_alive, self.timeout_keep_alive_handler
            )

    def pause_writing(self) -> None:
        super().pause_writing()
        self._write_timer = self.loop.call_later(self.timeout_keep_alive, self.transport.abort)

    def resume_writing(self) -> None:
        super().resume_writing()
        if self._write_timer:
            self._write_timer.cancel()

    def _should_upgrade(self) -> bool:
        return True  # keeps uvicorn from starting a request that `_feed` will parse again

    def _feed(self, data: bytes) -> None:
        while data:
            try:
                self.parser.feed_data(data)
                return
            except httptools.HttpParserError:
                break
            except httptools.HttpParserUpgrade as upgrade:
                if self.scope["method"] == "CONNECT":
                    break
                data = self._head_without_upgrade() + data[upgrade.args[0] :]
                self.parser = httptools.HttpRequestParser(self)
        self._refuse("malformed_request", "the request is not valid HTTP/1.1")

    def _head_without_upgrade(self) -> bytes:
        """Java's client and `curl --http2` offer an upgrade, and httptools then drops the body."""
        lines = [b"%b %b HTTP/1.1" % (self.parser.get_method(), self.url)]
        lines += [b"%b: %b" % header for header in self.headers if header[0] != b"upgrade"]
        return b"\r\n".join([*lines, b"", b""])

    def _await(self, part: str | None) -> None:
        self._awaiting, self._header_bytes = part, 0
        if self._read_timer:
            self._read_timer.cancel()
            self._read_timer = None

    def _watch(self) -> None:
        """Most requests arrive in one piece, and so never pay for a timer."""
        if self._awaiting and not self._read_timer and not self.transport.is_closing():
            settings = self._settings
            in_body = self._awaiting == "body"
            delay = settings.body_timeout + _GRACE_SECONDS if in_body else settings.header_timeout
            self._read_timer = self.loop.call_later(delay, self._time_out)

    def _time_out(self) -> None:
        if self._awaiting == "headers" and self._header_bytes:
            detail = f"the headers took over {self._settings.header_timeout:g} s to arrive"
            self._refuse("header_timeout", detail)
        else:
            self.transport.close()

    def _refuse(self, code: str, detail: str) -> None:
        body = problem_json(code, detail)
        head = f"content-type: {MEDIA_TYPE}\r\ncontent-length: {len(body)}\r\nconnection: close"
        self.transport.write(STATUS_LINE[STATUSES[code]] + head.encode() + b"\r\n\r\n" + body)
        self.transport.close()
