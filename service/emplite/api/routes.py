"""Every route, with its OpenAPI. Each takes an `Exchange`, and returns a `Reply` or raises."""

from functools import cache

import orjson
from fastapi import FastAPI
from prometheus_client import CONTENT_TYPE_LATEST

from emplite.api import openapi
from emplite.api.bodies import OPTIONS
from emplite.api.exchange import Exchange, Reply
from emplite.api.files import DOCUMENT_OPTIONS, MARKS_HEADER, WARNINGS_HEADER
from emplite.api.openapi import BatchRequest, BatchResponse, Info, Status, TextRequest, WordsRequest
from emplite.api.pages import pages
from emplite.api.problems import HttpError
from emplite.api.service import Service
from emplite.documents import DOCUMENT_TYPES
from emplite.results import Result

_SALE = "Don't miss our winter sale!"
_FLIGHTS = "Get cheap flights to Los Angeles with Ryanair from €19"


def add_routes(app: FastAPI, service: Service) -> None:
    settings = service.settings
    post_problems = openapi.problems(400, 401, 408, 413, 415, 422, 429, 431, 503)
    sample = service.emphasizer.emphasize(_SALE[: settings.max_text_chars], format="markdown")

    @app.post(
        "/emphasize",
        operation_id="emphasize",
        summary="Score one text",
        responses=openapi.answers(Result, example=sample.to_dict()) | post_problems,
        openapi_extra=openapi.post(
            settings,
            query=OPTIONS,
            body=openapi.text_body(
                [TextRequest, WordsRequest],
                examples={
                    "markdown": {"text": _SALE, "format": "markdown"},
                    "own rules": {"text": _FLIGHTS, "always": ["Ryanair"], "prefer": ["figures"]},
                    "one phrase": {"text": _FLIGHTS, "unit": "phrase", "top_m": 1},
                    "two words": {"text": _SALE, "top_m": 2},
                    "caption words": {"words": ["We", " really", " did", " it!"], "threshold": 0.5},
                    "own markers": {
                        "text": "🔥 Huge sale",
                        "markers": ["[b]", "[/b]"],
                        "offsets": "utf16",
                    },
                },
                plain=_SALE,
            ),
        ),
    )
    async def emphasize(exchange: Exchange) -> Reply:
        """Options may stand in the body or in the query string."""
        return await service.score(exchange, batch=False)

    @app.post(
        "/emphasize/batch",
        operation_id="emphasize_batch",
        summary="Score many texts",
        responses=openapi.answers(BatchResponse) | post_problems,
        openapi_extra=openapi.post(
            settings,
            query=OPTIONS,
            body=openapi.text_body(
                [BatchRequest],
                examples={"two texts": {"texts": [_SALE, "Dream big"], "format": "html"}},
                plain="One text\non each line",
            ),
        ),
    )
    async def emphasize_batch(exchange: Exchange) -> Reply:
        """Options may stand in the body or in the query string."""
        return await service.score(exchange, batch=True)

    @app.post(
        "/emphasize/document",
        operation_id="emphasize_document",
        summary="Mark a whole file",
        responses=openapi.answers_in(
            *(each.media_type for each in DOCUMENT_TYPES.values()),
            headers={
                MARKS_HEADER: "How many spans were emphasised.",
                WARNINGS_HEADER: "If there are any: a JSON list of `code` and `message`.",
            },
        )
        | post_problems,
        openapi_extra=openapi.post(
            settings,
            query=DOCUMENT_OPTIONS,
            required={"type": "srt"},
            body=openapi.file_body(example=f"1\n00:00:01,000 --> 00:00:03,000\n{_SALE}\n"),
        ),
    )
    async def emphasize_document(exchange: Exchange) -> Reply:
        """The body is the file itself, and the answer is that file with its emphasis."""
        return await service.mark(exchange)

    @app.get("/healthz", summary="Liveness", responses=openapi.answers(Status))
    async def healthz(exchange: Exchange) -> Reply:
        """200 while the process can serve."""
        return Reply([b'{"status":"ok"}'])

    @app.get(
        "/readyz", summary="Readiness", responses=openapi.answers(Status) | openapi.problems(503)
    )
    async def readyz(exchange: Exchange) -> Reply:
        """200 once the model has scored a text, which it does as it loads; 503 while draining."""
        if service.draining:
            raise HttpError("draining", "the service is shutting down")
        return Reply([b'{"status":"ready"}'])

    @app.get("/info", responses=openapi.answers(Info))
    async def info(exchange: Exchange) -> Reply:
        """The version, the model and the limits."""
        return Reply([Info.of(service.emphasizer.bundle, settings).model_dump_json().encode()])

    @app.get("/metrics", summary="Metrics", responses=openapi.answers_in("text/plain"))
    async def scrape(exchange: Exchange) -> Reply:
        """Metrics in Prometheus's text format."""
        return Reply([service.metrics.exposition()], CONTENT_TYPE_LATEST)

    description = cache(lambda: orjson.dumps(openapi.complete(app.openapi(), settings)))

    @app.get("/openapi.json", include_in_schema=False)
    async def describe(exchange: Exchange) -> Reply:
        return Reply([description()])

    for path, page in pages():
        app.get(path, include_in_schema=False)(page)
