"""Find lists and parallel clauses, whose items are treated alike."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, pairwise

from emplite.model.scored import ScoredText, ScoredWord
from emplite.selection.lexicon import DETERMINERS, FUNCTION_WORDS, LIST_LINKS, has_tag

MOST_ITEMS = 8
_MOST_ITEM_WORDS = 3
_MODIFIERS = "JJ", "CD", "VBN", "DT"
_LINK_MARKS = frozenset({"&", "+", "/", ",&"})
_MARKS = _LINK_MARKS | {",", ";", "|", "•", "·"}


def find_clauses(words: Sequence[ScoredWord], sentence: range) -> list[range]:
    """The stretches between commas, and between links such as "and"."""
    clauses, start = [], sentence.start
    for index in sentence:
        if (is_link := words[index].key in LIST_LINKS) or words[index].punctuation in _MARKS:
            clauses.append(range(start, index + (not is_link)))
            start = index + 1
    return [clause for clause in (*clauses, range(start, sentence.stop)) if clause]


def find_lists(words: Sequence[ScoredWord], clauses: Sequence[range]) -> Iterator[list[range]]:
    """The items of each list in a sentence: "red, green and blue", "tea or coffee"."""
    items: list[range] = []
    for before, clause in pairwise(clauses):
        # The first and last items run on into the sentence; those between stand alone.
        items = items or ([] if words[before[-1]].key in FUNCTION_WORDS else [before[-1:]])
        is_linked = before.stop < clause.start or words[before[-1]].punctuation in _LINK_MARKS
        rest = [index for index in clause if words[index].key not in DETERMINERS]
        keys = [words[index].key for index in rest]
        has_item = keys and keys[0] not in FUNCTION_WORDS and keys[-1] != "more"
        is_short = len(keys) <= _MOST_ITEM_WORDS and words[clause[-1]].key not in FUNCTION_WORDS
        if has_item and (is_linked or is_short):  # after a link, "beer" or "cold beer"
            item = rest[: 1 + (words[rest[0]].tag in _MODIFIERS)] if is_linked else rest
            items.append(range(item[0], item[-1] + 1))
        is_last = clause is clauses[-1] or (is_linked and words[clause.stop].key not in LIST_LINKS)
        if is_last or not (has_item and is_short):
            if len(items) > 2 or (len(items) == 2 and is_linked and _are_alike(words, *items)):
                yield items
            items = []


def find_parallels(words: Sequence[ScoredWord], clauses: Iterable[range]) -> list[list[range]]:
    """Clauses that have the same word beside a number: "dial 1 for this, 2 for that"."""
    alike: defaultdict[tuple[int, str], dict[range, None]] = defaultdict(dict)
    for clause in clauses:
        for index in clause:
            for side in (-1, 1) if words[index].key[-1:].isdigit() else ():
                beside = words[index + side].key if index + side in clause else ""
                alike[side, beside][clause] = None
    # That two clauses merely start or end with a number may be chance.
    return [list(items) for (_, key), items in alike.items() if len(items) > (1 if key else 2)]


def find_listed_lines(scored: ScoredText) -> list[list[range]]:
    """Runs of lines that start with a bullet or a number, and then a space."""
    words = scored.words

    def is_listed(line: range) -> bool:
        first = next((words[index] for index in line if words[index].form), words[line.start])
        start = words[line.start - 1].end if line.start else 0
        *earlier, lead = scored.text[start : first.start + 1].splitlines() or [""]
        return (bool(earlier) or line.start == 0) and len(lead.split()) > 1

    return [list(lines) for listed, lines in groupby(scored.sentences, is_listed) if listed]


def _are_alike(words: Sequence[ScoredWord], one: range, other: range) -> bool:
    """Whether they are of one word class, unlike in "work hard and dream big"."""
    word = words[one[-1]]
    return word.punctuation != "," and has_tag(words[other[-1]], (word.tag or "")[:2])
