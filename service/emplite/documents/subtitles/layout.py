"""Cut speech into cues and lines. Each fault of a cue has a cost, and the cheapest layout wins."""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Generator, Iterator, Sequence
from itertools import accumulate, pairwise

from emplite.documents.options import DocumentOptions
from emplite.documents.segment import SENTENCE_BREAK
from emplite.documents.subtitles.cues import HIDDEN
from emplite.documents.subtitles.speech import LONG_PAUSE_SECONDS
from emplite.documents.subtitles.words import Caption, Word, by_track
from emplite.model.scorer import Scorer
from emplite.options import Options
from emplite.selection import find_phrases
from emplite.selection.lexicon import FUNCTION_WORDS

_LINE_CHARS = 42
_WORDS_AT_ONCE = 200
_PAUSE_SECONDS = 0.7
_FLASH_SECONDS, _READABLE_SECONDS, _MOST_SECONDS = 0.25, 0.8, 7.0
_BRIDGED_SECONDS = 0.3  # a shorter gap between cues would show as a flicker

# Costs, where one more cue costs 1.
_LONE_WORD, _FLASH_OR_STALL, _EXTRA_WORD, _ONLY_FUNCTION_WORDS = 60, 30, 18, 3
_ACROSS_SENTENCES, _ACROSS_PAUSE, _ACROSS_COMMA = 25, 15, 5
_CUT_TERM, _CUT_NAME_OR_FIGURE, _CUT_PHRASE = 200, 20, 4
# A cut before or after a word of this Penn Treebank tag. Conjunctions and prepositions lead.
_CUT_BEFORE = {"CC": 1, "WDT": 1, "WP": 1, "WRB": 1, "IN": 1.5, "TO": 1.5, "DT": 2, "RP": 5}
_CUT_AFTER = {"DT": 5, "PRP$": 5, "CC": 4, "IN": 2.5, "TO": 2.5, "WDT": 2, "JJ": 1, "MD": 1}


def lay_out(
    words: Sequence[Word], options: DocumentOptions, scorer: Scorer
) -> Generator[float, None, list[Caption]]:
    """Yield the share that is done, and return the captions in order of time."""
    captions: list[Caption] = []
    done = 0
    for track in by_track(words):
        reached = 0.0
        for stretch in _stretches(track):
            for caption in _Stretch(stretch, options, scorer).cheapest():
                start = max(caption.start, reached)
                caption.lines[0][0].is_estimate |= start - caption.start > 1
                reached = start + _FLASH_SECONDS
                captions.append(Caption(start, max(caption.end, reached), caption.lines))
            yield (done := done + len(stretch)) / len(words)
    captions.sort(key=lambda caption: caption.start)
    return list(_lingering(captions))[::-1]


def _stretches(words: Sequence[Word]) -> Iterator[Sequence[Word]]:
    """As much as is scored at once. It ends with a sentence, or failing that at a pause."""
    first = 0
    for index, (word, following) in enumerate(pairwise(words), 1):
        ends_sentence = word.text[-1] in ".?!" and word.text.islower() and following.text.istitle()
        pauses = following.start - word.end >= _PAUSE_SECONDS
        is_full = index - first >= _WORDS_AT_ONCE * (1 if ends_sentence else 2 if pauses else 4)
        if is_full and index + 9 < len(words):
            yield words[first:index]
            first = index
    yield words[first:]


def _lingering(captions: Sequence[Caption]) -> Iterator[Caption]:
    """From the last to the first, each staying long enough to be read where there is room."""
    next_start = math.inf
    next_starts: dict[str, float] = {}
    for start, end, lines in reversed(captions):
        wanted, track = max(end, start + _READABLE_SECONDS), lines[0][0].track
        if next_start - wanted < _BRIDGED_SECONDS:
            wanted = max(end, next_start)
        yield Caption(start, min(wanted, next_starts.get(track, math.inf)), lines)
        next_start = next_starts[track] = start


class _Stretch:
    def __init__(self, words: Sequence[Word], options: DocumentOptions, scorer: Scorer) -> None:
        self._words, self._most_words = words, options.cue_words
        # Each of these has an entry for the place before each word.
        self._chars = [0, *accumulate(len(word.text) + 1 for word in words)]
        self._counts = [0, *accumulate(any(map(str.isalnum, word.text)) for word in words)]
        self._strong = [0, *accumulate(map(_can_stand_alone, words))]
        self._cuts, self._joins = [0.0] * len(words), [0.0] * len(words)
        self._weigh_gaps(options, scorer)

    def cheapest(self) -> list[Caption]:
        words = self._words
        # For the words before each place: the cost, where the last cue starts, and its second line.
        best = [(0.0, 0, 0)]
        for stop in range(1, len(words) + 1):
            way = (math.inf, 0, 0)
            for cost, first in self._cues(stop):
                if (cost := cost + best[first][0]) < way[0]:
                    extra, line = min(self._line_breaks(first, stop), default=(math.inf, 0))
                    way = min(way, (cost + extra, first, line))
            best.append(way)
        captions, stop = [], len(words)
        while stop:
            _, first, line = best[stop]
            lines = [words[first:line], words[line:stop]] if line else [words[first:stop]]
            captions.append(Caption(words[first].start, words[stop - 1].end, lines))
            stop = first
        return captions[::-1]

    def _cues(self, stop: int) -> Iterator[tuple[float, int]]:
        """Each cue that could end at `stop`: its cost and its first word."""
        words, most, joins = self._words, self._most_words, 0.0
        gone = words[stop].start if stop < len(words) else math.inf
        for first in reversed(range(max(0, stop - 50), stop)):
            chars = self._chars[stop] - self._chars[first] - 1
            count = self._counts[stop] - self._counts[first]
            fullness = count / most if most else chars / (2 * _LINE_CHARS + 1)
            cost = joins + _EXTRA_WORD * max(0, count - (most or count))
            if first < stop - 1 and (cost > 2 * _LONE_WORD or (not most and fullness > 1)):
                return
            cost += 1 + 2 * (1 - min(fullness, 1)) ** 2 + self._cuts[first]
            seconds, spoken = gone - words[first].start, words[stop - 1].end - words[first].start
            cost += 4 * max(0, 0.5 - seconds)
            cost += _FLASH_OR_STALL * (seconds < _FLASH_SECONDS or spoken > _MOST_SECONDS)
            if self._strong[stop] == self._strong[first] and (most != 1 or not count):
                cost += _LONE_WORD if count <= 1 else _ONLY_FUNCTION_WORDS
            yield cost, first
            joins += self._joins[first]

    def _line_breaks(self, first: int, stop: int) -> Iterator[tuple[float, int]]:
        """A line break costs less than a new cue, and more if the lines are uneven."""
        start, end = self._chars[first], self._chars[stop]
        if first == stop - 1 or self._most_words or end - start - 1 <= _LINE_CHARS:
            yield 0, 0
            return
        earliest = bisect_left(self._chars, end - _LINE_CHARS - 1)
        for index in range(earliest, bisect_right(self._chars, start + _LINE_CHARS + 1)):
            unevenness = abs(start + end - 2 * self._chars[index]) / _LINE_CHARS
            yield 0.8 * max(0, self._cuts[index]) + unevenness, index

    def _weigh_gaps(self, options: DocumentOptions, scorer: Scorer) -> None:
        """What it costs to cut before each word, and to run on into it."""
        words, cuts, joins = self._words, self._cuts, self._joins
        pieces = [
            word.mask.replace(HIDDEN, " ")
            + (SENTENCE_BREAK if following.start - word.end >= LONG_PAUSE_SECONDS else " ")
            for word, following in pairwise([*words, words[-1]])
        ]
        [scored] = scorer.score(["".join(pieces)])
        ends = list(accumulate(map(len, pieces)))
        owners = [bisect_right(ends, word.start) for word in scored.words]
        tags = {owner: word.tag or "" for owner, word in zip(owners, scored.words, strict=True)}
        sentence_starts = {owners[sentence.start] for sentence in scored.sentences}
        for index, (last, word) in enumerate(pairwise(words), 1):
            tag_before, tag = tags.get(index - 1, ""), tags.get(index, "")
            pause, has_letters = word.start - last.end, any(map(str.isalnum, word.text))
            if word.speaker != last.speaker:
                joins[index] = math.inf
            elif last.mask.strip(HIDDEN) == "" and not any(map(str.isalnum, last.text)):
                cuts[index] = _CUT_NAME_OR_FIGURE  # the dash that starts a turn
            elif index in sentence_starts and last.mask.strip(HIDDEN):
                joins[index] = _ACROSS_SENTENCES
            elif not has_letters and word.text != "&":
                cuts[index] = _CUT_NAME_OR_FIGURE
            elif not last.text[-1].isalnum() and last.text[-1] not in "%.&":
                cuts[index], joins[index] = -0.5, _ACROSS_COMMA * bool(self._most_words)
            else:
                cuts[index] = _CUT_BEFORE.get(tag, 2.5) + _CUT_AFTER.get(tag_before, 0)
                cuts[index] += 2.5 * (tag_before == "PRP" and tag.startswith(("VB", "MD")))
            joins[index] += last.is_estimate and not word.is_estimate  # the author's own cut
            cuts[index] -= min(1, max(0, pause) / _PAUSE_SECONDS)
            joins[index] += _ACROSS_PAUSE + pause if pause >= _PAUSE_SECONDS else 0
        terms = Options(unit="word", always=options.always, keep_together=options.keep_together)
        for kind in (Options(unit="phrase"), terms):
            for phrase in find_phrases(scored, kind):
                for index in range(owners[phrase.first] + 1, owners[phrase.stop - 1] + 1):
                    initials = words[index - 1].text[0] + words[index].text[0]
                    is_tied = initials == initials.upper() or tags.get(index - 1) == "CD"
                    cost = _CUT_NAME_OR_FIGURE if is_tied else _CUT_PHRASE
                    cuts[index] += _CUT_TERM if kind is terms else cost


def _can_stand_alone(word: Word) -> bool:
    """A function word cannot, unless it is a question or a cry: "What?"."""
    key = word.text.lower().replace("’", "'").strip("\"'“”‘.,;:…-–—()")
    return any(map(str.isalnum, key)) and key not in FUNCTION_WORDS
