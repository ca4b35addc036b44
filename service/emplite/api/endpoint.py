"""The two POST routes, as a plain ASGI application: FastAPI's parsing and layers cost too much."""

import asyncio
import hashlib
import hmac

from starlette.requests import ClientDisconnect
from starlette.types import ASGIApp, Receive, Scope, Send

from emplite.api.answers import Job
from emplite.api.bodies import body_type
from emplite.api.problems import problem_response
from emplite.api.scheduler import SMALL_BODY_BYTES, Budget, Scheduler
from emplite.api.settings import Settings
from emplite.errors import InputError

SINGLE_PATH, BATCH_PATH = "/emphasize", "/emphasize/batch"

_BODIES_IN_TRANSIT = 32


class ScoringEndpoint:
    def __init__(self, scheduler: Scheduler, settings: Settings) -> None:
        self._scheduler, self._settings = scheduler, settings
        self._in_transit = Budget(_BODIES_IN_TRANSIT * settings.max_body_bytes)
        key = settings.api_key
        self._key_digest = key and hashlib.sha256(key.get_secret_value().encode()).digest()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        try:
            answer = await self._scheduler.submit(await self._read_job(scope, receive))
        except InputError as error:
            answer = InputError(str(error), error.code)  # the traceback holds the body
        except ClientDisconnect:
            return
        if isinstance(answer, InputError):
            await problem_response(answer.code, str(answer))(scope, receive, send)
            return
        headers = [(b"content-type", b"application/json"), (b"content-length", b"%d" % len(answer))]
        await send({"type": "http.response.start", "status": 200, "headers": headers})
        await send({"type": "http.response.body", "body": answer})

    async def _read_job(self, scope: Scope, receive: Receive) -> Job:
        headers = dict(scope["headers"])
        self._authorize(headers.get(b"authorization", b""))
        if headers.get(b"content-encoding", b"").lower() not in (b"", b"identity"):
            raise InputError("send the body with no Content-Encoding", "unsupported_media_type")
        declared = body_type(headers.get(b"content-type", b""))
        announced = int(headers.get(b"content-length", b"").lstrip(b"0") or 0)
        self._check_size(announced)
        self._scheduler.check_room(announced)
        try:
            async with asyncio.timeout(self._settings.body_timeout):
                body = await self._read_body(receive)
        except TimeoutError:
            detail = f"the body took over {self._settings.body_timeout:g} s to arrive"
            raise InputError(detail, "body_timeout") from None
        return Job(body, declared, scope["query_string"], scope["path"].endswith(BATCH_PATH))

    async def _read_body(self, receive: Receive) -> bytes:
        body = bytearray()
        held = 0
        try:
            while True:
                message = await receive()
                if message["type"] == "http.disconnect":
                    raise ClientDisconnect
                body += message.get("body", b"")
                self._check_size(len(body))
                if not message.get("more_body"):
                    return bytes(body)
                if len(body) > SMALL_BODY_BYTES:
                    self._in_transit.take(len(body) - held, held)
                    held = len(body)
        finally:
            self._in_transit.release(held)

    def _authorize(self, header: bytes) -> None:
        if not self._key_digest:
            return
        scheme, _, key = header.partition(b" ")
        # Comparing digests hides the key's length as well as its content.
        matches = hmac.compare_digest(hashlib.sha256(key.strip()).digest(), self._key_digest)
        if not matches or scheme.lower() != b"bearer":
            detail = "the key is missing or wrong; send `Authorization: Bearer KEY`"
            raise InputError(detail, "unauthorized")

    def _check_size(self, size: int) -> None:
        if size > (limit := self._settings.max_body_bytes):
            raise InputError(f"the body is over the limit of {limit:,} bytes", "body_too_large")


class Shortcut:
    """Middleware that takes scoring requests past the framework's inner layers and its router."""

    def __init__(self, app: ASGIApp, endpoint: ScoringEndpoint) -> None:
        self._app, self._endpoint = app, endpoint

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        scores = scope.get("method") == "POST" and scope["path"] in (SINGLE_PATH, BATCH_PATH)
        await (self._endpoint if scores else self._app)(scope, receive, send)
