"""The playground and the OpenAPI page. Both load only files that the service itself holds."""

import mimetypes
from collections.abc import Awaitable, Callable, Iterator
from importlib.resources import files
from importlib.resources.abc import Traversable

from emplite.api.exchange import Exchange, Reply

Handler = Callable[[Exchange], Awaitable[Reply]]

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


def pages() -> Iterator[tuple[str, Handler]]:
    """Each file's path and handler."""
    swagger = [files("fastapi_offline") / "static" / name for name in _SWAGGER_FILES]
    for file in [*(files("emplite.api") / "static").iterdir(), *swagger]:
        path, policy = _PAGES.get(file.name, (f"/static/{file.name}", _POLICY))
        yield path, _handler(file, policy)


def _handler(file: Traversable, policy: str) -> Handler:
    headers = {"content-security-policy": policy, "referrer-policy": "no-referrer"}
    media_type = _TYPES.guess_type(file.name)[0] or "application/octet-stream"
    if media_type.startswith("text/"):
        media_type += "; charset=utf-8"

    async def page(exchange: Exchange) -> Reply:
        return Reply([file.read_bytes()], media_type, headers=headers)

    return page
