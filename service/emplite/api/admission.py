"""How a POST gets to its route: the key, the limits, the memory budget and the body's fields.

FastAPI reads a whole body before it runs any dependency, and knows one media type for it. So this
is a custom `APIRoute` and `Request`, and FastAPI validates the fields as usual.
"""

import asyncio
import hmac
import logging
from collections.abc import AsyncIterator, Callable, Coroutine
from contextlib import asynccontextmanager, suppress
from io import BytesIO
from typing import Any

from anyio import CancelScope
from fastapi import Request, Response
from fastapi.datastructures import Headers
from fastapi.routing import APIRoute
from fastapi.security import HTTPBearer
from starlette.requests import ClientDisconnect
from starlette.types import Receive, Scope, Send

from emplite.api.bodies import DOCUMENT_OPTIONS, Fields, query_fields, text_fields
from emplite.api.errors import HANDLED, ApiError, describe_error, problem_response
from emplite.api.service import Service

log = logging.getLogger(__name__)
bearer = HTTPBearer(scheme_name="key", auto_error=False)

# Clients that retry a 429 at once would take the core from the work that was accepted.
_REFUSAL_DELAY_SECONDS = 0.25


async def get_service(request: Request) -> Service:
    service: Service = request.app.state.service
    if not service.models:  # a mounted app's lifespan is never run
        await asyncio.to_thread(service.load)
    return service


class AdmittedRequest(Request):
    """To FastAPI its fields look like JSON, in whatever form they came."""

    headers: Any = None  # plain attributes in place of Starlette's lazy ones
    query_params: Any = None

    def __init__(self, request: Request, service: Service) -> None:
        super().__init__(request.scope, request.receive)
        self.service, self.holder = service, id(request.scope)
        self._sent = dict(request.scope["headers"])
        self.content_type = self._sent.pop(b"content-type", b"").decode("latin-1")
        self.headers = Headers(raw=list(self._sent.items()))
        self.query_params = self.fields = Fields()

    async def body(self) -> bytes:
        return b"{}"  # FastAPI only looks whether there is one

    async def json(self) -> Fields:
        return self.fields

    async def read(self, check_size: Callable[[int], None]) -> bytes:
        """`check_size` gets the announced size first, so that a refusal can spare the upload."""
        if self._sent.get(b"content-encoding", b"").lower() not in (b"", b"identity"):
            raise ApiError(415, "unsupported_media_type", "send the body with no Content-Encoding")
        check_size(int(self._sent.get(b"content-length", b"").lstrip(b"0") or 0))
        limits, body, more = self.service.settings, BytesIO(), True
        with suppress(TimeoutError):
            while more:  # a document gets the time anew for each part of `max_body_bytes`
                part_end = body.tell() + limits.max_body_bytes
                async with asyncio.timeout(limits.body_timeout):
                    while more and body.tell() <= part_end:
                        if (message := await self.receive())["type"] == "http.disconnect":
                            raise ClientDisconnect
                        body.write(message.pop("body", b""))  # or it is kept during the next wait
                        more = message.get("more_body", False)
                        check_size(body.tell())
                        self.service.budget.reserve(self.holder, body.tell())
            return body.getvalue()
        raise ApiError(408, "body_timeout", "the body took too long", {"Connection": "close"})

    async def read_fields(self, *, batch: bool) -> None:
        settings, budget = self.service.settings, self.service.budget

        def check_size(size: int) -> None:
            if size > (limit := settings.max_body_bytes):
                raise ApiError(413, "body_too_large", f"the body is over {limit:,} bytes")
            budget.check(self.holder, size * settings.memory_per_text_byte)

        body, query = await self.read(check_size), self.scope["query_string"]
        self.size = len(body) + len(query)
        budget.reserve(self.holder, self.size * settings.memory_per_text_byte)
        self.fields = text_fields(body, self.content_type, query, batch=batch)

    @asynccontextmanager
    async def while_connected(self) -> AsyncIterator[None]:
        """Cancel the block if the client leaves."""
        with CancelScope() as scope:
            watch = asyncio.create_task(_disconnect(self.receive))
            watch.add_done_callback(lambda _: scope.cancel())
            try:
                yield
            finally:
                watch.cancel()
        if scope.cancelled_caught:
            raise ClientDisconnect


class AdmittingRoute(APIRoute):
    async def handle(self, scope: Scope, receive: Receive, send: Send) -> None:
        try:
            await super().handle(scope, receive, send)
        finally:  # only now has the answer been sent
            scope["app"].state.service.budget.release(id(scope))

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        validate_and_run = super().get_route_handler()

        async def handler(request: Request) -> Response:
            try:
                return await validate_and_run(await self._admit(request))
            except (ApiError, *HANDLED) as error:
                if getattr(error, "status_code", None) != 429:
                    raise
                refusal = problem_response(error)
            except Exception as error:  # caught here, since a server would log its message
                request_id = request.scope.get("emplite.request_id")
                fields = {"request_id": request_id, **describe_error(error)}
                log.error("request failed: %s", fields["error"], extra={"fields": fields})
                detail = f"a fault in the service; its log has more under request id {request_id}"
                raise ApiError(500, "internal_error", detail) from None
            request.app.state.service.budget.release(id(request.scope))
            with suppress(TimeoutError):
                await asyncio.wait_for(_disconnect(request.receive), _REFUSAL_DELAY_SECONDS)
            return refusal

        return handler

    async def _admit(self, original: Request) -> AdmittedRequest:
        request = AdmittedRequest(original, service := await get_service(original))
        if key := service.settings.api_key:
            sent, expected = await bearer(request), key.get_secret_value().encode()
            if not sent or not hmac.compare_digest(sent.credentials.encode(), expected):
                detail = "the key is missing or wrong; send `Authorization: Bearer KEY`"
                raise ApiError(401, "unauthorized", detail, {"WWW-Authenticate": "Bearer"})
        if self.body_field:
            await request.read_fields(batch=self.path.endswith("/batch"))
        else:  # a document's limit depends on its options, so its route reads it
            request.query_params = query_fields(request.scope["query_string"], DOCUMENT_OPTIONS)
        return request


async def _disconnect(receive: Receive) -> None:
    """Return when the client has left. What it still sends is dropped."""
    while (await receive())["type"] != "http.disconnect":
        pass
