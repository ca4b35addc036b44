"""The shapes of requests and answers, and the parts that the routes describe themselves with."""

from collections.abc import Mapping, Sequence
from typing import Any, Self

from pydantic import BaseModel, Field, TypeAdapter

from emplite.api.fields import Schemas
from emplite.api.problems import MEDIA_TYPE, Problem, codes_of
from emplite.api.settings import Limits, Settings
from emplite.model.bundle import MODEL_FILE, Bundle
from emplite.options import Options
from emplite.results import Result
from emplite.version import __version__

Schema = dict[str, Any]
Responses = dict[int | str, Schema]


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


class Status(BaseModel):
    status: str


class ModelInfo(BaseModel):
    name: str
    sha256: str = Field(description="Of the ONNX file.")
    size_bytes: int = Field(description="The ONNX file, with its vocabulary.")
    bundle_size_bytes: int = Field(description="The ONNX file and the tagger.")
    scores: dict[str, float]


class Info(BaseModel):
    version: str
    model: ModelInfo
    limits: Limits
    key_required: bool

    @classmethod
    def of(cls, bundle: Bundle, settings: Settings) -> Self:
        return cls(
            version=__version__,
            model=ModelInfo(
                name=bundle.manifest.name,
                sha256=bundle.manifest.files[MODEL_FILE],
                size_bytes=bundle.model_bytes,
                bundle_size_bytes=bundle.total_bytes,
                scores=bundle.manifest.scores,
            ),
            limits=Limits(**settings.model_dump(include=set(Limits.model_fields))),
            key_required=settings.api_key is not None,
        )


def post(
    settings: Settings, *, query: Schemas, body: Schema, required: Schema | None = None
) -> Schema:
    """What a POST route takes. `required` has an example of each parameter that must be given."""
    parameters = {name: _parameter(name, schema) for name, schema in query.items()}
    needed = [
        parameters.pop(name) | {"required": True, "example": example}
        for name, example in (required or {}).items()
    ]
    return {
        "security": [{"key": []}] if settings.api_key else [],
        "parameters": [*needed, *parameters.values()],
        "requestBody": {"required": True, "content": body},
    }


def text_body(shapes: Sequence[type], *, examples: Mapping[str, Schema], plain: str) -> Schema:
    references = [_reference(shape) for shape in shapes]
    return {
        "application/json": {
            "schema": {"oneOf": references} if len(references) > 1 else references[0],
            "examples": {name: {"value": value} for name, value in examples.items()},
        },
        "text/plain": {"schema": {"type": "string"}, "example": plain},
    }


def file_body(*, example: str) -> Schema:
    return {
        "text/plain": {"schema": {"type": "string"}, "example": example},
        "application/octet-stream": {"schema": {"type": "string", "format": "binary"}},
    }


def answers(shape: type, **more: object) -> Responses:
    return {200: {"content": {"application/json": {"schema": _reference(shape), **more}}}}


def answers_in(*media_types: str, headers: Mapping[str, str] | None = None) -> Responses:
    """`headers` has the description of each."""
    text = {"schema": {"type": "string"}}
    described = {name: {"description": about, **text} for name, about in (headers or {}).items()}
    return {200: {"content": dict.fromkeys(media_types, text), "headers": described}}


def problems(*statuses: int) -> Responses:
    return {
        status: {
            "description": ", ".join(f"`{code}`" for code in codes_of(status)),
            "content": {MEDIA_TYPE: {"schema": _reference(Problem)}},
        }
        for status in statuses
    }


def complete(document: Schema, settings: Settings) -> Schema:
    """Add what the routes refer to."""
    adapter: TypeAdapter[Any] = TypeAdapter(
        TextRequest | WordsRequest | BatchRequest | BatchResponse | Status | Info
    )
    schemas = adapter.json_schema(ref_template="#/components/schemas/{model}")["$defs"]
    schemas["TextRequest"]["properties"]["text"]["maxLength"] = settings.max_text_chars
    schemas["BatchRequest"]["properties"]["texts"]["maxItems"] = settings.max_batch_texts
    security = {"key": {"type": "http", "scheme": "bearer"}}
    return document | {"components": {"schemas": schemas, "securitySchemes": security}}


def _parameter(name: str, schema: Mapping[str, Any]) -> Schema:
    # The page would send a default as if it had been chosen, and clash with the body's value.
    values = {k: v for k, v in schema.items() if k not in ("default", "description", "title")}
    return {"name": name, "in": "query", "description": schema["description"], "schema": values}


def _reference(shape: type) -> Schema:
    return {"$ref": f"#/components/schemas/{shape.__name__}"}
