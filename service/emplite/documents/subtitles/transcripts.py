"""Read timed words from a speech recogniser's JSON."""

import json
import math
import re
from collections.abc import Generator, Sequence
from dataclasses import replace
from itertools import pairwise
from statistics import median
from typing import Any

from emplite.documents.errors import malformed, too_large
from emplite.documents.limits import DocumentLimits
from emplite.documents.subtitles.cues import mask_transcript
from emplite.documents.subtitles.services import LONGEST_USUAL_WORD_SECONDS, read_items
from emplite.documents.subtitles.words import Word, by_track, check_size, fill_in_times

_BYTES_PER_VALUE = 8
_LONGEST_STEP_BACK_SECONDS = 10
_LONGEST_GAP_IN_TEXT = 40


def escape_split_letters(content: bytes) -> bytes:
    """whisper.cpp can split a letter's bytes between tokens, so its file is not valid UTF-8."""
    if b'"transcription"' not in content:
        return content
    return content.decode(errors="surrogateescape").encode(errors="backslashreplace")


def read_transcript(source: str, limits: DocumentLimits) -> Generator[float, None, list[Word]]:
    """Yield no progress to speak of, and return the words, each with both of its times."""
    root = _parse(source, max(750_000, limits.max_document_text_bytes // _BYTES_PER_VALUE))
    del source
    items = []
    for item in read_items(root):
        items.append(item)
        yield 0.0
    full_text = root.get("text") if isinstance(root, dict) else None
    del root
    # Whisper puts a space before each word, so an item with none continues the word before it.
    if 3 * sum(item.text[0].isspace() for item in items) < len(items):
        _add_spaces(items, full_text if isinstance(full_text, str) else "")
    words = yield from _words(items, limits)
    if not words:
        raise malformed("the transcript has no words")
    words[0].is_estimate |= 2 * sum(math.isnan(word.start) for word in words) > len(words)
    # The two channels of a stereo mix say the same.
    tracks = {" ".join(word.text for word in track): track for track in by_track(words)}
    for text, track in tracks.items():
        fill_in_times(track)
        _put_in_order(track)
        masks, position = mask_transcript(text), 0
        for word in track:
            word.mask = masks[position : position + len(word.text)]
            position += len(word.text) + 1
        yield 0.0
    if median(word.end - word.start for word in track) > LONGEST_USUAL_WORD_SECONDS:
        raise malformed("the transcript's times seem to be milliseconds; they must be seconds")
    return [word for track in tracks.values() for word in track]


def _parse(source: str, most_values: int) -> Any:
    if source.count(",") + 2 * (source.count("{") + source.count("[")) > most_values:
        raise too_large(f"the transcript is over the limit of about {most_values:,} JSON values")
    try:
        return json.loads(source)  # unlike orjson, it takes the NaN that WhisperX writes
    except json.JSONDecodeError as error:
        cause = error.msg.removesuffix(" at").removesuffix(" starting")
        raise malformed(f"line {error.lineno}: the file is not valid JSON: {cause}") from None
    except (RecursionError, ValueError):
        raise malformed("the JSON is nested too deeply, or has an endless number") from None


def _add_spaces(items: Sequence[Word], full_text: str) -> None:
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


def _words(items: Sequence[Word], limits: DocumentLimits) -> Generator[float, None, list[Word]]:
    """Join the items that are parts of a word, and split those that hold several."""
    words: list[Word] = []
    continues = False
    for item in items:
        for index, match in enumerate(re.finditer(r"\S+", item.text)):
            if continues and not match.start():
                words[-1].text += match[0]
            else:
                start = math.nan if index else item.start
                words.append(replace(item, text=match[0], start=start, end=math.nan))
            check_size(len(words), words[-1], limits)
        if item.text.strip() and not math.isnan(item.end):
            words[-1].end = item.end
        continues = not item.text[-1].isspace() if item.text else continues
        yield 0.0
    for word in words:
        word.text = word.text.encode(errors="surrogateescape").decode(errors="replace")
    return [word for word in words if word.text != "[BLANK_AUDIO]"]  # whisper.cpp's silence


def _put_in_order(words: Sequence[Word]) -> None:
    reached = 0.0
    for word in words:
        word.is_estimate |= reached - word.start > 1
        if reached - word.start > _LONGEST_STEP_BACK_SECONDS:
            # Whisper's next window may start anywhere in the last one, so no offset is safe.
            raise malformed(
                f"the transcript's times go back from {reached:.1f} s to {word.start:.1f} s; if it "
                "is from Transformers, upgrade that, or give its pipeline chunk_length_s=30"
            )
        reached = word.start = max(reached, word.start)
        word.end = max(word.start, word.end)
