"""Read the lines of a text file, and write a file whole or not at all."""

import gzip
import io
import logging
import lzma
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from glob import glob
from pathlib import Path
from typing import IO, Any

from emplite.errors import InputError
from emplite.model.bundle import default_folder
from emplite.text.lines import read_lines
from emplite_training.errors import TrainingError

log = logging.getLogger(__name__)

_OPENERS: dict[str, Callable[..., IO[Any] | gzip.GzipFile]] = {".gz": gzip.open, ".xz": lzma.open}


def bundle_folder(data: Path, name: str) -> Path:
    """A recipe names a bundle by its folder, or the shipped one as "built-in"."""
    return default_folder() if name == "built-in" else data / name


def matching_files(data: Path, patterns: Sequence[str]) -> list[Path]:
    """The files that each pattern names. One that matches none stands for itself."""
    found = (sorted(glob(pattern, root_dir=data)) or [pattern] for pattern in patterns)  # noqa: PTH207
    return [data / name for names in found for name in names]


def numbered_lines(path: Path) -> Iterator[tuple[int, str]]:
    """The lines of a plain, .gz or .xz file, in any encoding that `emplite score` reads."""
    number = 0
    try:
        with _OPENERS.get(path.suffix, open)(path, "rb") as stream:
            assert isinstance(stream, io.BufferedIOBase)
            for number, line in enumerate(read_lines(stream), start=1):
                if isinstance(line, InputError):
                    raise line
                yield number, line
    except InputError as error:
        raise TrainingError(f"{path}:{max(number, 1)}: {error}") from error
    except (OSError, EOFError, lzma.LZMAError) as error:
        cause = getattr(error, "strerror", None) or error
        raise TrainingError(f"cannot read {path}: {cause}") from error


def write_text(pieces: Iterable[str], path: Path) -> None:
    """Write UTF-8, compressed if the name ends in .gz or .xz."""
    with replacing(path) as partial, _OPENERS.get(path.suffix, open)(partial, "wb") as file:
        file.writelines(piece.encode() for piece in pieces)
    log.info("wrote %s", path)


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Write beside `path` and rename, so that an interrupted run leaves no half-written file."""
    partial = path.with_name(f"partial-{path.name}")
    try:
        yield partial
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
