"""Timed words, which every source of new captions is turned into."""

import math
import re
from collections.abc import Generator, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from emplite.documents.errors import malformed, too_large
from emplite.documents.limits import DocumentLimits
from emplite.documents.segment import PLAIN, Style
from emplite.documents.subtitles.cues import HIDDEN, Cue

_BYTES_PER_WORD = 60
_MAX_WORD_CHARS = 200
_LONGEST_WORD_SECONDS = 2
_SECONDS_PER_LETTER = 0.06


@dataclass(slots=True)
class Word:
    text: str
    start: float = math.nan
    """In seconds. NaN until it is filled in, if the file has none."""
    end: float = math.nan
    speaker: str = ""
    track: str = ""
    """Words of different tracks, such as audio channels, can be shown at the same time."""
    mask: str = ""
    """Its text with what is not speech hidden."""
    style: Style = PLAIN
    is_repeat: bool = False
    is_estimate: bool = False
    """Whether its start is a guess that a viewer might notice."""


class Caption(NamedTuple):
    start: float
    end: float
    lines: Sequence[Sequence[Word]]

    @property
    def words(self) -> list[Word]:
        return [word for line in self.lines for word in line]


def check_size(count: int, last: Word, limits: DocumentLimits) -> None:
    most = max(100_000, limits.max_document_text_bytes // _BYTES_PER_WORD)
    if count > most or len(last.text) > _MAX_WORD_CHARS:
        raise too_large(
            f"the speech is over the limit of {most:,} words, or of {_MAX_WORD_CHARS} characters "
            "without a space"
        )


def by_track(words: Iterable[Word]) -> list[list[Word]]:
    tracks: dict[str, list[Word]] = {}
    for word in words:
        tracks.setdefault(word.track, []).append(word)
    return list(tracks.values())


def fill_in_times(words: Sequence[Word]) -> None:
    """Share the time between two known moments among the words there, by their length."""
    times = np.array([(word.start, word.end) for word in words]).ravel()
    known = ~np.isnan(times)
    if not known.any():
        raise malformed("the transcript has no times")
    spoken = np.cumsum([(0.01, len(word.text) + 1) for word in words]) * _SECONDS_PER_LETTER
    # Before the first known moment and after the last, speech goes on at its usual pace.
    times = spoken + np.interp(spoken, spoken[known], (times - spoken)[known])
    for word, (start, end) in zip(words, times.clip(0).reshape(-1, 2).tolist(), strict=True):
        word.start, word.end = start, max(start, end)


def read_captions(
    cues: Iterable[Cue | None], limits: DocumentLimits
) -> Generator[float, None, list[Caption]]:
    """The words of a subtitle file, cue by cue in order of time. Most have no times yet."""
    captions: list[Caption] = []
    speaker, count, end = "", 0, 0.0
    for cue in cues:
        yield 0.0
        if cue is None:
            continue
        lines = []
        for line in cue.lines:
            turn = line.turn or cue.speaker or speaker
            speaker = f"-{count}" if turn == "-" else turn
            track = cue.track + "\n" * line.is_foreign
            words = []
            for match in re.finditer(r"\S+", line.shown):
                first, stop = line.start + match.start(), line.start + match.end()
                time = cue.times.get(first, cue.times.get(first - 1, math.nan))
                mask = cue.text.text[first:stop].replace(" ", HIDDEN)
                style = max(cue.text.styles[first:stop])
                is_repeat = match.end() <= line.repeated
                words.append(Word(match[0], time, math.nan, speaker, track, mask, style, is_repeat))
                check_size(count := count + 1, words[-1], limits)
            lines.append(words)
        if math.isnan(cue.start):
            cue.start, cue.end = end, end + len(cue.text.text) * _SECONDS_PER_LETTER
        captions.append(Caption(cue.start, end := cue.end, lines))
    if not captions:
        raise malformed("the file has no words")
    return sorted(captions, key=lambda caption: caption.start)


def is_rolling(captions: Sequence[Caption]) -> bool:
    """Whether cues keep showing what was said before, as YouTube's own captions do."""
    carrying = sum(len({word.is_repeat for word in caption.words}) > 1 for caption in captions)
    return carrying >= max(2, len(captions) / 4)


def time_words(captions: Sequence[Caption]) -> Iterator[float]:
    """Spread each cue's words over its time."""
    next_starts: dict[str, float] = {}
    for caption in reversed(captions):
        for words in by_track(caption.words):
            end = min(caption.end, next_starts.get(words[0].track, math.inf))
            next_starts[words[0].track] = caption.start
            for word in words:
                if not caption.start <= word.start <= end:
                    word.start, word.is_estimate = math.nan, word is not words[0]
            end = min(end, words[-1].start + _LONGEST_WORD_SECONDS)  # a cue can outlast its speech
            words[0].start, words[-1].end = max(caption.start, words[0].start), end
            fill_in_times(words)
        yield 0.0
