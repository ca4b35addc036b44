"""The service's settings. Each is a flag of `emplite serve` and an EMPLITE_* variable."""

import os
import re
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator, Field, SecretStr, model_validator
from pydantic_settings import BaseSettings, NoDecode

from emplite.documents import ServerLimits
from emplite.options import MAX_TEXT_CHARS


def _key(key: SecretStr) -> SecretStr:
    # An empty key is most often a secret that failed to load; it must not open the service.
    if not re.fullmatch("[!-~]+", stripped := key.get_secret_value().strip()):
        raise ValueError("must be printable ASCII with no spaces; unset it to run with no key")
    return SecretStr(stripped)


def _folders(value: object) -> object:
    joined = isinstance(value, str | os.PathLike)
    return [*filter(None, str(value).split(os.pathsep))] if joined else value or ()


def _origins(value: str | list[str]) -> list[str]:
    listed = value.replace(",", " ").split() if isinstance(value, str) else value
    origins = [origin.lower().removesuffix("/") for origin in listed]
    if not all(re.fullmatch(r"\*|null|[a-z][a-z0-9+.-]*://[^/\s*]+", each) for each in origins):
        raise ValueError("each origin must be * or look like https://app.example.com")
    return origins


_Seconds = Annotated[float, Field(gt=0, allow_inf_nan=False)]
_Size = Annotated[int, Field(ge=1)]
_Key = Annotated[SecretStr, AfterValidator(_key)]
_Folders = Annotated[tuple[Path, ...], NoDecode, BeforeValidator(_folders)]
_Origins = Annotated[tuple[str, ...], NoDecode, BeforeValidator(_origins)]
_Level = Annotated[Literal["debug", "info", "warning", "error"], BeforeValidator(str.lower)]


class Limits(ServerLimits):
    max_body_bytes: _Size = Field(default=1_048_576, description="largest request body")
    max_text_chars: _Size = Field(default=MAX_TEXT_CHARS, description="longest text")
    max_batch_texts: _Size = Field(default=256, description="most texts in a batch")
    max_batch_chars: _Size = Field(default=100_000, description="most characters in a batch")
    body_timeout: _Seconds = Field(default=10, description="seconds allowed for sending a body")


class Settings(BaseSettings, Limits, env_prefix="EMPLITE_", hide_input_in_errors=True):
    host: str = Field(default="127.0.0.1", description="address to listen on")
    port: int = Field(default=8000, ge=0, le=65535, description="port to listen on")
    workers: _Size = Field(default=1, description="server processes; use one for each core")
    model: _Folders = Field(default=(), description="a bundle's folder; repeat it for several")
    api_key: _Key | None = Field(default=None, description="key that the POST routes require")
    cors_origins: _Origins = Field(default=(), description="origins split by commas, or *")
    max_memory_bytes: int = Field(default=128 << 20, ge=1 << 20, description="the memory budget")
    max_pending_bytes: _Size = Field(default=524_288, description="bytes of texts that fill it")
    max_header_bytes: _Size = Field(default=32_768, description="largest request head")
    header_timeout: _Seconds = Field(default=10, description="seconds allowed for sending headers")
    keep_alive_timeout: _Size = Field(default=75, description="seconds an idle connection is kept")
    drain_seconds: int = Field(default=1, ge=0, description="seconds to serve on after SIGTERM")
    shutdown_timeout: _Size = Field(default=15, description="seconds, after that, to finish in")
    log_level: _Level = Field(default="info", description="debug, info, warning or error")

    @model_validator(mode="before")
    @classmethod
    def _drop_unset(cls, values: dict[str, Any]) -> dict[str, Any]:
        if "://" in str(values.get("port")):  # Kubernetes sets this beside a Service named emplite
            del values["port"]
        return {name: value for name, value in values.items() if value != "" or name == "api_key"}

    @property
    def memory_per_text_byte(self) -> int:
        """At least 256, which covers the answer for one-letter words that are all selected."""
        return max(256, self.max_memory_bytes // self.max_pending_bytes)
