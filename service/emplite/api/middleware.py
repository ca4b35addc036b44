"""The layers around the routes, outermost first."""

import asyncio
import logging
import os
import re
from time import perf_counter

from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.middleware.cors import CORSMiddleware
from starlette.requests import ClientDisconnect
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from emplite.api.files import MARKS_HEADER, WARNINGS_HEADER
from emplite.api.logs import log_line, standard_error
from emplite.api.metrics import Metrics
from emplite.api.problems import HttpError, problem_response
from emplite.errors import InputError

log = logging.getLogger(__name__)

_SAFE_ID = re.compile(rb"[\w.:-]{1,64}")
_CLIENT_LEFT = 499  # as nginx counts it


class Observation:
    """Gives each request an id, a log line and its metrics."""

    def __init__(
        self, app: ASGIApp, *, metrics: Metrics, routes: frozenset[str], log_requests: bool
    ) -> None:
        self._app, self._metrics = app, metrics
        self._routes, self._log_requests = routes, log_requests

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        started = perf_counter()
        method = scope["method"]
        if method == "HEAD":  # the server, which keeps the original scope, leaves out the body
            scope = {**scope, "method": "GET"}
        request_id = scope["request_id"] = _request_id(scope)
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
        except ClientDisconnect as error:
            status, error.__traceback__ = _CLIENT_LEFT, None
        except _AnswerBrokenOffError as error:
            status = error.status
        finally:
            seconds = perf_counter() - started
            self._metrics.observe_request(route, status, seconds)
            if self._log_requests:
                line = log_line(
                    "info",
                    "request",
                    request_id=request_id,
                    method=method,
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


class Problems:
    """Answers whatever a route raises with a problem."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        answer_begun = False

        async def send_and_note(message: Message) -> None:
            nonlocal answer_begun
            answer_begun = True
            await send(message)

        try:
            await self._app(scope, receive, send_and_note)
            return
        except ClientDisconnect:
            raise
        except (Exception, asyncio.CancelledError) as error:
            problem = _problem(error, scope["request_id"])
            # Their frames would keep the body alive, in a cycle, until the next full collection.
            error.__traceback__ = error.__context__ = error.__cause__ = None
        if answer_begun:
            raise _AnswerBrokenOffError(problem.status_code)
        await problem(scope, receive, send)


class _AnswerBrokenOffError(Exception):
    """It is too late for a problem. The server closes the line, which tells the client."""

    def __init__(self, status: int) -> None:
        self.status = status


def _problem(error: BaseException, request_id: str) -> Response:
    match error:
        case HttpError():
            return problem_response(error.code, str(error), status=error.status)
        case InputError():
            return problem_response(error.code, str(error))
        case HTTPException(status_code=404):
            return problem_response("not_found", "there is no such route; /docs lists them")
        case HTTPException(status_code=405, headers={"Allow": str(method)}):
            allowed = "GET, HEAD" if "GET" in method else method
            response = problem_response("method_not_allowed", f"this route takes {allowed}")
            response.headers["Allow"] = allowed
            return response
        case asyncio.CancelledError():  # uvicorn does this at the shutdown deadline
            return problem_response("draining", "the service shut down first; send it again")
    log.error("request failed", exc_info=error, extra={"fields": {"request_id": request_id}})
    detail = f"a fault in the service; its log has more under request id {request_id}"
    return problem_response("internal_error", detail)


def _request_id(scope: Scope) -> str:
    for name, value in scope["headers"]:
        if name == b"x-request-id" and _SAFE_ID.fullmatch(value):
            return str(value.decode())
    return os.urandom(8).hex()
