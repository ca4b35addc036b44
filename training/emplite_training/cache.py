"""Keep each stage's result on disk under a digest of its inputs and its code."""

import ast
import hashlib
import inspect
import sys
from collections.abc import Callable, Iterator
from functools import cache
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


@cache
def code_digest(module: str) -> str:
    """Of a module and all of the project's that it imports. Comments and layout do not count."""
    trees: dict[str, str] = {}
    waiting = [module]
    while waiting:
        if (name := waiting.pop()) not in trees:
            tree = ast.parse(inspect.getsource(sys.modules[name]))
            trees[name] = ast.dump(tree)
            waiting += _project_imports(tree)
    return digest(trees)


def _project_imports(tree: ast.Module) -> Iterator[str]:
    for node in tree.body:
        if isinstance(node, ast.ImportFrom) and (node.module or "").startswith("emplite"):
            for alias in node.names:
                inner = f"{node.module}.{alias.name}"
                yield inner if inner in sys.modules else str(node.module)


class Cache:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        folder.mkdir(parents=True, exist_ok=True)

    def get(self, name: str, build: Callable[[Path], object], *, wait: bool = True) -> Path:
        """The file of that name, built first if need be, or if the code of `build` has changed.

        Several runs can share a cache. Without `wait`, an entry that another run is building
        raises TimeoutError.
        """
        code = code_digest(getattr(build, "func", build).__module__)
        path = self.folder / name.replace(".", f"-{code}.", 1)
        if not path.exists():
            with FileLock(f"{path}.lock", timeout=-1 if wait else 0):
                if not path.exists():
                    with replacing(path) as partial:
                        build(partial)
        return path
