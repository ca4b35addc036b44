"""The routes. The POST routes write their own JSON: `response_model` only describes it."""

import asyncio
import json
from collections.abc import AsyncIterator
from typing import Annotated, Any

import orjson
from fastapi import APIRouter, Depends, Query, Request, Response
from fastapi.responses import PlainTextResponse, StreamingResponse
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest

from emplite import InputError, Notice, __version__, documents
from emplite.api import schemas
from emplite.api.admission import AdmittedRequest, AdmittingRoute, bearer, get_service
from emplite.api.bodies import OPTIONS, STARTS_AS_JSON, parse_content_type
from emplite.api.errors import MEDIA_TYPE, ApiError
from emplite.api.scheduler import SMALL_REQUEST_BYTES, Item
from emplite.api.schemas import RequestOptions
from emplite.api.service import Service
from emplite.model.bundle import MODEL_FILE
from emplite.options import make_query, text_queries

_SLICE_BYTES = 65_536
_SALE = "Don't miss our winter sale!"
_FILE = {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}}
_PROBLEM = {"content": {MEDIA_TYPE: {"schema": {"$ref": "#/components/schemas/Problem"}}}}
_KEY: Any = [{"key": []}, {}]  # needed only if the service has one
_NOT_JSON = Notice("not_json", "The body looks like JSON, but was sent and scored as plain text.")
_Service = Annotated[Service, Depends(get_service)]

operations = APIRouter()
scoring = APIRouter(
    route_class=AdmittingRoute,
    responses=dict.fromkeys([400, 401, 408, 413, 415, 422, 429, 431, 503], _PROBLEM),
    strict_content_type=False,
    generate_unique_id_function=lambda route: route.name,
)


def _text_inputs(**example: object) -> dict[str, Any]:
    """For OpenAPI: options may stand in the query string too, and a body may be plain text."""
    plain = {"schema": {"type": "string"}, "example": _SALE}
    content = {"application/json": {"example": example}, "text/plain": plain}
    parameters = [{"name": name, "in": "query", "schema": each} for name, each in OPTIONS.items()]
    return {"parameters": parameters, "requestBody": {"content": content}, "security": _KEY}


@scoring.post(
    "/emphasize",
    response_model=schemas.Result,
    openapi_extra=_text_inputs(text=_SALE, format="markdown"),
)
async def emphasize(body: schemas.TextRequest, request: AdmittedRequest) -> Response:
    """Score one text."""
    query = make_query(body.text, body.words, body, request.service.settings.max_text_chars)
    return _response(await _score(request, [query], body))


@scoring.post(
    "/emphasize/batch",
    response_model=schemas.BatchResponse,
    openapi_extra=_text_inputs(texts=[_SALE, "Dream big"], format="html", fields=["formatted"]),
)
async def emphasize_batch(body: schemas.BatchRequest, request: AdmittedRequest) -> Response:
    """Score many texts; in plain text, one on each line. A bad item fails alone."""
    limits, chars = request.service.settings, sum(len(t) for t in body.texts if isinstance(t, str))
    if len(body.texts) > limits.max_batch_texts or chars > limits.max_batch_chars:
        most = f"{limits.max_batch_texts:,} texts and {limits.max_batch_chars:,} characters"
        raise ApiError(422, "batch_too_large", f"a batch may have {most}")
    results = await _score(request, text_queries(body.texts, body, limits.max_text_chars), body)
    pieces = [piece for result in results for piece in (b",", result)]
    return _response([b'{"results":[', *pieces[1:], b"]}"])


async def _score(request: AdmittedRequest, items: list[Item], body: RequestOptions) -> list[bytes]:
    service, model = request.service, request.service.model(body.model)
    if "formatted" in body.fields and not (body.format or body.markers):
        raise InputError("`formatted` in `fields` needs `format` or `markers`")
    first = items[0] if items and request.content_type.startswith("text/plain") else None
    if first and not isinstance(first, InputError) and STARTS_AS_JSON.match(first.text):
        items[0] = first._replace(warnings=[_NOT_JSON])
    if request.size <= SMALL_REQUEST_BYTES:
        return await service.scheduler.score_together(model.answer, items, request.size)
    if body.markers:  # every other character can be a word with its markers
        per_byte = service.settings.memory_per_text_byte + len(orjson.dumps(body.markers)) // 2
        service.budget.reserve(request.holder, request.size * per_byte)
    async with request.while_connected(), service.scheduler.queue("texts", request.size):
        return await service.scheduler.run_steps(model.steps(items, service.budget.largest))


@scoring.post(
    "/emphasize/document",
    response_model=schemas.DocumentReport,
    responses={200: {"content": {t.media_type: {} for t in documents.DOCUMENT_TYPES.values()}}},
    openapi_extra={"requestBody": {"required": True, "content": _FILE}, "security": [{}]},
    dependencies=[Depends(bearer)],
)
async def emphasize_document(
    query: Annotated[schemas.DocumentQuery, Query()], request: AdmittedRequest
) -> Response:
    """The body is a file. The answer is that file with its emphasis, or what `result` asks for."""
    service, budget, holder = request.service, request.service.budget, request.holder
    media_type, codec = parse_content_type(request.content_type)
    if media_type.startswith("multipart/"):
        detail = "send the file itself as the body, as `curl --data-binary @FILE` does"
        raise ApiError(415, "unsupported_media_type", detail)

    def check_size(size: int) -> None:
        try:
            service.settings.check_size(query.type, size)
        except InputError as error:
            raise ApiError(413, error.code, str(error)) from None
        budget.check(holder, size)

    scorer, content = service.model(query.model).scorer, await request.read(check_size)
    if query.result == "columns":
        if query.type != "csv":
            raise InputError("`result=columns` is only for the type csv")
        budget.reserve(holder, 8 * len(content))  # as a string
        columns = await asyncio.to_thread(documents.csv_headers, content, query.encoding or codec)
        return _response([orjson.dumps({"columns": columns})])
    given = query.model_dump(exclude_unset=True, exclude={"model", "result"})
    options = documents.parse_document_options({"encoding": codec} | given)
    listed = query.result == "list"
    steps = documents.mark_document(content, options, scorer, service.settings, list_changes=listed)
    memory = documents.peak_memory(query.type, content, list_changes=listed)
    queue = service.scheduler.queue("documents", len(content))
    async with request.while_connected(), queue, budget.for_document(holder, memory):
        marked = await service.scheduler.run_steps(steps)
    if listed:
        return _response([orjson.dumps({"changes": marked.changes, "warnings": marked.warnings})])
    budget.reserve(holder, min(memory, len(content) + len(marked.content)))
    headers = {
        # A browser must never run a user's HTML as if it were one of the service's pages.
        "content-disposition": f'attachment; filename="marked{marked.extension}"',
        "content-security-policy": "sandbox; default-src 'none'",
        "emplite-marks": str(marked.marks),
    }
    if marked.warnings:
        headers["emplite-warnings"] = json.dumps([vars(warning) for warning in marked.warnings])
    return _response([marked.content], marked.media_type, **headers)


def _response(pieces: list[bytes], kind: str = "application/json", **headers: str) -> Response:
    """A long one goes out in slices, so that it is not copied and stays reserved until taken."""
    if (size := sum(map(len, pieces))) <= _SLICE_BYTES:
        return Response(b"".join(pieces), 200, headers, kind)

    async def slices() -> AsyncIterator[bytes]:
        for piece in pieces:
            for start in range(0, len(piece), _SLICE_BYTES):
                yield piece[start : start + _SLICE_BYTES]

    return StreamingResponse(slices(), 200, {"content-length": str(size), **headers}, kind)


@operations.get("/healthz")
async def healthz() -> dict[str, str]:
    """200 while the process can serve."""
    return {"status": "ok"}


@operations.get("/readyz", responses={503: _PROBLEM})
async def readyz(request: Request, _: _Service) -> dict[str, str]:
    """200 once the models have loaded and scored a text; 503 while draining."""
    if request.scope.get("emplite.draining"):
        raise ApiError(503, "draining", "the service is shutting down")
    return {"status": "ready"}


@operations.get("/info", response_model=schemas.Info)
async def info(service: _Service) -> dict[str, object]:
    models = [
        {
            "name": name,
            "sha256": model.bundle.manifest.files[MODEL_FILE],
            "size_bytes": model.bundle.model_bytes,
            "bundle_size_bytes": model.bundle.total_bytes,
            "scores": model.bundle.manifest.scores,
        }
        for name, model in service.models.items()
    ]
    about = {"version": __version__, "model": models[0], "models": models}
    return about | {"limits": service.settings, "key_required": bool(service.settings.api_key)}


@operations.get("/metrics", response_class=PlainTextResponse)
async def metrics(service: _Service) -> Response:
    return Response(generate_latest(service.metrics.registry), media_type=CONTENT_TYPE_LATEST)
