"""Find a request's route, send its reply, and turn whatever goes wrong into a problem."""

import asyncio
import logging
from collections.abc import Iterable

from fastapi.routing import APIRoute
from starlette.requests import ClientDisconnect
from starlette.responses import Response
from starlette.types import Receive, Scope, Send

from emplite.api.exchange import Exchange
from emplite.api.problems import HttpError, problem_response
from emplite.errors import InputError

log = logging.getLogger(__name__)

_CLIENT_LEFT = 499  # as nginx counts it


class NoAnswerError(Exception):
    """The client has left, or its answer broke off. `status` is what to count it as."""

    def __init__(self, status: int) -> None:
        self.status = status


class Dispatcher:
    """Takes the place of FastAPI's router and parsing, which cost too much for a short text."""

    def __init__(self, routes: Iterable[APIRoute]) -> None:
        self._routes = {
            # The server leaves out the body of an answer to HEAD.
            route.path: (
                route.endpoint,
                ("POST",) if route.methods == {"POST"} else ("GET", "HEAD"),
            )
            for route in routes
        }

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        exchange = Exchange(scope, receive, send)
        try:
            if scope["path"] not in self._routes:
                raise HttpError("not_found", "there is no such route; /docs lists them")
            handler, methods = self._routes[scope["path"]]
            if scope["method"] not in methods:
                allowed = ", ".join(methods)
                detail = f"this route takes {allowed}"
                raise HttpError("method_not_allowed", detail, headers={"Allow": allowed})
            await exchange.send_reply(await handler(exchange))
            return
        except (Exception, asyncio.CancelledError) as error:
            problem = _problem(error, scope["request_id"])
            # Their frames would keep the body alive, in a cycle, until the next full collection.
            error.__traceback__ = error.__context__ = error.__cause__ = None
        finally:
            exchange.hold.resize(0)
        if problem is None or exchange.reply_begun:  # the server will close the connection
            raise NoAnswerError(problem.status_code if problem else _CLIENT_LEFT)
        await problem(scope, receive, send)


def _problem(error: BaseException, request_id: str) -> Response | None:
    match error:
        case ClientDisconnect():
            return None
        case HttpError():
            return error.response()
        case InputError():
            return problem_response(error.code, str(error))
        case asyncio.CancelledError():  # uvicorn does this at the shutdown deadline
            return problem_response("draining", "the service shut down first; send it again")
    log.error("request failed", exc_info=error, extra={"fields": {"request_id": request_id}})
    detail = f"a fault in the service; its log has more under request id {request_id}"
    return problem_response("internal_error", detail)
