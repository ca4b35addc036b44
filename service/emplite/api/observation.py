"""Middleware that gives each request an id, a log line and its metrics."""

import logging
import os
import re
from time import perf_counter

from starlette.types import ASGIApp, Message, Receive, Scope, Send

from emplite.api.logs import RequestLog
from emplite.api.metrics import Metrics
from emplite.api.problems import problem_response

log = logging.getLogger(__name__)

_SAFE_ID = re.compile(rb"[\w.:-]{1,64}")
_CLIENT_LEFT = 499  # as nginx counts it


class Observation:
    def __init__(
        self, app: ASGIApp, metrics: Metrics, routes: frozenset[str], log_requests: bool
    ) -> None:
        self._app, self._metrics = app, metrics
        self._routes = routes
        self._log = RequestLog() if log_requests else None

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        started = perf_counter()
        request_id = _request_id(scope)
        route = scope["path"] if scope["path"] in self._routes else "other"
        status = _CLIENT_LEFT

        async def send_with_id(message: Message) -> None:
            nonlocal status
            if message["type"] == "http.response.start":
                status = message["status"]
                message["headers"] = [
                    *message["headers"],
                    (b"x-request-id", request_id.encode()),
                    (b"x-content-type-options", b"nosniff"),
                ]
            await send(message)

        try:
            await self._app(scope, receive, send_with_id)
        except Exception:
            log.exception("request failed", extra={"fields": {"request_id": request_id}})
            if status == _CLIENT_LEFT:
                detail = f"a fault in the service; its log has more under request id {request_id}"
                await problem_response("internal_error", detail)(scope, receive, send_with_id)
        finally:
            seconds = perf_counter() - started
            self._metrics.observe_request(route, status, seconds)
            if self._log:
                self._log.add(
                    request_id=request_id,
                    method=scope["method"],
                    route=route,
                    status=status,
                    duration_ms=int(seconds * 1e6) / 1e3,
                )


def _request_id(scope: Scope) -> str:
    for name, value in scope["headers"]:
        if name == b"x-request-id" and _SAFE_ID.fullmatch(value):
            return str(value.decode())
    return os.urandom(8).hex()
