"""Turn a transcript into plain captions, which are then marked like any others."""

import html
import math
import re
from collections.abc import Callable, Generator, Iterator, Sequence
from itertools import pairwise

from emplite.documents.catalog import CaptionType
from emplite.documents.emphasis import Groups
from emplite.documents.options import DocumentOptions
from emplite.documents.segment import SENTENCE_BREAK
from emplite.documents.subtitles import ass
from emplite.documents.subtitles.layout import PAUSE_SECONDS, Caption, Unit, lay_out
from emplite.documents.subtitles.speech import LONG_PAUSE_SECONDS
from emplite.documents.subtitles.srt import SubRip, clock
from emplite.documents.subtitles.vtt import WebVtt
from emplite.documents.subtitles.whisper import TimedText

_LEAST_SECONDS = 0.8
_BRIDGED_SECONDS = 0.3  # a shorter gap between cues would show as a flicker
_WORDS_AT_ONCE = 200
# SubRip and ASS cannot escape their syntax, but it is not recognised with a word joiner in it.
_JOINER = "\u2060"
_SRT_SYNTAX = re.compile(r"<(?=/?[A-Za-z])|\{(?=\\)|--(?=>)")
_ASS_ESCAPES = str.maketrans({"\\": f"\\{_JOINER}", "{": r"\{", "}": r"\}", "\n": r"\N"})


def to_captions(
    words: Sequence[TimedText],
    options: DocumentOptions,
    find_groups: Callable[[str], Groups],
) -> Generator[float, None, str]:
    """Yield the share that is done, and return the captions."""
    captions: list[Caption] = []
    done = 0
    for stretch in _stretches(words):
        for utterance in _utterances(_units(stretch, find_groups)):
            captions += lay_out(utterance, options.cue_words)
        done += len(stretch)
        yield done / len(words)
    kind = options.to or "srt"
    headers = {"srt": "", "vtt": "WEBVTT\n\n", "ass": ass.header(vertical=bool(options.cue_words))}
    written = [headers[kind]]
    for number, caption in enumerate(_readable(captions), 1):
        written.append(_cue(number, caption, kind))
        yield 1.0
    return "".join(written)


def _stretches(words: Sequence[TimedText]) -> Iterator[Sequence[TimedText]]:
    """As much as is scored at once. It ends with a sentence, or failing that at a pause."""
    first = 0
    for index, (word, following) in enumerate(pairwise(words), 1):
        ends_sentence = word.text[-1] in ".?!" and word.text.islower() and following.text.istitle()
        pauses = _is_break(word, following, PAUSE_SECONDS)
        if index - first >= _WORDS_AT_ONCE * (1 if ends_sentence else 2 if pauses else 4):
            yield words[first:index]
            first = index
    yield words[first:]


def _units(words: Sequence[TimedText], find_groups: Callable[[str], Groups]) -> list[Unit]:
    pieces = [
        word.text + (SENTENCE_BREAK if _is_break(word, following, LONG_PAUSE_SECONDS) else " ")
        for word, following in pairwise([*words, words[-1]])
    ]
    word_at = [index for index, piece in enumerate(pieces) for _ in piece]
    groups = find_groups("".join(pieces))
    sentence_starts = {word_at[start] for start in groups.sentence_starts}
    edges = set(range(len(words) + 1))
    for start, end, *_ in groups.phrases:
        edges.difference_update(range(word_at[start] + 1, word_at[end - 1] + 1))
    return [
        Unit(words[a:b], " ".join(word.text for word in words[a:b]), a in sentence_starts)
        for a, b in pairwise(sorted(edges))
    ]


def _utterances(units: Sequence[Unit]) -> Iterator[Sequence[Unit]]:
    """A cue always ends with a sentence, at a pause and at a change of speaker."""
    first = 0
    for index, (before, unit) in enumerate(pairwise(units), 1):
        if unit.starts_sentence or _is_break(before.words[-1], unit.words[0], PAUSE_SECONDS):
            yield units[first:index]
            first = index
    yield units[first:]


def _is_break(word: TimedText, following: TimedText, pause: float) -> bool:
    return following.start - word.end >= pause or following.speaker != word.speaker


def _readable(captions: Sequence[Caption]) -> Iterator[Caption]:
    """Cues that stay long enough to be read where there is room, and never overlap."""
    reached = 0.0
    next_starts = [*(caption.start for caption in captions[1:]), math.inf]
    for caption, next_start in zip(captions, next_starts, strict=True):
        start = max(caption.start, reached)
        end = max(caption.end, start + _LEAST_SECONDS)
        reached = max(start + 0.02, next_start if next_start - end < _BRIDGED_SECONDS else end)
        yield Caption(start, reached, caption.lines)


def _cue(number: int, caption: Caption, kind: CaptionType) -> str:
    start, end, text = caption.start, caption.end, "\n".join(caption.lines)
    if kind == "vtt":
        return f"{WebVtt.timing(start, end)}\n{html.escape(text, quote=False)}\n\n"
    if kind == "srt":
        text = _SRT_SYNTAX.sub(lambda syntax: syntax[0] + _JOINER, text)
        return f"{number}\n{SubRip.timing(start, end)}\n{text}\n\n"
    times = ",".join(clock(round(time, 2)).removeprefix("0")[:-1] for time in (start, end))
    return f"Dialogue: 0,{times},Default,,0,0,0,,{text.translate(_ASS_ESCAPES)}\n"
