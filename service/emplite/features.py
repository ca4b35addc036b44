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
# Id 0 means that no tag is given. Bundles depend on this order.
TAGS = (
    "#", "$", "''", ",", "-LRB-", "-RRB-", ".", ":", "CC", "CD", "DT", "EX", "FW", "IN", "JJ",
    "JJR", "JJS", "LS", "MD", "NN", "NNP", "NNPS", "NNS", "PDT", "POS", "PRP", "PRP$", "RB", "RBR",
    "RBS", "RP", "SYM", "TO", "UH", "VB", "VBD", "VBG", "VBN", "VBP", "VBZ", "WDT", "WP", "WP$",
    "WRB", "``",
)  # fmt: skip
TAG_IDS = {tag: number for number, tag in enumerate(TAGS, start=1)}

_CACHED_TOKENS = 16_384
_LONGEST_CACHED_TOKEN = 32
_ROW_WIDTH = 2 + CHARACTERS_PER_TOKEN
_PADDING_ROW = bytes(4 * _ROW_WIDTH)

Inputs = dict[str, NDArray[np.int32]]


class TokenFeatures(NamedTuple):
    key: str
    known: bool
    case: int
    row: bytes
    """The word id, the case id and the character ids, as 32-bit integers."""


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
        row = array("i", [word_id, case, *character_ids(key)]).tobytes()
        return TokenFeatures(key, word_id != UNKNOWN, case, row)


def network_inputs(
    texts: Sequence[Sequence[TokenFeatures]], tags: Sequence[Sequence[str]]
) -> Inputs:
    """Pad a batch of texts to the longest of them."""
    lengths = [len(text) for text in texts]
    width = max(lengths)
    rows: list[bytes] = []
    tag_ids, one_style = [], []
    for index, (text, text_tags) in enumerate(zip(texts, tags, strict=True)):
        _, _, cases, text_rows = zip(*text, strict=True)
        rows += text_rows
        rows.append(_PADDING_ROW * (width - len(text)))
        tag_ids += [TAG_IDS[tag] for tag in text_tags] + [PADDING] * (width - len(text))
        if len({NO_CASE, *cases}) <= 2:
            one_style.append(index)
    table = np.frombuffer(b"".join(rows), np.int32).reshape(len(texts), width, _ROW_WIDTH)
    case_ids = table[:, :, 1].copy()
    # In a text written all in one style, case singles out no word; so the styles score alike.
    for index in one_style:
        case_ids[index] = NO_CASE
    return {
        "word_ids": table[:, :, 0].copy(),
        "character_ids": table[:, :, 2:].copy(),
        "case_ids": case_ids,
        "tag_ids": np.array(tag_ids, np.int32).reshape(len(texts), width),
        "lengths": np.array(lengths, np.int32),
    }
