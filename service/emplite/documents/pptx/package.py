"""The zip archive that holds a deck's parts."""

import posixpath
import re
import zlib
from collections.abc import Callable, Generator, Iterator, Mapping
from contextlib import contextmanager
from io import BytesIO
from urllib.parse import unquote
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from emplite.documents.errors import malformed, too_large
from emplite.documents.limits import DocumentLimits
from emplite.documents.pptx import xml

_MAX_PARTS = 20_000
_BYTES_AT_ONCE = 1 << 17
_ENCRYPTED = 1
_USUAL_NAME = re.compile(
    r"(?:ppt|_rels)/(?:[A-Za-z_]{1,16}/){0,2}[A-Za-z]{0,16}\d{0,6}(?:\.[a-z]{3,4}){1,2}"
)


class Package:
    def __init__(self, content: bytes, limits: DocumentLimits) -> None:
        self._limits = limits
        if not content.startswith(b"PK"):
            raise malformed("the file is not a PowerPoint deck: it is no zip archive")
        if content.count(b"PK\x01\x02") > _MAX_PARTS:  # each entry of the directory starts so
            raise too_large(f"the deck is over the limit of {_MAX_PARTS:,} parts")
        with _damage_reported("the deck's zip directory"):
            self._archive = ZipFile(BytesIO(content))
        entries = self._archive.infolist()
        self._entries = {unquote(entry.filename).lower(): entry for entry in entries}
        if any(entry.flag_bits & _ENCRYPTED for entry in entries):
            raise malformed("the deck is encrypted; save it without a password")
        # Python unpacks no more than these sizes say, if the method is one of the two below.
        if sum(entry.file_size for entry in entries) > limits.max_unpacked_bytes:
            raise too_large(
                f"unpacked, the deck is over the limit of {limits.max_unpacked_bytes:,} bytes "
                "(max_unpacked_bytes)"
            )
        if any(entry.compress_type not in (ZIP_STORED, ZIP_DEFLATED) for entry in entries):
            raise malformed("the deck is compressed in a way that PowerPoint does not use")
        overlap = sum(entry.compress_size for entry in entries) > len(content)
        if overlap or len(self._entries) < len(entries):
            raise malformed("the deck's zip directory is damaged: it lists a part twice")

    def read(self, part: str) -> bytes:
        if not (entry := self._entries.get(part)):
            raise malformed(f"the deck is damaged: {_shown(part)} is missing")
        if entry.file_size > (limit := self._limits.max_document_text_bytes):
            raise too_large(
                f"{_shown(entry.filename)} is over the limit of {limit:,} bytes "
                "(max_document_text_bytes)"
            )
        with _damage_reported(_shown(entry.filename)), self._archive.open(entry) as stream:
            return stream.read(entry.file_size + 1)

    def parse(self, part: str, content: bytes | None = None) -> Generator[None, None, xml.Element]:
        return xml.parse(content or self.read(part), _shown(part), self._limits.max_xml_depth)

    def related(self, part: str, kind: str) -> Generator[None, None, list[str]]:
        """The parts that `part` refers to as a `kind`. The package itself is the part ""."""
        folder, name = posixpath.split(part)
        if (relations := posixpath.join(folder, "_rels", f"{name}.rels")) not in self._entries:
            return []
        root = yield from self.parse(relations)
        targets = [
            posixpath.join("/", folder, unquote(relation.attributes.get("Target", "")))
            for relation in root.children
            if relation.attributes.get("Type", "").endswith(f"/{kind}")
        ]
        return list(dict.fromkeys(posixpath.normpath(name).lstrip("/").lower() for name in targets))

    def rewrite(
        self, changes: Mapping[str, Callable[[bytes], bytes]]
    ) -> Generator[None, None, bytes]:
        """A copy in which the named parts are changed, and all others are as they were."""
        output = BytesIO()
        with ZipFile(output, "w") as archive:
            for part, entry in self._entries.items():
                twin = ZipInfo(entry.filename, entry.date_time)
                twin.compress_type, twin.file_size = entry.compress_type, entry.file_size
                twin.create_system, twin.external_attr = entry.create_system, entry.external_attr
                with _damage_reported(_shown(entry.filename)):
                    source = self._archive.open(entry)
                    if part in changes:
                        source = BytesIO(changes[part](source.read(entry.file_size)))
                    with archive.open(twin, "w") as copy:
                        while piece := source.read(_BYTES_AT_ONCE):
                            copy.write(piece)
                            yield
        return output.getvalue()


@contextmanager
def _damage_reported(what: str) -> Iterator[None]:
    try:
        yield
    except (BadZipFile, zlib.error, EOFError, ValueError, NotImplementedError, OverflowError):
        raise malformed(f"{what} is damaged or cut short") from None


def _shown(part: str) -> str:
    """A part's name for a message, unless it is one that an author could have chosen."""
    return part if _USUAL_NAME.fullmatch(part) else "one of the deck's parts"
