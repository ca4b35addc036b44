"""Mark one document from start to end, in steps short enough to give other work a turn."""

from collections.abc import Generator
from dataclasses import dataclass, field
from functools import partial
from importlib import import_module

from emplite.documents.catalog import DOCUMENT_TYPES, DocumentType, check_bytes
from emplite.documents.document import Document
from emplite.documents.emphasis import emphasize, find_groups
from emplite.documents.encoding import UTF_8, read_text
from emplite.documents.limits import DocumentLimits
from emplite.documents.options import DocumentOptions
from emplite.documents.steps import relay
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
    """Its type: the input's, or that of the captions that a transcript became."""
    media_type: str
    """What to send as its Content-Type."""
    marks: int
    """How many spans were emphasised."""
    warnings: list[Notice]
    """What the caller should know, such as that nothing was marked."""


def mark_document(
    content: bytes, options: DocumentOptions, scorer: Scorer, limits: DocumentLimits | None = None
) -> Generator[float, None, MarkedDocument]:
    """Yield the share that is done after every short step, and return the marked file."""
    steps = _steps(content, options, scorer, limits or DocumentLimits())
    return relay(steps, float, every=_STEP_SECONDS)


def _steps(
    content: bytes, options: DocumentOptions, scorer: Scorer, limits: DocumentLimits
) -> Generator[float, None, MarkedDocument]:
    if not isinstance(content, bytes):
        raise InputError("a document must be given as bytes")
    limits.check_size(options.type, len(content))
    check_bytes(content, options.type)
    kind, done = options.type, 0.0
    warnings: list[Notice] = []
    source: bytes | str
    if kind == "pptx":
        source, encoding = content, None
    elif kind == "whisper":
        kind, encoding, done = options.to or "srt", UTF_8, 0.5
        source = yield from relay(_captions(content, options, scorer, warnings), lambda s: s / 2)
    else:
        source, encoding = read_text(content, options)
    module, name = DOCUMENT_TYPES[kind].reader.split(":")
    reader = getattr(import_module(f"{__package__}.{module}"), name)
    document: Document = reader(source, options, limits)
    del source  # the document may replace it, and both can be large
    marked = yield from relay(emphasize(document, scorer), lambda share: done + share * (1 - done))
    warnings += document.warnings
    count, media_type = document.marked, DOCUMENT_TYPES[kind].media_type
    del document
    if encoding:
        marked, media_type = encoding.write(marked), f"{media_type}; charset={encoding.label}"
    return MarkedDocument(marked, kind, media_type, count, warnings)


def _captions(
    content: bytes, options: DocumentOptions, scorer: Scorer, warnings: list[Notice]
) -> Generator[float, None, str]:
    from emplite.documents.subtitles.captions import to_captions
    from emplite.documents.subtitles.whisper import read_words

    words = yield from read_words(read_text(content, options)[0], warnings)
    return (yield from to_captions(words, options, partial(find_groups, scorer, options)))
