"""The bounds that uvicorn's httptools protocol lacks. Only `emplite serve` uses this.

It limits a head's size and time, takes pipelined requests one at a time, and counts connections in
the memory budget. It builds on uvicorn's internals, which is why pyproject.toml caps that version.
"""

import asyncio
import socket
from types import SimpleNamespace
from typing import Any

import httptools
from uvicorn.protocols.http.httptools_impl import STATUS_LINE, HttpToolsProtocol

from emplite.api.errors import ApiError, problem_response
from emplite.api.scheduler import SMALL_REQUEST_BYTES

_CONNECTION_BYTES = 16_384  # its objects, its request's objects and a small answer
_HEADER_LINE_BYTES = 128  # the objects that hold one line
_TOO_SLOW = ApiError(408, "header_timeout", "the headers took too long to arrive")


class BoundedProtocol(HttpToolsProtocol):
    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._service, self._app, self.app = self.app.state.service, self.app, self._run_app
        self._unparsed, self._head_memory, self._ended = b"", 0, False
        self._head_bytes = self._head_lines = self._body_bytes = self._announced_bytes = 0
        if hasattr(socket, "TCP_USER_TIMEOUT"):  # cuts off a client that takes nothing
            option = socket.TCP_USER_TIMEOUT, 1000 * self.timeout_keep_alive
            transport.get_extra_info("socket").setsockopt(socket.IPPROTO_TCP, *option)
        self._line: Any = SimpleNamespace(write=transport.write, is_closing=transport.is_closing)
        self._line.close = self._end  # what uvicorn's requests take for their transport
        self._after_header_timeout(transport.close)
        self.data_received(b"")

    def connection_lost(self, exc: Exception | None) -> None:
        super().connection_lost(exc)
        self._service.budget.release(self)
        self._unset_keepalive_if_required()
        self.app, self._line.close = self._app, self.transport.close  # no cycle keeps our buffers

    def data_received(self, data: bytes) -> None:
        if self._ended:
            return
        data, start, had_lines = self._unparsed + data, 0, self._head_lines
        try:
            while start < len(data) and not self._is_answering():
                self._feed(piece := self._next_piece(data, start))
                start += len(piece)
            self._unparsed = data[start:]
            held = _CONNECTION_BYTES + self._head_memory + len(self._unparsed)
            self._service.budget.reserve(self, held)
        except ApiError as error:
            self._refuse(error)
        if self._unparsed:
            self.transport.pause_reading()
        if not had_lines and self._head_lines and not self._ended:  # a head in several reads
            self._after_header_timeout(self._refuse, _TOO_SLOW)

    def eof_received(self) -> bool:  # type: ignore[override]
        """The client may have left, or only stopped sending. A short request is worth answering."""
        self.retire(within=0)
        return self._is_answering() and self._body_bytes <= SMALL_REQUEST_BYTES

    def on_headers_complete(self) -> None:
        if not self.parser.should_upgrade():  # else `_feed` will parse the request again
            super().on_headers_complete()
            self._unset_keepalive_if_required()
            self.cycle.transport = self._line
            self._announced_bytes = int(dict(self.headers).get(b"content-length", 0))
            self._head_bytes = self._head_lines = self._body_bytes = 0

    def on_body(self, body: bytes) -> None:
        super().on_body(body)
        self._head_bytes, self._body_bytes = 0, self._body_bytes + len(body)

    def on_message_complete(self) -> None:
        if not self.parser.should_upgrade():
            super().on_message_complete()
            self._head_bytes, self.cycle.more_body = 0, False

    def on_response_complete(self) -> None:
        super().on_response_complete()
        self.cycle.body.clear()
        if self._unparsed and not self.transport.is_closing():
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
        if (left := self._announced_bytes - self._body_bytes) > 0:
            return data[start : start + left]
        limit = self._service.settings.max_header_bytes
        max_lines = max(100, limit // _HEADER_LINE_BYTES)
        # A head and a chunked body end in a blank line, which may have begun in the last read.
        ending = b"\n" if start < 4 and b"\n" in data[start : start + 2] else b"\n\r\n"
        found = data.find(ending, start, stop := start + limit - self._head_bytes)
        piece = data[start : found + len(ending) if found >= 0 else stop]
        self._head_bytes += len(piece)  # a chunked body's trailers count too
        if not (self.cycle and self.cycle.more_body):
            self._head_lines += piece.count(b"\n")
            self._head_memory = 2 * self._head_bytes + _HEADER_LINE_BYTES * self._head_lines
        if not piece or self._head_lines > max_lines + 2:  # with the request line and the blank one
            detail = f"the headers are over {limit:,} bytes or {max_lines:,} lines"
            raise ApiError(431, "headers_too_large", detail)
        return piece

    def _feed(self, piece: bytes) -> None:
        try:
            self.parser.feed_data(piece)
        except (httptools.HttpParserUpgrade, httptools.HttpParserError) as error:
            method = self.parser.get_method()
            if isinstance(error, httptools.HttpParserError) or method == b"CONNECT":
                raise ApiError(400, "malformed_request", "this is not valid HTTP/1.1") from None
            # Java's client and `curl --http2` offer an upgrade, and httptools then drops the body.
            lines = [b"%b: %b" % header for header in self.headers if header[0] != b"upgrade"]
            self.parser = httptools.HttpRequestParser(self)
            self._feed(b"\r\n".join([b"%b %b HTTP/1.1" % (method, self.url), *lines, b"\r\n"]))

    def _refuse(self, error: ApiError) -> None:
        cycle, problem = self.cycle, problem_response(error)
        if under_way := cycle and (cycle.more_body or not cycle.response_complete):
            cycle.disconnected = True
            cycle.message_event.set()
        if not self.transport.is_closing() and not (under_way and cycle.response_started):
            headers = [*problem.raw_headers, (b"connection", b"close")]
            head = [STATUS_LINE[error.status_code], *(b"%b: %b\r\n" % each for each in headers)]
            self.transport.write(b"".join([*head, b"\r\n", problem.body]))
        self._end(still_sending=True)

    def _end(self, still_sending: bool = False) -> None:
        """To close on a client that is still sending would reset the line, and lose our answer."""
        self._ended, self._unparsed = True, b""
        if self.transport.is_closing() or not (still_sending or self.cycle.more_body):
            return self.transport.close()
        self.transport.write_eof()
        self.transport.resume_reading()
        return self._after_header_timeout(self.transport.close)

    def _after_header_timeout(self, *call: Any) -> None:
        """This takes the place of uvicorn's keep-alive timer."""
        self._unset_keepalive_if_required()
        seconds = self._service.settings.header_timeout
        self.timeout_keep_alive_task = self.loop.call_later(seconds, *call)
