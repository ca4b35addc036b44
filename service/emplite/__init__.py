"""Says which words of a short English text to emphasise."""

from importlib import import_module
from typing import TYPE_CHECKING

from emplite.errors import BundleError, EmpLiteError, InputError
from emplite.version import __version__

if TYPE_CHECKING:
    from emplite.documents import Change, DocumentLimits, MarkedDocument
    from emplite.emphasizer import Emphasizer
    from emplite.results import Notice, Result, Span, TopWord, Word
else:

    def __getattr__(name: str) -> object:
        """Import on first use, so that the command can catch Ctrl-C while NumPy loads."""
        for module in ("results", "emphasizer", "documents") if name in __all__ else ():
            if found := getattr(import_module(f"emplite.{module}"), name, None):
                return found
        raise AttributeError(f"module 'emplite' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return __all__


__all__ = [
    "BundleError",
    "Change",
    "DocumentLimits",
    "EmpLiteError",
    "Emphasizer",
    "InputError",
    "MarkedDocument",
    "Notice",
    "Result",
    "Span",
    "TopWord",
    "Word",
    "__version__",
]
