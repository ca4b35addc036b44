"""Part-of-speech tags from NLTK's averaged perceptron."""

import lzma
import re
from collections.abc import Sequence
from itertools import repeat

import numpy as np
import orjson
from nltk.tag.perceptron import PerceptronTagger

from emplite.features import TAG_IDS

__all__ = ["PerceptronTagger", "Tagger", "pack_tagger", "unpack_tagger"]

# NLTK's feature templates. A longer name stands before any name that it starts with.
_TEMPLATES = (
    "bias", "i suffix", "i pref1", "i-1 tag+i word", "i-1 tag", "i-2 tag", "i tag+i-2 tag",
    "i word", "i-1 word", "i-1 suffix", "i-2 word", "i+1 word", "i+1 suffix", "i+2 word",
)  # fmt: skip
_TEMPLATE = re.compile("|".join(map(re.escape, _TEMPLATES)))
_DIGIT, _DIGIT_BITS, _DIGIT_ZERO = np.dtype("<u2"), 16, 1 << 15


def pack_tagger(tagger: PerceptronTagger) -> bytes:
    weights, known_words, tags = tagger.encode_json_obj()
    content = orjson.dumps([weights, known_words, sorted(tags)], option=orjson.OPT_SORT_KEYS)
    return lzma.compress(content, preset=4 | lzma.PRESET_EXTREME)


def unpack_tagger(packed: bytes) -> PerceptronTagger:
    # NLTK's own loader refuses folders outside its data path, and hard-linked files.
    return PerceptronTagger.decode_json_obj(orjson.loads(lzma.decompress(packed)))


class Tagger:
    """Gives exactly the tags of the NLTK tagger that it is built from, several times faster.

    A feature's weights, which must be whole numbers, are the 16-bit digits of one Python integer.
    One addition then adds them for all tags, which beats NumPy on vectors this short.
    """

    def __init__(self, nltk_tagger: PerceptronTagger) -> None:
        if not nltk_tagger.classes <= TAG_IDS.keys():
            raise ValueError("the tagger has tags outside the Penn Treebank set")
        self._normalize = PerceptronTagger(load=False).normalize
        self._known_words: dict[str, str] = nltk_tagger.tagdict
        # NLTK gives a tie to the last tag in the alphabet, and argmax to the first digit.
        self._tags: list[str] = sorted(nltk_tagger.classes, reverse=True)
        shifts = {tag: _DIGIT_BITS * place for place, tag in enumerate(self._tags)}
        tables: dict[str, dict[str, int]] = {template: {} for template in _TEMPLATES}
        for feature, by_tag in nltk_tagger.model.weights.items():
            if max(map(abs, by_tag.values()), default=0) * len(_TEMPLATES) >= _DIGIT_ZERO:
                raise ValueError("a weight of the tagger is too large")
            template = _TEMPLATE.match(feature)[0]  # type: ignore[index]
            packed = sum(weight << shifts[tag] for tag, weight in by_tag.items())
            tables[template][feature[len(template) + 1 :]] = packed
        # Every digit starts half-way up, so that negative weights never borrow from the next.
        zeros = sum(_DIGIT_ZERO << shift for shift in shifts.values())
        self._bias = zeros + tables.pop("bias").get("", 0)
        self._lookups = [table.get for table in tables.values()]

    def tag(self, keys: Sequence[str]) -> list[str]:
        (
            suffix, initial, tag_and_word, tag_before, tag_two_before, both_tags, word,
            word_before, suffix_before, word_two_before, word_after, suffix_after, word_two_after,
        ) = self._lookups  # fmt: skip
        normal = [key if key.isalpha() else self._normalize(key) for key in keys]
        context = PerceptronTagger.START + normal + PerceptronTagger.END
        # "" holds the place of a tag that the perceptron has yet to choose.
        tags = [*PerceptronTagger.START[::-1], *map(self._known_words.get, keys, repeat(""))]
        for index, key in enumerate(keys):
            if tags[index + 2]:
                continue
            earlier, previous = tags[index : index + 2]
            two_before, before, current, after, two_after = context[index : index + 5]
            scores = (
                self._bias
                + suffix(key[-3:], 0)
                + initial(key[0], 0)
                + tag_and_word(f"{previous} {current}", 0)
                + tag_before(previous, 0)
                + tag_two_before(earlier, 0)
                + both_tags(f"{previous} {earlier}", 0)
                + word(current, 0)
                + word_before(before, 0)
                + suffix_before(before[-3:], 0)
                + word_two_before(two_before, 0)
                + word_after(after, 0)
                + suffix_after(after[-3:], 0)
                + word_two_after(two_after, 0)
            )
            digits = np.frombuffer(scores.to_bytes(2 * len(self._tags), "little"), _DIGIT)
            tags[index + 2] = self._tags[digits.argmax()]
        return tags[2:]
