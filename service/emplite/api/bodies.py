"""Read a request's fields from its body, however the client labelled it, and its query string."""

import json
import re
from contextlib import suppress
from email.message import Message
from functools import lru_cache
from typing import Literal, NamedTuple

from emplite.api.fields import (
    TEXT_FIELDS,
    Fields,
    add_field,
    field_schemas,
    form_fields,
    json_fields,
    query_fields,
)
from emplite.api.problems import HttpError
from emplite.errors import InputError
from emplite.options import Options
from emplite.results import Notice
from emplite.text.decoding import codec_for, decode

OPTIONS = field_schemas(Options)

_BODY_FIELDS = {**TEXT_FIELDS, **OPTIONS}
_FORM_WITH_TEXT = re.compile(r"(?:^|&)texts?=")
_MEANT_AS_JSON = re.compile(rf"""[\s']*+\{{[\s\\'"“]*+(?:{"|".join(_BODY_FIELDS)})[\s\\'"”]*+:""")
_LINE_END = re.compile(r"\r\n?|\n")


class BodyType(NamedTuple):
    kind: Literal["json", "form", "text"]
    codec: str | None


def read_content_type(content_type: bytes) -> tuple[bytes, str | None]:
    """The media type, and the codec of the charset if one is named."""
    header = Message()
    header["content-type"] = content_type.decode("latin-1")[:256]
    media_type = content_type.partition(b";")[0].strip().lower()
    charset = header.get_param("charset")
    codec = codec_for(str(charset)) if charset else None
    if charset and not codec:
        raise HttpError(
            "unsupported_media_type", "the Content-Type's charset is unknown; use UTF-8"
        )
    return media_type, codec


@lru_cache(maxsize=32)
def body_type(content_type: bytes) -> BodyType:
    media_type, codec = read_content_type(content_type)
    if media_type == b"application/json" or media_type.endswith(b"+json"):
        return BodyType("json", codec)
    if media_type in (b"application/x-www-form-urlencoded", b""):
        return BodyType("form", codec)
    if media_type == b"text/plain":
        return BodyType("text", codec)
    raise HttpError(
        "unsupported_media_type",
        "the Content-Type must be application/json, text/plain or "
        "application/x-www-form-urlencoded",
    )


def read_fields(body: bytes, declared: BodyType, query: bytes, *, batch: bool) -> Fields:
    fields = _body_fields(body, declared, batch)
    if query:
        fields = {name: value for name, value in fields.items() if value is not None}
        for name, value in query_fields(query, OPTIONS).items():
            add_field(fields, name, value)
    return fields


def body_warnings(declared: BodyType, text: str) -> list[Notice]:
    """A shell or a stray comma can break JSON that, being mislabelled too, passes as a text."""
    if declared.kind == "json" or not _MEANT_AS_JSON.match(text):
        return []
    message = "The body looks like JSON but is not valid JSON, so all of it was scored as text."
    return [Notice("not_json", message)]


def _body_fields(body: bytes, declared: BodyType, batch: bool) -> Fields:
    try:
        text, codec, _ = decode(body, declared.codec)
    except UnicodeDecodeError as error:
        raise HttpError(
            "malformed_body",
            f"byte {error.start} of the body is not valid {error.encoding}; send UTF-8, or name "
            "the charset in Content-Type",
        ) from None
    if declared.kind == "json":
        if (members := _request_members(_parse_json(text))) is None:
            wanted = "`texts`, a list of strings" if batch else "`text` or `words`"
            raise InputError(f"the body must be a JSON object with {wanted}")
        return json_fields(members, _BODY_FIELDS)
    if text.lstrip().startswith("{"):  # clients mislabel JSON all the time
        with suppress(HttpError):
            if members := _request_members(_parse_json(text)):
                return json_fields(members, _BODY_FIELDS)
    if declared.kind == "form" and _FORM_WITH_TEXT.search(text):
        return form_fields(text, codec, _BODY_FIELDS)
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
    raise HttpError("malformed_body", f"the body is not valid JSON: {cause}")


def _request_members(parsed: object) -> list[tuple[str, object]] | None:
    """None unless this is an object with a text. Any other object's keys may be private."""
    if isinstance(parsed, _JsonObject) and any(name in TEXT_FIELDS for name, _ in parsed.members):
        return parsed.members
    return None
