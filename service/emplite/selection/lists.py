"""Find short lists, whose items are treated alike."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from emplite.model.scored import ScoredText, ScoredWord
from emplite.selection.lexicon import DETERMINERS, FUNCTION_WORDS, LIST_LINKS, has_tag

_MOST_ITEMS = 8
_MOST_LINES = 6
_MOST_ITEM_WORDS = 3
_LINK_MARKS = frozenset({"&", "+", "/", ",&"})
_SEPARATORS = frozenset({",", ";", "|", "•", "·"})


def find_lists(words: Sequence[ScoredWord], sentence: range) -> Iterator[list[range]]:
    """The items of each list in a sentence: "red, green and blue", "tea or coffee"."""
    parts = list(_parts(words, sentence))
    first = 0
    while first < len(parts) - 1:
        # The first and last items run on into the sentence; those between stand alone.
        last = first + 1
        while not parts[last][1] and last + 1 < len(parts) and _is_item(words, parts[last][0]):
            last += 1
        inner = [part for part, _ in parts[first + 1 : last]]
        head, tail = _item_at_end(words, parts[first][0]), _item_at_start(words, parts[last][0])
        linked = parts[last][1]
        if not linked and not _is_item(words, parts[last][0]):
            tail = range(0)
        items = [item for item in (head, *inner, tail) if item]
        if len(items) == 2:
            is_list = linked and not inner and _are_alike(words, head, tail)
        else:
            is_list = 2 < len(items) <= _MOST_ITEMS
        if is_list:
            yield items
        first = last


def find_listed_lines(scored: ScoredText) -> Iterator[list[range]]:
    """The lines of each short list that has bullets or numbers."""
    for listed, sentences in groupby(scored.sentences, key=lambda s: _has_bullet(scored, s)):
        lines = list(sentences)
        if listed and 1 < len(lines) <= _MOST_LINES:
            yield lines


def _has_bullet(scored: ScoredText, sentence: range) -> bool:
    """Whether its line has something other than a word before it, and then a space."""
    words = scored.words
    first = next((words[index] for index in sentence if words[index].selectable), None)
    if first is None:
        return False
    start = words[sentence.start - 1].end if sentence.start else 0
    *earlier, lead = f"{scored.text[start : first.start]}.".splitlines()
    return (bool(earlier) or not start) and lead[-2:-1].isspace() and lead.strip() != "."


def _parts(words: Sequence[ScoredWord], sentence: range) -> Iterator[tuple[range, bool]]:
    """The stretches between commas and links, each with whether a link such as "and" leads it."""
    start, linked = sentence.start, False
    for index in sentence:
        word = words[index]
        if word.key in LIST_LINKS:
            if start < index:
                yield range(start, index), linked
            start, linked = index + 1, True
        elif word.punctuation in _SEPARATORS or word.punctuation in _LINK_MARKS:
            yield range(start, index + 1), linked
            start, linked = index + 1, word.punctuation in _LINK_MARKS
    if start < sentence.stop:
        yield range(start, sentence.stop), linked


def _is_item(words: Sequence[ScoredWord], part: range) -> bool:
    content = [index for index in part if words[index].key not in DETERMINERS]
    if not 0 < len(content) <= _MOST_ITEM_WORDS:
        return False
    return not any(words[index].key in FUNCTION_WORDS for index in (content[0], content[-1]))


def _item_at_end(words: Sequence[ScoredWord], part: range) -> range:
    return range(0) if words[part[-1]].key in FUNCTION_WORDS else part[-1:]


def _item_at_start(words: Sequence[ScoredWord], part: range) -> range:
    for index in part:
        if words[index].key not in DETERMINERS:
            break
    stop = index
    while stop < min(part.stop, index + _MOST_ITEM_WORDS) and words[stop].key not in FUNCTION_WORDS:
        stop += 1
        if words[stop - 1].punctuation or not has_tag(words[stop - 1], "JJ", "CD", "VBN"):
            break
    return range(index, stop)


def _are_alike(words: Sequence[ScoredWord], one: range, other: range) -> bool:
    return _word_class(words[one[-1]]) in {_word_class(words[index]) for index in other}


def _word_class(word: ScoredWord) -> str:
    return (word.tag or "")[:2]
