"""Mark one document from start to end, in steps short enough to give other work a turn."""

from collections.abc import Generator, Iterable
from dataclasses import dataclass, field
from importlib import import_module

from emplite.documents.catalog import (
    DOCUMENT_TYPES,
    DocumentType,
    check_bytes,
    extension_and_media_type,
)
from emplite.documents.changes import Approved, Change, ChangeLog, apply_list
from emplite.documents.document import Document
from emplite.documents.emphasis import propose
from emplite.documents.encoding import Encoding, read_text
from emplite.documents.limits import DocumentLimits
from emplite.documents.options import DocumentOptions, parse_document_options
from emplite.documents.steps import relay
from emplite.documents.subtitles.options import CAPTION_SOURCES
from emplite.documents.table import find_header
from emplite.errors import InputError
from emplite.model.scorer import Scorer
from emplite.results import Notice

_STEP_SECONDS = 0.01


@dataclass(frozen=True)
class MarkedDocument:
    """A file with its emphasis."""

    content: bytes = field(repr=False)
    """The file, in the encoding that it came in. Captions made from a transcript are UTF-8."""
    type: DocumentType
    """Its type: the input's, or that of the captions that it became."""
    media_type: str
    """What to send as its Content-Type."""
    marks: int
    """How many spans were emphasised."""
    warnings: list[Notice]
    """What the caller should know, such as that nothing was marked."""
    extension: str
    """What its name should end in, such as `.ppsx` for a slide show."""
    changes: list[Change] = field(repr=False)
    """The marks, in the order of the file."""


def mark_document(
    content: bytes,
    options: DocumentOptions,
    scorer: Scorer,
    limits: DocumentLimits | None = None,
    *,
    list_changes: bool = True,
    approved: Iterable[Approved] | None = None,
) -> Generator[float, None, MarkedDocument]:
    """Yield the share that is done after every short step, and return the marked file.

    With `approved`, exactly those marks are made.
    """
    steps = _steps(content, options, scorer, limits or DocumentLimits(), list_changes, approved)
    return relay(steps, float, every=_STEP_SECONDS)


def csv_headers(content: bytes, encoding: str | None = None) -> list[str]:
    """The names that `column` can take for this file."""
    check_bytes(content, "csv")
    options = parse_document_options({"type": "text", "encoding": encoding})
    return find_header(read_text(content, options)[0]).names()


def _steps(
    content: bytes,
    options: DocumentOptions,
    scorer: Scorer,
    limits: DocumentLimits,
    list_changes: bool,
    approved: Iterable[Approved] | None,
) -> Generator[float, None, MarkedDocument]:
    if not isinstance(content, bytes):
        raise InputError("a document must be given as bytes")
    limits.check_size(options.type, len(content))
    check_bytes(content, options.type)
    document, encoding = yield from relay(_open(content, options, scorer, limits), lambda s: s / 2)
    done = 0.5 if options.writes_new_captions else 0.0
    log = ChangeLog(document, list_changes=list_changes)
    for _ in (
        propose(document, scorer, log) if approved is None else apply_list(document, approved, log)
    ):
        yield done + document.progress * (1 - done)
    marked = yield from relay(document.write(), lambda _: 1.0)
    kind, warnings = options.output_type, document.warnings
    extension, media_type = extension_and_media_type(kind, document.content_type)
    marks, changes = log.marks, log.changes
    del document, log
    if encoding:
        marked, media_type = encoding.write(marked), f"{media_type}; charset={encoding.label}"
    return MarkedDocument(marked, kind, media_type, marks, warnings, extension, changes)


def _open(
    content: bytes, options: DocumentOptions, scorer: Scorer, limits: DocumentLimits
) -> Generator[float, None, tuple[Document, Encoding | None]]:
    if options.type in CAPTION_SOURCES:
        from emplite.documents.subtitles.opening import open_captions

        return (yield from open_captions(content, options, scorer, limits))
    info = DOCUMENT_TYPES[options.type]
    source, encoding = (content, None) if info.is_package else read_text(content, options)
    module, name = info.reader.split(":")
    reader = getattr(import_module(f"{__package__}.{module}"), name)
    return reader(source, options, limits), encoding
