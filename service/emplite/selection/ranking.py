"""Put phrases in order of merit."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable

from emplite.model.scored import ScoredText
from emplite.options import Options
from emplite.selection.phrases import Phrase

_FIGURE_WEIGHT = 1.4
_NAME_WEIGHT = 1.0
_WEAK_WEIGHT = 0.7
_REPEAT_WEIGHT = 0.8
_SHORT = 1.0


def rank(phrases: Iterable[Phrase], options: Options) -> list[Phrase]:
    """Best first. The sort is stable, so a tie goes to the earlier phrase."""
    return sorted(phrases, key=lambda p: (_claim(p, options), p.probability), reverse=True)


def rank_for_a_skimmer(
    phrases: Iterable[Phrase], scored: ScoredText, options: Options
) -> list[Phrase]:
    """Best first, with figures favoured, and each sentence's second choice less than its first."""
    starts = [sentence.start for sentence in scored.sentences]
    better: Counter[int] = Counter()
    merits = {}
    for phrase in sorted(phrases, key=_weight, reverse=True):
        number = bisect_right(starts, phrase.first) - 1
        # Readers share their marks among a sentence's words, so short sentences score high.
        size = len(scored.sentences[number])
        weight = _weight(phrase) * size / (size + _SHORT) * _REPEAT_WEIGHT ** better[number]
        merits[phrase] = _claim(phrase, options), weight
        better[number] += 1
    return sorted(merits, key=merits.__getitem__, reverse=True)


def _weight(phrase: Phrase) -> float:
    if phrase.is_weak:
        return phrase.probability * _WEAK_WEIGHT
    return phrase.probability * (
        _FIGURE_WEIGHT if phrase.is_figure else _NAME_WEIGHT if phrase.is_name else 1
    )


def _claim(phrase: Phrase, options: Options) -> int:
    """What puts a phrase before others, whatever their probabilities."""
    if phrase.is_required:
        return 3
    preferred = options.prefer
    if (phrase.is_figure and "figures" in preferred) or (phrase.is_name and "names" in preferred):
        return 2
    return 0 if phrase.is_weak else 1
