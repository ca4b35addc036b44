"""The bounds that uvicorn's httptools protocol lacks. Only `emplite serve` uses this.

It limits a head's size and time, takes pipelined requests one at a time, and counts connections in
the memory budget. It builds on uvicorn's internals, which is why pyproject.toml caps that version.
"""

import asyncio
import re
import socket
from typing import Any

import httptools
from uvicorn.protocols.http.httptools_impl import STATUS_LINE, HttpToolsProtocol

from emplite.api.errors import ApiError, problem_response
from emplite.api.service import Reservation

_CONNECTION_BYTES = 16_384  # its objects, its request's objects and a small answer
_HEADER_LINE_BYTES = 128  # the objects that hold one line
_UNSENT_BYTES = 131_072
# A head and a chunked body end in a blank line, which may have begun in the last read.
_POSSIBLE_END = re.compile(rb"\n\r\n|\A\r?\n(?!\r\n)")


class BoundedProtocol(HttpToolsProtocol):
    def __init__(self, **arguments: Any) -> None:
        super().__init__(**arguments)
        service = self.app.state.service
        self._settings, self._reservation = service.settings, Reservation(service.budget)
        self._app, self.app = self.app, self._run_app
        self._max_lines = max(100, service.settings.max_header_bytes // _HEADER_LINE_BYTES)
        self._unparsed = b""
        self._head_bytes = self._head_lines = self._head_memory = self._body_bytes_left = 0
        self._keep_alive = self._refused = False
        self._timer: asyncio.TimerHandle | None = None

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        if hasattr(socket, "TCP_USER_TIMEOUT"):  # cuts off a client that takes nothing
            option = socket.TCP_USER_TIMEOUT, 1000 * self._settings.keep_alive_timeout
            transport.get_extra_info("socket").setsockopt(socket.IPPROTO_TCP, *option)
        self.data_received(b"")

    def connection_lost(self, exc: Exception | None) -> None:
        super().connection_lost(exc)
        self._stop_timer()
        self._reservation.resize(0)
        self.cycle = self.app = None  # type: ignore[assignment]  # they refer back to us

    def data_received(self, data: bytes) -> None:
        if self._refused:
            return
        self._unset_keepalive_if_required()
        data, start = self._unparsed + data, 0
        try:
            while start < len(data) and not self._is_answering():
                piece = self._next_piece(data, start)
                self._feed(piece)
                start += len(piece)
            self._unparsed = data[start:]
            self._reservation.resize(_CONNECTION_BYTES + self._head_memory + len(self._unparsed))
        except ApiError as error:
            self._refuse(error)
        if self._unparsed:
            self.transport.pause_reading()
        if not self._timer and (self._refused or not self.cycle or self.cycle.response_complete):
            self._timer = self.loop.call_later(self._settings.header_timeout, self._time_out)

    def pause_writing(self) -> None:
        super().pause_writing()
        try:
            self._reservation.resize(max(self._reservation.size, _UNSENT_BYTES))
        except ApiError:
            self.transport.abort()

    def on_headers_complete(self) -> None:
        if self.parser.should_upgrade():
            return  # `_feed` will parse the request again
        super().on_headers_complete()
        self._stop_timer()
        self._head_bytes = self._head_lines = 0
        length = dict(self.headers).get(b"content-length", b"")
        self._body_bytes_left = int(length.lstrip(b"0") or 0)
        # Closing on a client that is still sending would reset the line, and lose a refusal.
        self._keep_alive, self.cycle.keep_alive = self.cycle.keep_alive, True

    def on_body(self, body: bytes) -> None:
        super().on_body(body)
        self._head_bytes, self._body_bytes_left = 0, self._body_bytes_left - len(body)

    def on_message_complete(self) -> None:
        if not self.parser.should_upgrade():
            super().on_message_complete()
            self._head_bytes, self.cycle.more_body = 0, False
            self.cycle.keep_alive &= self._keep_alive
            if self.cycle.response_complete and not self.cycle.keep_alive:
                self.transport.close()

    def on_response_complete(self) -> None:
        super().on_response_complete()
        self.cycle.body.clear()
        if (self._unparsed or self.cycle.more_body) and not self.transport.is_closing():
            self.transport.resume_reading()
            self.data_received(b"")

    async def _run_app(self, scope: Any, receive: Any, send: Any) -> None:
        scope["emplite.draining"] = self.server_state.lame_duck
        try:
            await self._app(scope, receive, send)
        except asyncio.CancelledError:  # uvicorn does this at the shutdown deadline
            self._refuse(ApiError(503, "draining", "the service shut down first; send it again"))

    def _is_answering(self) -> bool:
        return bool(self.cycle and not self.cycle.more_body and not self.cycle.response_complete)

    def _next_piece(self, data: bytes, start: int) -> bytes:
        """The parser cannot pause, so it gets pieces that never reach into the next request."""
        if self._body_bytes_left > 0:
            return data[start : start + self._body_bytes_left]
        if self._head_bytes >= (limit := self._settings.max_header_bytes):  # trailers count too
            raise ApiError(431, "headers_too_large", f"the headers are over {limit:,} bytes")
        stop = start + limit - self._head_bytes
        end = _POSSIBLE_END.search(data, start, stop)
        piece = data[start : end.end() if end else stop]
        self._head_bytes += len(piece)
        if not (self.cycle and self.cycle.more_body):
            self._head_lines += piece.count(b"\n")
            self._head_memory = 2 * self._head_bytes + _HEADER_LINE_BYTES * self._head_lines
            if self._head_lines > self._max_lines + 2:  # with the request line and the blank one
                raise ApiError(
                    431, "headers_too_large", f"there are over {self._max_lines:,} headers"
                )
        return piece

    def _feed(self, piece: bytes) -> None:
        try:
            self.parser.feed_data(piece)
            return
        except httptools.HttpParserUpgrade:
            # Java's client and `curl --http2` offer an upgrade, and httptools then drops the body.
            if (method := self.parser.get_method()) != b"CONNECT":
                lines = [b"%b: %b" % header for header in self.headers if header[0] != b"upgrade"]
                self.parser = httptools.HttpRequestParser(self)
                self._feed(b"\r\n".join([b"%b %b HTTP/1.1" % (method, self.url), *lines, b"\r\n"]))
                return
        except httptools.HttpParserError:
            pass
        raise ApiError(400, "malformed_request", "the request is not valid HTTP/1.1")

    def _refuse(self, error: ApiError) -> None:
        """Answer without the app, and drop what the client still sends until the timer closes."""
        cycle = self.cycle
        under_way = cycle and (cycle.more_body or not cycle.response_complete)
        if not self.transport.is_closing():
            if not (under_way and cycle.response_started):
                problem = problem_response(error)
                headers = dict(problem.raw_headers) | {b"connection": b"close"}
                head = [
                    STATUS_LINE[problem.status_code],
                    *map(b"%b: %b\r\n".__mod__, headers.items()),
                ]
                self.transport.write(b"".join([*head, b"\r\n", problem.body]))
            self.transport.write_eof()
            self.transport.resume_reading()
        if under_way:
            cycle.disconnected = True
            cycle.message_event.set()
        self._refused, self._unparsed = True, b""
        self.parser = self.url = self.scope = self.headers = None  # type: ignore[assignment]

    def _time_out(self) -> None:
        if self._head_lines and not self._refused:
            detail = f"the headers took over {self._settings.header_timeout:g} s to arrive"
            self._refuse(ApiError(408, "header_timeout", detail))
        self.transport.close()

    def _stop_timer(self) -> None:
        if self._timer:
            self._timer.cancel()
            self._timer = None
