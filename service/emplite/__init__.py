"""Says which words of a short English text to emphasise."""

from emplite.documents import DocumentLimits, MarkedDocument
from emplite.emphasizer import Emphasizer
from emplite.errors import BundleError, EmpLiteError, InputError
from emplite.results import Notice, Result, Span, TopWord, Word
from emplite.version import __version__

__all__ = [
    "BundleError",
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
