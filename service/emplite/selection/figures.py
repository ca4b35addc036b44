"""Find figures: a number with its unit, a price, a date, a time, a range or a code."""

import re
from collections.abc import Iterator, Sequence

from emplite.model.scored import ScoredWord
from emplite.selection.lexicon import (
    ARTICLES,
    DAYS,
    FIGURE_LINKS,
    FUNCTION_WORDS,
    MONTHS,
    NUMBER_LABELS,
    NUMBER_WORDS,
    PERIODS,
    UNITS,
    has_tag,
)

_DIGIT = re.compile("[0-9]")
_BARE_NUMBER = re.compile("[0-9][0-9.,]*")
_COUNT = re.compile(r"(?!(?:19|20)[0-9][0-9]$)[0-9][^a-z:$€£]*|[0-9]+(?:st|nd|rd|th|k|m|x)")
_INNER_MARKS = frozenset({"", ")", "-", "--", "/", "×"})


def find_figures(words: Sequence[ScoredWord], sentence: range) -> Iterator[range]:
    stop = sentence.start
    for index in sentence:
        word = words[index]
        if index < stop or not _is_number(word):
            continue
        earlier, stop = stop, index + 1
        while more := _continuation(words[stop - 1 : min(stop + 3, sentence.stop)]):
            stop += more
        first = index - (index > earlier and _labels(words[index - 1], word, stop - index))
        if stop - first > 1 or word.key not in NUMBER_WORDS:
            yield range(first, stop)


def is_bare_number(word: ScoredWord) -> bool:
    return _BARE_NUMBER.fullmatch(word.key) is not None


def _is_number(word: ScoredWord) -> bool:
    key = word.key
    return word.selectable and (key in NUMBER_WORDS if key.isalpha() else bool(_DIGIT.search(key)))


def _labels(before: ScoredWord, number: ScoredWord, size: int) -> bool:
    """Whether the word before a number says what it numbers: "May 3", "No. 1", "gate 12"."""
    if not number.key[0].isdigit():
        return False
    if before.key in NUMBER_LABELS:
        return before.punctuation in ("", ".")
    if before.punctuation:
        return False
    names_a_thing = has_tag(before, "NN") and not has_tag(before, "NNS") and size == 1
    return before.key in MONTHS or (names_a_thing and is_bare_number(number))


def _continuation(words: Sequence[ScoredWord]) -> int:
    """How many words after the first, which ends a figure so far, belong to that figure."""
    last, *rest = words
    if not rest:
        return 0
    numeric = _is_number(last)
    if numeric and last.punctuation in _INNER_MARKS and _is_number(rest[0]):
        return 1  # "1.5 million", "(555) 010"
    ahead = []
    for before, word in zip(words, rest, strict=False):
        if before.punctuation or not word.selectable:
            break
        ahead.append(word)
    match [word.key for word in ahead]:
        case [link, period, *_] if (link == "per" or link in ARTICLES - {"the"}) and (
            period in PERIODS
        ):
            return 2  # "$15 a month"
        case ["out", "of", _] if numeric and _is_number(ahead[2]):
            return 3
        case [link, _, *_] if link in FIGURE_LINKS and _is_number(ahead[1]):
            counts = is_bare_number(last) and is_bare_number(ahead[1])
            return 2 if counts or (link == "to" and (numeric or last.key in UNITS)) else 0
        case [unit, *_] if numeric and (unit in UNITS or unit in MONTHS):
            return 1
        case [_, unit, *_] if numeric and _describes(ahead[0]) and unit in PERIODS:
            return 2  # "3 business days"
        case [_, *_] if _COUNT.fullmatch(last.key) and _describes(ahead[0]):
            if has_tag(ahead[0], "NN"):
                return 1  # "40 countries"
            return 2 if len(ahead) > 1 and has_tag(ahead[1], "NN") else 0  # "5 easy steps"
    return 0


def _describes(word: ScoredWord) -> bool:
    return has_tag(word, "NN", "JJ") and word.key not in DAYS and word.key not in FUNCTION_WORDS
