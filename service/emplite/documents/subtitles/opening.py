"""Open subtitles or a transcript as the document to mark."""

from collections.abc import Generator
from functools import partial

from emplite.documents.document import Document
from emplite.documents.emphasis import find_groups
from emplite.documents.encoding import UTF_8, Encoding, read_text
from emplite.documents.limits import DocumentLimits
from emplite.documents.options import DocumentOptions
from emplite.documents.subtitles.ass import Ass
from emplite.documents.subtitles.captions import to_captions
from emplite.documents.subtitles.speech import Subtitles
from emplite.documents.subtitles.srt import SubRip
from emplite.documents.subtitles.vtt import WebVtt
from emplite.documents.subtitles.whisper import read_words
from emplite.model.scorer import Scorer
from emplite.results import Notice

_FORMATS: dict[str, type[Subtitles]] = {"srt": SubRip, "vtt": WebVtt, "ass": Ass}


def open_captions(
    content: bytes, options: DocumentOptions, scorer: Scorer, limits: DocumentLimits
) -> Generator[float, None, tuple[Document, Encoding]]:
    """Yield the share that is done. Return the document, and the encoding to write it in."""
    source, encoding = read_text(content, options)
    warnings: list[Notice] = []
    if options.type == "whisper":
        words = yield from read_words(source, warnings)
        source = yield from to_captions(words, options, partial(find_groups, scorer, options))
        encoding = UTF_8
    document = _FORMATS[options.output_type](source, options, limits)
    document.warnings += warnings
    return document, encoding
