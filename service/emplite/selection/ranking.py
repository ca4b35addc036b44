"""Put phrases in order of merit. The sorts are stable, so a tie goes to the earlier phrase."""

from collections.abc import Iterable, Sequence

from emplite.model.scored import ScoredWord
from emplite.options import Options
from emplite.selection.phrase import Phrase

LAST_RESORT, ORDINARY, PREFERRED, REQUIRED = range(4)

# Readers seldom marked figures and names, but they are what a skimmer looks for.
_FIGURE_BONUS, _NAME_BONUS = 0.25, 0.08
_NEXT_CHOICE_WEIGHT = 0.8
_LEAST_MERIT = 0.15
STRESSED_FROM = 0.6
_LEAST_WORDS_AROUND_STRESS = 4


def by_probability(phrases: Iterable[Phrase], options: Options) -> list[Phrase]:
    return sorted(phrases, key=lambda p: (claim(p, options), p.probability), reverse=True)


def for_a_skimmer(phrases: Iterable[Phrase], options: Options) -> list[Phrase]:
    """By merit, but a sentence's later choices count for less, so that the choices spread."""
    ranked = sorted(phrases, key=merit, reverse=True)
    merits = {}
    shares: dict[range, float] = {}
    for phrase in ranked:
        # Readers divide their marks among a sentence's words, so short sentences score high.
        size = len(phrase.sentence)
        share = shares.get(phrase.sentence, size / (size + 1))
        shares[phrase.sentence] = share * _NEXT_CHOICE_WEIGHT
        merits[phrase] = claim(phrase, options), merit(phrase) * share
    return sorted(ranked, key=merits.__getitem__, reverse=True)


def without_repeats(
    ranked: Iterable[Phrase], recent: Iterable[Phrase], words: Sequence[ScoredWord]
) -> list[Phrase]:
    """The same words stand out once, and not again straight afterwards."""

    def spelling(phrase: Phrase) -> str:
        return " ".join([word.key for word in words[phrase.first : phrase.stop]])

    seen = set(map(spelling, recent))
    fresh = []
    for phrase in ranked:
        if (spelt := spelling(phrase)) not in seen or phrase.is_required:
            fresh.append(phrase)
            seen.add(spelt)
    return fresh


def is_worth_marking(phrase: Phrase) -> bool:
    """Function words are only where most readers would stress them, as "you" can be."""
    if phrase.is_weak:
        has_context = len(phrase.sentence) >= _LEAST_WORDS_AROUND_STRESS
        return has_context and phrase.probability >= STRESSED_FROM
    return merit(phrase) >= _LEAST_MERIT


def merit(phrase: Phrase) -> float:
    if phrase.is_figure:
        return phrase.probability + _FIGURE_BONUS
    return phrase.probability + (_NAME_BONUS if phrase.is_name else 0)


def claim(phrase: Phrase, options: Options) -> int:
    """What puts a phrase before others, whatever their probabilities."""
    if phrase.is_required:
        return REQUIRED
    preferred = options.prefer
    if (phrase.is_figure and "figures" in preferred) or (phrase.is_name and "names" in preferred):
        return PREFERRED
    return LAST_RESORT if phrase.is_weak and not is_worth_marking(phrase) else ORDINARY
