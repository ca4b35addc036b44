"""Turn tokens into the network's inputs. docs/on-device.md specifies the same rules."""

import unicodedata
import zlib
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
_CACHED_TOKENS = 12_000
_LONGEST_CACHED_TOKEN = 32
_ROW_WIDTH = 4 + CHARACTERS_PER_TOKEN

Inputs = dict[str, NDArray[np.int32]]


class TokenFeatures(NamedTuple):
    key: str
    known: bool
    row: bytes
    """32-bit integers: word id, case id, checksums of the stem and the key, character ids."""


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
        short = max(map(len, tokens), default=0) <= _LONGEST_CACHED_TOKEN
        return list(map(self._cached if short else self._describe, tokens))

    def _describe(self, token: str) -> TokenFeatures:
        key = token_key(token)
        word_id = self._word_ids.get(key, UNKNOWN)
        checksums = zlib.crc32(key[:_STEM_LETTERS].encode()), zlib.crc32(key.encode())
        row = array("I", [word_id, case_id(token), *checksums, *character_ids(key)])
        return TokenFeatures(key, word_id != UNKNOWN, row.tobytes())


def network_inputs(
    texts: Sequence[Sequence[TokenFeatures]], tags: Sequence[Sequence[str]]
) -> Inputs:
    """Pad a batch of texts to the longest of them."""
    lengths = np.array([len(text) for text in texts], np.int32)
    present = np.arange(lengths.max()) < lengths[:, None]
    rows = b"".join([token.row for text in texts for token in text])
    table = np.zeros((*present.shape, _ROW_WIDTH), np.int32)
    table[present] = np.frombuffer(rows, np.int32).reshape(-1, _ROW_WIDTH)
    word_ids, case_ids, stems, keys = table[:, :, :4].transpose(2, 0, 1).copy()
    tag_ids = np.zeros_like(word_ids)
    tag_ids[present] = [TAG_IDS[tag] for text in tags for tag in text]
    # In a text written all in one style, case singles out no word; so the styles score alike.
    case_ids *= ((case_ids != NO_CASE) & (case_ids != case_ids.max(1)[:, None])).any(1)[:, None]
    return {
        "word_ids": word_ids,
        "character_ids": table[:, :, 4:].copy(),
        "case_ids": case_ids,
        "repeat_ids": _repeat_ids(stems, keys),
        "tag_ids": tag_ids,
        "lengths": lengths,
    }


def _repeat_ids(stems: NDArray[np.int32], keys: NDArray[np.int32]) -> NDArray[np.int32]:
    """3 × before + after, where each is 2 for the same key, 1 for the same stem, or else 0."""
    # Texts go on the last axis, so that each NumPy loop runs over the whole batch.
    stems, keys = stems.T.copy(), keys.T.copy()
    echoes = np.add(stems[:, None] == stems, keys[:, None] == keys, dtype=np.int8)
    echoes *= np.tri(len(stems), k=-1, dtype=np.int8)[:, :, None]
    ids: NDArray[np.int32] = (3 * echoes.max(1) + echoes.max(0)).T.astype(np.int32, order="C")
    return ids
