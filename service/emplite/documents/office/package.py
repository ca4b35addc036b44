"""The zip archive that holds an Office file's parts."""

import posixpath
import re
import zlib
from collections.abc import Generator, Iterator, Mapping
from contextlib import contextmanager
from io import BytesIO
from typing import NamedTuple
from urllib.parse import unquote
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from emplite.documents.errors import malformed, too_large
from emplite.documents.limits import DocumentLimits
from emplite.documents.office.xml import Element, Part, parse

_MAX_PARTS = 20_000
_BYTES_AT_ONCE = 1 << 17
_ENCRYPTED = 1
_USUAL_NAME = re.compile(
    r"(?:ppt|word|_rels)/(?:[A-Za-z_]{1,16}/){0,2}[A-Za-z]{0,16}\d{0,6}(?:\.[a-z]{3,4}){1,2}"
    r"|(?i:\[content_types\]\.xml)"
)


class Edit(NamedTuple):
    start: int
    end: int
    replacement: bytes


class Package:
    def __init__(self, content: bytes, limits: DocumentLimits) -> None:
        self._content, self._limits = content, limits
        if not content.startswith(b"PK"):
            raise malformed("the file is not an Office file: it is no zip archive")
        if content.count(b"PK\x01\x02") > _MAX_PARTS:  # each entry of the directory starts so
            raise too_large(f"the file is over the limit of {_MAX_PARTS:,} parts")
        with _damage_reported("the file's zip directory"):
            self._archive = ZipFile(BytesIO(content))
        entries = self._archive.infolist()
        self._entries = {unquote(entry.filename).lower(): entry for entry in entries}
        if any(entry.flag_bits & _ENCRYPTED for entry in entries):
            raise malformed("the file is encrypted; save it without a password")
        # Python unpacks no more than these sizes say, if the method is one of the two below.
        if sum(entry.file_size for entry in entries) > limits.max_unpacked_bytes:
            raise too_large(
                f"unpacked, the file is over the limit of {limits.max_unpacked_bytes:,} bytes "
                "(max_unpacked_bytes)"
            )
        if any(entry.compress_type not in (ZIP_STORED, ZIP_DEFLATED) for entry in entries):
            raise malformed("the file is compressed in a way that Office does not use")
        overlap = sum(entry.compress_size for entry in entries) > len(content)
        if overlap or len(self._entries) < len(entries):
            raise malformed("the file's zip directory is damaged: it lists a part twice")

    def parse(self, part: str) -> Generator[None, None, Element]:
        if not (entry := self._entries.get(part)):
            raise malformed(f"the file is damaged: {_shown(part)} is missing")
        shown, limit = _shown(entry.filename), self._limits.max_document_text_bytes
        if entry.file_size > limit:
            raise too_large(
                f"{shown} is over the limit of {limit:,} bytes (max_document_text_bytes)"
            )
        with _damage_reported(shown), self._archive.open(entry) as stream:
            return parse(Part(part, stream.read(entry.file_size + 1)), shown, self._limits)

    def related(self, part: str, kind: str) -> Generator[None, None, dict[str, str]]:
        """The parts that `part` refers to as a `kind`, by id. The package itself is the part ""."""
        folder, name = posixpath.split(part)
        if (relations := posixpath.join(folder, "_rels", f"{name}.rels")) not in self._entries:
            return {}
        found = {}
        for relation in (child.attributes for child in (yield from self.parse(relations)).children):
            if relation.get("Type", "").endswith(f"/{kind}"):
                target = posixpath.join("/", folder, unquote(relation.get("Target", "")))
                found[relation.get("Id", "")] = posixpath.normpath(target).lstrip("/").lower()
        return found

    def rewrite(self, edits: Mapping[str, list[Edit]]) -> Generator[None, None, bytes]:
        """A copy with these edits to its parts. Making it also finds damaged pictures."""
        output = BytesIO()
        with ZipFile(output, "w") as archive:
            for part, entry in self._entries.items():
                twin = ZipInfo(entry.filename, entry.date_time)
                twin.compress_type, twin.file_size = entry.compress_type, entry.file_size
                twin.create_system, twin.external_attr = entry.create_system, entry.external_attr
                with _damage_reported(_shown(entry.filename)), archive.open(twin, "w") as copy:
                    source, position = self._archive.open(entry), 0
                    for start, end, replacement in sorted(edits.get(part, ())):
                        copy.write(source.read(end - position)[: start - position] + replacement)
                        position = end
                        yield
                    while piece := source.read(_BYTES_AT_ONCE):
                        copy.write(piece)
                        yield
        return output.getvalue() if edits else self._content


@contextmanager
def _damage_reported(what: str) -> Iterator[None]:
    try:
        yield
    except (BadZipFile, zlib.error, EOFError, ValueError, NotImplementedError, OverflowError):
        raise malformed(f"{what} is damaged or cut short") from None


def _shown(part: str) -> str:
    """A part's name for a message, unless it is one that an author could have chosen."""
    return part if _USUAL_NAME.fullmatch(part) else "one of the file's parts"
