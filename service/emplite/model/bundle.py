"""Load and check a model bundle: a folder with a manifest, a network and a tagger."""

import hashlib
import os
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from importlib.resources import files
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ValidationError

from emplite.errors import BundleError
from emplite.model.features import Featurizer, network_inputs
from emplite.model.runtime import Runtime
from emplite.model.tagger import Tagger, unpack_tagger

FORMAT_VERSION = 2
# The tagger is gzip, but a web server would unpack a file named .gz, and so change its hash.
MANIFEST_FILE, MODEL_FILE, TAGGER_FILE = "manifest.json", "model.onnx", "tagger.bin"

_TAGGER_FILES = {1: "tagger.json.xz", FORMAT_VERSION: TAGGER_FILE}
_TRIAL_TOKENS = ("The", "BIG", "sale", "of", "the", "year", "is", "on", "!")


class _Versioned(BaseModel):
    format_version: int


class Manifest(_Versioned):
    name: str
    files: dict[str, str]
    """The sha256 of each file that scoring loads."""
    scores: dict[str, float] = {}
    training: dict[str, Any] = {}

    @property
    def tagger_file(self) -> str:
        return _TAGGER_FILES[self.format_version]


@dataclass(frozen=True)
class Bundle:
    manifest: Manifest
    runtime: Runtime
    featurizer: Featurizer
    tagger: Tagger
    model_bytes: int
    total_bytes: int
    folder: Path | None
    """Where it was loaded from; None for the shipped one."""

    def __reduce__(self) -> tuple[Callable[..., "Bundle"], tuple[object, ...]]:
        """An ONNX session cannot be pickled, so the other process loads the same files."""
        return _reload, (self.folder, tuple(self.manifest.files.items()))


def default_folder() -> Path:
    return Path(str(files("emplite_model")))


def load_bundle(folder: str | os.PathLike[str] | None = None) -> Bundle:
    path = default_folder() if folder is None else Path(folder)
    manifest = read_manifest(path)
    model = _read_checked(path, MODEL_FILE, manifest)
    tagger = _read_checked(path, manifest.tagger_file, manifest)
    try:
        fast_tagger = Tagger(unpack_tagger(tagger))  # first, so that its scratch memory is reused
        runtime = Runtime(model)
        featurizer = Featurizer(runtime.vocabulary)
        _try_out(runtime, featurizer, fast_tagger)
    except Exception as error:  # onnxruntime's errors share no narrower base
        raise BundleError(f"the files in {path} are not an EmpLite model: {error!r}") from error
    return Bundle(
        manifest,
        runtime,
        featurizer,
        fast_tagger,
        model_bytes=len(model),
        total_bytes=len(model) + len(tagger),
        folder=None if folder is None else path.absolute(),
    )


def _try_out(runtime: Runtime, featurizer: Featurizer, tagger: Tagger) -> None:
    # The last word has the highest id, so this also shows that table and vocabulary agree.
    trial = featurizer.describe([*_TRIAL_TOKENS, runtime.vocabulary[-1]])
    outputs = runtime.run(network_inputs([trial], tagger.tag([[token.key for token in trial]])))
    for output in outputs:
        if output is None:
            continue
        if output.shape != (1, len(trial)) or not ((output >= 0) & (output <= 1)).all():
            raise ValueError("its outputs are not a probability for each token")


@lru_cache(maxsize=4)  # a pool of processes unpickles its function for every task
def _reload(folder: Path | None, hashes: tuple[tuple[str, str], ...]) -> Bundle:
    bundle = load_bundle(folder)
    if bundle.manifest.files != dict(hashes):
        raise BundleError(f"the model in {folder or default_folder()} is not the one pickled")
    return bundle


def read_manifest(folder: Path) -> Manifest:
    if not folder.is_dir():
        raise BundleError(f"{folder} is not a folder; name the folder that holds {MANIFEST_FILE}")
    path = folder / MANIFEST_FILE
    content = _read(path).removeprefix(b"\xef\xbb\xbf")
    try:
        version = _Versioned.model_validate_json(content).format_version
        if version not in _TAGGER_FILES:
            raise BundleError(
                f"{path} has format version {version}, and this release reads up to "
                f"{FORMAT_VERSION}; upgrade emplite"
            )
        return Manifest.model_validate_json(content)
    except ValidationError as error:
        problem = error.errors()[0]
        cause = f"{'.'.join(map(str, problem['loc']))} {problem['msg']}".strip()
        raise BundleError(f"{path} is damaged: {cause}") from error


def _read_checked(folder: Path, name: str, manifest: Manifest) -> bytes:
    content = _read(folder / name)
    if hashlib.sha256(content).hexdigest() != manifest.files.get(name):
        raise BundleError(f"{folder / name} is damaged: its sha256 is not the manifest's")
    return content


def _read(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise BundleError(f"cannot read {path}: {error.strerror}") from error
