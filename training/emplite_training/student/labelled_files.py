"""Turn files of model-labelled lines into examples, one cached file at a time."""

import logging
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property, partial
from itertools import islice
from pathlib import Path

import orjson

from emplite_training.cache import Cache, digest, file_sha256
from emplite_training.data.corpus import fingerprint
from emplite_training.data.labels import LabelledLine
from emplite_training.data.model_labelled import read_model_labelled
from emplite_training.data.tables import normal_kind
from emplite_training.errors import TrainingError
from emplite_training.student.dataset import Examples
from emplite_training.student.encoding import TextEncoder

log = logging.getLogger(__name__)

_CHUNK_LINES = 20_000


class LabelledFiles:
    """A million lines do not fit in memory as Python objects, so each pass streams them."""

    def __init__(self, paths: Sequence[Path], reserved: frozenset[str], cache: Cache) -> None:
        """`reserved` holds the fingerprints of texts to leave out."""
        self._reserved, self._cache = reserved, cache
        self._keys = {path: digest(file_sha256(path), sorted(reserved)) for path in paths}

    @property
    def token_counts(self) -> Counter[str]:
        return self._counts["tokens"]

    @property
    def kind_counts(self) -> Counter[str]:
        """The number of lines of each kind."""
        return self._counts["kinds"]

    def examples(self, encoder: TextEncoder, kind_repeats: Mapping[str, float]) -> list[Examples]:
        kind_repeats = {normal_kind(kind): times for kind, times in kind_repeats.items()}
        if unknown := sorted(kind_repeats.keys() - self.kind_counts.keys()):
            raise TrainingError(
                f"data.kind_repeats names {', '.join(unknown)}, but the files' kinds are "
                f"{', '.join(sorted(self.kind_counts))}"
            )

        def write(source: Path, target: Path) -> None:
            log.info("encoding %s", source)
            lines, parts = self._lines(source), []
            while chunk := list(islice(lines, _CHUNK_LINES)):
                repeats = [kind_repeats.get(kind, 1) for kind, _ in chunk]
                parts.append(encoder.labelled([line for _, line in chunk], repeats=repeats))
            Examples.concatenate(parts).save(target)

        name = f"examples-{digest(encoder.key, kind_repeats)}-{{}}.npz"
        return [Examples.load(path) for path in self._built(name, write)]

    @cached_property
    def _counts(self) -> dict[str, Counter[str]]:
        def write(source: Path, target: Path) -> None:
            log.info("counting the words of %s", source)
            tokens, kinds = Counter[str](), Counter[str]()
            for kind, line in self._lines(source):
                tokens.update(line.tokens)
                kinds[kind] += 1
            if not kinds:
                raise TrainingError(f"{source} holds no line to train on")
            target.write_bytes(orjson.dumps({"tokens": tokens, "kinds": kinds}))

        totals = {"tokens": Counter[str](), "kinds": Counter[str]()}
        for path in self._built("counts-{}.json", write):
            for name, counts in orjson.loads(path.read_bytes()).items():
                totals[name].update(counts)
        return totals

    def _built(self, name: str, write: Callable[[Path, Path], None]) -> list[Path]:
        return [
            self._cache.get(name.format(key), partial(write, source))
            for source, key in self._keys.items()
        ]

    def _lines(self, path: Path) -> Iterator[tuple[str, LabelledLine]]:
        for kind, line in read_model_labelled(path):
            if line.tokens and fingerprint(line.tokens) not in self._reserved:
                yield kind, line
