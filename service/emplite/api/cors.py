"""Starlette's CORS middleware, with refusals in the shape of every other error."""

from starlette.datastructures import Headers
from starlette.middleware.cors import CORSMiddleware
from starlette.responses import Response
from starlette.types import ASGIApp

from emplite.api.problems import problem_response


class Cors(CORSMiddleware):
    def __init__(self, app: ASGIApp, origins: tuple[str, ...]) -> None:
        super().__init__(
            app,
            allow_origins=origins,
            allow_methods=["GET", "POST"],
            allow_headers=["*"],
            expose_headers=["Retry-After", "X-Request-ID"],
            allow_private_network=True,  # a listed site may call a service on localhost
        )

    def preflight_response(self, request_headers: Headers) -> Response:
        response = super().preflight_response(request_headers)
        if response.status_code == 200:
            return response
        detail = "the origin is not in EMPLITE_CORS_ORIGINS, or the method is not GET or POST"
        return problem_response("cors_refused", detail)
