"""Load and check a model bundle: a folder with a manifest, a network and a tagger."""

import hashlib
import os
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ValidationError

from emplite.errors import BundleError
from emplite.model.features import Featurizer
from emplite.model.runtime import Runtime
from emplite.model.tagger import Tagger, unpack_tagger

FORMAT_VERSION = 1
MANIFEST_FILE, MODEL_FILE, TAGGER_FILE = "manifest.json", "model.onnx", "tagger.json.xz"


class _Versioned(BaseModel):
    format_version: int


class Manifest(_Versioned):
    name: str
    files: dict[str, str]
    """The sha256 of each file that scoring loads."""
    scores: dict[str, float] = {}
    training: dict[str, Any] = {}


@dataclass(frozen=True)
class Bundle:
    manifest: Manifest
    runtime: Runtime
    featurizer: Featurizer
    tagger: Tagger
    model_bytes: int
    total_bytes: int


def default_folder() -> Path:
    return Path(str(files("emplite_model")))


def load_bundle(folder: str | os.PathLike[str] | None = None) -> Bundle:
    folder = default_folder() if folder is None else Path(folder)
    manifest = read_manifest(folder)
    model, tagger = (_read_checked(folder, name, manifest) for name in (MODEL_FILE, TAGGER_FILE))
    try:
        fast_tagger = Tagger(unpack_tagger(tagger))  # first, so that its scratch memory is reused
        runtime = Runtime(model)
        featurizer = Featurizer(runtime.vocabulary)
        # The last word has the highest id, so this also shows that table and vocabulary agree.
        trial = featurizer.describe(["Ready", runtime.vocabulary[-1]])
        runtime.score([trial], fast_tagger.tag([[token.key for token in trial]]))
    except Exception as error:  # onnxruntime's errors share no narrower base
        raise BundleError(f"the files in {folder} are not an EmpLite model: {error!r}") from error
    return Bundle(manifest, runtime, featurizer, fast_tagger, len(model), len(model) + len(tagger))


def read_manifest(folder: Path) -> Manifest:
    if not folder.is_dir():
        raise BundleError(f"{folder} is not a folder; name the folder that holds {MANIFEST_FILE}")
    path = folder / MANIFEST_FILE
    content = _read(path).removeprefix(b"\xef\xbb\xbf")
    try:
        version = _Versioned.model_validate_json(content).format_version
        if version != FORMAT_VERSION:
            raise BundleError(
                f"{path} has format version {version}, and this release reads only "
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
