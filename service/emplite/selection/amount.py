"""Decide how many of the phrases to take."""

from collections.abc import Sequence
from itertools import groupby, islice

from emplite.model.scored import ScoredText
from emplite.options import Options
from emplite.selection.companions import negations_first, predicates_first, with_companions
from emplite.selection.phrase import Phrase
from emplite.selection.ranking import (
    LAST_RESORT,
    ORDINARY,
    by_probability,
    claim,
    for_a_skimmer,
    is_worth_marking,
    merit,
    without_repeats,
)

# The automatic share is the first for a text's opening words, and the second for the rest.
_SHORT_SHARE, _LONG_SHARE = 0.25, 0.15
_SHORT_WORDS = 16
_STRETCH_WORDS = 20
_LEAST_STRETCH_BUDGET = 3
_LEAST_BUDGET_OWED = 2
_LEAST_MERIT_BESIDE_BEST = 0.75
_RECENT_PHRASES = 3
_MOST_WORDS_PER_SENTENCE = 4


def take_count(phrases: Sequence[Phrase], options: Options) -> list[Phrase]:
    """The best `top_m` words or phrases, or with no `top_m` all of them."""
    ranked = by_probability(phrases, options)
    if not options.selects_phrases:
        return _take_words(ranked, options.top_m) if options.top_m else ranked
    required = [phrase for phrase in ranked if phrase.is_required]
    usable = [phrase for phrase in ranked if claim(phrase, options) > LAST_RESORT] or ranked[:1]
    ordered = list(dict.fromkeys(required + negations_first(usable)))
    return ordered[: options.top_m and max(options.top_m, len(required))]


def take_words_by_sentence(words: Sequence[Phrase], options: Options) -> list[Phrase]:
    """A quarter of each sentence's words, rounded, from one to four."""
    taken = []
    for _, group in groupby(words, key=lambda word: word.sentence):
        ranked = by_probability(group, options)
        quarter = int(sum(map(_size, ranked)) * _SHORT_SHARE + 0.5)
        taken += _take_words(ranked, min(max(quarter, 1), _MOST_WORDS_PER_SENTENCE))
    return taken


def take_share(
    scored: ScoredText, phrases: Sequence[Phrase], options: Options, *, may_be_empty: bool
) -> list[Phrase]:
    """About `density` of the words, or the automatic share, a stretch of the text at a time."""
    size = len(scored.words)
    budget = size * (options.density or _LONG_SHARE)
    candidates = phrases
    if not options.density:
        candidates = [p for p in phrases if is_worth_marking(p) or claim(p, options) > ORDINARY]
        budget += min(size, _SHORT_WORDS) * (_SHORT_SHARE - _LONG_SHARE)
        if not may_be_empty:
            candidates = candidates or by_probability(phrases, options)[:1]
    stretches = max(1, int(min(budget / _LEAST_STRETCH_BUDGET, size / _STRETCH_WORDS) + 0.5))
    taken: dict[Phrase, None] = {}
    spent = 0
    for number, stretch in groupby(candidates, key=lambda p: p.first * stretches // size):
        allowed = budget * (number + 1) / stretches
        # A stretch gets its best phrase whatever that costs, so that none is left bare.
        is_owed = not may_be_empty or budget >= _LEAST_BUDGET_OWED
        ranked = for_a_skimmer(stretch, options)
        if not options.density:
            if len(scored.sentences) > 1 or stretches > 1:
                recent = islice(reversed(taken), _RECENT_PHRASES)
                ranked = without_repeats(ranked, recent, scored.words) or ranked
            ranked = _near_the_best(ranked, options)
            # What earlier stretches left unspent would crowd this one.
            allowed = min(allowed, spent + budget / stretches + 1)
        for phrase in predicates_first(ranked):
            if phrase in taken:
                is_owed = False
                continue
            group = with_companions(phrase, taken)
            cost = sum(map(_size, group))
            # The caller's share is rounded to the nearest phrase; the automatic one is a ceiling.
            fits = spent + (cost / 2 if options.density else cost) <= allowed
            if fits or is_owed or phrase.is_required:
                taken |= dict.fromkeys(group)
                spent += cost
                is_owed = False
            else:
                break
    return list(taken)


def _near_the_best(ranked: Sequence[Phrase], options: Options) -> list[Phrase]:
    """A phrase far below the best one would only dilute it."""
    best = next((merit(p) for p in ranked if claim(p, options) <= ORDINARY), 0.0)
    least = best * _LEAST_MERIT_BESIDE_BEST
    return [p for p in ranked if merit(p) >= least or claim(p, options) > ORDINARY]


def _take_words(ranked: Sequence[Phrase], count: int) -> list[Phrase]:
    taken = []
    for phrase in ranked:
        if phrase.is_required or _size(phrase) <= count:
            taken.append(phrase)
            count -= _size(phrase)
    return taken


def _size(phrase: Phrase) -> int:
    return phrase.stop - phrase.first
