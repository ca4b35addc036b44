"""Assemble the FastAPI application."""

import gc
import logging
import signal
import threading
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from types import FrameType
from typing import Any

from fastapi import FastAPI, Response
from fastapi.routing import APIRoute
from starlette.types import ASGIApp, Receive, Scope, Send

from emplite.api.dispatch import Dispatcher
from emplite.api.logs import standard_error
from emplite.api.memory import MemoryAccount
from emplite.api.middleware import Cors, Observation
from emplite.api.routes import add_routes
from emplite.api.service import Service
from emplite.api.settings import Settings
from emplite.version import __version__

log = logging.getLogger(__name__)

_OBJECTS_BETWEEN_COLLECTIONS = 5000  # more than requests that are scored together keep alive


def create_app(settings: Settings | None = None) -> FastAPI:
    return _Application(Service(settings or Settings()))


class _Route(APIRoute):
    """A route that returns a `Reply`, and says itself what that holds."""

    def __init__(self, path: str, endpoint: Callable[..., Any], **options: Any) -> None:
        options |= {"response_model": None, "response_class": Response}
        super().__init__(path, endpoint, **options)


class _Application(FastAPI):
    def __init__(self, service: Service) -> None:
        super().__init__(
            title="EmpLite",
            summary="Says which words of a short English text to emphasise.",
            version=__version__,
            servers=[{"url": "."}],  # so that the OpenAPI page works under a proxy's path prefix
            lifespan=_Application._lifespan,
            openapi_url=None,
            redirect_slashes=False,
            # Traces would carry paths and query strings off the machine.
            telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
        )
        self._service = service
        self.router.route_class = _Route
        add_routes(self, service)
        self._http = self._layers()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        await (self._http if scope["type"] == "http" else super().__call__)(scope, receive, send)

    def _layers(self) -> ASGIApp:
        settings, metrics = self._service.settings, self._service.metrics
        routes = [route for route in self.routes if isinstance(route, _Route)]
        metrics.start_at_zero(route.path for route in routes if route.methods == {"POST"})
        app: ASGIApp = Dispatcher(routes)
        if settings.cors_origins:
            app = Cors(app, settings.cors_origins)
        return Observation(
            app,
            metrics=metrics,
            routes=frozenset(route.path for route in routes),
            log_requests=settings.log_level in ("debug", "info"),
        )

    @asynccontextmanager
    async def _lifespan(self) -> AsyncIterator[dict[str, object]]:
        service = self._service
        _drain_on_signals(service)
        standard_error.count_dropped = service.metrics.dropped_log_lines.inc
        gc.freeze()  # or every full collection walks the vocabulary and the tagger again
        gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
        name = service.emphasizer.bundle.manifest.name
        log.info("model loaded", extra={"fields": {"model": name}})
        yield {"memory": MemoryAccount(service.settings.max_memory_bytes)}
        service.close()
        standard_error.flush()


def _drain_on_signals(service: Service) -> None:
    """Fail readiness, and then let uvicorn's own handler begin to shut down."""
    if threading.current_thread() is not threading.main_thread():
        return
    handlers = {number: signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM)}

    def drain(number: int, frame: FrameType | None) -> None:
        service.draining = True
        if callable(handler := handlers[signal.Signals(number)]):
            handler(number, frame)

    for number, handler in handlers.items():
        if callable(handler):
            signal.signal(number, drain)
