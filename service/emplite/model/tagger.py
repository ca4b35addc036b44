"""Part-of-speech tags from NLTK's averaged perceptron."""

import gzip
import lzma
import re
import struct
from collections.abc import Mapping, Sequence

import orjson
from nltk.tag.perceptron import PerceptronTagger

from emplite.model.features import TAG_IDS

__all__ = ["PerceptronTagger", "Tagger", "pack_tagger", "unpack_tagger"]

# NLTK's feature templates. Each stands before those that are its prefixes.
_TEMPLATES = (
    "i-1 tag+i word", "bias", "i-1 tag", "i-2 tag", "i tag+i-2 tag", "i suffix", "i pref1",
    "i word", "i-1 word", "i-1 suffix", "i-2 word", "i+1 word", "i+1 suffix", "i+2 word",
)  # fmt: skip
_TEMPLATE = re.compile("|".join(map(re.escape, _TEMPLATES)))
_XZ_SIGNATURE = b"\xfd7zXZ"
_BITS = 16
_MIDDLE = 1 << _BITS - 1
_MAX_WEIGHT = (_MIDDLE - 1) // len(_TEMPLATES)


def pack_tagger(tagger: PerceptronTagger) -> bytes:
    weights, known_words, tags = tagger.encode_json_obj()
    content = orjson.dumps([weights, known_words, sorted(tags)], option=orjson.OPT_SORT_KEYS)
    return gzip.compress(content, mtime=0)


def unpack_tagger(packed: bytes) -> PerceptronTagger:
    """The tagger of a bundle of any format: the first used xz."""
    decompress = lzma.decompress if packed.startswith(_XZ_SIGNATURE) else gzip.decompress
    # NLTK's own loader refuses folders outside its data path, and hard-linked files.
    return PerceptronTagger.decode_json_obj(orjson.loads(decompress(packed)))


class Tagger:
    """Gives exactly the tags of the NLTK tagger that it is built from, many times as fast.

    A feature's weights, which must be whole numbers, lie side by side in one long integer, 16 bits
    for each tag. One addition then adds them to the scores of all the tags.
    """

    def __init__(self, nltk_tagger: PerceptronTagger) -> None:
        if not {*nltk_tagger.classes, *nltk_tagger.tagdict.values()} <= TAG_IDS.keys():
            raise ValueError("the tagger has tags outside the Penn Treebank set")
        self._normalize = PerceptronTagger(load=False).normalize
        self._fixed_tags: dict[str, str] = nltk_tagger.tagdict
        # NLTK gives a tie to the last tag in the alphabet, and `index` to the first in the list.
        self._tags: list[str] = sorted(nltk_tagger.classes, reverse=True)
        self._scores = struct.Struct(f"<{len(self._tags)}H")
        self._weights = _packed_weights(nltk_tagger.model.weights, self._tags)
        # Scores start in the middle of their bits, so that none borrows from its neighbour.
        middles = int.from_bytes(self._scores.pack(*[_MIDDLE] * len(self._tags)), "little")
        self._start = middles + self._weights["bias"].get("", 0)

    def tag(self, texts: Sequence[Sequence[str]]) -> list[list[str]]:
        """The tags of each text's keys."""
        return list(map(self._tag_text, texts))

    def _tag_text(self, keys: Sequence[str]) -> list[str]:
        weights = self._weights
        words = [*PerceptronTagger.START, *map(self._normalize, keys), *PerceptronTagger.END]
        last, second_last = PerceptronTagger.START
        tags = []
        for place, key in enumerate(keys):
            tag = self._fixed_tags.get(key)
            if tag is None:
                two_before, before, word, after, two_after = words[place : place + 5]
                total = (
                    self._start
                    + weights["i suffix"].get(key[-3:], 0)
                    + weights["i pref1"].get(key[0], 0)
                    + weights["i-1 tag"].get(last, 0)
                    + weights["i-2 tag"].get(second_last, 0)
                    + weights["i tag+i-2 tag"].get(f"{last} {second_last}", 0)
                    + weights["i word"].get(word, 0)
                    + weights["i-1 tag+i word"].get(f"{last} {word}", 0)
                    + weights["i-1 word"].get(before, 0)
                    + weights["i-1 suffix"].get(before[-3:], 0)
                    + weights["i-2 word"].get(two_before, 0)
                    + weights["i+1 word"].get(after, 0)
                    + weights["i+1 suffix"].get(after[-3:], 0)
                    + weights["i+2 word"].get(two_after, 0)
                )
                scores = self._scores.unpack(total.to_bytes(self._scores.size, "little"))
                tag = self._tags[scores.index(max(scores))]
            tags.append(tag)
            last, second_last = tag, last
        return tags


def _packed_weights(
    weights: Mapping[str, Mapping[str, int]], tags: Sequence[str]
) -> dict[str, dict[str, int]]:
    """For each template, the packed weights of each of its values."""
    shifts = {tag: column * _BITS for column, tag in enumerate(tags)}
    packed: dict[str, dict[str, int]] = {template: {} for template in _TEMPLATES}
    for feature, by_tag in weights.items():
        total = 0
        for tag, weight in by_tag.items():
            if not isinstance(weight, int) or abs(weight) > _MAX_WEIGHT:
                raise ValueError("a weight of the tagger is too large, or not a whole number")
            total += weight << shifts[tag]
        template = _TEMPLATE.match(feature)[0]  # type: ignore[index]
        packed[template][feature[len(template) + 1 :]] = total
    return packed
