"""The types of document, and how to tell that a file is of another type than its label says."""

import re
from typing import Literal, NamedTuple

from emplite.documents.errors import malformed

CaptionType = Literal["srt", "vtt", "ass"]
DocumentType = Literal[
    "srt", "vtt", "ass", "whisper", "pptx", "docx", "markdown", "html", "csv", "text"
]


class TypeInfo(NamedTuple):
    extensions: tuple[str, ...]
    """The usual one comes first."""
    media_type: str
    reader: str = ""
    """The module and name of its `Document`, below this package. Captions open themselves."""
    signature: str = "(?!)"
    """A pattern for the start of such a file, which no file of another type matches."""
    is_package: bool = False
    """Whether it is a zip archive, and not text."""


_OFFICE = "application/vnd.openxmlformats-officedocument"
DOCUMENT_TYPES: dict[DocumentType, TypeInfo] = {
    "srt": TypeInfo((".srt",), "application/x-subrip", signature=r"\d+\s+[\d:]{8},\d+ --> "),
    "vtt": TypeInfo((".vtt",), "text/vtt", signature=r"WEBVTT\b"),
    "ass": TypeInfo((".ass", ".ssa"), "text/x-ssa", signature=r"\[Script Info\]"),
    "whisper": TypeInfo(
        (".json",), "application/json", signature=r'(?:\[\s*)?\{\s*"(?:text|segments|words?)"\s*:'
    ),
    "pptx": TypeInfo(
        (".pptx", ".ppsx", ".potx", ".pptm", ".ppsm", ".potm"),
        f"{_OFFICE}.presentationml.presentation",
        "office.deck:Deck",
        is_package=True,
    ),
    "docx": TypeInfo(
        (".docx", ".dotx", ".docm", ".dotm"),
        f"{_OFFICE}.wordprocessingml.document",
        "office.word:WordDocument",
        is_package=True,
    ),
    "markdown": TypeInfo((".md", ".markdown", ".mdx"), "text/markdown", "markup.markdown:Markdown"),
    "html": TypeInfo((".html", ".htm"), "text/html", "markup.html:Html", "<!doctype html|<html"),
    "csv": TypeInfo((".csv", ".tsv"), "text/csv", "csv:Csv"),
    "text": TypeInfo((".txt",), "text/plain", "plain_text:PlainText"),
}
# Office refuses a file whose extension does not match the content type of its main part.
_OFFICE_VARIANTS = {
    f"{_OFFICE}.presentationml.slideshow": ".ppsx",
    f"{_OFFICE}.presentationml.template": ".potx",
    f"{_OFFICE}.wordprocessingml.template": ".dotx",
    "application/vnd.ms-powerpoint.presentation.macroEnabled.12": ".pptm",
    "application/vnd.ms-powerpoint.slideshow.macroEnabled.12": ".ppsm",
    "application/vnd.ms-powerpoint.template.macroEnabled.12": ".potm",
    "application/vnd.ms-word.document.macroEnabled.12": ".docm",
    "application/vnd.ms-word.template.macroEnabled.12": ".dotm",
}

_ZIP = b"PK\x03\x04"
_BINARY_SIGNATURES = {
    _ZIP: "a zip archive, such as a deck, a Word file or a workbook",
    b"\xd0\xcf\x11\xe0": "an Office file that is encrypted or in the old binary format",
    b"%PDF-": "a PDF",
    b"{\\rtf": "rich text (RTF)",
    b"\x1f\x8b": "compressed with gzip",
    b"\x89PNG": "a picture",
    b"\xff\xd8\xff": "a picture",
}


def extension_and_media_type(type: DocumentType, main_part_type: str) -> tuple[str, str]:
    for media_type, extension in _OFFICE_VARIANTS.items():
        if main_part_type.lower().startswith(media_type.lower().removesuffix(".12")):
            return extension, media_type
    return DOCUMENT_TYPES[type].extensions[0], DOCUMENT_TYPES[type].media_type


def check_bytes(content: bytes, label: DocumentType) -> None:
    """Refuse an empty file, and a binary one that is not what its label says."""
    if not content:
        raise malformed("the file is empty")
    for signature, kind in _BINARY_SIGNATURES.items():
        if content.startswith(signature) and not (
            signature == _ZIP and DOCUMENT_TYPES[label].is_package
        ):
            raise malformed(f"the file cannot be read as {label}: it is {kind}")


def check_text(text: str, label: DocumentType) -> None:
    """Refuse a blank file, and one that starts as another type does."""
    if not text or text.isspace():
        raise malformed("the file is empty")
    head = text[:1000].lstrip()
    for name, info in DOCUMENT_TYPES.items():
        if name != label and re.match(info.signature, head, re.IGNORECASE):
            raise malformed(f"the file is {name}, not {label}; give its type as {name}")
