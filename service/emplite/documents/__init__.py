"""Whole files in, the same files out with emphasis.

A format is a `Document`: it gives its text as segments, and takes the spans to mark back. `job`
scores the segments in between. A format's module is imported when its first file comes.
"""

from emplite.documents.catalog import DOCUMENT_TYPES, CaptionType, DocumentType
from emplite.documents.changes import Change
from emplite.documents.job import MarkedDocument, csv_headers, mark_document
from emplite.documents.limits import DocumentLimits, ServerLimits, peak_memory
from emplite.documents.options import DocumentOptions, parse_document_options
from emplite.documents.steps import run_to_end

__all__ = [
    "DOCUMENT_TYPES",
    "CaptionType",
    "Change",
    "DocumentLimits",
    "DocumentOptions",
    "DocumentType",
    "MarkedDocument",
    "ServerLimits",
    "csv_headers",
    "mark_document",
    "parse_document_options",
    "peak_memory",
    "run_to_end",
]
