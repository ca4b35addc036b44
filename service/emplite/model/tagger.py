"""Part-of-speech tags from NLTK's averaged perceptron."""

import lzma
import re
import struct
from collections.abc import Mapping, Sequence
from itertools import accumulate, product, repeat

import numpy as np
import orjson
from nltk.tag.perceptron import PerceptronTagger
from numpy.typing import NDArray

from emplite.model.features import TAG_IDS, cached_by_token

__all__ = ["PerceptronTagger", "Tagger", "pack_tagger", "unpack_tagger"]

# NLTK's feature templates. Those of words have the place of the word that they look at.
_WORD_TEMPLATES = {
    "i suffix": 0, "i pref1": 0, "i word": 0, "i-1 word": -1, "i-1 suffix": -1, "i-2 word": -2,
    "i+1 word": 1, "i+1 suffix": 1, "i+2 word": 2,
}  # fmt: skip
_TAG_TEMPLATES = ("bias", "i-1 tag", "i-2 tag", "i tag+i-2 tag")
_PAIR_TEMPLATE = "i-1 tag+i word"
_TEMPLATES = (_PAIR_TEMPLATE, *_TAG_TEMPLATES, *_WORD_TEMPLATES)  # the pair before its prefix
_TEMPLATE = re.compile("|".join(map(re.escape, _TEMPLATES)))
_NEIGHBOURS = np.array(list(_WORD_TEMPLATES.values()))[:, None]
_COLUMNS = np.arange(len(_NEIGHBOURS))[:, None]
_MAX_WEIGHT = np.iinfo(np.int16).max // len(_TEMPLATES)
_WORD_FIELDS = len(_WORD_TEMPLATES) + 2
_WORD = struct.Struct(f"{_WORD_FIELDS}i")
_OPEN = -1  # a word that is not in NLTK's table of words with one fixed tag


def pack_tagger(tagger: PerceptronTagger) -> bytes:
    weights, known_words, tags = tagger.encode_json_obj()
    content = orjson.dumps([weights, known_words, sorted(tags)], option=orjson.OPT_SORT_KEYS)
    return lzma.compress(content, preset=4 | lzma.PRESET_EXTREME)


def unpack_tagger(packed: bytes) -> PerceptronTagger:
    # NLTK's own loader refuses folders outside its data path, and hard-linked files.
    return PerceptronTagger.decode_json_obj(orjson.loads(lzma.decompress(packed)))


class Tagger:
    """Gives exactly the tags of the NLTK tagger that it is built from, for many texts at once.

    The weights, which must be whole numbers, are one matrix: a row for each feature.
    """

    def __init__(self, nltk_tagger: PerceptronTagger) -> None:
        if not {*nltk_tagger.classes, *nltk_tagger.tagdict.values()} <= TAG_IDS.keys():
            raise ValueError("the tagger has tags outside the Penn Treebank set")
        self._normalize = PerceptronTagger(load=False).normalize
        # NLTK gives a tie to the last tag in the alphabet, and argmax to the first column.
        classes = sorted(nltk_tagger.classes, reverse=True)
        names = list(dict.fromkeys([*classes, *TAG_IDS, *PerceptronTagger.START]))
        numbers = {name: number for number, name in enumerate(names)}
        self._names = np.array(names, object)
        self._known = {word: numbers[tag] for word, tag in nltk_tagger.tagdict.items()}
        self._weights, rows = _weight_matrix(nltk_tagger.model.weights, classes)

        bias, last, second_last, both = (rows[template] for template in _TAG_TEMPLATES)
        history_rows = [
            [bias.get("", 0), second_last.get(a, 0), last.get(b, 0), both.get(f"{b} {a}", 0)]
            for a, b in product(names, repeat=2)
        ]
        history = self._weights[history_rows].sum(1, np.int16)
        self._history_weights = history.reshape(len(names), len(names), -1)

        paired_words, self._pair_rows = _pair_table(rows[_PAIR_TEMPLATE], numbers)
        self._lookups = [*(rows[template] for template in _WORD_TEMPLATES), paired_words]

        start, end = PerceptronTagger.START, PerceptronTagger.END
        start_tags = [numbers[name] for name in reversed(start)]
        self._start = b"".join(map(self._pack, start, start, start_tags))
        self._end = b"".join(self._pack(word, word, 0) for word in end)
        self._describe_all = cached_by_token(self._describe)

    def tag(self, texts: Sequence[Sequence[str]]) -> list[list[str]]:
        """The tags of each text's keys."""
        packed: list[bytes] = []
        for keys in texts:
            packed += self._start, *self._describe_all(keys), self._end
        table = np.frombuffer(b"".join(packed), np.int32).reshape(-1, _WORD_FIELDS)
        names = self._names[self._decode(table)].tolist()
        stops = accumulate(len(keys) + 4 for keys in texts)
        return [names[s - 2 - len(keys) : s - 2] for s, keys in zip(stops, texts, strict=True)]

    def _decode(self, table: NDArray[np.int32]) -> NDArray[np.intp]:
        """Choose all open tags from the last round's, until none changes.

        Each round settles at least one more tag from the left, so this ends where NLTK's pass from
        left to right does.
        """
        tags = table[:, -1].astype(np.intp)
        places = (tags == _OPEN).nonzero()[0]
        rows = table[places + _NEIGHBOURS, _COLUMNS]
        from_words = self._weights.take(rows, 0).sum(0, np.int16)
        paired, before, two_before = table[places, -2], places - 1, places - 2
        chosen = from_words.argmax(1)
        while True:
            tags[places] = guessed = chosen
            previous = tags[before]
            scores = from_words + self._history_weights[tags[two_before], previous]
            scores += self._weights.take(self._pair_rows[paired, previous], 0)
            chosen = scores.argmax(1)
            if chosen.tobytes() == guessed.tobytes():
                return tags

    def _describe(self, key: str) -> bytes:
        return self._pack(key, self._normalize(key), self._known.get(key, _OPEN))

    def _pack(self, key: str, word: str, tag: int) -> bytes:
        """The word's row of weights under each of `_WORD_TEMPLATES`, its pairs, and its tag."""
        values = key[-3:], key[0], word, word, word[-3:], word, word, word[-3:], word, word
        return _WORD.pack(*map(dict.get, self._lookups, values, repeat(0)), tag)


def _weight_matrix(
    weights: Mapping[str, Mapping[str, int]], classes: Sequence[str]
) -> tuple[NDArray[np.int16], dict[str, dict[str, int]]]:
    """The matrix, and each template's row for each value. Row 0, of zeros, is for any other."""
    matrix = np.zeros((len(weights) + 1, len(classes)), np.int16)
    columns = {tag: column for column, tag in enumerate(classes)}
    rows: dict[str, dict[str, int]] = {template: {} for template in _TEMPLATES}
    for row, (feature, by_tag) in enumerate(weights.items(), start=1):
        template = _TEMPLATE.match(feature)[0]  # type: ignore[index]
        rows[template][feature[len(template) + 1 :]] = row
        for tag, weight in by_tag.items():
            if not isinstance(weight, int) or abs(weight) > _MAX_WEIGHT:
                raise ValueError("a weight of the tagger is too large, or not a whole number")
            matrix[row, columns[tag]] = weight
    return matrix, rows


def _pair_table(
    rows: Mapping[str, int], tags: Mapping[str, int]
) -> tuple[dict[str, int], NDArray[np.int32]]:
    """Number the words of the "tag word" features, and list their rows by word and by tag."""
    pairs = [value.split(" ", 1) for value in rows]
    words = {word: number for number, word in enumerate({word for _, word in pairs}, start=1)}
    table = np.zeros((len(words) + 1, len(tags)), np.int32)
    for (tag, word), row in zip(pairs, rows.values(), strict=True):
        table[words[word], tags[tag]] = row
    return words, table
