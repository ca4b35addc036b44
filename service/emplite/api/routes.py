"""The GET routes: probes, information and metrics."""

from dataclasses import dataclass

from fastapi import FastAPI, Response
from prometheus_client import CONTENT_TYPE_LATEST
from pydantic import BaseModel, Field
from starlette.responses import PlainTextResponse

from emplite.api.metrics import Metrics
from emplite.api.problems import problem_response
from emplite.api.settings import Limits, Settings
from emplite.model.bundle import MODEL_FILE, Bundle
from emplite.version import __version__


@dataclass
class Lifecycle:
    draining: bool = False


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


def add_operator_routes(
    app: FastAPI, bundle: Bundle, settings: Settings, metrics: Metrics, lifecycle: Lifecycle
) -> None:
    description = Info(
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

    async def healthz() -> Status:
        """200 while the process can serve."""
        return Status(status="ok")

    async def readyz() -> Status | Response:
        """200 once the model has scored a text, which it does as it loads; 503 while draining."""
        if lifecycle.draining:
            return problem_response("draining", "the service is shutting down")
        return Status(status="ready")

    async def info() -> Info:
        """The version, the model and the limits."""
        return description

    async def scrape() -> Response:
        """Metrics in Prometheus's text format."""
        return Response(metrics.exposition(), media_type=CONTENT_TYPE_LATEST)

    app.get("/healthz", summary="Liveness")(healthz)
    app.get("/readyz", summary="Readiness", response_model=Status)(readyz)
    app.get("/info")(info)
    app.get("/metrics", summary="Metrics", response_class=PlainTextResponse)(scrape)
