"""Gather the lines that a teacher will label, split by the service's own tokeniser."""

import random
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path

from emplite.model.windows import windows
from emplite.text.tokens import tokenize
from emplite_training.data import generators
from emplite_training.data.corpus import fingerprint, numbered_lines
from emplite_training.data.splits import Splits
from emplite_training.errors import TrainingError
from emplite_training.recipe import UnlabelledSource

_ATTEMPTS_PER_LINE = 10


def read_plain_lines(path: Path, kinds: Sequence[str] = ()) -> list[str]:
    """A file's lines, or the `text` column if it is a tab-separated table with such a header."""
    lines = [(number, line) for number, line in numbered_lines(path) if line.strip()]
    if not lines:
        raise TrainingError(f"{path} holds no text")
    header = [name.strip().lower() for name in lines[0][1].split("\t")]
    if kinds and not {"kind", "text"} <= set(header):
        raise TrainingError(f"{path}: choosing kinds needs a header with `kind` and `text` columns")
    if "text" not in header or len(header) == 1:
        return [line for _, line in lines]
    texts = []
    for number, line in lines[1:]:
        fields = line.split("\t")
        if len(fields) != len(header):
            raise TrainingError(
                f"{path}:{number}: found {len(fields)} columns; the header has {len(header)}"
            )
        if not kinds or fields[header.index("kind")] in kinds:
            texts.append(fields[header.index("text")])
    return texts


def token_windows(line: str) -> list[list[str]]:
    """The line in the pieces that the service would score."""
    tokenized = tokenize(line)
    return [tokenized.tokens[start:stop] for start, stop in windows(tokenized) if tokenized.words]


def gather(source: UnlabelledSource, data: Path, splits: Splits) -> list[list[str]]:
    """Distinct texts in a fixed order, so that a higher limit only adds to a lower one."""
    seen = set(splits.reserved)
    texts = []
    for tokens in _candidates(source, data, splits):
        if (key := fingerprint(tokens)) not in seen:
            seen.add(key)
            texts.append(tokens)
            if len(texts) == source.limit:
                break
    return texts


def _candidates(source: UnlabelledSource, data: Path, splits: Splits) -> Iterator[list[str]]:
    rng = random.Random(0)
    if source.path:
        lines = read_plain_lines(data / source.path, source.kinds)
        rng.shuffle(lines)
        return (tokens for line in lines for tokens in token_windows(line))
    if source.generator == "patterns":
        stream = generators.patterns(rng)
    elif source.generator == "swaps":
        stream = generators.swaps(splits.train, rng)
    else:
        stream = generators.splices(splits.train, rng)
    return islice(stream, (source.limit or 0) * _ATTEMPTS_PER_LINE)
