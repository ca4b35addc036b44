"""Decide how bytes are to be read as text, without guessing."""

import codecs
import encodings.aliases

from emplite.errors import InputError

# UTF-32 comes first because its little-endian mark begins with UTF-16's.
_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8-sig"),
)
_ANY_MARK = tuple(mark for mark, _ in _BYTE_ORDER_MARKS)
_CODECS = {
    **{codec: codec for codec in (*encodings.aliases.aliases.values(), "koi8_u", "utf_8_sig")},
    **encodings.aliases.aliases,
}
# Text called Latin-1 often has Windows' curly quotes, and browsers read it that way too.
_READ_AS = {"latin_1": "cp1252", "utf_8_sig": "utf_8"}
_NOT_CHARSETS = ("_codec", "rot_13", "mbcs", "utf_7")


def codec_for(charset: str) -> str | None:
    """Python's codec for a charset's name. `codecs.lookup` also knows transforms such as zlib."""
    codec = _CODECS.get(charset.strip().lower().replace("-", "_"))
    return None if not codec or codec.endswith(_NOT_CHARSETS) else _READ_AS.get(codec, codec)


def choose_encoding(head: bytes, declared: str | None) -> str:
    """A byte order mark wins, then the declared codec, then UTF-8."""
    if head.startswith(_ANY_MARK):
        return next(name for mark, name in _BYTE_ORDER_MARKS if head.startswith(mark))
    if declared in ("utf_16", "utf_32"):
        return f"{declared}_{'be' if head.startswith(bytes(1)) else 'le'}"
    if declared not in (None, "utf_8"):
        return str(declared)
    if head.count(0) > max(1, len(head) // 4):
        raise InputError(
            "cannot tell the encoding: the input is full of zero bytes and has no byte order "
            "mark, so it is binary or UTF-16; use UTF-8, or name the encoding",
            "malformed_body",
        )
    return "utf-8"
