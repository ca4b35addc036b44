"""Find names, by their capitals where those mean something, and by their tags and joins."""

from collections.abc import Iterator, Mapping, Sequence

from emplite.model.scored import ScoredWord
from emplite.selection.figures import is_bare_number
from emplite.selection.lexicon import DAYS, FILLERS, FUNCTION_WORDS, NAME_LINKS, NEGATIONS, has_tag

_LIKELY_JOIN = 0.2
"""Enough for two words that look like parts of a name."""

_NO, _PERHAPS, _SURELY = range(3)
_PROPER_TAGS = ("NNP", "NNPS")
_NEVER_NAMES = FUNCTION_WORDS | NEGATIONS | FILLERS
_SECOND_LINKS = NAME_LINKS | {"the"}


def find_names(words: Sequence[ScoredWord], sentence: range) -> Iterator[range]:
    looks = _looks(words, sentence)
    stop = sentence.start
    for first in looks:
        if first < stop:
            continue
        stop = first + 1
        while stop < sentence.stop and (more := _continuation(words, looks, stop - 1, sentence)):
            stop += more
        if stop - first > 1 or looks[first] == _SURELY:
            yield range(first, stop)


def _looks(words: Sequence[ScoredWord], sentence: range) -> dict[int, int]:
    """The words that look like part of a name, and how much."""
    looks = {}
    capitals_tell = None
    for index in sentence:
        word = words[index]
        is_proper = word.tag in _PROPER_TAGS or not word.known
        if (word.form == word.key and not is_proper) or not _is_content(word):
            continue
        has_capital = word.form != word.form.lower()
        if has_capital and not is_proper and index > sentence.start and capitals_tell is None:
            # In a headline every content word has a capital, which then says little.
            capitals_tell = any(words[i].form.islower() and _is_content(words[i]) for i in sentence)
        if has_capital and (is_proper or capitals_tell):
            looks[index] = _SURELY
        elif (is_proper and word.key.isalpha()) or (
            has_capital and not _opens(word, index, sentence)
        ):
            looks[index] = _PERHAPS
    return looks


def _opens(word: ScoredWord, index: int, sentence: range) -> bool:
    return index == sentence.start and has_tag(word, "VB")


def _is_content(word: ScoredWord) -> bool:
    return word.selectable and word.key not in _NEVER_NAMES


def _continuation(
    words: Sequence[ScoredWord], looks: Mapping[int, int], last: int, sentence: range
) -> int:
    """How many words after `last`, which ends a name so far, belong to that name."""
    word, following, look = words[last], words[last + 1], looks.get(last, _SURELY)
    if word.punctuation not in ("", "&", "."):  # within a sentence, a full stop ends an initial
        return 0
    joined = not has_tag(word, "VB") if word.join is None else word.join >= _LIKELY_JOIN
    if following.key in NAME_LINKS and not following.punctuation:  # "Bank of America"
        size = 3 if last + 3 < sentence.stop and words[last + 2].key in _SECOND_LINKS else 2
        if looks.get(last + size, _NO) >= look and (look == _SURELY or joined):
            return size
    if last + 1 in looks:
        return int(joined or (look == looks[last + 1] == _SURELY and following.key not in DAYS))
    return int(look == _SURELY and joined and is_bare_number(following))  # "iPhone 16"
