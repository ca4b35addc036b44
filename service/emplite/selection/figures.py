"""Find figures: a number with its unit, a price, a date, a time, a range or a code."""

import re
from collections.abc import Iterator, Sequence

from emplite.model.scored import ScoredWord
from emplite.selection.lexicon import (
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
_YEAR = re.compile("(?:19|20)[0-9][0-9]")
# A number that can count things, which a year, a price or a time cannot.
_COUNT = re.compile(rf"(?!{_YEAR.pattern}$)[0-9][^a-z:$€£]*|[0-9]+(?:st|nd|rd|th|k|m|x)")
_MARKS_BETWEEN_NUMBERS = frozenset({"", ")", "-", "--", "/", "×"})
_MARKS_BEFORE_UNITS = frozenset({"/", "°"})
_LOOK_AHEAD = 3


def find_figures(words: Sequence[ScoredWord], sentence: range) -> Iterator[range]:
    stop = sentence.start
    for index in sentence:
        word = words[index]
        if word.key.isalpha() and word.key not in NUMBER_WORDS:  # most words
            continue
        if index < stop or not _is_number(word):
            continue
        earlier, stop = stop, index + 1
        # After a name, a number is more often a model's than a count: "Air Max 90 drops".
        may_count = not (index > sentence.start + 1 and _ends_name(words[index - 1]))
        while more := _continuation(
            words[stop - 1], words[stop : min(stop + _LOOK_AHEAD, sentence.stop)], may_count
        ):
            stop += more
        is_labelled = index > earlier and _labels(words[index - 1], word, alone=stop == index + 1)
        first = index - 1 if is_labelled else index
        if stop < sentence.stop and _takes_year(words[first:stop], words[stop]):
            stop += 1
        if stop - first > 1 or word.key not in NUMBER_WORDS:
            yield range(first, stop)


def is_bare_number(word: ScoredWord) -> bool:
    return _BARE_NUMBER.fullmatch(word.key) is not None


def _is_number(word: ScoredWord) -> bool:
    return word.selectable and (word.key in NUMBER_WORDS or _DIGIT.search(word.key) is not None)


def _ends_name(word: ScoredWord) -> bool:
    is_noun = word.tag in ("NN", "NNP")
    return is_noun and not word.punctuation and not word.form.islower()


def _labels(before: ScoredWord, number: ScoredWord, *, alone: bool) -> bool:
    """Whether the word before a number says what it numbers: "May 3", "No. 1", "gate 12"."""
    if not (before.selectable and _DIGIT.match(number.key)):
        return False
    if before.key in NUMBER_LABELS or before.key in MONTHS:
        return before.punctuation in ("", ".")
    is_thing = before.tag in ("NN", "NNP") and not before.punctuation
    return is_thing and alone and is_bare_number(number)


def _takes_year(figure: Sequence[ScoredWord], following: ScoredWord) -> bool:
    """As in "9 May 2027" and "May 9, 2027"."""
    is_next = figure[-1].punctuation in ("", ",") and _YEAR.fullmatch(following.key) is not None
    return is_next and any(word.key in MONTHS for word in figure)


def _continuation(last: ScoredWord, following: Sequence[ScoredWord], may_count: bool) -> int:
    """How many of the following words belong to the figure that so far ends with `last`."""
    if not following:
        return 0
    numeric = _is_number(last)
    if numeric and last.punctuation in _MARKS_BETWEEN_NUMBERS and _is_number(following[0]):
        return 1  # "1.5 million", "(555) 010"
    if last.punctuation in _MARKS_BEFORE_UNITS and following[0].key in UNITS:
        return 1  # "$9/month", "180 °C"
    ahead = []
    for before, word in zip([last, *following], following, strict=False):
        if before.punctuation or not word.selectable:
            break
        ahead.append(word)
    match [word.key for word in ahead]:
        case ["a" | "an" | "per", period, *_] if period in PERIODS:
            return 2  # "$15 a month"
        case [period, _, again] if period == again:
            return 0  # "34% year on year"
        case ["out", "of", _] if numeric and _is_number(ahead[2]):
            return 3
        case ["to", _, *_] if (numeric or last.key in UNITS) and _is_number(ahead[1]):
            return 2  # "9 am to 5 pm"
        case [link, _, *rest] if link in FIGURE_LINKS and UNITS.isdisjoint(rest):
            return 2 if is_bare_number(last) and _is_number(ahead[1]) else 0  # "2 for 1"
        case [unit, *_] if numeric and (unit in UNITS or unit in MONTHS):
            return 1
        case [kind, unit, *_] if numeric and unit in PERIODS and kind not in FUNCTION_WORDS:
            return 2  # "3 business days"
        case [_, *_] if may_count and _COUNT.fullmatch(last.key) and _describes(ahead[0]):
            if has_tag(ahead[0], "NN"):
                return 1  # "40 countries"
            return 2 if len(ahead) > 1 and has_tag(ahead[1], "NN") else 0  # "5 easy steps"
    return 0


def _describes(word: ScoredWord) -> bool:
    return has_tag(word, "NN", "JJ") and word.key not in DAYS and word.key not in FUNCTION_WORDS
