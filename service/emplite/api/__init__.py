"""The HTTP service."""

from emplite.api.app import create_app
from emplite.api.settings import Settings

__all__ = ["Settings", "create_app"]
