import io

import pytest

from emplite import InputError
from emplite.text.decoding import codec_for
from emplite.text.lines import read_line_blocks

LINES = ["Café “open”", "", "one\x0btwo\u2028three 🔥"]


class Trickle(io.BytesIO):
    def read1(self, _):
        return super().read1(1)


def read(content, stream=io.BytesIO, **options):
    return [line for block in read_line_blocks(stream(content), **options) for line in block]


@pytest.mark.parametrize("stream", [io.BytesIO, Trickle])
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("codec", ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le"])
def test_any_way_of_saving_gives_the_same_lines(stream, ending, codec):
    saved = "\ufeff" + ending.join(LINES)
    assert read(saved.encode(codec), stream) == LINES
    assert read((saved + ending).encode(codec), stream) == LINES


def test_a_bad_line_keeps_its_place():
    first, undecodable, overlong, last = read(
        b"a\ncaf\xe9\n" + b"x" * 99_999 + b"\nz", max_length=9
    )
    assert (first, last) == ("a", "z")
    assert "not valid UTF-8" in str(undecodable)
    assert overlong.code == "text_too_long"


@pytest.mark.parametrize("codec", ["utf-16-le", "utf-16-be"])
def test_unmarked_utf16_must_be_named(codec):
    content = "Big sale\n".encode(codec)
    with pytest.raises(InputError, match="UTF-16 with no byte order mark"):
        read(content)
    assert read(content, encoding=codec_for(codec)) == ["Big sale"]


def test_lines_that_are_padded_with_zeros_are_text():
    assert read(b"one\0\0\ntwo\0\0\nthree\0") == ["one\0\0", "two\0\0", "three\0"]
