"""Turn files of model-labelled lines into examples, one cached file at a time."""

import logging
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property, partial
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import numpy as np
import orjson

from emplite_training.cache import Cache, digest, file_sha256
from emplite_training.data.corpus import fingerprint
from emplite_training.data.labels import LabelledLine
from emplite_training.data.model_labelled import read_model_labelled
from emplite_training.data.tables import repeats_by_kind
from emplite_training.errors import TrainingError
from emplite_training.student.dataset import Examples
from emplite_training.student.encoding import TextEncoder

log = logging.getLogger(__name__)

_CHUNK_LINES = 20_000


class _Summary(NamedTuple):
    """What one file holds."""

    token_counts: dict[str, int]
    kinds: list[str]
    """The kind of each line."""


class LabelledFiles:
    """A million lines do not fit in memory as Python objects, so each pass streams them."""

    def __init__(self, paths: Sequence[Path], reserved: frozenset[str], cache: Cache) -> None:
        """`reserved` holds the fingerprints of texts to leave out."""
        self._reserved, self._cache = reserved, cache
        self._keys = {path: digest(file_sha256(path), sorted(reserved)) for path in paths}

    @property
    def token_counts(self) -> Counter[str]:
        return sum((Counter(summary.token_counts) for summary in self._summaries), Counter())

    @property
    def kind_counts(self) -> Counter[str]:
        """The number of lines of each kind."""
        return Counter(kind for summary in self._summaries for kind in summary.kinds)

    def examples(
        self, encoder: TextEncoder, kind_repeats: Mapping[str, float]
    ) -> Iterator[Examples]:
        def write(source: Path, target: Path) -> None:
            log.info("encoding %s", source)
            lines, parts = self._lines(source), []
            while chunk := [line for _, line in islice(lines, _CHUNK_LINES)]:
                parts.append(encoder.labelled(chunk))
            Examples.concatenate(parts).save(target)

        by_kind = repeats_by_kind(kind_repeats, self.kind_counts.keys())
        paths = self._built(f"examples-{encoder.key}-{{}}.npz", write)
        for path, summary in zip(paths, self._summaries, strict=True):
            repeats = np.array([by_kind[kind] for kind in summary.kinds], np.float32)
            yield replace(Examples.load(path), repeats=repeats)

    @cached_property
    def _summaries(self) -> list[_Summary]:
        def write(source: Path, target: Path) -> None:
            log.info("counting the words of %s", source)
            token_counts, kinds = Counter[str](), []
            for kind, line in self._lines(source):
                token_counts.update(line.tokens)
                kinds.append(kind)
            if not kinds:
                raise TrainingError(f"{source} holds no line to train on")
            target.write_bytes(orjson.dumps([token_counts, kinds]))

        paths = self._built("summary-{}.json", write)
        return [_Summary(*orjson.loads(path.read_bytes())) for path in paths]

    def _built(self, name: str, write: Callable[[Path, Path], None]) -> list[Path]:
        return [
            self._cache.get(name.format(key), partial(write, source))
            for source, key in self._keys.items()
        ]

    def _lines(self, path: Path) -> Iterator[tuple[str, LabelledLine]]:
        for kind, line in read_model_labelled(path):
            if line.tokens and fingerprint(line.tokens) not in self._reserved:
                yield kind, line
