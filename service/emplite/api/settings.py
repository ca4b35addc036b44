"""The service's settings. Each is a flag of `emplite serve` and an EMPLITE_* variable."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Literal

from pydantic import ConfigDict, Field, SecretStr, ValidationError, field_validator

from emplite.documents import ServerLimits
from emplite.errors import EmpLiteError
from emplite.options import MAX_TEXT_CHARS

_Seconds = Annotated[float, Field(gt=0, allow_inf_nan=False)]
_Size = Annotated[int, Field(ge=1)]
_ORIGIN = re.compile(r"\*|null|[a-z][a-z0-9+.-]*://[^/\s*]+")


class SettingsError(EmpLiteError):
    """A flag or a variable has a bad value."""


class Limits(ServerLimits):
    max_body_bytes: _Size = Field(default=1_048_576, description="largest request body")
    max_text_chars: _Size = Field(default=MAX_TEXT_CHARS, description="longest text")
    max_batch_texts: _Size = Field(default=256, description="most texts in a batch")
    max_batch_chars: _Size = Field(default=100_000, description="most characters in a batch")
    body_timeout: _Seconds = Field(default=10, description="seconds allowed for sending a body")


class Settings(Limits):
    model_config = ConfigDict(extra="forbid", frozen=True)

    host: str = Field(default="127.0.0.1", min_length=1, description="address to listen on")
    port: int = Field(default=8000, ge=0, le=65535, description="port to listen on")
    workers: _Size = Field(default=1, description="server processes; use one for each core")
    model: Path | None = Field(default=None, description="folder of a bundle to serve")
    api_key: SecretStr | None = Field(default=None, description="key that the POST routes require")
    cors_origins: tuple[str, ...] = Field(
        default=(), description="origins that browsers may call from, split by commas, or *"
    )
    max_pending_bytes: _Size = Field(
        default=524_288, description="bytes of requests that may wait in each queue before a 429"
    )
    max_memory_bytes: int = Field(
        default=134_217_728, ge=1_048_576, description="bytes a worker may hold for its clients"
    )
    max_header_bytes: _Size = Field(default=32_768, description="largest request head")
    header_timeout: _Seconds = Field(default=10, description="seconds allowed for sending headers")
    keep_alive_timeout: _Size = Field(default=75, description="seconds an idle connection is kept")
    drain_seconds: int = Field(
        default=1, ge=0, description="seconds to go on serving, not ready, after SIGTERM"
    )
    shutdown_timeout: _Size = Field(default=15, description="seconds, after that, to finish in")
    log_level: Literal["debug", "info", "warning", "error"] = Field(
        default="info", description="debug, info, warning (no line for each request) or error"
    )

    @field_validator("api_key")
    @classmethod
    def _key_fits_a_header(cls, key: SecretStr | None) -> SecretStr | None:
        if key is None:
            return None
        # An empty key is most often a secret that failed to load; it must not open the service.
        if not re.fullmatch("[!-~]+", stripped := key.get_secret_value().strip()):
            raise ValueError("must be printable ASCII with no spaces; unset it to run with no key")
        return SecretStr(stripped)

    @field_validator("cors_origins", mode="before")
    @classmethod
    def _split_origins(cls, value: str | list[str]) -> list[str]:
        listed = value.replace(",", " ").split() if isinstance(value, str) else value
        origins = [origin.lower().removesuffix("/") for origin in listed]
        if not all(map(_ORIGIN.fullmatch, origins)):
            raise ValueError("each origin must be * or look like https://app.example.com")
        return origins

    @field_validator("log_level", mode="before")
    @classmethod
    def _any_case(cls, value: str) -> str:
        return value.lower()


def flag_name(setting: str) -> str:
    return f"--{setting.replace('_', '-')}"


def variable_name(setting: str) -> str:
    return f"EMPLITE_{setting.upper()}"


def read_settings(flags: Mapping[str, str | None], environment: Mapping[str, str]) -> Settings:
    """A flag wins over its variable."""
    values = {}
    for name in Settings.model_fields:
        value = environment.get(variable_name(name))
        # Kubernetes sets EMPLITE_PORT=tcp://... by itself beside a Service named emplite.
        if (name == "port" and "://" in (value or "")) or (value == "" and name != "api_key"):
            value = None
        if flags.get(name) is not None:
            value = flags[name]
        if value is not None:
            values[name] = value
    try:
        return Settings.model_validate(values)
    except ValidationError as error:
        problem = error.errors(include_input=False)[0]
        name, cause = str(problem["loc"][0]), problem["msg"].removeprefix("Value error, ")
        raise SettingsError(f"{flag_name(name)} ({variable_name(name)}): {cause}") from None
