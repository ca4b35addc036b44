"""Every error as an RFC 9457 problem."""

import traceback
from http import HTTPStatus
from typing import Any

from fastapi import Response
from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel, Field
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from emplite.errors import InputError
from emplite.options import explain

HANDLED = InputError, RequestValidationError, ClientDisconnect
CLIENT_LEFT = 499  # as nginx counts it
MEDIA_TYPE = "application/problem+json"


class Problem(BaseModel):
    type: str
    title: str
    status: int
    code: str = Field(description="Stable; new codes may appear.")
    detail: str = Field(description="The cause, for people. It never quotes the text.")


class ApiError(HTTPException):
    """A refusal for a cause that only HTTP has. The library raises `InputError`."""

    def __init__(self, status: int, code: str, detail: str, headers: Any = None) -> None:
        super().__init__(status, detail, headers)
        self.code = code


def problem_response(error: Exception) -> Response:
    if isinstance(error, ClientDisconnect):
        return Response(status_code=CLIENT_LEFT)
    if isinstance(error, RequestValidationError):  # FastAPI's own answer would quote the input
        first = error.errors()[0]
        error = explain(next(iter(first["loc"][1:]), None), first["msg"])
    if isinstance(error, InputError):
        error = ApiError(400 if error.code == "malformed_document" else 422, error.code, str(error))
    assert isinstance(error, HTTPException)
    status, detail = HTTPStatus(error.status_code), str(error.detail)
    code = error.code if isinstance(error, ApiError) else status.name.lower()
    body = Problem(type="about:blank", title=status.phrase, status=status, code=code, detail=detail)
    return Response(body.model_dump_json(), status.value, error.headers, MEDIA_TYPE)


async def handle_error(request: object, error: Exception) -> Response:
    return problem_response(error)


def describe_error(error: BaseException | None) -> dict[str, Any]:
    """For the log. An exception's message may quote the text, so only its kind and place."""
    frames = traceback.extract_tb(error.__traceback__ if error else None)
    stack = [f"{frame.filename}:{frame.lineno} {frame.name}" for frame in frames]
    return {"error": type(error).__name__, "stack": stack}
