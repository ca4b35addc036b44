"""Read a text file so that it can be written back byte for byte."""

import codecs
import re
from typing import NamedTuple

from emplite.documents.catalog import check_text
from emplite.documents.errors import line_at, malformed
from emplite.documents.options import DocumentOptions
from emplite.errors import InputError
from emplite.text.decoding import choose_codec, codec_for, decode

_ADVICE = "name the file's `encoding`, such as {}, or save it as UTF-8"


class Encoding(NamedTuple):
    codec: str
    byte_order_mark: bytes = b""

    @property
    def label(self) -> str:
        """The name that browsers know it by."""
        name = codecs.lookup(self.codec).name
        return re.sub(r"-(?=[bl]e$)", "", name.replace("cp125", "windows-125"))

    def write(self, utf8: bytes) -> bytes:
        try:
            same = self.codec == UTF_8.codec
            return self.byte_order_mark + (utf8 if same else utf8.decode().encode(self.codec))
        except UnicodeEncodeError:
            raise InputError(f"`markers` cannot be written in {self.label}") from None


UTF_8 = Encoding("utf-8")


def read_text(content: bytes, options: DocumentOptions) -> tuple[str, Encoding]:
    named = options.encoding
    if not named and options.type == "html":
        from w3lib.encoding import html_body_declared_encoding

        named = html_body_declared_encoding(content)
    declared = codec_for(named) if named else None
    encoding = Encoding(*choose_codec(content, declared))
    try:
        text = decode(content, declared).text
    except UnicodeDecodeError as error:
        before = content[: error.start].decode(encoding.codec, "replace")
        cause = f"line {line_at(before, len(before))} is not valid {encoding.label}"
        raise malformed(f"{cause}; {_ADVICE.format('windows-1252')}") from None
    if text.count("\0", 0, 100) > 1:
        raise malformed(f"the file has zero bytes; if it is text, {_ADVICE.format('utf-16')}")
    if not encoding.codec.startswith("utf") and text.encode(encoding.codec, "replace") != content:
        raise malformed(f"the file cannot be written back unchanged in {encoding.label}")
    check_text(text, options.type)
    return text, encoding
