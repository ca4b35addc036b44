"""Choose the words to emphasise."""

from emplite.model.scored import ScoredText
from emplite.options import Options

_WORDS_PER_CHOICE = 4
_MAX_PER_SENTENCE = 4


def choose_words(scored: ScoredText, options: Options) -> list[int]:
    """Word indices, best first; the sorts are stable, so a tie goes to the earlier word."""
    words = scored.words
    probability = [word.probability for word in words].__getitem__
    candidates = []
    for sentence in scored.sentences:
        usable = [index for index in sentence if words[index].selectable]
        if options.threshold is not None:
            usable = [index for index in usable if probability(index) >= options.threshold]
        elif options.top_m is None:
            usable = sorted(usable, key=probability, reverse=True)[: _quota(len(usable))]
        candidates += usable
    return sorted(candidates, key=probability, reverse=True)[: options.top_m]


def _quota(words: int) -> int:
    return min(_MAX_PER_SENTENCE, max(1, (words + _WORDS_PER_CHOICE // 2) // _WORDS_PER_CHOICE))
