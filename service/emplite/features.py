"""Turn tokens into the network's inputs. docs/on-device.md specifies the same rules."""

import unicodedata
from array import array
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

PADDING, UNKNOWN, FIRST_WORD_ID = 0, 1, 2
CHARACTERS_PER_TOKEN = 12
CHARACTER_IDS = 128
NO_CASE, LOWER, CAPITALISED, UPPER = range(4)
CASE_IDS = 4
REPEAT_IDS = 9
# Id 0 means that no tag is given. Bundles depend on this order.
TAGS = (
    "#", "$", "''", ",", "-LRB-", "-RRB-", ".", ":", "CC", "CD", "DT", "EX", "FW", "IN", "JJ",
    "JJR", "JJS", "LS", "MD", "NN", "NNP", "NNPS", "NNS", "PDT", "POS", "PRP", "PRP$", "RB", "RBR",
    "RBS", "RP", "SYM", "TO", "UH", "VB", "VBD", "VBG", "VBN", "VBP", "VBZ", "WDT", "WP", "WP$",
    "WRB", "``",
)  # fmt: skip
TAG_IDS = {tag: number for number, tag in enumerate(TAGS, start=1)}

_STEM_LETTERS = 4
_CACHED_TOKENS = 16_384
_LONGEST_CACHED_TOKEN = 32
_ROW_WIDTH = 1 + CHARACTERS_PER_TOKEN
_PADDING_ROW = bytes(4 * _ROW_WIDTH)

Inputs = dict[str, NDArray[np.int32]]


class TokenFeatures(NamedTuple):
    key: str
    stem: str
    known: bool
    case: int
    row: bytes
    """The word id and the character ids, as 32-bit integers."""


def token_key(token: str) -> str:
    """The token without letter case and accents, as the vocabulary and the tagger know it."""
    if token.isascii():
        return token.lower()
    letters = (unicodedata.normalize("NFD", letter) for letter in token.upper().casefold())
    return "".join(c for c in "".join(letters) if not unicodedata.combining(c)) or token


def case_id(token: str) -> int:
    # "I", "A", "'s" and "n't" look alike in several styles, so they tell nothing.
    if len(token) < 2 or not token[0].isalpha() or token.lower() == "n't":
        return NO_CASE
    if token[0].isupper():
        return UPPER if token.isupper() else CAPITALISED
    return LOWER if token[0].islower() else NO_CASE


def character_ids(key: str) -> list[int]:
    if len(key) > CHARACTERS_PER_TOKEN:
        key = key[: CHARACTERS_PER_TOKEN - 4] + key[-4:]
    ids = [code if code < CHARACTER_IDS else UNKNOWN for code in map(ord, key)]
    return ids + [PADDING] * (CHARACTERS_PER_TOKEN - len(ids))


def repeat_ids(keys: tuple[str, ...], stems: tuple[str, ...]) -> list[int]:
    """3 × before + after, where each is 2 for the same key, 1 for the same stem, or else 0."""
    ids = [0] * len(keys)
    if len(set(stems)) < len(stems):
        for index, stem in enumerate(stems):
            if stems.count(stem) > 1:
                before = (stem in stems[:index]) + (keys[index] in keys[:index])
                after = (stem in stems[index + 1 :]) + (keys[index] in keys[index + 1 :])
                ids[index] = 3 * before + after
    return ids


class Featurizer:
    def __init__(self, vocabulary: Sequence[str]) -> None:
        self._word_ids = {word: number for number, word in enumerate(vocabulary, FIRST_WORD_ID)}
        self._cached = lru_cache(_CACHED_TOKENS)(self._describe)

    def describe(self, tokens: Sequence[str]) -> list[TokenFeatures]:
        cached, fresh = self._cached, self._describe
        return [cached(t) if len(t) <= _LONGEST_CACHED_TOKEN else fresh(t) for t in tokens]

    def _describe(self, token: str) -> TokenFeatures:
        key, case = token_key(token), case_id(token)
        word_id = self._word_ids.get(key, UNKNOWN)
        row = array("i", [word_id, *character_ids(key)]).tobytes()
        return TokenFeatures(key, key[:_STEM_LETTERS], word_id != UNKNOWN, case, row)


def network_inputs(
    texts: Sequence[Sequence[TokenFeatures]], tags: Sequence[Sequence[str]]
) -> Inputs:
    """Pad a batch of texts to the longest of them."""
    lengths = [len(text) for text in texts]
    width = max(lengths)
    rows: list[bytes] = []
    case_ids: list[int] = []
    repeats: list[int] = []
    tag_ids: list[int] = []
    for text, text_tags in zip(texts, tags, strict=True):
        keys, stems, _, cases, text_rows = zip(*text, strict=True)
        padding = [PADDING] * (width - len(text))
        rows += (*text_rows, _PADDING_ROW * len(padding))
        # In a text written all in one style, case singles out no word; so the styles score alike.
        case_ids += (*cases, *padding) if len({NO_CASE, *cases}) > 2 else [NO_CASE] * width
        repeats += repeat_ids(keys, stems) + padding
        tag_ids += (*map(TAG_IDS.__getitem__, text_tags), *padding)
    shape = len(texts), width
    table = np.frombuffer(b"".join(rows), np.int32).reshape(*shape, _ROW_WIDTH)
    small = (
        np.frombuffer(bytes(case_ids + repeats + tag_ids), np.uint8)
        .astype(np.int32)
        .reshape(3, *shape)
    )
    return {
        "word_ids": table[:, :, 0].copy(),
        "character_ids": table[:, :, 1:].copy(),
        "case_ids": small[0],
        "repeat_ids": small[1],
        "tag_ids": small[2],
        "lengths": np.array(lengths, np.int32),
    }
