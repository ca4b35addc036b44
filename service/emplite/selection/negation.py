"""Find what each negation bears on, so that a skimmer does not read the opposite."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from emplite.model.scored import ScoredText, ScoredWord
from emplite.selection import lexicon
from emplite.selection.lexicon import CLAUSE_STARTS, FUNCTION_WORDS, NEGATIONS, PRONOUNS

_CLAUSE_MARK = re.compile("[-,;()|]")
_VERB_NEGATION = re.compile("(not|n'?t|never)$")


class Negation(NamedTuple):
    place: int
    core: range
    """The negating word with the first word that it bears on: "do not drink"."""
    scope: range
    """The words that would mislead without it."""


def find_negations(scored: ScoredText, lists: Sequence[Sequence[range]]) -> Iterator[Negation]:
    words, keys = scored.words, [word.key for word in scored.words] + [""]
    if NEGATIONS.isdisjoint(keys) and lexicon.NEGATIONS_BEFORE_TO.isdisjoint(keys):
        return
    # After these words a comma parts a list's items, and no clauses.
    in_list = {index for items in lists for index in range(items[0].start, items[-1].start)}
    for sentence in scored.sentences:  # "Do not sit on the wall, climb the gate or pick the fruit"
        last_or = max([i for i in sentence if keys[i] in ("or", "nor")], default=0)
        in_list.update(range(sentence.start, last_or))
    places = [
        index
        for index, (key, following) in enumerate(pairwise(keys))
        if (key in NEGATIONS and not (words[index].punctuation == "." and following.isdigit()))
        or (key in lexicon.NEGATIONS_BEFORE_TO and following == "to")
    ]
    starts = {sentence.start for sentence in scored.sentences}

    def gap(index: int) -> str:
        """What stands before this word."""
        before, word = words[index - 1], words[index]
        if ":" in before.punctuation:
            return "colon"
        if index not in starts:
            is_comma = _CLAUSE_MARK.search(before.punctuation) and index - 1 not in in_list
            return "comma" if is_comma else "space"
        between = scored.text[before.end : word.start]
        is_bare = between.isspace() and word.form
        if not before.punctuation and (before.key in NEGATIONS or not is_bare):
            return "colon"  # as good as one: a list follows, or the negation stands alone
        return "end" if len(f"{between}.".splitlines()) != 2 else "line" if is_bare else "item"

    stop = 0
    # A scope takes in the next negation, which then answers for what follows.
    for place, last in pairwise([*places, len(words) - 1]):
        key, following, first = keys[place], keys[place + 1], place
        # A negated verb turns its subject around too: "Smoking is not allowed".
        has_subject = _VERB_NEGATION.search(key) or following in ("to", "longer")
        while has_subject and first > stop and keys[first] not in PRONOUNS:
            gaps = ("space", "colon", "line") if first == place else ("space",)
            if gap(first) not in gaps or keys[first - 1] in CLAUSE_STARTS:
                break
            first -= 1
        stop = _scope_stop(words, place, last, gap)
        has_do = keys[place - 1] in ("do", "does", "did") and gap(place) == "space"
        end = place + 1 + (following in ("to", "longer"))
        for index in range(place + 1, min(place + 4, stop)):
            if words[index - 1].punctuation or index in starts or not words[index].selectable:
                break
            if keys[index] not in FUNCTION_WORDS:
                end = index + 1
                break
        yield Negation(place, range(place - has_do, end), range(first, stop))


def _scope_stop(
    words: Sequence[ScoredWord], place: int, last: int, gap: Callable[[int], str]
) -> int:
    """The end of the clause, or on a poster the end of the next line.

    A negation that still waits for its word, or has a colon after it, goes on through commas
    and a list's lines: "Do not, on any account, open it", but not "No, we are open".
    """
    word, follows_auxiliary = words[place], place and words[place - 1].key in lexicon.AUXILIARIES
    waits = word.key not in ("no", "not") or follows_auxiliary or not word.punctuation
    is_open, lines = False, 0
    for index in range(place + 1, last + 1):
        before, key = gap(index), words[index].key
        is_open = is_open or before == "colon" or (waits and before != "space")
        lines += before == "line"
        is_new_clause = before in ("comma", "item") or lines > 1 or key in CLAUSE_STARTS
        if before == "end" or (is_new_clause and not is_open):
            return index
        waits = waits and (key in FUNCTION_WORDS or not key)
    return last + 1
