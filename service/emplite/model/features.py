"""Turn tokens into the network's inputs. docs/on-device.md specifies the same rules."""

import unicodedata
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

Inputs = dict[str, NDArray[np.int32]]


class TokenFeatures(NamedTuple):
    key: str
    stem: str
    known: bool
    word_id: int
    case_id: int
    character_ids: bytes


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
        short = max(map(len, tokens), default=0) <= _LONGEST_CACHED_TOKEN  # or the cache bloats
        return list(map(self._cached if short else self._describe, tokens))

    def _describe(self, token: str) -> TokenFeatures:
        key = token_key(token)
        word_id = self._word_ids.get(key, UNKNOWN)
        known, characters = word_id != UNKNOWN, bytes(character_ids(key))
        return TokenFeatures(key, key[:_STEM_LETTERS], known, word_id, case_id(token), characters)


def network_inputs(
    texts: Sequence[Sequence[TokenFeatures]], tags: Sequence[Sequence[str]]
) -> Inputs:
    """Pad a batch of texts, none of them empty, to the longest."""
    lengths = list(map(len, texts))
    width = max(lengths)
    # Plain lists, because on one short text each NumPy call costs more than its work.
    word_ids: list[int] = []
    case_ids, repeat_ids, tag_ids, characters = bytearray(), bytearray(), bytearray(), bytearray()
    for text, text_tags in zip(texts, tags, strict=True):
        keys, stems, _, words, cases, spellings = zip(*text, strict=True)
        padding = bytes(width - len(text))
        word_ids += *words, *padding
        case_ids += _telling_cases(cases) + padding
        repeat_ids += _repeat_ids(stems, keys) + padding
        tag_ids += bytes(map(TAG_IDS.__getitem__, text_tags)) + padding
        characters += b"".join(spellings) + padding * CHARACTERS_PER_TOKEN
    shape, size = (len(texts), width), len(word_ids)
    small = np.frombuffer(case_ids + repeat_ids + tag_ids + characters, np.uint8).astype(np.int32)
    large = np.array(word_ids + lengths, np.int32)
    by_token = small[: 3 * size].reshape(3, *shape)
    return {
        "word_ids": large[:size].reshape(shape),
        "character_ids": small[3 * size :].reshape(*shape, CHARACTERS_PER_TOKEN),
        "case_ids": by_token[0],
        "repeat_ids": by_token[1],
        "tag_ids": by_token[2],
        "lengths": large[size:],
    }


def _telling_cases(cases: Sequence[int]) -> bytes:
    """In a text written all in one style, case singles out no word; so the styles score alike."""
    return bytes(cases) if len({NO_CASE, *cases}) > 2 else bytes(len(cases))


def _repeat_ids(stems: Sequence[str], keys: Sequence[str]) -> bytearray:
    """3 × before + after, where each is 2 for the same key, 1 for the same stem, or else 0."""
    ids = bytearray(len(keys))
    for values in (stems, keys):
        if len(set(values)) == len(values):
            break
        latest: dict[str, int] = {}
        for index, value in enumerate(values):
            if value in latest:
                ids[latest[value]] += 1
                ids[index] += 3
            latest[value] = index
    return ids
