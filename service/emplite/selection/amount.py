"""Decide how many of the phrases to take."""

from collections.abc import Sequence
from itertools import groupby

from emplite.model.scored import ScoredText
from emplite.options import Options
from emplite.selection.companions import Companions
from emplite.selection.phrases import Phrase
from emplite.selection.ranking import rank, rank_for_a_skimmer

_SHORT_SHARE, _LONG_SHARE = 0.25, 0.15
_SHORT_WORDS = 16
_BUDGET_PER_STRETCH = 4
_LEAST_PROBABILITY = 0.25
_FIT = 0.8
_MOST_WORDS_PER_SENTENCE = 4


def take_count(scored: ScoredText, phrases: Sequence[Phrase], options: Options) -> list[Phrase]:
    """The best `top_m` phrases, or all. A negation goes before the phrases that it bears on."""
    ranked = rank(phrases, options)
    if not options.selects_phrases:
        return _take_words(ranked, options.top_m or len(scored.words))
    negations = Companions(scored, phrases).negation
    taken = dict.fromkeys(phrase for phrase in ranked if phrase.is_required)
    required = len(taken)
    for phrase in ranked:
        if not (phrase.is_weak and taken):
            taken |= dict.fromkeys([negations.get(phrase, phrase), phrase])
    return list(taken)[: options.top_m and max(options.top_m, required)]


def take_words_by_sentence(
    scored: ScoredText, words: Sequence[Phrase], options: Options
) -> list[Phrase]:
    """A quarter of each sentence's words, rounded, from one to four."""
    number_at = [number for number, sentence in enumerate(scored.sentences) for _ in sentence]
    taken = []
    for _, group in groupby(words, key=lambda word: number_at[word.first]):
        ranked = rank(group, options)
        quarter = int(sum(map(_size, ranked)) * _SHORT_SHARE + 0.5)
        taken += _take_words(ranked, min(max(quarter, 1), _MOST_WORDS_PER_SENTENCE))
    return taken


def take_share(
    scored: ScoredText, phrases: Sequence[Phrase], options: Options, *, may_be_empty: bool
) -> list[Phrase]:
    """About `density` of the words, or the automatic share, a stretch of the text at a time."""
    size = len(scored.words)
    budget = size * (options.density or _LONG_SHARE)
    if not options.density and not may_be_empty:
        budget += min(size, _SHORT_WORDS) * (_SHORT_SHARE - _LONG_SHARE)
    stretches = max(1, round(budget / _BUDGET_PER_STRETCH))
    companions = Companions(scored, phrases if options.selects_phrases else ())
    taken: dict[Phrase, None] = {}
    spent = 0
    for number, stretch in groupby(phrases, key=lambda phrase: phrase.first * stretches // size):
        allowed = budget * (number + 1) / stretches
        for phrase in rank_for_a_skimmer(stretch, scored, options):
            if phrase in taken:
                continue
            group = [member for member in companions.group(phrase) if member not in taken]
            cost = sum(map(_size, group))
            if not phrase.is_required and (taken or may_be_empty):
                if not options.density and (
                    phrase.is_weak or phrase.probability < _LEAST_PROBABILITY
                ):
                    continue
                if spent + cost * _FIT > allowed:
                    break
            taken |= dict.fromkeys(group)
            spent += cost
    return list(taken)


def _take_words(ranked: Sequence[Phrase], count: int) -> list[Phrase]:
    taken = []
    for phrase in ranked:
        if phrase.is_required or _size(phrase) <= count:
            taken.append(phrase)
            count -= _size(phrase)
    return taken


def _size(phrase: Phrase) -> int:
    return phrase.stop - phrase.first
