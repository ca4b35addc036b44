"""Every error as an RFC 9457 problem. This is the one place where codes meet statuses."""

from http import HTTPStatus

import orjson
from pydantic import BaseModel, Field
from starlette.responses import Response

MEDIA_TYPE = "application/problem+json"
STATUSES = {
    "malformed_body": 400,
    "malformed_request": 400,
    "unauthorized": 401,
    "cors_refused": 403,
    "not_found": 404,
    "method_not_allowed": 405,
    "body_timeout": 408,
    "header_timeout": 408,
    "body_too_large": 413,
    "unsupported_media_type": 415,
    "invalid_request": 422,
    "text_too_long": 422,
    "batch_too_large": 422,
    "overloaded": 429,
    "headers_too_large": 431,
    "internal_error": 500,
    "draining": 503,
}
_HEADERS = {"unauthorized": {"WWW-Authenticate": "Bearer"}, "overloaded": {"Retry-After": "1"}}


class Problem(BaseModel):
    type: str
    title: str
    status: int
    code: str = Field(description="Stable; new codes may appear.")
    detail: str = Field(description="The cause, for people. It never quotes the text.")


def problem_json(code: str, detail: str) -> bytes:
    status = STATUSES[code]
    title = HTTPStatus(status).phrase
    return orjson.dumps(
        {"type": "about:blank", "title": title, "status": status, "code": code, "detail": detail}
    )


def problem_response(code: str, detail: str) -> Response:
    return Response(problem_json(code, detail), STATUSES[code], _HEADERS.get(code), MEDIA_TYPE)
