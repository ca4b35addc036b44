"""uvicorn's HTTP protocol, made to take one request at a time, within limits of size and time.

This builds on uvicorn's internals, which is why pyproject.toml caps its version.
"""

import asyncio
from enum import Enum, auto
from typing import Any

import httptools
from uvicorn.protocols.http.httptools_impl import STATUS_LINE, HttpToolsProtocol

from emplite.api.connection import Connection
from emplite.api.deadline import Deadline
from emplite.api.exchange import BODY_ARRIVED, CLIENT_LEFT, SLICE_BYTES, announced_length
from emplite.api.memory import Hold
from emplite.api.problems import HttpError
from emplite.api.settings import Settings

_CONNECTION_BYTES = 16_384  # its objects, its request's objects and a small answer
_HEADER_LINE_BYTES = 128  # the objects that hold one line
_MIN_HEADER_LINES = 100


class _Phase(Enum):
    IDLE = auto()
    HEAD = auto()
    BODY = auto()
    ANSWER = auto()  # the request is all here; the next one waits


class GuardedProtocol(HttpToolsProtocol):
    transport: Connection

    def __init__(self, settings: Settings, **arguments: Any) -> None:
        super().__init__(**arguments)
        self._settings = settings
        self._hold = Hold(self.app_state["memory"])
        self._phase = _Phase.IDLE
        self._deadline = Deadline(self.loop)
        self._input, self._parsed = b"", 0
        self._head_bytes = self._head_lines = self._kept_head_bytes = self._body_bytes_left = 0
        self._keep_alive_after_body = False
        self._max_lines = max(_MIN_HEADER_LINES, settings.max_header_bytes // _HEADER_LINE_BYTES)

    # What the socket reports

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(Connection(transport, self._settings))
        self._deadline.set(self._settings.header_timeout, self.transport.close)
        self._count_memory()

    def connection_lost(self, exc: Exception | None) -> None:
        super().connection_lost(exc)
        self._deadline.close()
        self.transport.lost()
        self._hold.resize(0)
        self.cycle = self.scope = None  # type: ignore[assignment]  # they refer back to us

    def data_received(self, data: bytes) -> None:
        if not self.transport.is_closing():
            self._input, self._parsed = self._input[self._parsed :] + data, 0
            self._parse_input()

    def eof_received(self) -> bool:  # type: ignore[override]
        if self._phase is not _Phase.ANSWER or self.transport.is_closing():
            self._enter(_Phase.IDLE)
            self.transport.close()
        else:
            self.cycle.keep_alive = False
            if not self.cycle.response_started:
                self.transport.ask_if_listening()
        return True  # leave the closing to us

    def pause_writing(self) -> None:
        super().pause_writing()
        self.transport.watch_reader()

    def resume_writing(self) -> None:
        super().resume_writing()
        if not self.transport.is_closing():
            self.transport.stop_watching_reader()
            self._count_memory()

    # What the parser reports

    def on_message_begin(self) -> None:
        super().on_message_begin()
        self.scope[CLIENT_LEFT] = self._client_left  # type: ignore[literal-required]
        self._enter(_Phase.HEAD)

    def on_headers_complete(self) -> None:
        if self.parser.should_upgrade():
            return  # `_feed` will parse the request again
        super().on_headers_complete()
        self._enter(_Phase.BODY)
        self._kept_head_bytes, self._head_bytes, self._head_lines = self._head_bytes, 0, 0
        self._body_bytes_left = announced_length(dict(self.headers))
        # A client that is refused while it waits for `100 Continue` may send its body or not,
        # so nobody could tell where its next request begins.
        self._keep_alive_after_body = self.cycle.keep_alive
        self.cycle.keep_alive &= not self.expect_100_continue

    def on_body(self, body: bytes) -> None:
        super().on_body(body)
        self._head_bytes, self._body_bytes_left = 0, self._body_bytes_left - len(body)

    def on_message_complete(self) -> None:
        if self._phase is _Phase.BODY:
            super().on_message_complete()
            self._head_bytes = 0
            self.scope[BODY_ARRIVED] = True  # type: ignore[literal-required]
            if not self.cycle.response_started:
                self.cycle.keep_alive = self._keep_alive_after_body
            self._enter(_Phase.IDLE if self.cycle.response_complete else _Phase.ANSWER)

    # What uvicorn reports

    def on_response_complete(self) -> None:
        if not self.transport.is_closing():
            self.cycle.body.clear()
            self.flow.resume_reading()
            if self._phase is _Phase.ANSWER:
                self._enter(_Phase.IDLE)
            self._parse_input()

    def retire(self, within: float) -> None:
        self._keep_alive_after_body = False
        super().retire(within)

    def shutdown(self) -> None:
        self._keep_alive_after_body = False
        if self.cycle is None or self.cycle.response_complete:
            self._enter(_Phase.IDLE)
        super().shutdown()

    def _parse_input(self) -> None:
        """The parser cannot pause, so it is fed pieces that never reach into the next request."""
        try:
            while self._parsed < len(self._input) and self._phase is not _Phase.ANSWER:
                self._feed(self._next_piece())
        except HttpError as error:
            self._refuse(error.with_traceback(None))
            return
        if self._parsed < len(self._input):
            self.transport.pause_reading("pipelined")
        else:
            self._input, self._parsed = b"", 0
            self.transport.resume_reading("pipelined")
        self._limit_the_wait()
        self._count_memory()

    def _next_piece(self) -> bytes:
        start = self._parsed
        if self._body_bytes_left > 0:
            end = start + self._body_bytes_left
        else:
            limit = self._settings.max_header_bytes
            if self._head_bytes >= limit:  # trailers count too
                raise HttpError("headers_too_large", f"the headers are over {limit:,} bytes")
            end = _first_possible_end(self._input, start, start + limit - self._head_bytes)
        piece = self._input[start:end]
        self._parsed += len(piece)
        self._head_bytes += len(piece)
        if self._phase is not _Phase.BODY:
            self._head_lines += piece.count(b"\n")
            if self._head_lines > self._max_lines + 2:  # with the request line and the blank one
                raise HttpError("headers_too_large", f"there are over {self._max_lines:,} headers")
        return piece

    def _feed(self, piece: bytes) -> None:
        try:
            self.parser.feed_data(piece)
            return
        except httptools.HttpParserUpgrade:
            if self.parser.get_method() != b"CONNECT":
                self._decline_upgrade()
                return
        except httptools.HttpParserError:
            pass
        raise HttpError("malformed_request", "the request is not valid HTTP/1.1")

    def _decline_upgrade(self) -> None:
        """Java's client and `curl --http2` offer an upgrade, and httptools then drops the body."""
        lines = [b"%b %b HTTP/1.1" % (self.parser.get_method(), self.url)]
        lines += [b"%b: %b" % header for header in self.headers if header[0] != b"upgrade"]
        self.parser = httptools.HttpRequestParser(self)
        self._feed(b"\r\n".join([*lines, b"", b""]))

    def _enter(self, phase: _Phase) -> None:
        self._phase = phase
        self.transport.is_sending = phase is _Phase.HEAD or phase is _Phase.BODY
        self._deadline.action = None

    def _limit_the_wait(self) -> None:
        """The application times a body that it reads, and `Connection` an answer's reader."""
        if self._deadline.action or self._phase is _Phase.ANSWER:
            return
        if self._phase is _Phase.IDLE:
            self._deadline.set(self._settings.keep_alive_timeout, self.transport.close)
        elif self._phase is _Phase.HEAD:
            self._deadline.set(self._settings.header_timeout, self._head_timed_out)
        elif self.cycle.response_complete:  # the rest of a refused body is read and dropped
            self._deadline.set(self._settings.body_timeout, self.transport.abort)

    def _head_timed_out(self) -> None:
        detail = f"the headers took over {self._settings.header_timeout:g} s to arrive"
        self._enter(_Phase.IDLE)
        self._refuse(HttpError("header_timeout", detail))

    def _count_memory(self) -> None:
        # A head is kept as it came and as its parts, until the next one begins.
        size = _CONNECTION_BYTES + len(self._input) + 2 * (self._head_bytes + self._kept_head_bytes)
        if self.headers:
            size += _HEADER_LINE_BYTES * len(self.headers)
        if self.cycle:
            size += len(self.cycle.body)
        if self.flow.write_paused:
            size += SLICE_BYTES
        try:
            self._hold.resize(size)
        except HttpError as error:
            self._refuse(error.with_traceback(None))

    def _client_left(self) -> bool:
        left = self.transport.has_left()
        if left and self.cycle:
            self.cycle.disconnected = True
        return left

    def _refuse(self, error: HttpError) -> None:
        """Answer without the application, and close."""
        cycle = self.cycle
        under_way = cycle and not cycle.response_complete
        answered = cycle and cycle.response_started and (under_way or self._phase is _Phase.BODY)
        if not answered:
            problem = error.response()
            lines = [b"%b: %b\r\n" % header for header in problem.raw_headers]
            head = [STATUS_LINE[problem.status_code], *lines, b"connection: close\r\n\r\n"]
            self.transport.write(b"".join([*head, problem.body]))
        self.transport.close()
        if under_way:
            cycle.disconnected = True
            cycle.message_event.set()
            cycle.body.clear()
        self._input, self._parsed = b"", 0
        if self.headers:
            self.headers.clear()
        self.parser = self.url = None  # type: ignore[assignment]  # frees a half-read head
        self._enter(_Phase.IDLE)


def _first_possible_end(data: bytes, start: int, stop: int) -> int:
    """A head and a chunked body both end in a blank line, which may have begun before `start`."""
    if (at := data.find(b"\n", start, min(start + 2, stop))) >= 0:
        return at + 1
    at = data.find(b"\r\n\r\n", start, stop)
    return at + 4 if at >= 0 else stop
