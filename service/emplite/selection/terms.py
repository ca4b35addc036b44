"""Find the caller's own words and phrases in a text."""

import re
from collections.abc import Container
from functools import lru_cache
from itertools import accumulate, zip_longest

from emplite.model.features import token_key
from emplite.model.scored import ScoredText
from emplite.options import Options
from emplite.selection.lexicon import FUNCTION_WORDS
from emplite.text.folding import fold
from emplite.text.placeholders import placeholders
from emplite.text.tokens import tokenize

_EDGE = "(?!(?<=[a-z0-9])[a-z0-9])"

Match = tuple[int, range]  # an entry's index in the caller's list, and the words that it matches


@lru_cache(maxsize=8)  # the texts of a batch or a document share their lists
def _index(terms: tuple[str, ...]) -> tuple[dict[str, int], dict[str, set[int]], list[str]]:
    """Each spelling's entry, the spellings' lengths by their first word, and the bare entries."""
    entries = {spelt: entry for entry, term in enumerate(terms) for spelt in _spellings(term)}
    lengths: dict[str, set[int]] = {}
    for spelt in entries:
        lengths.setdefault(spelt.partition(" ")[0], set()).add(len(spelt))
    return entries, lengths, [token_key(fold(term)[0]).strip(" \n") for term in terms]


def find_terms(scored: ScoredText, options: Options) -> list[list[Match]]:
    """The matches of `always`, `never` and `keep_together`."""
    lists = options.always, options.never, options.keep_together
    if not any(lists):
        return [[], [], []]
    keys = [own_key(scored.text[word.start : word.end], word.key) for word in scored.words]
    pieces = [_piece(key, word.punctuation) for key, word in zip(keys, scored.words, strict=True)]
    spelt, starts = "".join(pieces), list(accumulate(map(len, pieces), initial=0))
    stops = {starts[index] + len(key): index + 1 for index, key in enumerate(keys) if key}
    return [
        [
            (entries[spelt[start : start + size]], range(first, stops[start + size]))
            for first, (start, key) in enumerate(zip(starts, keys, strict=False))
            for size in lengths.get(key, ())
            if key and start + size in stops and spelt[start : start + size] in entries
        ]
        for entries, lengths, _ in map(_index, lists)
    ]


def within_words(text: str, terms: tuple[str, ...], matched: Container[int]) -> list[int]:
    """The other entries that stand in the text, but as a symbol or a part of a link or compound."""
    spelt = token_key(fold(text)[0])
    return [
        entry
        for entry, term in enumerate(_index(terms)[2])
        if term and term in spelt and entry not in matched
        if re.search(f"{_EDGE}{re.escape(term)}{_EDGE}", spelt)
    ]


def _spellings(term: str) -> list[str]:
    """The term, and its possessive."""
    tokenized = tokenize(term)
    tokens, slots = tokenized.tokens, [slot for slot in tokenized.words if slot.first < slot.stop]
    spelling = key = ""
    for slot, following in zip_longest(slots, slots[1:]):
        key = "".join(map(token_key, tokens[slot.first : slot.stop]))
        marks = "".join(tokens[slot.stop : following.first]) if following else ""
        spelling += _piece(own_key(term[slot.start : slot.end], key), marks)
    spelling = spelling.rstrip(" ")
    return [spelling] if key in FUNCTION_WORDS else [spelling, spelling + "'s"]


def own_key(source: str, key: str) -> str:
    """A placeholder goes by its own spelling, and not by the value that the model read for it."""
    if key and (fields := placeholders(source)):
        return token_key(source[fields[0].start : fields[-1].end]).replace(" ", "")
    return "" if key == "," else key


def _piece(key: str, punctuation: str) -> str:
    """A word and the marks after it. Commas do not count."""
    return "".join([f"{part} " for part in (key, punctuation.replace(",", "")) if part])
