import tracemalloc

import pytest

from emplite.text.decoding import codec_for, decode

TEXT = "Café “open”\r\n\ufeff🔥"


@pytest.mark.parametrize("codec", ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"])
def test_a_mark_wins_and_the_bytes_can_be_rebuilt(codec):
    data = ("\ufeff" + TEXT).encode(codec)
    decoded = decode(data, "cp1252")
    assert decoded.text == TEXT
    assert decoded.mark + decoded.text.encode(decoded.codec) == data


def test_without_a_mark_the_charset_decides_and_then_utf8():
    assert decode(b"\x93caf\xe9\x94", codec_for("ISO-8859-1")) == ("“café”", "cp1252", b"")
    assert decode(TEXT.encode()) == (TEXT, "utf-8", b"")
    with pytest.raises(UnicodeDecodeError):
        decode(b"caf\xe9")


@pytest.mark.parametrize(
    "name",
    ["zlib", "base64", "rot13", "punycode", "unicode_escape", "utf-7", "undefined", "x\0", ""],
)
def test_what_is_no_charset_is_refused(name):
    assert codec_for(name) is None


def test_unknown_names_are_not_remembered():
    tracemalloc.start()
    for number in range(300):
        codec_for(f"x{number:0200}")
    held, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert held < 20_000
