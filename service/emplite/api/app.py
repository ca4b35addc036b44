"""Assemble the FastAPI application."""

import asyncio
import mimetypes
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

from fastapi import FastAPI, Response
from fastapi.datastructures import Headers
from fastapi.middleware.cors import CORSMiddleware
from fastapi.responses import FileResponse
from fastapi.staticfiles import StaticFiles

from emplite.api import routes
from emplite.api.errors import HANDLED, ApiError, handle_error, problem_response
from emplite.api.metrics import MetricsMiddleware
from emplite.api.service import Service
from emplite.api.settings import Settings
from emplite.version import __version__

_STATIC = Path(__file__).with_name("static")
mimetypes.add_type("text/javascript", ".js")  # Windows' registry may call it plain text


def create_app(settings: Settings | None = None) -> FastAPI:
    """An ordinary app. The default settings come from the EMPLITE_* variables."""
    settings = settings or Settings()
    app = FastAPI(
        title="EmpLite",
        version=__version__,
        lifespan=_lifespan,
        exception_handlers=dict.fromkeys([*HANDLED, ApiError, 404, 405], handle_error),
        servers=[{"url": "."}],  # so that the OpenAPI page works under any path prefix
        docs_url=None,  # FastAPI's own pages need the internet
        redoc_url=None,
        redirect_slashes=False,
        # Traces would carry paths and query strings off the machine.
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
    )
    app.state.service = Service(settings)
    app.routes[:0] = routes.scoring.routes  # `include_router` would slow every short text
    app.include_router(routes.operations)
    app.get("/", include_in_schema=False)(lambda: _page("index", "", ""))
    app.get("/docs", include_in_schema=False)(lambda: _page("docs", "data:", "'unsafe-inline'"))
    app.mount("/static", StaticFiles(directory=_STATIC, packages=[("fastapi_offline", "static")]))
    if settings.cors_origins:
        app.add_middleware(
            _CorsMiddleware,
            allow_origins=settings.cors_origins,
            allow_methods=["GET", "HEAD", "POST"],
            allow_headers=["*"],
            expose_headers=["Retry-After", "X-Request-ID", "EmpLite-Marks", "EmpLite-Warnings"],
            allow_private_network=True,  # a listed site may call a service on localhost
        )
    app.add_middleware(MetricsMiddleware, app.state.service.metrics)
    return app


@asynccontextmanager
async def _lifespan(app: FastAPI) -> AsyncIterator[None]:
    await asyncio.to_thread(app.state.service.load)
    yield


def _page(name: str, images: str, styles: str) -> Response:
    policy = (
        "default-src 'none'; script-src 'self'; connect-src 'self'; frame-ancestors 'none'; "
        f"base-uri 'none'; form-action 'none'; img-src 'self' {images}; style-src 'self' {styles}"
    )
    return FileResponse(_STATIC / f"{name}.html", headers={"content-security-policy": policy})


class _CorsMiddleware(CORSMiddleware):
    def preflight_response(self, request_headers: Headers) -> Response:
        response = super().preflight_response(request_headers)
        detail = "the origin is not in EMPLITE_CORS_ORIGINS, or the method is not GET or POST"
        refused = response.status_code != 200
        return problem_response(ApiError(403, "cors_refused", detail)) if refused else response
