"""Requests and answers. The options come from the library's own models."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Discriminator, Field, SkipValidation, Tag, create_model

from emplite.api.errors import Problem
from emplite.api.settings import Limits
from emplite.documents import Change, DocumentOptions
from emplite.options import Options
from emplite.results import Notice, Span, TopWord, Word

_Field = Literal["text", "words", "top", "spans", "formatted", "warnings", "model"]
_ModelName = Annotated[str | None, Field(description="One of the models in /info, by its name.")]


def _without_defaults(schema: dict[str, Any]) -> None:
    """Generators of clients take a property that has a default for one that is always there."""
    for field in schema["properties"].values():
        field.pop("default", None)


class RequestOptions(Options):
    model_config = ConfigDict(json_schema_extra=_without_defaults)

    model: _ModelName = None
    fields: Annotated[tuple[_Field, ...], Field(fail_fast=True)] = Field(
        default=(), description="Answer with only these fields, beside `warnings` and `model`."
    )


class TextRequest(RequestOptions):
    text: str


class WordsRequest(RequestOptions):
    words: list[str] = Field(fail_fast=True, description="The text, already split.")


class BatchRequest(RequestOptions):
    texts: list[SkipValidation[str]]  # a bad item fails alone


TextOrWords = Annotated[
    Annotated[TextRequest, Tag("Text")] | Annotated[WordsRequest, Tag("Words")],
    Discriminator(lambda body: "Words" if "words" in body else "Text"),
]

# Only the fields, without the rules between them: `result=columns` has no `column` yet.
_FIELDS: dict[str, Any] = {n: (f.annotation, f) for n, f in DocumentOptions.model_fields.items()}
DocumentQuery: Any = create_model(
    "DocumentQuery",
    **{name: field for name, field in _FIELDS.items() if name not in ("offsets", "escape")},
    model=(_ModelName, None),
    result=(Literal["file", "list", "columns"], "file"),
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
