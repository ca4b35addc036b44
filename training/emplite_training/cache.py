"""Keep each stage's result on disk under a digest of its inputs."""

import hashlib
from collections.abc import Callable
from pathlib import Path

import numpy as np
import orjson
from filelock import FileLock
from numpy.typing import ArrayLike

from emplite_training.files import replacing


def digest(*inputs: object) -> str:
    """Inputs are anything that JSON can hold, and arrays."""
    content = orjson.dumps(inputs, default=_array_digest, option=orjson.OPT_SORT_KEYS)
    return hashlib.sha256(content).hexdigest()[:16]


def _array_digest(array: ArrayLike) -> str:
    return hashlib.sha256(np.ascontiguousarray(np.asarray(array)).data).hexdigest()


def file_sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


class Cache:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        folder.mkdir(parents=True, exist_ok=True)

    def get(self, name: str, build: Callable[[Path], object], *, wait: bool = True) -> Path:
        """The file of that name, built first if need be.

        Several runs can share a cache. Without `wait`, an entry that another run is building
        raises TimeoutError.
        """
        path = self.folder / name
        if not path.exists():
            with FileLock(f"{path}.lock", timeout=-1 if wait else 0):
                if not path.exists():
                    with replacing(path) as partial:
                        build(partial)
        return path
