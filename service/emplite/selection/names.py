"""Find names, by their capitals where those mean something, and by their tags and joins."""

from collections.abc import Iterator, Sequence

from emplite.model.scored import ScoredWord
from emplite.selection.figures import is_bare_number
from emplite.selection.lexicon import DAYS, FUNCTION_WORDS, NAME_LINKS, has_tag, is_negation

_LIKELY_JOIN = 0.2
"""Enough for two words that look like parts of a name."""

_NO, _PERHAPS, _SURELY = range(3)


def find_names(words: Sequence[ScoredWord], sentence: range) -> Iterator[range]:
    part = words[sentence.start : sentence.stop]
    looks = _looks(part)
    stop = 0
    for first, look in enumerate(looks):
        if first < stop or not look:
            continue
        stop = first + 1
        while more := _continuation(part, looks, stop - 1):
            stop += more
        if _SURELY in looks[first:stop] or (stop - first > 1 and any(looks[first + 1 : stop])):
            yield range(sentence.start + first, sentence.start + stop)


def _looks(words: Sequence[ScoredWord]) -> list[int]:
    """How much each word looks like part of a name."""
    content = [word.key not in FUNCTION_WORDS and word.selectable for word in words]
    # In a headline or in capitals every content word has a capital, which then says little.
    capitals_tell = any(
        is_content and w.form.islower() for w, is_content in zip(words, content, strict=True)
    )
    looks = []
    for index, word in enumerate(words):
        capital = word.form != word.form.lower()
        proper = word.tag in ("NNP", "NNPS") or (not word.known and word.key.isalpha())
        if not content[index] or not (capital or proper) or is_negation(word):
            looks.append(_NO)
        elif capital and (proper or (capitals_tell and index > 0)):
            looks.append(_SURELY)
        else:
            looks.append(_PERHAPS)
    return looks


def _continuation(words: Sequence[ScoredWord], looks: Sequence[int], last: int) -> int:
    """How many words after `last`, which ends a name so far, belong to that name."""
    if last + 1 == len(words):
        return 0
    word, following = words[last], words[last + 1]
    if word.punctuation not in ("", "&") and not (word.punctuation == "." and len(word.key) == 1):
        return 0
    joined = not has_tag(word, "VB") if word.join is None else word.join >= _LIKELY_JOIN
    if following.key in NAME_LINKS:  # "Bank of America"
        for size, other in enumerate(words[last + 2 : last + 4], start=2):
            if other.key != "the" and other.key not in NAME_LINKS:
                linked = not following.punctuation and looks[last + size] >= looks[last]
                if linked and (looks[last] == _SURELY or joined):
                    return size
                break
    if looks[last + 1]:
        sure = looks[last] == looks[last + 1] == _SURELY and following.key not in DAYS
        return int(sure or joined)
    # A model's number: "iPhone 16", "Galaxy S25".
    return int(looks[last] == _SURELY and is_bare_number(following) and joined)
