"""Describe the two POST routes, which FastAPI cannot do for a plain ASGI endpoint."""

from typing import Any

from pydantic import BaseModel, Field, TypeAdapter

from emplite.api.endpoint import BATCH_PATH, SINGLE_PATH
from emplite.api.problems import MEDIA_TYPE, STATUSES, Problem
from emplite.api.settings import Settings
from emplite.emphasizer import Emphasizer
from emplite.options import Options
from emplite.results import Result

Schema = dict[str, Any]

_EXAMPLE = "Don't miss our winter sale!"
_ERROR_STATUSES = (400, 401, 408, 413, 415, 422, 429, 431)


class TextRequest(Options):
    text: str


class WordsRequest(Options):
    words: list[str] = Field(description="The text already split. One entry comes back for each.")


class BatchRequest(Options):
    texts: list[str]


class FailedItem(BaseModel):
    error: Problem


class BatchResponse(BaseModel):
    results: list[Result | FailedItem]


def describe_scoring(document: Schema, emphasizer: Emphasizer, settings: Settings) -> None:
    """Add the routes to FastAPI's OpenAPI document."""
    adapter: TypeAdapter[Any] = TypeAdapter(
        TextRequest | WordsRequest | BatchRequest | BatchResponse
    )
    schemas = adapter.json_schema(ref_template="#/components/schemas/{model}")["$defs"]
    schemas["TextRequest"]["properties"]["text"]["maxLength"] = settings.max_text_chars
    schemas["BatchRequest"]["properties"]["texts"]["maxItems"] = settings.max_batch_texts
    document["components"]["schemas"] |= schemas
    document["components"]["securitySchemes"] = {"key": {"type": "http", "scheme": "bearer"}}

    sample = emphasizer.emphasize(_EXAMPLE[: settings.max_text_chars], top_m=2, format="markdown")
    single = _operation(
        settings,
        summary="Score one text",
        request={"oneOf": [_reference("TextRequest"), _reference("WordsRequest")]},
        examples={
            "markdown": {"text": _EXAMPLE, "top_m": 2, "format": "markdown"},
            "caption words": {"words": ["We", " really", " did", " it!"], "threshold": 0.5},
            "own markers": {"text": "🔥 Huge sale", "markers": ["[b]", "[/b]"], "offsets": "utf16"},
        },
        plain_example=_EXAMPLE,
        response={"schema": _reference("Result"), "example": sample.to_dict()},
    )
    batch = _operation(
        settings,
        summary="Score many texts",
        request=_reference("BatchRequest"),
        examples={"two texts": {"texts": [_EXAMPLE, "Dream big"], "format": "html"}},
        plain_example="One text\non each line",
        response={"schema": _reference("BatchResponse")},
    )
    document["paths"] = {
        SINGLE_PATH: {"post": {"operationId": "emphasize", **single}},
        BATCH_PATH: {"post": {"operationId": "emphasize_batch", **batch}},
        **document["paths"],
    }
    document["paths"]["/readyz"]["get"]["responses"]["503"] = _problem(503)


def _operation(
    settings: Settings,
    *,
    summary: str,
    request: Schema,
    examples: dict[str, Schema],
    plain_example: str,
    response: Schema,
) -> Schema:
    named = {name: {"value": value} for name, value in examples.items()}
    content = {
        "application/json": {"schema": request, "examples": named},
        "text/plain": {"schema": {"type": "string"}, "example": plain_example},
    }
    return {
        "summary": summary,
        "description": "Options may stand in the body or in the query string.",
        "security": [{"key": []}] if settings.api_key else [],
        "parameters": [
            {
                "name": name,
                "in": "query",
                "description": schema["description"],
                "schema": schema.get("anyOf", [schema])[0],
            }
            for name, schema in Options.model_json_schema()["properties"].items()
        ],
        "requestBody": {"required": True, "content": content},
        "responses": {
            "200": {"description": "Scored.", "content": {"application/json": response}},
            **{str(status): _problem(status) for status in _ERROR_STATUSES},
        },
    }


def _problem(status: int) -> Schema:
    codes = ", ".join(f"`{code}`" for code, its_status in STATUSES.items() if its_status == status)
    return {"description": codes, "content": {MEDIA_TYPE: {"schema": _reference("Problem")}}}


def _reference(name: str) -> Schema:
    return {"$ref": f"#/components/schemas/{name}"}
