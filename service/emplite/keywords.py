"""The keyword arguments of the library's calls. None always stands for the default."""

from collections.abc import Mapping, Sequence
from typing import TypedDict

from emplite.documents import CaptionType
from emplite.options import (
    OPTION_NAMES,
    Escape,
    Format,
    Kind,
    OffsetUnit,
    Options,
    Unit,
    parse_options,
)


class SelectionOptions(TypedDict, total=False):
    """What to select. No option changes a word's probability."""

    unit: Unit | None
    """`phrase` or `word`. Default: `phrase`, but `word` with `top_m` or `threshold`."""
    top_m: int | None
    """Select this many words or phrases in the whole text."""
    threshold: float | None
    """Select only words or phrases with at least this probability, which may be none."""
    density: float | None
    """In place of `top_m`: select about this share of the words, spread over the text."""
    always: Sequence[str] | None
    """Words or phrases to select wherever they stand, in any letter case."""
    never: Sequence[str] | None
    """Words or phrases that are never selected. It wins over `always`."""
    keep_together: Sequence[str] | None
    """Phrases that are selected whole or not at all."""
    prefer: Sequence[Kind] | None
    """`figures`, `names` or both: such phrases go before others."""


class TextOptions(SelectionOptions, total=False):
    """What to select in a text, and how to mark it up."""

    format: Format | None
    """The markup of `Result.formatted`."""
    markers: Sequence[str] | None
    """In place of `format`: your own opening and closing marker."""
    escape: Escape | None
    """With `markers`: escape the text around and between them as `html` or `xml`."""
    offsets: OffsetUnit | None
    """The unit of `start` and `end`: `codepoint` (the default), `utf16` or `utf8`."""


class FileOptions(SelectionOptions, total=False):
    """What to select in a document, and how to mark it."""

    to: CaptionType | None
    """The captions that a `whisper` transcript becomes: `srt` (the default), `vtt` or `ass`."""
    cue_words: int | None
    """Cut a transcript into one-line cues of at most this many words, as for vertical video."""
    column: str | Sequence[str] | None
    """The header of the CSV column to mark, or several."""
    format: Format | None
    """The markup in a CSV cell. Default: Markdown."""
    color: str | None
    """A colour such as `#FFD166`, added to the bold where the format has colours."""
    markers: Sequence[str] | None
    """Your own opening and closing marker, in place of a text format's bold."""
    encoding: str | None
    """Of a text file with no byte order mark. Default: UTF-8."""


def parse_keywords(keywords: Mapping[str, object]) -> Options:
    for name in keywords.keys() - OPTION_NAMES:
        raise TypeError(f"got an unexpected keyword argument {name!r}")
    return parse_options(keywords)
