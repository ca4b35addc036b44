"""How large a document may be, and how much memory it may then take."""

from pydantic import BaseModel, Field

from emplite.documents.catalog import DocumentType
from emplite.documents.errors import too_large

_MIB = 1 << 20


class DocumentLimits(BaseModel):
    max_document_bytes: int = Field(default=32 * _MIB, ge=1, description="largest document")
    max_document_text_bytes: int = Field(
        default=6 * _MIB, ge=1, description="largest document in a text format, or part of a deck"
    )
    max_unpacked_bytes: int = Field(
        default=256 * _MIB, ge=1, description="largest size of a deck when unpacked"
    )
    max_xml_depth: int = Field(default=100, ge=1, description="deepest nesting of a deck's XML")

    def max_bytes(self, type: DocumentType) -> int:
        """The size of the largest file of this type."""
        if type == "pptx":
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


def peak_memory(type: DocumentType, size: int) -> int:
    """An upper estimate of the bytes that marking a file takes, with the file and the result."""
    if type == "pptx":
        return 32 * _MIB + 2 * size  # a small deck can still hold one huge slide
    # A small file can be all structure. In a large one the fixed limits cap that, and the copies
    # of its text count for more: a single emoji makes Python keep four bytes for every character.
    return min(16 * _MIB + 150 * size, max(72 * _MIB + 4 * size, 16 * size))
