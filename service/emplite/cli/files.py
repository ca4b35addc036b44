"""Find the files that a command names, and write each result whole or not at all."""

import os
import stat
import sys
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple
from uuid import uuid4

from tqdm import tqdm

from emplite.documents import DOCUMENT_TYPES, DocumentLimits, DocumentType
from emplite.errors import InputError

STANDARD = Path("-")
_NOT_CONTENT = (".", "~$", "node_modules")  # Office keeps a lock file beside an open document


class Source(NamedTuple):
    path: Path
    relative: Path
    """Its path in an output folder."""
    in_folder: bool = False

    def __str__(self) -> str:
        return "standard input" if self.path == STANDARD else str(self.path)


def type_of(path: Path) -> DocumentType | None:
    suffix = path.suffix.lower()
    return next((kind for kind, info in DOCUMENT_TYPES.items() if suffix in info.extensions), None)


def find_sources(
    paths: Iterable[Path], leave_out: Iterable[Path], kind: str | None
) -> list[Source]:
    """Each file once. A folder stands for its files of a known type, but for hidden ones."""
    own = {path.resolve() for path in leave_out}

    def walk(folder: Path) -> Iterator[Path]:
        with failing_to("read", folder):
            children = sorted(folder.iterdir())
        for path in children:
            if path.name.startswith(_NOT_CONTENT) or path.is_symlink() or path.resolve() in own:
                continue
            if path.is_dir():
                yield from walk(path)
            elif path.is_file() and type_of(path) and kind in (None, type_of(path)):
                yield path

    found: dict[Path, Source] = {}
    for given in paths:
        for path in walk(given) if given.is_dir() else [given]:
            relative = Path(path.name) if path == given else path.relative_to(given)
            found.setdefault(path.resolve(), Source(path, relative, in_folder=path != given))
    if not found:
        raise InputError("the folder holds no file of a known type")
    return list(found.values())


def read(path: Path, kind: DocumentType, limits: DocumentLimits) -> bytes:
    with (
        failing_to("read", path),
        os.fdopen(0, "rb", closefd=False) if path == STANDARD else path.open("rb") as stream,
    ):
        status = os.fstat(stream.fileno())
        limits.check_size(kind, status.st_size)
        return stream.read(-1 if stat.S_ISREG(status.st_mode) else limits.max_bytes(kind) + 1)


def check_writable(path: Path, *, make_folders: bool = False) -> None:
    """Fail now, and not after the work."""
    with failing_to("write", path):
        if path == STANDARD and sys.stdout is None:
            raise InputError("standard output is closed")
        if path == STANDARD or _is_stream(path):
            return
        if path.exists():
            path.open("ab").close()
        folders = path.resolve().parents
        folder = next(filter(Path.exists, folders)) if make_folders else folders[0]
        tempfile.TemporaryFile(dir=folder).close()


def write(path: Path, content: bytes, origins: list[Path]) -> None:
    """Nobody can read the result who cannot read the files that it was made from."""
    if path == STANDARD:
        sys.stdout.buffer.write(content)
        sys.stdout.buffer.flush()
        return
    with failing_to("write", path):
        if _is_stream(path):
            path.write_bytes(content)
        else:
            if path.exists():
                path.open("ab").close()  # a read-only file stays as it is
            _replace(path.resolve(), content, origins)


def say(message: str) -> None:
    """Tell the user, above any progress bar."""
    if sys.stderr is not None:  # tqdm would fall back on standard output
        tqdm.write(f"emplite: {message}", file=sys.stderr)


@contextmanager
def failing_to(verb: str, path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"cannot {verb} {path}: {error.strerror}") from None


def _is_stream(path: Path) -> bool:
    """Such as /dev/stdout or a named pipe."""
    return path.exists() and not (path.is_file() or path.is_dir())


def _replace(path: Path, content: bytes, origins: list[Path]) -> None:
    mode = 0o777
    for origin in origins:
        with suppress(OSError):
            mode &= (os.fstat(0) if origin == STANDARD else origin.stat()).st_mode | 0o700
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".emplite-{uuid4().hex}")
    try:
        with open(
            partial, "xb", opener=lambda name, flags: os.open(name, flags, mode & 0o666)
        ) as stream:
            if path.exists():
                old = path.stat()
                partial.chmod(old.st_mode & mode)
                with suppress(OSError, AttributeError):  # not allowed, or on Windows
                    os.chown(partial, old.st_uid, old.st_gid)
            stream.write(content)
            stream.flush()
            os.fsync(stream.fileno())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
