"""Turn bytes into text: by their byte order mark, else by the charset named, else as UTF-8."""

import codecs
import encodings.aliases
import pkgutil
from typing import NamedTuple

# UTF-32 comes first because its little-endian mark begins with UTF-16's.
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32-le",
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
    codecs.BOM_UTF8: "utf-8",
}
# As browsers read them. Text called Latin-1 often has Windows' curly quotes.
_READ_AS = {
    "iso8859-1": "cp1252",
    "utf-8-sig": "utf-8",
    "utf-16": "utf-16-le",
    "utf-32": "utf-32-le",
}
# Python keeps every name that it is asked to look up, and clients choose these names.
_NAMES = {*encodings.aliases.aliases, *(m.name for m in pkgutil.iter_modules(encodings.__path__))}
# Python counts these as text encodings too, but they are escaping schemes.
_ESCAPES = {"charmap", "idna", "punycode", "raw-unicode-escape", "unicode-escape", "utf-7"}


class Decoded(NamedTuple):
    """`mark + text.encode(codec)` gives the bytes back."""

    text: str
    codec: str
    mark: bytes
    """The byte order mark, or no bytes."""


def codec_for(charset: str) -> str | None:
    """Python's codec for a charset's name; None for an unknown one, or a transform such as zlib."""
    name = encodings.normalize_encoding(charset.lower())
    if name not in _NAMES:
        return None
    try:
        "".encode(name)  # refuses what is not a text encoding
    except (LookupError, UnicodeError):
        return None
    codec = codecs.lookup(name).name
    return None if codec in _ESCAPES else _READ_AS.get(codec, codec)


def choose_codec(head: bytes, declared: str | None = None) -> tuple[str, bytes]:
    """The codec for bytes that begin with `head`, and their byte order mark."""
    mark = next(filter(head.startswith, _MARKS), b"")
    return _MARKS.get(mark) or declared or "utf-8", mark


def decode(data: bytes, declared: str | None = None) -> Decoded:
    """Read `data`, or raise UnicodeDecodeError. `declared` is a codec from `codec_for`."""
    codec, mark = choose_codec(data, declared)
    return Decoded(data.decode(codec)[bool(mark) :], codec, mark)
