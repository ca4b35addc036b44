"""Gather the lines that a teacher will label, split by the service's own tokeniser."""

import random
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from emplite.model.windows import windows
from emplite.text.tokens import tokenize
from emplite_training.data import generators
from emplite_training.data.corpus import fingerprint
from emplite_training.data.model_labelled import read_model_labelled
from emplite_training.data.splits import Splits
from emplite_training.data.tables import normal_kind, read_kinded_lines
from emplite_training.files import matching_files
from emplite_training.recipe import DataSettings, UnlabelledSource

_ATTEMPTS_PER_LINE = 10


class Source(NamedTuple):
    """Texts of one kind, each as its tokens."""

    kind: str
    texts: list[list[str]]
    repeats: int = 1
    editor_share: float = 0
    is_relabelled: bool = False

    @property
    def has_new_words(self) -> bool:
        """Whether its words count for the vocabulary, or have been counted elsewhere."""
        return not self.is_relabelled and self.kind != "splices"


def read_plain_lines(path: Path, kinds: Sequence[str] = ()) -> list[str]:
    """A file's lines, or the `text` column if it is a table with such a header."""
    return [line.text for line in read_kinded_lines(path, kinds)]


def token_windows(line: str) -> list[list[str]]:
    """The line in the pieces that the service would score."""
    tokenized = tokenize(line)
    return [tokenized.tokens[start:stop] for start, stop in windows(tokenized) if tokenized.words]


def gather_sources(settings: DataSettings, data: Path, splits: Splits) -> list[Source]:
    labelled = matching_files(data, settings.model_labelled)
    return [
        Source(_kind(e), gather(e, data, splits, labelled), e.repeats, e.editor_share, e.relabel)
        for e in settings.unlabelled
    ]


def gather(
    source: UnlabelledSource, data: Path, splits: Splits, labelled: Sequence[Path] = ()
) -> list[list[str]]:
    """Distinct texts in a fixed order, so that a higher limit only adds to a lower one."""
    seen = set(splits.reserved)
    texts = []
    for tokens in _candidates(source, data, splits, labelled):
        if tokens and (key := fingerprint(tokens)) not in seen:
            seen.add(key)
            texts.append(tokens)
            if len(texts) == source.limit:
                break
    return texts


def _kind(source: UnlabelledSource) -> str:
    return normal_kind(source.generator or "+".join(source.kinds) or Path(source.path or "").name)


def _candidates(
    source: UnlabelledSource, data: Path, splits: Splits, labelled: Sequence[Path]
) -> Iterator[list[str]]:
    rng = random.Random(0)
    if source.relabel:
        rows = (row for path in labelled for row in read_model_labelled(path, source.kinds))
        return (list(line.tokens) for _, line in rows if line.tokens)
    if source.path:
        lines = read_plain_lines(data / source.path, source.kinds)
        rng.shuffle(lines)
        return (tokens for line in lines for tokens in token_windows(line))
    if source.generator == "patterns":
        stream = generators.patterns(rng)
    elif source.generator == "swaps":
        stream = generators.swaps(splits.train, rng)
    else:
        stream = generators.splices(splits.marked if source.editor_share else splits.train, rng)
    return islice(stream, (source.limit or 0) * _ATTEMPTS_PER_LINE)
