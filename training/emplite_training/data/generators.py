"""Endless streams of made-up, in-domain lines for a teacher to label."""

import random
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from emplite.text.tokens import tokenize, tokenize_items
from emplite_training.data.corpus import LabelledText
from emplite_training.data.marked import MarkedText
from emplite_training.recipe_reading import RECIPES, read_toml

_SLOT = re.compile(r"\{(\w+)\}")
_OPEN_CLASSES = ("NN", "JJ", "VB", "CD")
_AUXILIARIES = frozenset(
    "is are was were be been am 's 're 'm 've do does did have has had".split()  # noqa: SIM905
)
_SWAP_CHANCE = 0.4
_CLAUSE_ENDS = frozenset({",", ".", ";", ":", "--", "!", "?"})


def patterns(rng: random.Random) -> Iterator[list[str]]:
    """Poster-like lines from the patterns in poster_lines.toml."""
    slots = {
        name: re.split(r"[|\n]", choices.strip())
        for name, choices in read_toml(RECIPES / "poster_lines.toml").items()
    }

    def expand(name: str) -> str:
        return _SLOT.sub(lambda slot: expand(slot[1]), rng.choice(slots[name]))

    while True:
        line = expand("line")
        words = line.split()
        match rng.randrange(4):
            case 0:
                words = [word[0].upper() + word[1:] for word in words]
            case 1:
                words = [word[0].upper() + word[1:] if len(word) > 3 else word for word in words]
            case 2:
                start = rng.randrange(len(words))
                stop = start + rng.choice([1, 1, 2, 3])
                words[start:stop] = [word.upper() for word in words[start:stop]]
        line = " ".join(words)
        ending = rng.choice(["", "", "", "", "!", "."]) if line[-1].isalnum() else ""
        yield tokenize(line[0].upper() + line[1:] + ending).tokens


def swaps(texts: Sequence[LabelledText], rng: random.Random) -> Iterator[list[str]]:
    """Labelled texts with some content words replaced by others of the same tag."""

    def swappable(item: str, tag: str | None) -> bool:
        return (tag or "").startswith(_OPEN_CLASSES) and item.lower() not in _AUXILIARIES

    by_tag = defaultdict(list)
    for row in (row for text in texts for row in text.rows if swappable(row.item, row.tag)):
        by_tag[row.tag].append(row.item)
    while True:
        items = [
            _cased_like(row.item, rng.choice(by_tag[row.tag]))
            if swappable(row.item, row.tag) and rng.random() < _SWAP_CHANCE
            else row.item
            for row in rng.choice(texts).rows
        ]
        yield tokenize_items(items).tokens


def splices(texts: Sequence[LabelledText | MarkedText], rng: random.Random) -> Iterator[list[str]]:
    """The start of one labelled text and the end of another, joined at a word that both have."""
    places = defaultdict(list)
    for text in texts:
        for index, token in enumerate(text.tokens[:-1]):
            places[token.lower()].append((text.tokens, index))
    while True:
        head = rng.choice(texts).tokens
        cut = rng.randrange(len(head))
        if head[cut] in _CLAUSE_ENDS and rng.random() < 0.5:
            yield list(head[:cut] or head)
        else:
            tail, start = rng.choice(places[head[cut].lower()] or [(head, cut)])
            yield [] if tail is head else [*head[: cut + 1], *tail[start + 1 :]]


def _cased_like(model: str, word: str) -> str:
    if model.isupper() and len(model) > 1:
        return word.upper()
    return word.capitalize() if model[0].isupper() else word.lower()
