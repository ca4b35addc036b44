"""Part-of-speech tags from NLTK's averaged perceptron, scored as one NumPy matrix."""

import lzma
from collections import defaultdict
from collections.abc import Sequence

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


def pack_tagger(tagger: PerceptronTagger) -> bytes:
    weights, known_words, tags = tagger.encode_json_obj()
    content = orjson.dumps([weights, known_words, sorted(tags)], option=orjson.OPT_SORT_KEYS)
    return lzma.compress(content, preset=4 | lzma.PRESET_EXTREME)


def unpack_tagger(packed: bytes) -> PerceptronTagger:
    # NLTK's own loader refuses folders outside its data path, and hard-linked files.
    return PerceptronTagger.decode_json_obj(orjson.loads(lzma.decompress(packed)))


class Tagger:
    """Gives exactly the tags of the NLTK tagger that it is built from, several times faster.

    That tagger's weights must be whole numbers, so that no sum depends on its order.
    """

    def __init__(self, nltk_tagger: PerceptronTagger) -> None:
        if not nltk_tagger.classes <= TAG_IDS.keys():
            raise ValueError("the tagger has tags outside the Penn Treebank set")
        self._normalize = PerceptronTagger(load=False).normalize
        self._known_words: dict[str, str] = nltk_tagger.tagdict
        # NLTK gives a tie to the last tag in the alphabet, and argmax to the first column.
        self._tags: list[str] = sorted(nltk_tagger.classes, reverse=True)
        columns = {tag: column for column, tag in enumerate(self._tags)}
        weights = nltk_tagger.model.weights
        self._matrix = np.zeros((len(weights) + 1, len(columns)), np.float32)
        rows: dict[str, dict[str, int]] = defaultdict(dict)
        for row, (feature, by_tag) in enumerate(weights.items(), start=1):
            template = next(name for name in _TEMPLATES if f"{feature} ".startswith(f"{name} "))
            rows[template][feature[len(template) + 1 :]] = row
            for tag, weight in by_tag.items():
                self._matrix[row, columns[tag]] = weight
        self._lookups = [rows[template].get for template in _TEMPLATES]
        self._ones = np.ones(len(_TEMPLATES), np.float32)

    def tag(self, keys: Sequence[str]) -> list[str]:
        (
            bias, suffix, initial, tag_and_word, tag_before, tag_two_before, both_tags,
            word, word_before, suffix_before, word_two_before, word_after, suffix_after,
            word_two_after,
        ) = self._lookups  # fmt: skip
        known_tag, take_rows, add_up = self._known_words.get, self._matrix.take, self._ones.dot
        context = [*PerceptronTagger.START, *map(self._normalize, keys), *PerceptronTagger.END]
        previous, earlier = PerceptronTagger.START
        tags = []
        for index, key in enumerate(keys):
            tag = known_tag(key)
            if tag is None:
                two_before, before, current, after, two_after = context[index : index + 5]
                rows = (
                    bias("", 0),
                    suffix(key[-3:], 0),
                    initial(key[0], 0),
                    tag_and_word(f"{previous} {current}", 0),
                    tag_before(previous, 0),
                    tag_two_before(earlier, 0),
                    both_tags(f"{previous} {earlier}", 0),
                    word(current, 0),
                    word_before(before, 0),
                    suffix_before(before[-3:], 0),
                    word_two_before(two_before, 0),
                    word_after(after, 0),
                    suffix_after(after[-3:], 0),
                    word_two_after(two_after, 0),
                )
                tag = self._tags[add_up(take_rows(rows, 0)).argmax()]
            tags.append(tag)
            previous, earlier = tag, previous
        return tags
