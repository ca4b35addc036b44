"""Find short lists, whose items are treated alike."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from emplite.model.scored import ScoredText, ScoredWord
from emplite.selection.lexicon import DETERMINERS, FUNCTION_WORDS, LIST_LINKS, OPEN_ENDS, has_tag

_MOST_ITEMS = 8
_MOST_LINES = 6
_MOST_ITEM_WORDS = 3
_LINK_MARKS = frozenset({"&", "+", "/", ",&"})
_MARKS = _LINK_MARKS | {",", ";", "|", "•", "·"}


class _Part(NamedTuple):
    """A stretch of a sentence between commas or links."""

    words: range
    is_linked: bool
    """A link such as "and" stands before it."""


def find_lists(words: Sequence[ScoredWord], sentence: range) -> Iterator[list[range]]:
    """The items of each list in a sentence: "red, green and blue", "tea or coffee"."""
    parts = _parts(words, sentence)
    first = 0
    while first < len(parts) - 1:
        last = first + 1
        while last + 1 < len(parts) and _is_item(words, parts[last]):
            if parts[last].is_linked and not parts[last + 1].is_linked:
                break
            last += 1
        # The first and last items run on into the sentence; those between stand alone.
        head = _item_at_end(words, parts[first])
        inner = [part.words for part in parts[first + 1 : last]]
        is_linked = parts[last].is_linked
        ends_well = is_linked or _is_item(words, parts[last])
        tail = _item_at_start(words, parts[last]) if ends_well else None
        items = [item for item in (head, *inner, tail) if item]
        is_pair = len(items) == 2 and is_linked and _are_alike(words, *items)
        if is_pair or 2 < len(items) <= _MOST_ITEMS:
            yield items
        first = last


def find_listed_lines(scored: ScoredText) -> Iterator[list[range]]:
    """The lines of each short list that has bullets or numbers."""
    for listed, sentences in groupby(scored.sentences, key=lambda s: _has_bullet(scored, s)):
        lines = list(sentences)
        if listed and 1 < len(lines) <= _MOST_LINES:
            yield lines


def _has_bullet(scored: ScoredText, sentence: range) -> bool:
    """Whether it starts a line, after a mark or a number and a space."""
    words = scored.words
    first = next((words[index] for index in sentence if words[index].selectable), None)
    if first is None:
        return False
    start = words[sentence.start - 1].end if sentence.start else 0
    *earlier, lead = scored.text[start : first.start + 1].splitlines() or [""]
    starts_line = bool(earlier) or sentence.start == 0
    return starts_line and len(lead.split()) > 1


def _parts(words: Sequence[ScoredWord], sentence: range) -> list[_Part]:
    parts = []
    start, is_linked = sentence.start, False
    for index in sentence:
        word = words[index]
        if word.key in LIST_LINKS:
            if start < index:
                parts.append(_Part(range(start, index), is_linked))
            start, is_linked = index + 1, True
        elif word.punctuation in _MARKS:
            parts.append(_Part(range(start, index + 1), is_linked))
            start, is_linked = index + 1, word.punctuation in _LINK_MARKS
    if parts and start < sentence.stop:
        parts.append(_Part(range(start, sentence.stop), is_linked))
    return parts


def _is_item(words: Sequence[ScoredWord], part: _Part) -> bool:
    keys = [words[index].key for index in part.words if words[index].key not in DETERMINERS]
    return 0 < len(keys) <= _MOST_ITEM_WORDS and FUNCTION_WORDS.isdisjoint((keys[0], keys[-1]))


def _item_at_end(words: Sequence[ScoredWord], part: _Part) -> range | None:
    return None if words[part.words[-1]].key in FUNCTION_WORDS else part.words[-1:]


def _item_at_start(words: Sequence[ScoredWord], part: _Part) -> range | None:
    """Its first content word, with the noun that this describes: "a [hat]", "[cold beer]"."""
    end = part.words.stop
    first = next((index for index in part.words if words[index].key not in DETERMINERS), end)
    if first == end - 1 and words[first].key in OPEN_ENDS:  # "and more" is no item
        return None
    stop = first
    while stop < min(end, first + _MOST_ITEM_WORDS) and words[stop].key not in FUNCTION_WORDS:
        stop += 1
        if words[stop - 1].punctuation or not has_tag(words[stop - 1], "JJ", "CD", "VBN"):
            break
    return range(first, stop) or None


def _are_alike(words: Sequence[ScoredWord], one: range, other: range) -> bool:
    """Whether they are of one word class, unlike in "work hard and dream big"."""
    word_class = (words[one[-1]].tag or "")[:2]
    return any(has_tag(words[index], word_class) for index in other)
