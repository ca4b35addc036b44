"""A client's socket, with what a plain transport lacks. It knows little of HTTP."""

import asyncio
import socket
from typing import Any

from emplite.api.settings import Settings

_START_OF_EVERY_ANSWER = b"HTTP/1.1 "
_WRITE_BUFFER_BYTES = 4096


class Connection(asyncio.Transport):
    """Stands between uvicorn and the real transport."""

    def __init__(self, transport: asyncio.Transport, settings: Settings) -> None:
        self._transport, self._settings = transport, settings
        self._loop = asyncio.get_running_loop()
        self._reasons_to_pause: set[str] = set()
        self._sent_ahead = b""
        self._input_ended = self._lingering = False
        self._reader_timer: asyncio.TimerHandle | None = None
        self._linger_timer: asyncio.TimerHandle | None = None
        self.is_sending = False
        """Whether the client is in the middle of sending a request."""
        transport.set_write_buffer_limits(_WRITE_BUFFER_BYTES)

    def get_extra_info(self, name: str, default: Any = None) -> Any:
        return self._transport.get_extra_info(name, default)

    def get_write_buffer_size(self) -> int:
        return self._transport.get_write_buffer_size()

    def is_closing(self) -> bool:
        return self._lingering or self._transport.is_closing()

    def pause_reading(self, reason: str = "uvicorn") -> None:
        if not self._reasons_to_pause and not self.is_closing():
            self._transport.pause_reading()
        self._reasons_to_pause.add(reason)

    def resume_reading(self, reason: str = "uvicorn") -> None:
        if self._reasons_to_pause == {reason} and not self.is_closing():
            self._transport.resume_reading()
        self._reasons_to_pause.discard(reason)

    def write(self, data: bytes | bytearray | memoryview) -> None:
        if self._sent_ahead:
            data, self._sent_ahead = data[len(self._sent_ahead) :], b""
        if not self.is_closing():
            self._transport.write(data)

    def close(self) -> None:
        """To close on a client that is still sending would reset the line, and lose our answer."""
        if self.is_sending and not self.is_closing():
            self._lingering = True
            self._transport.write_eof()
            self._transport.resume_reading()
            self._linger_timer = self._loop.call_later(self._settings.body_timeout, self.abort)
        else:
            self._transport.close()
            self.watch_reader()  # closing waits until all that was written has gone out

    def abort(self) -> None:
        self._transport.abort()

    def lost(self) -> None:
        self.stop_watching_reader()
        if self._linger_timer:
            self._linger_timer.cancel()

    def ask_if_listening(self) -> None:
        """Call this when the input ends before the answer has begun.

        A client that has left and one that has only closed its sending half look the same until
        they are sent something. Then the first resets the line, which `has_left` will see.
        """
        self.write(_START_OF_EVERY_ANSWER)
        self._sent_ahead, self._input_ended = _START_OF_EVERY_ANSWER, True

    def has_left(self) -> bool:
        if self._input_ended and not self.is_closing():
            line = self.get_extra_info("socket")
            if line.getsockopt(socket.SOL_SOCKET, socket.SO_ERROR):
                self.abort()
        return self.is_closing()

    def watch_reader(self) -> None:
        """Cut off a client that takes nothing of its answer for the keep-alive timeout."""
        if not self._reader_timer and (unsent := self.get_write_buffer_size()):
            self._check_reader(unsent, stalled_seconds=0)

    def stop_watching_reader(self) -> None:
        if self._reader_timer:
            self._reader_timer.cancel()
            self._reader_timer = None

    def _check_reader(self, unsent_before: int, stalled_seconds: int) -> None:
        if (unsent := self.get_write_buffer_size()) != unsent_before:
            stalled_seconds = 0
        if stalled_seconds >= self._settings.keep_alive_timeout:
            self.abort()
        else:
            self._reader_timer = self._loop.call_later(
                1, self._check_reader, unsent, stalled_seconds + 1
            )
