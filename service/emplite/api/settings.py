"""The service's settings. Each is a flag of `emplite serve` and an EMPLITE_* variable."""

import os
import re
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field, SecretStr, field_validator, model_validator
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from emplite.documents import ServerLimits
from emplite.options import MAX_TEXT_CHARS

_Seconds = Annotated[float, Field(gt=0, allow_inf_nan=False)]
_Size = Annotated[int, Field(ge=1)]
_LogLevel = Annotated[Literal["debug", "info", "warning", "error"], BeforeValidator(str.lower)]
_ORIGIN = re.compile(r"\*|null|[a-z][a-z0-9+.-]*://[^/\s*]+")


class Limits(ServerLimits):
    max_body_bytes: _Size = Field(default=1_048_576, description="largest request body")
    max_text_chars: _Size = Field(default=MAX_TEXT_CHARS, description="longest text")
    max_batch_texts: _Size = Field(default=256, description="most texts in a batch")
    max_batch_chars: _Size = Field(default=100_000, description="most characters in a batch")
    body_timeout: _Seconds = Field(default=10, description="seconds allowed for sending a body")


class Settings(BaseSettings, Limits):
    """An argument wins over its variable."""

    model_config = SettingsConfigDict(env_prefix="EMPLITE_", frozen=True, hide_input_in_errors=True)

    host: str = Field(default="127.0.0.1", description="address to listen on")
    port: int = Field(default=8000, ge=0, le=65535, description="port to listen on")
    workers: _Size = Field(default=1, description="server processes; use one for each core")
    model: Annotated[tuple[Path, ...], NoDecode] = Field(
        default=(), description="folder of a bundle; repeat it to serve several, the default first"
    )
    api_key: SecretStr | None = Field(default=None, description="key that the POST routes require")
    cors_origins: Annotated[tuple[str, ...], NoDecode] = Field(
        default=(), description="origins that browsers may call from, split by commas, or *"
    )
    max_memory_bytes: int = Field(
        default=134_217_728, ge=1_048_576, description="a worker's memory budget for its clients"
    )
    max_pending_bytes: _Size = Field(
        default=524_288, description="bytes of texts and batches that fill the memory budget"
    )
    max_header_bytes: _Size = Field(default=32_768, description="largest request head")
    header_timeout: _Seconds = Field(default=10, description="seconds allowed for sending headers")
    keep_alive_timeout: _Size = Field(default=75, description="seconds an idle connection is kept")
    drain_seconds: int = Field(
        default=1, ge=0, description="seconds to go on serving, not ready, after SIGTERM"
    )
    shutdown_timeout: _Size = Field(default=15, description="seconds, after that, to finish in")
    log_level: _LogLevel = Field(
        default="info", description="debug, info, warning (no line for each request) or error"
    )

    @model_validator(mode="before")
    @classmethod
    def _drop_unset(cls, values: dict[str, Any]) -> dict[str, Any]:
        # Kubernetes sets EMPLITE_PORT=tcp://... by itself beside a Service named emplite.
        if "://" in str(values.get("port")):
            del values["port"]
        # An empty key is most often a secret that failed to load; it must not open the service.
        return {name: value for name, value in values.items() if value != "" or name == "api_key"}

    @field_validator("api_key")
    @classmethod
    def _key_fits_a_header(cls, key: SecretStr | None) -> SecretStr | None:
        if key is None:
            return None
        if not re.fullmatch("[!-~]+", stripped := key.get_secret_value().strip()):
            raise ValueError("must be printable ASCII with no spaces; unset it to run with no key")
        return SecretStr(stripped)

    @field_validator("model", mode="before")
    @classmethod
    def _split_folders(cls, value: object) -> object:
        if isinstance(value, str):
            return [folder for folder in value.split(os.pathsep) if folder]
        return [value] if isinstance(value, os.PathLike) else value or ()

    @field_validator("cors_origins", mode="before")
    @classmethod
    def _split_origins(cls, value: str | list[str]) -> list[str]:
        listed = value.replace(",", " ").split() if isinstance(value, str) else value
        origins = [origin.lower().removesuffix("/") for origin in listed]
        if not all(map(_ORIGIN.fullmatch, origins)):
            raise ValueError("each origin must be * or look like https://app.example.com")
        return origins
