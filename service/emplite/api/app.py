"""Assemble the FastAPI application."""

import gc
import logging
import signal
import threading
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from types import FrameType

from fastapi import FastAPI, Request, Response
from starlette.exceptions import HTTPException
from starlette.routing import Route

from emplite.api.answers import Answerer
from emplite.api.cors import Cors
from emplite.api.endpoint import BATCH_PATH, SINGLE_PATH, ScoringEndpoint, Shortcut
from emplite.api.metrics import Metrics
from emplite.api.observation import Observation
from emplite.api.openapi import describe_scoring
from emplite.api.pages import add_pages
from emplite.api.problems import problem_response
from emplite.api.routes import Lifecycle, add_operator_routes
from emplite.api.scheduler import Scheduler
from emplite.api.settings import Settings
from emplite.emphasizer import Emphasizer
from emplite.version import __version__

log = logging.getLogger(__name__)


def create_app(settings: Settings | None = None) -> FastAPI:
    settings = settings or Settings()
    emphasizer = Emphasizer(settings.model, max_text_chars=settings.max_text_chars)
    metrics = Metrics(emphasizer.bundle)
    answerer = Answerer(emphasizer, settings, metrics.observe_scoring)
    scheduler = Scheduler(answerer.answer, settings.max_pending_bytes)
    lifecycle = Lifecycle()

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        _drain_on_signals(lifecycle)
        gc.freeze()  # or every full collection walks the vocabulary and the tagger again
        log.info("model loaded", extra={"fields": {"model": emphasizer.bundle.manifest.name}})
        yield
        scheduler.close()

    app = FastAPI(
        title="EmpLite",
        summary="Says which words of a short English text to emphasise.",
        version=__version__,
        lifespan=lifespan,
        docs_url=None,
        redoc_url=None,
        redirect_slashes=False,
        exception_handlers={404: _not_found, 405: _method_not_allowed},
        # Traces would carry paths and query strings off the machine.
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
    )
    endpoint = ScoringEndpoint(scheduler, settings)
    app.router.routes[:0] = [
        Route(path, endpoint, methods=["POST"]) for path in (SINGLE_PATH, BATCH_PATH)
    ]
    add_operator_routes(app, emphasizer.bundle, settings, metrics, lifecycle)
    add_pages(app)
    describe_scoring(app.openapi(), emphasizer, settings)

    app.add_middleware(Shortcut, endpoint=endpoint)
    if settings.cors_origins:
        app.add_middleware(Cors, origins=settings.cors_origins)
    app.add_middleware(
        Observation,
        metrics=metrics,
        routes=frozenset(route.path for route in app.routes if isinstance(route, Route)),
        log_requests=settings.log_level in ("debug", "info"),
    )
    return app


async def _not_found(request: Request, error: HTTPException) -> Response:
    return problem_response("not_found", "there is no such route; /docs lists them")


async def _method_not_allowed(request: Request, error: HTTPException) -> Response:
    allowed = (error.headers or {})["Allow"]
    response = problem_response("method_not_allowed", f"this route takes {allowed}")
    response.headers["Allow"] = allowed
    return response


def _drain_on_signals(lifecycle: Lifecycle) -> None:
    """Fail readiness, and then let uvicorn's own handler begin its lame-duck period."""
    if threading.current_thread() is not threading.main_thread():
        return
    handlers = {number: signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM)}

    def drain(number: int, frame: FrameType | None) -> None:
        lifecycle.draining = True
        if callable(handler := handlers[signal.Signals(number)]):
            handler(number, frame)

    for number, handler in handlers.items():
        if callable(handler):
            signal.signal(number, drain)
