"""Read a request's fields from its body, however the client labelled it, and its query string."""

import json
import re
from collections.abc import Iterable
from contextlib import suppress
from email.message import Message
from functools import lru_cache
from typing import Literal, NamedTuple
from urllib.parse import parse_qsl

from emplite.errors import InputError
from emplite.options import OPTION_NAMES, field_name
from emplite.results import Notice
from emplite.text.charsets import choose_encoding, codec_for

Fields = dict[str, object]

_TEXT_FIELDS = frozenset({"text", "words", "texts"})
_FORM_WITH_TEXT = re.compile(r"(?:^|&)texts?=")
_MEANT_AS_JSON = re.compile(r"""[\s']*+\{[\s\\'"“]*+(?:text|words|top_m|format)[\s\\'"”]*+:""")
_LINE_END = re.compile(r"\r\n?|\n")
_MAX_FORM_FIELDS = 4096


class BodyType(NamedTuple):
    kind: Literal["json", "form", "text"]
    codec: str | None


@lru_cache(maxsize=32)
def body_type(content_type: bytes) -> BodyType:
    header = Message()
    header["content-type"] = content_type.decode("latin-1")[:256]
    media_type = content_type.partition(b";")[0].strip().lower()
    charset = header.get_param("charset")
    codec = codec_for(str(charset)) if charset else None
    if charset and not codec:
        raise InputError(
            "the Content-Type's charset is unknown; use UTF-8", "unsupported_media_type"
        )
    if media_type == b"application/json" or media_type.endswith(b"+json"):
        return BodyType("json", codec)
    if media_type in (b"application/x-www-form-urlencoded", b""):
        return BodyType("form", codec)
    if media_type == b"text/plain":
        return BodyType("text", codec)
    raise InputError(
        "the Content-Type must be application/json, text/plain or "
        "application/x-www-form-urlencoded",
        "unsupported_media_type",
    )


def read_fields(body: bytes, declared: BodyType, query: bytes, *, batch: bool) -> Fields:
    fields = _body_fields(body, declared, batch)
    if query:
        options = _url_fields(query.decode(errors="surrogateescape"), "utf-8", "invalid_request")
        for name, value in options.items():
            if name not in OPTION_NAMES:
                raise InputError(f"{field_name(name)} is not an option of the query string")
            if fields.get(name) not in (None, value):
                raise _given_twice(name)
            fields[name] = value
    return fields


def body_warnings(declared: BodyType, text: str) -> list[Notice]:
    """A shell or a stray comma can break JSON that, being mislabelled too, passes as a text."""
    if declared.kind == "json" or not _MEANT_AS_JSON.match(text):
        return []
    message = "The body looks like JSON but is not valid JSON, so all of it was scored as text."
    return [Notice("not_json", message)]


def _body_fields(body: bytes, declared: BodyType, batch: bool) -> Fields:
    encoding = choose_encoding(body, declared.codec)
    try:
        text = body.decode(encoding)
    except UnicodeDecodeError as error:
        raise InputError(
            f"byte {error.start} of the body is not valid {error.encoding}; send UTF-8, or name "
            "the charset in Content-Type",
            "malformed_body",
        ) from None
    if declared.kind == "json":
        if not isinstance(parsed := _parse_json(text), _JsonObject):
            raise InputError('the body must be a JSON object, such as {"text": "Big sale"}')
        return _unique(parsed.members)
    if text.lstrip().startswith("{"):  # clients mislabel JSON all the time
        parsed = None
        with suppress(InputError):
            parsed = _parse_json(text)
        if isinstance(parsed, _JsonObject) and _TEXT_FIELDS & dict(parsed.members).keys():
            return _unique(parsed.members)
    if declared.kind == "form" and _FORM_WITH_TEXT.search(text):
        return _url_fields(text, encoding.removesuffix("-sig"), "malformed_body")
    if batch:
        lines = _LINE_END.split(text)
        return {"texts": lines if lines[-1] else lines[:-1]}
    return {"text": text}


class _JsonObject:
    """An object's members as they came: a dict would silently drop a repeated one."""

    __slots__ = ("members",)

    def __init__(self, members: list[tuple[str, object]]) -> None:
        self.members = members


_DECODER = json.JSONDecoder(object_pairs_hook=_JsonObject)


def _parse_json(text: str) -> object:
    try:
        return _DECODER.decode(text)
    except json.JSONDecodeError as error:
        cause = f"{error.msg.removesuffix(' at')} at line {error.lineno}, column {error.colno}"
    except RecursionError:
        cause = "it is nested too deeply"
    except ValueError:
        cause = "a number is too long"
    raise InputError(f"the body is not valid JSON: {cause}", "malformed_body")


def _url_fields(encoded: str, encoding: str, code: str) -> Fields:
    """The fields of a form or a query string, in the types that JSON would give them."""
    try:
        pairs = parse_qsl(
            encoded, True, encoding=encoding, errors="strict", max_num_fields=_MAX_FORM_FIELDS
        )
    except UnicodeError:
        raise InputError(f"a percent-encoded field is not valid {encoding}", code) from None
    except ValueError:
        raise InputError(f"there are more than {_MAX_FORM_FIELDS:,} fields") from None
    lists = ("markers", "texts")
    fields = _unique((name, _typed(name, value)) for name, value in pairs if name not in lists)
    for name in lists:
        if values := [value for key, value in pairs if key == name]:
            fields[name] = values
    return fields


def _typed(name: str, value: str) -> object:
    if name in ("top_m", "threshold"):
        with suppress(ValueError):
            return float(value)
    return value


def _unique(pairs: Iterable[tuple[str, object]]) -> Fields:
    fields: Fields = {}
    for name, value in pairs:
        if fields.setdefault(name, value) is not value and fields[name] != value:
            raise _given_twice(name)
    return fields


def _given_twice(name: str) -> InputError:
    return InputError(f"{field_name(name)} is given twice, with different values")
