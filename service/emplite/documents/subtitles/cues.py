"""Cut timed words into cues, and write them as plain captions. They are marked like any others."""

import html
import math
import re
from collections.abc import Callable, Generator, Iterator, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

from emplite.documents.catalog import CaptionType
from emplite.documents.emphasis import Groups
from emplite.documents.options import DocumentOptions
from emplite.documents.segment import SENTENCE_BREAK
from emplite.documents.subtitles import ass
from emplite.documents.subtitles.speech import LONG_PAUSE_SECONDS
from emplite.documents.subtitles.srt import SubRip, clock
from emplite.documents.subtitles.vtt import WebVtt
from emplite.documents.subtitles.whisper import TimedText, read_words
from emplite.results import Notice

_LINE_CHARS = 42
_MOST_SECONDS = 7.0
_LEAST_SECONDS = 0.8
_PAUSE_SECONDS = 0.7
_BRIDGED_SECONDS = 0.3  # a shorter gap between cues would show as a flicker
_WORDS_AT_ONCE = 200
_ARTICLES = "a an the my your his its our their"
_OPENERS = (
    "and but or so because if when while that which who where to of in on at for with from by as "
    "about into than"
)
_STARTS_WELL = frozenset(_OPENERS.split())
_ENDS_BADLY = _STARTS_WELL | frozenset(f"{_ARTICLES} i i'm i'll i've we they he she".split())
# SubRip and ASS have no escapes for these, so a word joiner keeps them from being read as tags.
_SRT_SYNTAX = re.compile(r"<(?=/?[A-Za-z])|\{(?=\\)|--(?=>)")


class _Unit(NamedTuple):
    """A phrase or a lone word. No cue or line ends inside it."""

    words: Sequence[TimedText]
    text: str
    starts_sentence: bool


class _Cue(NamedTuple):
    start: float
    end: float
    lines: list[str]


def to_captions(
    source: str,
    options: DocumentOptions,
    find_groups: Callable[[str], Groups],
    warnings: list[Notice],
) -> Generator[float, None, str]:
    """Yield the share that is done, and return the captions."""
    words = yield from read_words(source, warnings)
    del source
    cues: list[_Cue] = []
    done = 0
    for stretch in _stretches(words):
        for utterance in _utterances(_units(stretch, find_groups)):
            for units in _cut(utterance, options.cue_words):
                lines = _lines(units, math.inf if options.cue_words else _LINE_CHARS)
                cues.append(_Cue(units[0].words[0].start, units[-1].words[-1].end, lines))
        done += len(stretch)
        yield done / len(words)
    kind = options.to or "srt"
    written = [
        {"srt": "", "vtt": "WEBVTT\n\n", "ass": ass.header(vertical=bool(options.cue_words))}[kind]
    ]
    for number, cue in enumerate(_readable(cues), 1):
        written.append(_write(number, cue, kind))
        yield 1.0
    return "".join(written)


def _stretches(words: Sequence[TimedText]) -> Iterator[Sequence[TimedText]]:
    """As much as is scored at once. It ends with a sentence, or failing that at a pause."""
    first = 0
    for index in range(1, len(words)):
        word, size = words[index - 1], index - first
        ends_sentence = word.text.endswith(("?", "!", ".")) and word.text.islower()
        pauses = words[index].start - word.end >= _PAUSE_SECONDS
        if size >= _WORDS_AT_ONCE * (1 if ends_sentence else 2 if pauses else 4):
            yield words[first:index]
            first = index
    yield words[first:]


def _units(words: Sequence[TimedText], find_groups: Callable[[str], Groups]) -> list[_Unit]:
    pieces = [
        word.text + (SENTENCE_BREAK if _is_break(word, following, LONG_PAUSE_SECONDS) else " ")
        for word, following in pairwise([*words, words[-1]])
    ]
    owners = [index for index, piece in enumerate(pieces) for _ in piece]
    groups = find_groups("".join(pieces))
    sentence_starts = {owners[start] for start in groups.sentence_starts}
    inner = {
        i for start, end in groups.phrases for i in range(owners[start] + 1, owners[end - 1] + 1)
    }
    edges = [index for index in range(len(words) + 1) if index not in inner]
    return [
        _Unit(words[a:b], " ".join(word.text for word in words[a:b]), a in sentence_starts)
        for a, b in pairwise(edges)
    ]


def _is_break(word: TimedText, following: TimedText, pause: float) -> bool:
    return following.start - word.end >= pause or following.speaker != word.speaker


def _utterances(units: Sequence[_Unit]) -> Iterator[Sequence[_Unit]]:
    """A cue always ends with a sentence, at a pause and at a change of speaker."""
    first = 0
    for index, (before, unit) in enumerate(pairwise(units), 1):
        if unit.starts_sentence or _is_break(before.words[-1], unit.words[0], _PAUSE_SECONDS):
            yield units[first:index]
            first = index
    yield units[first:]


def _cut(units: Sequence[_Unit], most_words: int | None) -> list[Sequence[_Unit]]:
    """The cheapest way to cut: into few and even cues that end where a reader would pause."""
    best: list[tuple[float, int]] = [(0, 0)]  # for each end: the cost, and the last cue's start
    for stop in range(1, len(units) + 1):
        ways: list[tuple[float, int]] = []
        for first, fullness in _fitting(units, stop, most_words):
            cost = 1 + 2 * (1 - fullness) ** 2 + (_break_cost(units, first) if first else 0)
            ways.append((best[first][0] + cost, first))
        best.append(min(ways))
    cues, stop = [], len(units)
    while stop:
        first = best[stop][1]
        cues.append(units[first:stop])
        stop = first
    return cues[::-1]


def _fitting(
    units: Sequence[_Unit], stop: int, most_words: int | None
) -> Iterator[tuple[int, float]]:
    """Where a cue that ends at `stop` can start, and how full it then is. One unit always fits."""
    words, chars, lines, line = 0, 0, 1, -1
    for first in reversed(range(stop)):
        unit = units[first]
        words, chars, line = (
            words + len(unit.words),
            chars + len(unit.text),
            line + len(unit.text) + 1,
        )
        if line > _LINE_CHARS:
            lines, line = lines + 1, len(unit.text)
        too_full = words > most_words if most_words else lines > 2
        too_slow = units[stop - 1].words[-1].end - unit.words[0].start > _MOST_SECONDS
        if first < stop - 1 and (too_full or too_slow):
            return
        yield first, min(1, words / most_words if most_words else chars / (2 * _LINE_CHARS))


def _break_cost(units: Sequence[_Unit], index: int) -> float:
    """Of ending a cue or a line before this unit."""
    last, first = units[index - 1].words[-1], units[index].words[0]
    if not last.text[-1].isalnum():
        return 0
    cost = 4 if last.text.lower() in _ENDS_BADLY else 1 if first.text.lower() in _STARTS_WELL else 2
    return cost - min(1, max(0, first.start - last.end) / _PAUSE_SECONDS)


def _lines(units: Sequence[_Unit], width: float) -> list[str]:
    """One line if the cue fits on it, or else two of about the same length."""
    text = " ".join(unit.text for unit in units)
    if len(text) <= width or len(units) == 1:
        return [text]
    ends = list(accumulate(len(unit.text) + 1 for unit in units))

    def cost(index: int) -> tuple[bool, float]:
        longer = max(ends[index - 1] - 1, len(text) - ends[index - 1])
        return longer > width, _break_cost(units, index) + longer / 6

    end = ends[min(range(1, len(units)), key=cost) - 1]
    return [text[: end - 1], text[end:]]


def _readable(cues: Sequence[_Cue]) -> Iterator[_Cue]:
    """Cues that stay long enough to be read where there is room, and never overlap."""
    reached = 0.0
    for cue, following in zip(cues, [*(cue.start for cue in cues[1:]), math.inf], strict=True):
        start = max(cue.start, reached)
        end = max(cue.end, start + _LEAST_SECONDS)
        reached = max(start + 0.02, following if following - end < _BRIDGED_SECONDS else end)
        yield _Cue(start, reached, cue.lines)


def _write(number: int, cue: _Cue, kind: CaptionType) -> str:
    text = "\n".join(cue.lines)
    if kind == "vtt":
        return f"{WebVtt.timing(cue.start, cue.end)}\n{html.escape(text, quote=False)}\n\n"
    if kind == "srt":
        text = _SRT_SYNTAX.sub("\\g<0>\u2060", text)
        return f"{number}\n{SubRip.timing(cue.start, cue.end)}\n{text}\n\n"
    text = (
        text.replace("\\", "\\\u2060").replace("{", r"\{").replace("}", r"\}").replace("\n", r"\N")
    )
    start, end = (clock(round(time, 2)).removeprefix("0")[:-1] for time in cue[:2])
    return f"Dialogue: 0,{start},{end},Default,,0,0,0,,{text}\n"
