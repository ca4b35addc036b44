"""One request and its reply, as every route sees them. Both count in the memory account."""

import asyncio
from collections import deque
from collections.abc import AsyncIterator, Callable, Iterable, Mapping
from io import BytesIO

from starlette.requests import ClientDisconnect, Request
from starlette.types import Message, Receive, Scope, Send

from emplite.api.memory import Hold, MemoryAccount
from emplite.api.problems import HttpError
from emplite.api.settings import Limits

CLIENT_LEFT = "emplite.client_left"
"""The key in the ASGI scope of a function that says whether the client has left."""
BODY_ARRIVED = "emplite.body_arrived"
"""A key that the ASGI scope gains once the whole body is here."""
SLICE_BYTES = 32_768
"""The most that is handed to a socket at once."""


def announced_length(headers: Mapping[bytes, bytes]) -> int:
    return int(headers.get(b"content-length", b"").lstrip(b"0") or 0)


class Reply:
    """A 200. With `rest`, more pieces follow, each made only when the last has been sent."""

    def __init__(
        self,
        pieces: Iterable[bytes],
        media_type: str = "application/json",
        *,
        headers: Mapping[str, str] | None = None,
        rest: AsyncIterator[bytes] | None = None,
    ) -> None:
        self.pieces, self.rest = deque(pieces), rest
        self.headers = [(b"content-type", media_type.encode())]
        if headers:
            self.headers += [(name.encode(), value.encode()) for name, value in headers.items()]


class Exchange(Request):
    def __init__(self, scope: Scope, receive: Receive, send: Send) -> None:
        super().__init__(scope, receive, send)
        self.memory: MemoryAccount = scope["state"]["memory"]
        self.hold = Hold(self.memory)
        self.raw_headers: dict[bytes, bytes] = dict(scope["headers"])
        self.reply_begun = False
        self.client_left: Callable[[], bool] = scope.get(CLIENT_LEFT, lambda: False)

    async def read_body(self, limits: Limits, check_size: Callable[[int], None]) -> bytes:
        """`check_size` gets the announced size first, so that a refusal can spare the upload."""
        if self.raw_headers.get(b"content-encoding", b"").lower() not in (b"", b"identity"):
            raise HttpError("unsupported_media_type", "send the body with no Content-Encoding")
        if BODY_ARRIVED in self.scope:  # as for most requests, which then need no timer
            whole: bytes = (await self._next_message())["body"]
            check_size(len(whole))
            self.hold.resize(len(whole))
            return whole
        announced = announced_length(self.raw_headers)
        check_size(announced)
        self.hold.check(announced)
        body, more, timed_bytes = BytesIO(), True, limits.max_body_bytes
        try:
            async with asyncio.timeout(limits.body_timeout) as timeout:
                while more:
                    message = await self._next_message()
                    body.write(message.pop("body", b""))  # or it would be kept during the next wait
                    more, size = message.get("more_body", False), body.tell()
                    check_size(size)
                    self.hold.resize(size)
                    if size > timed_bytes:  # a document gets the time anew for each such part
                        timed_bytes = size + limits.max_body_bytes
                        timeout.reschedule(asyncio.get_running_loop().time() + limits.body_timeout)
        except TimeoutError:
            detail = f"the body took over {limits.body_timeout:g} s to arrive"
            raise HttpError("body_timeout", detail) from None
        return body.getvalue()

    async def send_reply(self, reply: Reply) -> None:
        """Goes no faster than the client reads."""
        if reply.rest is None:
            size = sum(map(len, reply.pieces))
            self.hold.resize(size)
            reply.headers.append((b"content-length", b"%d" % size))
        self._check_client()
        self.reply_begun = True
        await self._send({"type": "http.response.start", "status": 200, "headers": reply.headers})
        if reply.rest is None and size <= SLICE_BYTES:
            await self._send({"type": "http.response.body", "body": b"".join(reply.pieces)})
            return
        while reply.pieces:
            await self._send_piece(reply.pieces.popleft())
        if reply.rest is not None:
            async for piece in reply.rest:
                await self._send_piece(piece)
                del piece  # before the next is made
        await self._send({"type": "http.response.body"})

    async def _next_message(self) -> Message:
        message = await self._receive()
        if message["type"] == "http.disconnect":
            raise ClientDisconnect
        return message

    async def _send_piece(self, piece: bytes) -> None:
        for start in range(0, len(piece), SLICE_BYTES):
            self._check_client()
            body = piece[start : start + SLICE_BYTES]
            await self._send({"type": "http.response.body", "body": body, "more_body": True})

    def _check_client(self) -> None:
        if self.client_left():
            raise ClientDisconnect
