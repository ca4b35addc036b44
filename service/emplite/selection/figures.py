"""Find figures: a number with its unit, a price, a date, a time, a range or a code."""

import re
from collections.abc import Iterator, Sequence

from emplite.model.scored import ScoredWord
from emplite.selection.lexicon import DAYS, FUNCTION_WORDS, MONTHS, NUMBER_WORDS, UNITS, has_tag
from emplite.text.placeholders import UNKNOWN_VALUE

_NUMBERS = NUMBER_WORDS | {UNKNOWN_VALUE}
_DIGIT = re.compile("[0-9]")
_YEAR = re.compile("(?:19|20)[0-9][0-9]")
# A number that can count things ("40 countries"), which a year, a price or a time cannot.
_COUNT = re.compile(rf"(?!{_YEAR.pattern}$)[0-9][^a-z:$€£]*")
_MARKS_WITHIN = frozenset({"", ")", "-", "--", "/", "×", "°"})


def find_figures(words: Sequence[ScoredWord], sentence: range) -> Iterator[range]:
    stop = sentence.start
    for index in sentence:
        if index < stop or not _is_number(word := words[index]):
            continue
        before = words[index - 1]
        is_label = before.key in MONTHS or (before.key, before.punctuation) == ("no", ".")
        is_labelled = is_label and before.punctuation in ("", ".") and "0" <= word.key[0] <= "9"
        first, stop = index - (is_labelled and index > stop), index + 1
        while more := _continuation(words[stop - 1], words[stop : min(stop + 3, sentence.stop)]):
            stop += more
        is_date = words[first].key in MONTHS or words[stop - 1].key in MONTHS
        stop += is_date and stop < sentence.stop and _YEAR.fullmatch(words[stop].key) is not None
        if stop - first > 1 or not word.key.isalpha():
            yield range(first, stop)


def _is_number(word: ScoredWord) -> bool:
    return word.key in _NUMBERS if word.key.isalpha() else _DIGIT.search(word.key) is not None


def _continuation(last: ScoredWord, ahead: Sequence[ScoredWord]) -> int:
    """How many of the words ahead belong to the figure that so far ends with `last`."""
    if not ahead or last.punctuation not in _MARKS_WITHIN:
        return 0
    numeric, key = _is_number(last), ahead[0].key
    if numeric and (_is_number(ahead[0]) or key in UNITS or key in MONTHS):
        return 1  # "1.5 million", "(555) 010", "$9/month"
    is_content = key not in FUNCTION_WORDS and key not in DAYS and not last.punctuation
    if len(ahead) > 1 and not (last.punctuation or ahead[0].punctuation):
        if key == "to" and (numeric or last.key in UNITS) and _is_number(ahead[1]):
            return 2  # "9 am to 5 pm"
        if (key, ahead[1].key) == ("out", "of") and numeric and _is_number(ahead[-1]):
            return 3
        is_ratio = key in ("for", "in", "of") and last.key.isdigit() and ahead[1].key.isdigit()
        if is_ratio and ahead[-1].key not in UNITS:
            return 2  # "2 for 1"
        if ahead[1].key in UNITS and (key in ("a", "an", "per") or (numeric and is_content)):
            return 2  # "$15 a month", "3 business days"
    return 1 if is_content and _COUNT.fullmatch(last.key) and has_tag(ahead[0], "NN") else 0
