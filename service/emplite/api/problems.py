"""Every error as an RFC 9457 problem. This is the one place where codes meet statuses."""

from collections.abc import Mapping
from http import HTTPStatus

import orjson
from pydantic import BaseModel, Field
from starlette.responses import Response

MEDIA_TYPE = "application/problem+json"
STATUSES = {
    "malformed_body": 400,
    "malformed_document": 400,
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
    "document_too_large": 422,  # but 413 when the upload itself is
    "overloaded": 429,
    "headers_too_large": 431,
    "internal_error": 500,
    "draining": 503,
}
_HEADERS = {"unauthorized": {"WWW-Authenticate": "Bearer"}, "overloaded": {"Retry-After": "1"}}


class HttpError(Exception):
    """A request is refused for a cause that only HTTP has. The library raises `InputError`."""

    def __init__(
        self,
        code: str,
        detail: str,
        *,
        status: int | None = None,
        headers: Mapping[str, str] | None = None,
    ) -> None:
        super().__init__(detail)
        self.code = code
        self._status, self._headers = status or STATUSES[code], headers or _HEADERS.get(code)

    def response(self) -> Response:
        body = problem_json(self.code, str(self), status=self._status)
        return Response(body, self._status, self._headers, MEDIA_TYPE)


class Problem(BaseModel):
    type: str
    title: str
    status: int
    code: str = Field(description="Stable; new codes may appear.")
    detail: str = Field(description="The cause, for people. It never quotes the text.")


def codes_of(status: int) -> list[str]:
    codes = [code for code in STATUSES if STATUSES[code] == status]
    return [*codes, "document_too_large"] if status == 413 else codes


def problem_json(code: str, detail: str, *, status: int | None = None) -> bytes:
    status = status or STATUSES[code]
    title = HTTPStatus(status).phrase
    return orjson.dumps(
        {"type": "about:blank", "title": title, "status": status, "code": code, "detail": detail}
    )


def problem_response(code: str, detail: str) -> Response:
    return HttpError(code, detail).response()
