"""Named values from a form, a query string or a JSON object, in the types that JSON gives them.

A field's name may be a piece of the user's text, as in `text=Fish & my diagnosis`. So an error
here names only fields that the service knows, or that were surely meant as options.
"""

import re
from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from difflib import get_close_matches
from typing import Any
from urllib.parse import parse_qsl

from pydantic import BaseModel

from emplite.api.problems import HttpError
from emplite.errors import InputError

Fields = dict[str, object]
Schemas = Mapping[str, Mapping[str, Any]]
"""The JSON schema of each field that is allowed."""

TEXT_FIELDS: Schemas = {"text": {}, "words": {}, "texts": {"type": "array"}}

_MAX_URL_FIELDS = 4096
_MAX_NAME_CHARS = 32
_IDENTIFIER = re.compile(r"[A-Za-z_][A-Za-z0-9_-]*")


def field_schemas(model: type[BaseModel], *, without: Collection[str] = ()) -> Schemas:
    """Each field's schema as it applies in a URL, where there is no null."""
    return {
        name: schema.get("anyOf", [schema])[0] | {"description": schema["description"]}
        for name, schema in model.model_json_schema()["properties"].items()
        if name not in without
    }


def query_fields(query: bytes, schemas: Schemas) -> Fields:
    encoded = query.decode(errors="surrogateescape")
    return _url_fields(encoded, "utf-8", schemas, place="query string", code="invalid_request")


def form_fields(form: str, encoding: str, schemas: Schemas) -> Fields:
    return _url_fields(form, encoding, schemas, place="form", code="malformed_body")


def json_fields(members: Iterable[tuple[str, object]], schemas: Schemas) -> Fields:
    """The members of an object that holds a text, and so is known to be a request."""
    fields: Fields = {}
    for number, (name, value) in enumerate(members, 1):
        if name not in schemas:
            is_name = len(name) <= _MAX_NAME_CHARS and _IDENTIFIER.fullmatch(name)
            label = f"`{name}`" if is_name else f"number {number}"
            raise InputError(f"unknown field {label}; {_advice(name, schemas)}")
        add_field(fields, name, value)
    return fields


def add_field(fields: Fields, name: str, value: object) -> None:
    if fields.setdefault(name, value) is not value and fields[name] != value:
        raise InputError(f"`{name}` is given twice, with different values")


def _url_fields(encoded: str, encoding: str, schemas: Schemas, *, place: str, code: str) -> Fields:
    try:
        pairs = parse_qsl(
            encoded,
            keep_blank_values=True,
            encoding=encoding,
            errors="strict",
            max_num_fields=_MAX_URL_FIELDS,
        )
    except UnicodeError:
        raise HttpError(code, f"a percent-encoded field is not valid {encoding}") from None
    except ValueError:
        raise InputError(f"there are more than {_MAX_URL_FIELDS:,} fields") from None
    fields: Fields = {}
    lists: dict[str, list[str]] = {}
    for number, (name, value) in enumerate(pairs, 1):
        if name not in schemas:
            raise InputError(
                f"unknown field number {number} in the {place} (write an & inside a value as "
                f"%26); {_advice(name, schemas)}"
            )
        kind = schemas[name].get("type")
        if kind == "array":
            lists.setdefault(name, []).append(value)
        else:
            add_field(fields, name, _number(value) if kind in ("integer", "number") else value)
    return {**fields, **lists}


def _number(value: str) -> object:
    for kind in (int, float):
        with suppress(ValueError):
            return kind(value)
    return value


def _advice(name: str, schemas: Schemas) -> str:
    if name in TEXT_FIELDS:
        return "the text belongs in the body"
    if similar := get_close_matches(name[:_MAX_NAME_CHARS].lower(), schemas, n=1, cutoff=0.8):
        return f"did you mean `{similar[0]}`?"
    return f"the options are {', '.join(name for name in schemas if name not in TEXT_FIELDS)}"
