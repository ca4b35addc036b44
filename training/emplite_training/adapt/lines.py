"""Make up lines to practise on: some like the user's examples, and some like any other text."""

import random
from collections.abc import Sequence
from functools import cache
from itertools import groupby, islice
from pathlib import Path

import torch
from torch import Tensor
from torch.nn.functional import normalize

from emplite.model.features import FIRST_WORD_ID, UNKNOWN, token_key
from emplite.selection.lexicon import FUNCTION_WORDS
from emplite.text.tokens import tokenize
from emplite_training.adapt.example import MarkedTokens
from emplite_training.data.generators import patterns

_SENTENCES = Path(__file__).with_name("sentences.txt")
"""Model-written sayings and plain statements, which the poster patterns lack."""
_LINKS = (",", ", and", ", but", ", so", ";", ".", "because")
_POSTER_SHARE = 0.35
_CROSSING_CHANCE, _LINKING_CHANCE, _SCRAP_CHANCE = 0.35, 0.25, 0.4
_MOST_SWAPPED = 0.7
_MADE_UP_WORD_CHANCE = 0.1
_COMMON_WORDS = 15_000
_NEIGHBOURS = 200


class LineMaker:
    def __init__(self, vocabulary: Sequence[str], vectors: Tensor, rng: random.Random) -> None:
        self._rng, self._posters = rng, patterns(rng)
        sentences = _SENTENCES.read_text("utf-8").splitlines()
        self._sentences = [tokenize(sentence).tokens for sentence in sentences]
        self._ids = {word: number for number, word in enumerate(vocabulary, FIRST_WORD_ID)}
        self._meanings = normalize(vectors - vectors.mean(0))
        self._stand_ins = list(filter(_may_change, vocabulary[:_COMMON_WORDS]))
        self._stand_in_meanings = self._meanings[[self._ids[word] for word in self._stand_ins]]
        self._neighbours = cache(self._find_neighbours)

    def ordinary(self, count: int) -> list[list[str]]:
        """Posters, sayings and statements, which have nothing to do with the examples."""
        lines = list(islice(self._posters, round(count * _POSTER_SHARE)))
        lines += [self._sentence() for _ in range(count - len(lines))]
        return [self._reworded(line) for line in lines]

    def variants(self, examples: Sequence[MarkedTokens], count: int) -> list[list[str]]:
        """The examples in other words, crossed with each other, or with a scrap of a poster."""
        rng = self._rng
        lines = []
        for _ in range(count):
            line = rng.choice(examples).tokens
            if rng.random() < _CROSSING_CHANCE:
                line = self._crossed(line, rng.choice(examples).tokens)
            if rng.random() < _SCRAP_CHANCE:
                line = self._with_part(line, self._scrap(next(self._posters)))
            lines.append(self._reworded(line))
        return lines

    def planted(self, examples: Sequence[MarkedTokens], count: int) -> list[list[str]]:
        """Ordinary lines, each with a part of an example in it: most often a marked one."""
        parts = [
            [token for token, _ in run]
            for example in examples
            for is_marked, run in groupby(zip(*example, strict=True), key=lambda pair: pair[1])
            if is_marked
        ]
        parts += [self._scrap(example.tokens) for example in examples[::2]]
        return [
            self._with_part(line, self._reworded(self._rng.choice(parts)))
            for line in self.ordinary(count)
        ]

    def _sentence(self) -> list[str]:
        rng = self._rng
        line, other = rng.sample(self._sentences, 2)
        if rng.random() < _CROSSING_CHANCE:
            return self._crossed(line, other)
        if rng.random() < _LINKING_CHANCE:
            return [*_unfinished(line), *rng.choice(_LINKS).split(), other[0].lower(), *other[1:]]
        return line

    def _crossed(self, line: list[str], other: list[str]) -> list[str]:
        """The start of one line and the end of another."""
        rng = self._rng
        return line[: rng.randint(1, len(line))] + other[rng.randint(1, len(other)) :]

    def _scrap(self, line: list[str]) -> list[str]:
        start = self._rng.randrange(len(line))
        return line[start : start + self._rng.randint(1, 3)]

    def _with_part(self, line: list[str], part: list[str]) -> list[str]:
        """`part` goes between two words, or in the place of one."""
        at = self._rng.randint(0, len(_unfinished(line)))
        return line[:at] + part + line[at + self._rng.randrange(2) :]

    def _reworded(self, tokens: Sequence[str]) -> list[str]:
        chance = self._rng.uniform(0, _MOST_SWAPPED)
        return [
            self._stand_in(token) if self._rng.random() < chance and _may_change(token) else token
            for token in tokens
        ]

    def _stand_in(self, token: str) -> str:
        """A word of similar meaning, more often a close one than a far one, in the same case."""
        rng = self._rng
        neighbours = self._neighbours(self._ids.get(token_key(token), UNKNOWN))
        if not neighbours:
            return token
        word = neighbours[int(len(neighbours) ** rng.random()) - 1]
        if rng.random() < _MADE_UP_WORD_CHANCE:
            word = word[:4] + rng.choice(neighbours)[-4:]
            token = rng.choice([token, token.capitalize()])  # most unknown words are names
        if len(token) > 1 and token.isupper():
            return word.upper()
        return word.capitalize() if token[0].isupper() else word

    def _find_neighbours(self, word_id: int) -> list[str]:
        nearness = self._stand_in_meanings @ self._meanings[word_id]
        nearest = torch.topk(nearness, min(_NEIGHBOURS, len(nearness))).indices.tolist()
        return [word for index in nearest if self._ids[word := self._stand_ins[index]] != word_id]


def _may_change(token: str) -> bool:
    return token.isalnum() and token.lower() not in FUNCTION_WORDS


def _unfinished(tokens: list[str]) -> list[str]:
    return tokens if tokens[-1].isalnum() else tokens[:-1]
