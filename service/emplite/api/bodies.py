"""Read a request's fields from JSON, a form, plain text or a query string.

A field's name may be a piece of the user's text, as in `text=Fish & my diagnosis`. So an error
names only fields that were surely meant as options.
"""

import json
import re
from collections.abc import Iterable
from contextlib import suppress
from difflib import get_close_matches
from email.message import Message
from functools import lru_cache
from typing import Any
from urllib.parse import parse_qsl

from pydantic import BaseModel, TypeAdapter

from emplite.api.errors import ApiError
from emplite.api.schemas import BatchRequest, DocumentQuery, RequestOptions
from emplite.errors import InputError
from emplite.text.decoding import codec_for, decode

Fields = dict[str, Any]


def _url_schemas(model: type[BaseModel]) -> Fields:
    """Each field's JSON schema as it applies in a URL, where there is no null."""
    fields = model.model_json_schema()["properties"].items()
    return {name: field.get("anyOf", [field])[0] for name, field in fields}


OPTIONS, DOCUMENT_OPTIONS = _url_schemas(RequestOptions), _url_schemas(DocumentQuery)
# Not `{name}, welcome` or `[Music]`, but also what is left when a shell has eaten the quotes.
STARTS_AS_JSON = re.compile(r"""[\s']*+(\{\s*+(\\?["'“}]|\w++\s*+:)|\[\s*+\\?["'“{\]])""")

_FIELDS = {"text": {}, "words": {}, **_url_schemas(BatchRequest)}
_TEXT_FIELDS = {"text", "words", "texts"}
_FORM = "application/x-www-form-urlencoded"
_FORM_NAMES = re.compile(r"^\w+(?==)|(?<=&)texts?(?==)")
_TYPES: Fields = {"integer": int, "number": float, "boolean": bool}
_adapter = lru_cache(TypeAdapter)


@lru_cache(maxsize=32)
def parse_content_type(header: str) -> tuple[str, str | None]:
    """The media type, and the codec of the charset if one is named."""
    message = Message()
    message["content-type"] = header[:256]
    if (charset := message.get_content_charset()) and not codec_for(charset):
        raise ApiError(415, "unsupported_media_type", "the charset is unknown; use UTF-8")
    return header.partition(";")[0].strip().lower(), charset and codec_for(charset)


def text_fields(body: bytes, content_type: str, query: bytes, *, batch: bool) -> Fields:
    """The fields of a request for a text or a batch, with the options of its query string."""
    fields = _body_fields(body, content_type, batch)
    _check_names(fields, _FIELDS, quote=bool(fields.keys() & _TEXT_FIELDS))
    if query:
        fields = _merge([*fields.items(), *query_fields(query, OPTIONS).items()])
    if len(fields.keys() & _TEXT_FIELDS) != 1 or batch != ("texts" in fields):
        raise InputError("give `text` or `words` to /emphasize, or `texts` to /emphasize/batch")
    return fields


def query_fields(query: bytes, schemas: Fields) -> Fields:
    try:
        return _url_fields(query.decode(), "utf-8", schemas)
    except UnicodeError:
        raise InputError("the query string is not percent-encoded UTF-8") from None


def _body_fields(body: bytes, content_type: str, batch: bool) -> Fields:
    media_type, codec = parse_content_type(content_type)
    is_json = media_type == "application/json" or media_type.endswith("+json")
    if not is_json and media_type not in ("", _FORM, "text/plain"):
        detail = f"the Content-Type must be application/json, text/plain or {_FORM}"
        raise ApiError(415, "unsupported_media_type", detail)
    try:
        text, codec, _ = decode(body, codec)
        if "\0" in text:
            raise UnicodeError("it has a NUL, as UTF-16 has")
        if media_type == "text/plain":  # which is also what a browser's `fetch` calls JSON
            with suppress(ApiError):
                if (parsed := _parse_json(text)).keys() & _TEXT_FIELDS:
                    return parsed
        elif is_json or STARTS_AS_JSON.match(text):
            return _parse_json(text)
        elif any(_similar(name, _FIELDS) for name in _FORM_NAMES.findall(text)):
            return _url_fields(text, codec, _FIELDS)
    except UnicodeError as error:
        cause = f"it is not {error.encoding}" if isinstance(error, UnicodeDecodeError) else error
        detail = f"the body's encoding is wrong: {cause}; send UTF-8, or name the charset"
        raise ApiError(400, "malformed_body", detail) from None
    if not batch:
        return {"text": text}
    lines = re.split(r"\r\n?|\n", text)
    return {"texts": lines if lines[-1] else lines[:-1]}


def _merge(pairs: Iterable[tuple[str, object]]) -> Fields:
    """A plain dict would silently drop a repeated field. Null stands for the default."""
    fields: Fields = {}
    for name, value in pairs:
        if value is not None and fields.setdefault(name, value) not in [value]:
            label = f"`{name}`" if name in _FIELDS | DOCUMENT_OPTIONS else "a field"
            raise ApiError(422, "invalid_request", f"{label} is given twice, with different values")
    return fields


_JSON = json.JSONDecoder(object_pairs_hook=_merge)


def _parse_json(text: str) -> Fields:
    try:
        parsed = _JSON.decode(text)
    except (ValueError, RecursionError) as error:
        cause = error if isinstance(error, json.JSONDecodeError) else "too nested, or a huge number"
        detail = f"the body is not valid JSON ({cause}); if it is a text, send it as text/plain"
        raise ApiError(400, "malformed_body", detail) from None
    if not isinstance(parsed, dict):
        raise ApiError(422, "invalid_request", "the body must be a JSON object, with `text`")
    return parsed


def _url_fields(encoded: str, codec: str, schemas: Fields) -> Fields:
    if encoded.count("&") >= 4096:
        raise InputError("there are over 4,096 fields")
    pairs, lists = list[tuple[str, object]](), Fields()
    fields = parse_qsl(encoded, keep_blank_values=True, encoding=codec, errors="strict")
    _check_names([name for name, _ in fields], schemas, quote=False)
    for name, value in fields:
        if (kind := schemas[name].get("type")) == "array":
            lists.setdefault(name, []).append(value)
            continue
        with suppress(ValueError):  # what stays a string, the request's model refuses by name
            value = _adapter(_TYPES.get(kind, str)).validate_python(value)
        pairs.append((name, value))
    return _merge(pairs) | lists


def _similar(name: str, names: Iterable[str]) -> str:
    return "".join(get_close_matches(name[:32].lower(), names, n=1, cutoff=0.8))


def _check_names(names: Iterable[str], known: Fields, *, quote: bool) -> None:
    for number, name in enumerate(names, 1):
        if name not in known:
            similar = _similar(name, known)
            is_name = (quote or similar) and re.fullmatch(r"[\w-]{1,32}", name)
            label = f"`{name}`" if is_name else f"number {number} (in a URL or form, & is %26)"
            advice = f"did you mean `{similar}`?" if similar else "/docs lists the fields"
            raise InputError(f"unknown field {label}; {advice}")
