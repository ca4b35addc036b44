"""How large a document may be, and how much memory it may then take."""

from contextlib import suppress
from io import BytesIO
from typing import Annotated
from zipfile import ZipFile

from pydantic import BaseModel, Field

from emplite.documents.catalog import DOCUMENT_TYPES, DocumentType
from emplite.documents.errors import too_large

_MIB = 1 << 20
_TEXT_BYTES_PER_CHANGE, _LEAST_CHANGES = 250, 10_000
_MEMORY_PER_CHANGE = 1200  # with its copy in an answer

_Size = Annotated[int, Field(ge=1, description="Largest document, in bytes.")]
_TextSize = Annotated[
    int, Field(ge=1, description="Largest text document, or part of an Office file.")
]
_UnpackedSize = Annotated[int, Field(ge=1, description="Largest Office file when unpacked.")]


class DocumentLimits(BaseModel):
    """The defaults are those of the library and the command line, for one's own files."""

    max_document_bytes: _Size = 2048 * _MIB
    max_document_text_bytes: _TextSize = 256 * _MIB
    max_unpacked_bytes: _UnpackedSize = 4096 * _MIB
    max_xml_depth: int = Field(default=100, ge=1, description="Deepest XML in an Office file.")

    def max_bytes(self, type: DocumentType) -> int:
        """The size of the largest file of this type."""
        if DOCUMENT_TYPES[type].is_package:
            return self.max_document_bytes
        return min(self.max_document_bytes, self.max_document_text_bytes)

    def check_size(self, type: DocumentType, size: int) -> None:
        """Refuse a file of `size` bytes if it is too large for its type."""
        if size > (limit := self.max_bytes(type)):
            name = "bytes" if limit == self.max_document_bytes else "text_bytes"
            raise too_large(f"the file is over the limit of {limit:,} bytes (max_document_{name})")

    def check_growth(self, added: int) -> None:
        """Long markers around many phrases could make a small file huge."""
        if added > self.max_document_text_bytes:
            raise too_large(
                f"the marks would add more than the limit of {self.max_document_text_bytes:,} "
                "bytes (max_document_text_bytes)"
            )

    def check_changes(self, count: int) -> None:
        """A listed mark takes far more memory than its words."""
        if count > (limit := self.max_changes()):
            raise too_large(
                f"the list is over the limit of {limit:,} marks (max_document_text_bytes)"
            )

    def max_changes(self) -> int:
        return max(_LEAST_CHANGES, self.max_document_text_bytes // _TEXT_BYTES_PER_CHANGE)


class ServerLimits(DocumentLimits):
    """A server marks strangers' files, several at once."""

    max_document_bytes: _Size = 32 * _MIB
    max_document_text_bytes: _TextSize = 6 * _MIB
    max_unpacked_bytes: _UnpackedSize = 256 * _MIB


def peak_memory(type: DocumentType, content: bytes, *, list_changes: bool = False) -> int:
    """An upper estimate of the bytes that a server needs to mark a file, with file and result."""
    size = len(content)
    if DOCUMENT_TYPES[type].is_package:
        size = _xml_size(content)
        needed = 2 * len(content) + min(16 * _MIB + 50 * size, 72 * _MIB)
        size //= 4  # most of it is tags
    else:
        # A small file can be all structure. In a large one the fixed limits cap that, and copies of
        # its text count for more: one emoji makes Python keep four bytes for every character.
        needed = min(16 * _MIB + 150 * size, max(72 * _MIB + 4 * size, 16 * size))
    changes = min(ServerLimits().max_changes(), size // 10) if list_changes else 0
    return needed + changes * _MEMORY_PER_CHANGE


def _xml_size(package: bytes) -> int:
    """Of an Office file's largest part. A large archive's index takes too long to read here."""
    if len(package) < 2 * _MIB:
        with suppress(Exception), ZipFile(BytesIO(package)) as archive:  # the job names the damage
            return max(part.file_size for part in archive.infolist() if ".xml" in part.filename)
    return ServerLimits().max_document_text_bytes
