"""The layers around the routes, outermost first."""

import os
import re
from time import perf_counter

from starlette.datastructures import Headers
from starlette.middleware.cors import CORSMiddleware
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from emplite.api.dispatch import NoAnswerError
from emplite.api.files import MARKS_HEADER, WARNINGS_HEADER
from emplite.api.logs import log_line, standard_error
from emplite.api.metrics import Metrics
from emplite.api.problems import problem_response

_SAFE_ID = re.compile(rb"[\w.:-]{1,64}")


class Observation:
    """Gives each request an id, a log line and its metrics."""

    def __init__(
        self, app: ASGIApp, *, metrics: Metrics, routes: frozenset[str], log_requests: bool
    ) -> None:
        self._app, self._metrics = app, metrics
        self._routes, self._log_requests = routes, log_requests

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        started = perf_counter()
        request_id = scope["request_id"] = _request_id(scope)
        route = scope["path"] if scope["path"] in self._routes else "other"
        status = 500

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
        except NoAnswerError as error:
            status = error.status
        finally:
            seconds = perf_counter() - started
            self._metrics.observe_request(route, status, seconds)
            if self._log_requests:
                line = log_line(
                    "info",
                    "request",
                    request_id=request_id,
                    method=scope["method"],
                    route=route,
                    status=status,
                    duration_ms=int(seconds * 1e6) / 1e3,
                )
                standard_error.write(line)


class Cors(CORSMiddleware):
    """Starlette's, with refusals in the shape of every other error."""

    def __init__(self, app: ASGIApp, origins: tuple[str, ...]) -> None:
        super().__init__(
            app,
            allow_origins=origins,
            allow_methods=["GET", "HEAD", "POST"],
            allow_headers=["*"],
            expose_headers=["Retry-After", "X-Request-ID", MARKS_HEADER, WARNINGS_HEADER],
            allow_private_network=True,  # a listed site may call a service on localhost
        )

    def preflight_response(self, request_headers: Headers) -> Response:
        response = super().preflight_response(request_headers)
        if response.status_code == 200:
            return response
        detail = "the origin is not in EMPLITE_CORS_ORIGINS, or the method is not GET or POST"
        return problem_response("cors_refused", detail)


def _request_id(scope: Scope) -> str:
    for name, value in scope["headers"]:
        if name == b"x-request-id" and _SAFE_ID.fullmatch(value):
            return str(value.decode())
    return os.urandom(8).hex()
