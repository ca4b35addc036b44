"""The playground and the OpenAPI page. Both load only files that the service itself holds."""

import mimetypes
from importlib.resources import files
from importlib.resources.abc import Traversable

from fastapi import FastAPI, Request, Response
from starlette.routing import Route

_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; "
    "img-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)
_SWAGGER_POLICY = _POLICY.replace("img-src 'self'", "img-src 'self' data:").replace(
    "style-src 'self'", "style-src 'self' 'unsafe-inline'"
)
_PAGES = {"index.html": ("/", _POLICY), "docs.html": ("/docs", _SWAGGER_POLICY)}
_SWAGGER_FILES = ("swagger-ui-bundle.js", "swagger-ui.css")
_TYPES = mimetypes.MimeTypes()  # Python's own table; Windows' registry may call .js plain text


def add_pages(app: FastAPI) -> None:
    swagger = [files("fastapi_offline") / "static" / name for name in _SWAGGER_FILES]
    for file in [*(files("emplite.api") / "static").iterdir(), *swagger]:
        path, policy = _PAGES.get(file.name, (f"/static/{file.name}", _POLICY))
        app.router.routes.append(_file_route(path, file, policy))


def _file_route(path: str, file: Traversable, policy: str) -> Route:
    headers = {"Content-Security-Policy": policy, "Referrer-Policy": "no-referrer"}

    async def serve(_: Request) -> Response:
        return Response(file.read_bytes(), 200, headers, _TYPES.guess_type(file.name)[0])

    return Route(path, serve, include_in_schema=False)
