"""Each speech service's JSON as items: words, parts of words, or else whole segments."""

import math
import re
from collections.abc import Iterator
from typing import Any

from emplite.documents.errors import NoTranscriptError, malformed
from emplite.documents.subtitles.words import Word

LONGEST_USUAL_WORD_SECONDS = 20
_Object = dict[str, Any]
_MAX_TIME = 1e9
_LEEWAY_SECONDS = 0.2
# Whisper's special tokens, and what no text holds. The surrogates that stand for bytes stay.
_NOT_TEXT = re.compile(r"\[_[A-Z]+_\d*\]|<\|[^|<>]*\|>|\[\*\]|[\0-\x08\ud800-\udc7f\udd00-\udfff]")
_TEXT = ("punctuated_word", "word", "text", "content", "transcript")
_START = ("start", "start_time", "startTime", "start_offset", "startOffset")
_END = ("end", "end_time", "endTime", "end_offset", "endOffset")
_RESULT_END = ("result_end_time", "resultEndTime", "result_end_offset", "resultEndOffset")
_SPEAKER = ("speaker", "speaker_tag", "speakerTag", "speaker_label", "speakerLabel")
_CHANNEL = ("channel", "channel_label", "channel_tag", "channelTag")


def read_items(root: Any) -> Iterator[Word]:
    """An item that starts with a space starts a word. Some of Whisper's variants have none."""
    root = {"segments": root} if isinstance(root, list) else _object(root)
    results = _object(root.get("response", root)).get("results")
    if isinstance(results, list):
        return _google(_objects({"results": results}, "results"))
    if isinstance(results, dict):
        return _deepgram(results) if "channels" in results else _amazon(results)
    if root.keys() & {"audio_duration", "audio_url", "status"}:
        times = map(_times, _objects(root, "words")[:100])
        if any(end - start > LONGEST_USUAL_WORD_SECONDS for start, end in times):
            return _assembly_ai(root)  # its times are milliseconds
    if root.keys() & {"words", "segments", "transcription", "chunks"}:
        return _whisper(root)
    known = "Whisper, AssemblyAI, Deepgram, Amazon Transcribe or Google"
    raise NoTranscriptError(f"the JSON is no transcript of {known}", "malformed_document")


def _whisper(root: _Object) -> Iterator[Word]:
    key = next((key for key in ("words", "segments", "chunks") if root.get(key)), "transcription")
    for segment in _objects(root, key):
        parts = _objects(segment, "tokens" if key == "transcription" else "words")
        items = [item for part in parts or [segment] if (item := _item(part, segment)).text]
        start, end = _times(segment)
        times = [t for item in items for t in (item.start, item.end) if not math.isnan(t)]
        first, last = min(times, default=start), max(times, default=end)
        # With --vad, whisper.cpp times its tokens as if the silences had been cut out.
        if key == "transcription" and max(start - first, last - end) > _LEEWAY_SECONDS:
            scale = (end - start) / (last - first) if last > first else math.nan
            for item in items:
                item.start, item.end = (start + (t - first) * scale for t in (item.start, item.end))
                item.is_estimate = not 0.8 < scale < 1.25  # a silence lies somewhere inside
        yield from _between(items, start, end)


def _assembly_ai(root: _Object) -> Iterator[Word]:
    for entry in _objects(root, "words"):
        word = _item(entry, space=" ")
        word.start, word.end = word.start / 1000, word.end / 1000
        yield word


def _deepgram(results: _Object) -> Iterator[Word]:
    for number, channel in enumerate(_objects(results, "channels")):
        for entry in _objects(_best(channel), "words"):
            yield _item(entry, {"channel": number}, " ")


def _amazon(results: _Object) -> Iterator[Word]:
    # Older jobs name the speakers only in a list of their own.
    turns = _objects(_object(results.get("speaker_labels")), "segments")
    speakers = {_times(entry): turn for turn in turns for entry in _objects(turn, "items")}
    for channel in _objects(_object(results.get("channel_labels")), "channels") or [results]:
        for entry in _objects(channel, "items"):
            space = "" if entry.get("type") == "punctuation" else " "
            yield _item(entry | _best(entry), speakers.get(_times(entry), channel), space)


def _google(results: list[_Object]) -> Iterator[Word]:
    # With speakers, the last result has all the words again, from the start of the audio.
    if timed := [result for result in results if _objects(_best(result), "words")]:
        first, last = ([_item(word) for word in _best(timed[i])["words"]] for i in (0, -1))
        is_again = all(a.text == b.text for a, b in zip(first, last, strict=False))
        if is_again and last[0].speaker and not last[0].start > max(0, first[0].start):
            results = timed[-1:]
    ends: dict[str, float] = {}
    for result in results:
        best, channel = _best(result), str(_first(result, _CHANNEL))
        entries = _objects(best, "words") or ([best] if best.get("transcript") else [])
        start, ends[channel] = ends.get(channel, 0), _time(_first(result, _RESULT_END))
        items = [_item(entry, result, " ") for entry in entries]
        is_timed = ends[channel] > 0 or any(item.end > 0 for item in items)
        yield from _between(items, start if is_timed else math.nan, ends[channel])


def _item(entry: _Object, parent: _Object | None = None, space: str = "") -> Word:
    if not isinstance(text := _first(entry, _TEXT), str):
        raise malformed("each item of the transcript must have a string as its `word` or `text`")
    speaker, channel = (
        str(_first(entry, keys, _first(parent or {}, keys, ""))) for keys in (_SPEAKER, _CHANNEL)
    )
    return Word(space + _NOT_TEXT.sub("", text), *_times(entry), speaker, channel)


def _between(items: list[Word], start: float, end: float) -> list[Word]:
    if items and math.isnan(items[0].start):
        items[0].start = start
    if items and math.isnan(items[-1].end):
        items[-1].end = end
    return items


def _times(entry: _Object) -> tuple[float, float]:
    if isinstance(offsets := entry.get("offsets"), dict):  # whisper.cpp
        return _time(offsets.get("from")) / 1000, _time(offsets.get("to")) / 1000
    if isinstance(pair := entry.get("timestamp"), list) and len(pair) == 2:  # Transformers
        return _time(pair[0]), _time(pair[1])
    return _time(_first(entry, _START)), _time(_first(entry, _END))


def _time(value: Any) -> float:
    """Google writes 1.5 s as "1.500s", or as seconds and nanoseconds."""
    try:
        if isinstance(value, dict):
            value = float(value.get("seconds", 0)) + float(value.get("nanos", 0)) / 1e9
        time = math.nan if value is None else float(str(value).removesuffix("s"))
    except (TypeError, ValueError, OverflowError):
        time = math.inf
    if time > _MAX_TIME:
        raise malformed("each time in the transcript must be a number of seconds")
    return time if time >= 0 else math.nan


def _best(parent: _Object) -> _Object:
    return next(iter(_objects(parent, "alternatives")), {})


def _first(entry: _Object, keys: tuple[str, ...], default: object = None) -> Any:
    return next((entry[key] for key in keys if entry.get(key) is not None), default)


def _object(value: object) -> _Object:
    return value if isinstance(value, dict) else {}


def _objects(parent: _Object, key: str) -> list[_Object]:
    entries = parent.get(key) or []
    if not isinstance(entries, list) or not all(isinstance(entry, dict) for entry in entries):
        raise malformed(f"the transcript's `{key}` must be a list of objects")
    return entries
