"""Read timed words from the JSON of Whisper and its variants."""

import json
import math
import re
from collections.abc import Generator, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np

from emplite.documents.errors import malformed, too_large
from emplite.results import Notice

_MAX_VALUES = 750_000
_MAX_WORDS = 100_000
_MAX_WORD_CHARS = 200
_MAX_TIME = 1e9
_SECONDS_PER_LETTER = 0.06
_LONGEST_USUAL_WORD_SECONDS = 20
_LONGEST_GAP_IN_TEXT = 40
_LISTS = ("words", "segments", "transcription", "chunks")
_NOT_TEXT = re.compile(r"\[_[A-Z]+_\d*\]|<\|[^|<>]*\|>|\[\*\]|[\0-\x08\ud800-\udfff]")
_WORD = re.compile(r"\S+")
_Object = dict[str, Any]


@dataclass(slots=True)
class TimedText:
    text: str
    start: float
    """In seconds. NaN until it is filled in, if the transcript has none."""
    end: float
    speaker: str


def read_words(source: str, warnings: list[Notice]) -> Generator[float, None, list[TimedText]]:
    """Yield no progress to speak of, and return the words, each with both of its times."""
    root = _parse(source)
    del source
    items = []
    for item in _items(root):
        items.append(item)
        yield 0.0
    full_text = root.get("text")
    del root
    # Whisper puts a space before each word, so an item with none continues the word before it.
    if 3 * sum(item.text[:1].isspace() for item in items) < len(items):
        _add_spaces(items, full_text if isinstance(full_text, str) else "")
    words = yield from _words(items)
    if len(words) > 2 * len(items):
        message = "The transcript has no time for each word, so the cues' times are estimates."
        warnings.append(Notice("estimated_times", message))
    _fill_in_times(words)
    return words


def _words(items: Sequence[TimedText]) -> Generator[float, None, list[TimedText]]:
    """Join the items that are parts of a word, and split those that hold several."""
    words: list[TimedText] = []
    continues = False
    for item in items:
        for index, match in enumerate(_WORD.finditer(item.text)):
            if continues and not match.start():
                words[-1].text += match[0]
            else:
                start = math.nan if index else item.start
                words.append(TimedText(match[0], start, math.nan, item.speaker))
            if len(words) > _MAX_WORDS or len(words[-1].text) > _MAX_WORD_CHARS:
                raise too_large(
                    f"the transcript is over the limit of {_MAX_WORDS:,} words, or of "
                    f"{_MAX_WORD_CHARS} characters without a space"
                )
        if item.text.strip():
            words[-1].end = item.end
        continues = not item.text[-1].isspace() if item.text else continues
        yield 0.0
    return [word for word in words if word.text != "[BLANK_AUDIO]"]  # whisper.cpp's silence


def _parse(source: str) -> _Object:
    if source.count(",") + 2 * (source.count("{") + source.count("[")) > _MAX_VALUES:
        raise too_large(f"the transcript is over the limit of about {_MAX_VALUES:,} JSON values")
    try:
        root = json.loads(source)  # unlike orjson, it takes the NaN that WhisperX writes
    except json.JSONDecodeError as error:
        cause = error.msg.removesuffix(" at").removesuffix(" starting")
        raise malformed(f"line {error.lineno}: the file is not valid JSON: {cause}") from None
    except (RecursionError, ValueError):
        raise malformed("the JSON is nested too deeply, or has an endless number") from None
    root = {"segments": root} if isinstance(root, list) else root
    if not isinstance(root, dict) or root.keys().isdisjoint(_LISTS):
        raise malformed(f"the JSON is no transcript: it has none of {', '.join(_LISTS)}")
    return root


def _items(root: _Object) -> Iterator[TimedText]:
    """The finest pieces that have times: words, parts of words, or else whole segments."""
    key = next((key for key in _LISTS if root.get(key)), "words")
    for segment in _objects(root, key):
        objects = _objects(segment, "tokens" if key == "transcription" else "words") or [segment]
        items = [_item(entry, segment.get("speaker")) for entry in objects]
        start, end = _times(segment)
        if math.isnan(items[0].start):
            items[0].start = start
        if math.isnan(items[-1].end):
            items[-1].end = end
        yield from items


def _objects(parent: _Object, key: str) -> list[_Object]:
    entries = parent.get(key) or []
    if not isinstance(entries, list) or not all(isinstance(entry, dict) for entry in entries):
        raise malformed(f"the transcript's `{key}` must be a list of objects")
    return entries


def _item(entry: _Object, speaker: object) -> TimedText:
    text = entry.get("word", entry.get("text"))
    if not isinstance(text, str):
        raise malformed("each item of the transcript must have a string as its `word` or `text`")
    return TimedText(_NOT_TEXT.sub("", text), *_times(entry), str(entry.get("speaker") or speaker))


def _times(entry: _Object) -> tuple[float, float]:
    if isinstance(offsets := entry.get("offsets"), dict):  # whisper.cpp
        return _time(offsets.get("from")) / 1000, _time(offsets.get("to")) / 1000
    if isinstance(pair := entry.get("timestamp"), list) and len(pair) == 2:  # Transformers
        return _time(pair[0]), _time(pair[1])
    return _time(entry.get("start")), _time(entry.get("end"))


def _time(value: Any) -> float:
    try:
        time = math.nan if value is None else float(value)
    except (TypeError, ValueError, OverflowError):
        time = math.inf
    if time > _MAX_TIME:
        raise malformed("each time in the transcript must be a number of seconds")
    return time if time >= 0 else math.nan


def _add_spaces(items: Sequence[TimedText], full_text: str) -> None:
    """The hosted API's words lack punctuation too, so cut them from the full text if it fits."""
    cuts, position, missing = [], 0, 0
    for item in items:
        found = full_text.find(
            item.text, position, position + len(item.text) + _LONGEST_GAP_IN_TEXT
        )
        if found < 0:
            cuts.append(position)
            missing += 1
            continue
        # A comma goes with the word before it, and an opening quote with the word after it.
        space = full_text.rfind(" ", position, found)
        cuts.append(found if space < 0 else space)
        position = found + len(item.text)
    fits = missing <= len(items) // 50 and len(full_text) - position < _LONGEST_GAP_IN_TEXT
    for item, (start, end) in zip(items, pairwise([0, *cuts[1:], len(full_text)]), strict=True):
        item.text = full_text[start:end] if fits else f" {item.text}"


def _fill_in_times(words: Sequence[TimedText]) -> None:
    """Share the time between two known moments among the words there, by their length."""
    if not words:
        raise malformed("the transcript has no words")
    times = np.array([(word.start, word.end) for word in words]).ravel()
    known = ~np.isnan(times)
    if not known.any():
        raise malformed("the transcript has no times")
    spoken = np.cumsum([(0.01, len(word.text) + 1) for word in words]) * _SECONDS_PER_LETTER
    # Before the first known moment and after the last, speech goes on at its usual pace.
    times = spoken + np.interp(spoken, spoken[known], (times - spoken)[known])
    starts, ends = times.clip(0).reshape(-1, 2).T
    if np.median(ends - starts) > _LONGEST_USUAL_WORD_SECONDS:
        raise malformed("the transcript's times seem to be milliseconds; they must be seconds")
    starts = np.maximum.accumulate(starts)
    for word, start, end in zip(words, starts.tolist(), ends.tolist(), strict=True):
        word.start, word.end = start, max(start, end)
