"""Read a text file so that it can be written back byte for byte."""

import codecs
import re
from typing import NamedTuple

from emplite.documents.errors import line_at, malformed
from emplite.documents.options import DocumentOptions
from emplite.errors import InputError
from emplite.text.charsets import choose_encoding, codec_for

_BYTE_ORDER_MARK = "\ufeff"
_HTML_CHARSET = re.compile(rb"""<meta[^<>]+charset=["']?((?!utf-?16)[\w-]+)""", re.IGNORECASE)


class Encoding(NamedTuple):
    codec: str
    has_mark: bool

    @property
    def label(self) -> str:
        """The name that browsers know it by."""
        name = codecs.lookup(self.codec).name
        return re.sub(r"-(?=[bl]e$)", "", name.replace("cp125", "windows-125"))

    def write(self, utf8: bytes) -> bytes:
        if self == UTF_8:
            return utf8
        try:
            return (_BYTE_ORDER_MARK * self.has_mark + utf8.decode()).encode(self.codec)
        except UnicodeEncodeError:
            raise InputError(f"`markers` cannot be written in {self.label}") from None


UTF_8 = Encoding("utf-8", has_mark=False)


def decode(content: bytes, options: DocumentOptions) -> tuple[str, Encoding]:
    """The text without its byte order mark, and how to write it back."""
    named = options.encoding
    if not named and options.type == "html" and (meta := _HTML_CHARSET.search(content[:2048])):
        named = meta[1].decode()
    try:
        codec = choose_encoding(content[:4096], codec_for(named) if named else None)
    except InputError as error:
        raise malformed(str(error)) from None
    codec = codec.removesuffix("-sig")
    if codec in ("utf-16", "utf-32"):
        codec += "-le" if content[0] == 0xFF else "-be"
    try:
        text = content.decode(codec)
    except UnicodeDecodeError as error:
        before = content[: error.start].decode(codec, "replace")
        raise malformed(
            f"line {line_at(before, len(before))} is not valid {Encoding(codec, False).label}; "
            "name the file's `encoding`, such as windows-1252, or save it as UTF-8"
        ) from None
    encoding = Encoding(codec, text.startswith(_BYTE_ORDER_MARK))
    if not codec.startswith("utf") and text.encode(codec, "replace") != content:
        raise malformed(f"the file cannot be written back unchanged in {encoding.label}")
    return text.removeprefix(_BYTE_ORDER_MARK), encoding
