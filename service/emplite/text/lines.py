"""Stream the lines of a text file, however an editor or a spreadsheet saved it."""

import codecs
import io
import re
from collections.abc import Iterator

from emplite.errors import InputError
from emplite.text.decoding import choose_codec

_BLOCK_BYTES = 16_384
_UNDECODABLE = "\udcff"
# A text file may have a stray zero byte, or lines that are padded with them.
_ZEROS_INSIDE_LINES = re.compile(r"\0[^\0\n]+\0+[^\0\n]")


def _mark_undecodable(error: UnicodeError) -> tuple[str, int]:
    """Python's own surrogateescape does not cover UTF-16."""
    assert isinstance(error, UnicodeDecodeError)
    return _UNDECODABLE, error.end


codecs.register_error("emplite.mark", _mark_undecodable)


def read_line_blocks(
    stream: io.BufferedIOBase, encoding: str | None = None, max_length: int = 1_000_000
) -> Iterator[list[str | InputError]]:
    """Yield the lines that have arrived so far, with an error in the place of each bad one.

    Memory is bounded by `max_length`, and a slow pipe gets its lines without waiting for more.
    Raises InputError if the input is not text at all.
    """
    block = stream.read1(_BLOCK_BYTES)
    while 0 < len(block) < 4 and b"\n" not in block and (more := stream.read1(_BLOCK_BYTES)):
        block += more
    encoding, _ = choose_codec(block, encoding)
    decoder = io.IncrementalNewlineDecoder(
        codecs.getincrementaldecoder(encoding)("emplite.mark"), translate=True
    )
    text = decoder.decode(block, final=not block).removeprefix("\ufeff")
    if _ZEROS_INSIDE_LINES.search(text):
        raise InputError(
            "the input holds zero bytes, so it is a binary file, or UTF-16 with no byte order "
            "mark; give plain text in UTF-8",
            "malformed_body",
        )
    while True:
        *lines, unfinished = text.split("\n")
        unfinished = unfinished[: max_length + 1]
        if unfinished and not block:
            lines.append(unfinished)
        if lines:
            yield [_checked(line, encoding, max_length) for line in lines]
        if not block:
            return
        block = stream.read1(_BLOCK_BYTES)
        text = unfinished + decoder.decode(block, final=not block)


def read_lines(stream: io.BufferedIOBase) -> Iterator[str | InputError]:
    """Yield each line, or the error in its place."""
    for block in read_line_blocks(stream):
        yield from block


def _checked(line: str, encoding: str, max_length: int) -> str | InputError:
    if len(line) > max_length:
        return InputError(f"the line is over {max_length:,} characters", "text_too_long")
    if _UNDECODABLE in line:
        name = encoding.upper()
        return InputError(
            f"the line is not valid {name}, and nothing says which encoding it has; save the "
            "file as UTF-8 (`emplite score` also takes, say, --encoding windows-1252)",
            "malformed_body",
        )
    return line.removeprefix("\ufeff")  # files that were joined keep their marks
