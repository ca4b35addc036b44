"""Decide which of the phrases to take."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import accumulate, groupby

from emplite.model.scored import ScoredText
from emplite.options import Options
from emplite.selection.phrases import LEAST_LINE_WORDS, LIKELY, ORDINARY, WEAK, Phrase
from emplite.selection.spans import Taken, runs_on

_SHARE = 0.25
_WORTH_MARKING = 0.3  # the least probability of a sentence's best phrase
_WORTH_ADDING = 0.4  # that of a short sentence's, where its neighbour has a better one
_LEAST_BUDGET = 2  # in words: a share any smaller could not pay for a phrase


def ranked(phrases: Iterable[Phrase]) -> list[Phrase]:
    """Best first. The sort is stable, so a tie goes to the earlier phrase."""
    return sorted(phrases, key=lambda phrase: (phrase.priority, phrase.probability), reverse=True)


def take_words(words: Iterable[Phrase], count: int) -> Taken:
    taken: Taken = {}
    for phrase in ranked(words):
        if phrase.is_required or _size([phrase]) <= count:
            taken[phrase], count = "model", count - _size([phrase])
    return taken


def take_share(scored: ScoredText, phrases: Sequence[Phrase], options: Options) -> Taken:
    """The caller's share of the words. Or else each sentence's best, and more up to a quarter."""
    share, is_picky = options.density or _SHARE, options.selects_phrases and not options.density
    taken: Taken = {}
    budget = 0.0
    for some in _stretches(scored, phrases, share, pools=is_picky or bool(options.density)):
        budget = _size(some) * share + (budget if options.density else 0)
        is_first = not options.density
        for phrase in (p for p in ranked(some) if p not in taken):
            least = ORDINARY, _WORTH_MARKING if is_first else LIKELY
            if is_picky and (phrase.priority, phrase.probability) < least:
                break
            cost = _size(group := with_companions(phrase, taken))
            fits = is_first or budget >= (cost / 2 if options.density else cost - 0.5)
            if not (fits or phrase.is_required):
                break
            taken |= group
            budget -= cost
            is_first = is_first and phrase.is_required and bool(options.prefer)
    return _with_more_points(scored, phrases, taken) if is_picky and scored.sentences[1:] else taken


def _with_more_points(scored: ScoredText, phrases: Sequence[Phrase], taken: Taken) -> Taken:
    """Add the best of each sentence that was scored with others: "Upload failed. Try again"."""
    stops = [each.stop for each in scored.sentences if scored.words[each[-1]].join is not None]
    room = _size(phrases) / 2 - _size(taken)  # half of the words stay plain
    for _, sentence in groupby(phrases, lambda phrase: bisect_right(stops, phrase.first)):
        best = (some := ranked(sentence))[0]
        is_worth = (best.priority, best.probability) >= (ORDINARY, _WORTH_ADDING)
        cost = _size(group := with_companions(best, taken))
        if is_worth and cost <= room and taken.keys().isdisjoint(some):
            taken |= group
            room -= cost
    return taken


def take_spans(scored: ScoredText, phrases: Sequence[Phrase], count: int) -> Taken:
    """The best phrases that stand apart from each other, and leave some of their line plain."""
    words = scored.words
    breaks = [not runs_on(scored, index, in_phrase=True) for index in range(len(words) - 1)]
    lines = list(accumulate(breaks, initial=0))
    sizes = Counter(line for line, word in zip(lines, words, strict=False) if word.selectable)
    spare = {line: size - (size >= LEAST_LINE_WORDS) for line, size in sizes.items()}
    taken: Taken = {}
    tried: Taken = {}
    edges: set[int] = set()
    for best in (phrase for phrase in ranked(phrases) if phrase not in tried):
        tried |= (group := with_negations({best: "model"}, tried))
        for phrase, reason in reversed(group.items()):  # negations first
            ends = {phrase.first, phrase.stop}
            is_ready = all(n in taken or n is phrase for n in phrase.negations)
            touches = any(runs_on(scored, edge - 1) for edge in ends & edges)
            fits = count > 0 and not touches and _size([phrase]) <= spare[lines[phrase.first]]
            if not (best.is_required or (fits and is_ready and (best.priority or not taken))):
                continue
            taken[phrase], count = reason, count - (not touches)
            edges |= ends
            spare[lines[phrase.first]] -= _size([phrase])
    return taken


def cover(
    scored: ScoredText, phrases: Sequence[Phrase], parts: Iterable[range], taken: Taken
) -> None:
    """Add the best phrase of each part that has none, if possible one that lies wholly inside."""
    starts = [scored.words[phrase.first].start for phrase in phrases]
    ends = [scored.words[phrase.stop - 1].end for phrase in phrases]
    for part in parts:
        inside = phrases[bisect_left(starts, part.start) : bisect_right(ends, part.stop)]
        touching = phrases[bisect_right(ends, part.start) : bisect_left(starts, part.stop)]
        best = [phrase for phrase in ranked(inside) + ranked(touching) if phrase.priority > WEAK]
        if best and taken.keys().isdisjoint(touching):
            taken[best[0]] = "model"


def with_companions(phrase: Phrase, taken: Taken) -> Taken:
    """The phrase with its peers and their negations, but for those that are `taken`."""
    # A caller who requires one item of a list wants it to stand out from the others.
    peers: Taken = {p: "list" for p in phrase.peers if p not in taken and not phrase.is_required}
    return with_negations(peers | {phrase: "model"}, taken)


def with_negations(group: Taken, taken: Taken) -> Taken:
    waiting = list(group)
    for phrase in waiting:
        for negation in phrase.negations:
            if negation not in group and negation not in taken:
                group[negation] = "negation"
                waiting.append(negation)
    return group


def _stretches(
    scored: ScoredText, phrases: Sequence[Phrase], share: float, *, pools: bool
) -> list[Sequence[Phrase]]:
    """By sentence. A run-on one is cut up, and those too short to afford a phrase are pooled."""
    size, least, stops = len(scored.words), _LEAST_BUDGET / share, [0]
    if size < 2 * least and (pools or len(scored.sentences) == 1):
        return [phrases]
    for sentence in scored.sentences:
        parts = int(len(sentence) / (2 * least)) or 1
        for stop in (sentence.start + len(sentence) * (n + 1) // parts for n in range(parts)):
            if not pools or min(stop - stops[-1], size - stop) >= least:
                stops.append(stop)
    return [list(some) for _, some in groupby(phrases, lambda p: bisect_right(stops, p.first))]


def _size(phrases: Iterable[Phrase]) -> int:
    return sum([phrase.stop - phrase.first for phrase in phrases])
