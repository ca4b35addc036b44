"""The HTTP service."""

from importlib import import_module
from typing import TYPE_CHECKING

from emplite.api.settings import Settings

if TYPE_CHECKING:
    from emplite.api.app import create_app

__all__ = ["Settings", "create_app"]


def __getattr__(name: str) -> object:
    """Import FastAPI late, because every command imports this package for the settings."""
    if name != "create_app":
        raise AttributeError(name)
    return import_module("emplite.api.app").create_app
