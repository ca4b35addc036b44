"""Requests and answers. The options come from the library's own models."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field, SkipValidation, create_model

from emplite.api.errors import Problem
from emplite.api.settings import Limits
from emplite.documents import Change, DocumentOptions
from emplite.options import Options
from emplite.results import Notice, Span, TopWord, Word

_Field = Literal["text", "words", "top", "spans", "formatted", "warnings", "model"]
_Outcome = Literal["file", "list", "columns"]
_ModelName = Annotated[str | None, Field(description="One of the models in /info, by its name.")]


def _without_defaults(schema: dict[str, Any]) -> None:
    """Generators of clients take a property that has a default for one that is always there."""
    for field in schema["properties"].values():
        field.pop("default", None)


class RequestOptions(Options, json_schema_extra=_without_defaults):
    model: _ModelName = None
    fields: tuple[_Field, ...] = Field(default=(), fail_fast=True, description="Only these fields.")


class TextRequest(RequestOptions):
    text: str | None = Field(default=None, description="Give this or `words`.")
    words: SkipValidation[list[str] | None] = Field(default=None, description="The text, split.")


class BatchRequest(RequestOptions):
    texts: list[SkipValidation[str]]  # a bad item fails alone


# Only the fields, without the rules between them: `result=columns` has no `column` yet.
_FIELDS: dict[str, Any] = {n: (f.annotation, f) for n, f in DocumentOptions.model_fields.items()}
DocumentQuery: Any = create_model(
    "DocumentQuery",
    **{name: field for name, field in _FIELDS.items() if name not in ("offsets", "escape")},
    model=(_ModelName, None),
    result=(_Outcome, "file"),
)


class Result(BaseModel, json_schema_extra=_without_defaults):
    """`formatted` needs `format` or `markers`. The others are missing only with `fields`."""

    text: str = ""
    words: list[Word] = []
    top: list[TopWord] = []
    spans: list[Span] = []
    formatted: str = ""
    warnings: list[Notice]
    model: str


class FailedItem(BaseModel):
    error: Problem


class BatchResponse(BaseModel):
    results: list[Result | FailedItem]


class DocumentReport(BaseModel, json_schema_extra=_without_defaults):
    changes: list[Change] = Field(default=[], description="With `result=list`.")
    warnings: list[Notice] = Field(default=[], description="With `result=list`.")
    columns: list[str] = Field(default=[], description="With `result=columns`.")


class ModelInfo(BaseModel):
    name: str
    sha256: str = Field(description="Of the ONNX file.")
    size_bytes: int = Field(description="The ONNX file, with its vocabulary.")
    bundle_size_bytes: int = Field(description="The ONNX file and the tagger.")
    scores: dict[str, float]


class Info(BaseModel):
    version: str
    model: ModelInfo = Field(description="The default one.")
    models: list[ModelInfo]
    limits: Limits
    key_required: bool
