"""Give each cue its best phrase."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence

from emplite.model.scored import ScoredText
from emplite.options import Options
from emplite.selection import Mark, select
from emplite.selection.lexicon import FILLERS, FUNCTION_WORDS


def mark_every_cue(
    marks: Sequence[Mark], scored: ScoredText, options: Options, cues: Iterable[tuple[int, int]]
) -> list[Mark]:
    """`marks`, and one more for each cue that has none. A cue is two offsets in `scored.text`."""
    best = options.model_copy(update={"top_m": 1, "density": None, "unit": "phrase"})
    starts = [word.start for word in scored.words]
    result = list(marks)
    for start, end in cues:
        words = scored.words[bisect_left(starts, start) : bisect_left(starts, end)]
        is_bare = not any(mark.start < end and start < mark.end for mark in marks)
        if is_bare and any(word.key not in FUNCTION_WORDS | FILLERS for word in words):
            result += select(ScoredText(scored.text, words, [range(len(words))], []), best).marks
    return sorted(result, key=lambda mark: mark.start)
