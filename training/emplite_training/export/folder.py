"""Write a bundle's folder, so that a failure leaves what was there before."""

import hashlib
import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from emplite.model.bundle import FORMAT_VERSION, MANIFEST_FILE, MODEL_FILE, TAGGER_FILE, Manifest
from emplite_training.errors import TrainingError
from emplite_training.files import replacing

CARD_FILE = "MODEL_CARD.md"
MAX_BYTES = 3_000_000


@contextmanager
def drafting_bundle(
    output: Path,
    *,
    name: str,
    model: bytes,
    tagger: bytes,
    scores: dict[str, float],
    training: dict[str, Any],
) -> Iterator[Path]:
    """A draft folder with the bundle, to try out and to add a card to.

    Its files replace those in `output` if the block ends well and they are small enough.
    """
    files = {MODEL_FILE: model, TAGGER_FILE: tagger}
    manifest = Manifest(
        format_version=FORMAT_VERSION,
        name=name,
        files={file: hashlib.sha256(content).hexdigest() for file, content in files.items()},
        scores=scores,
        training=training,
    )
    output.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=output) as temporary:
        draft = Path(temporary)
        for file, content in files.items():
            (draft / file).write_bytes(content)
        write_manifest(manifest, draft)
        yield draft
        paths = sorted(draft.iterdir(), key=lambda path: path.name == MANIFEST_FILE)
        check_size("the bundle", sum(path.stat().st_size for path in paths))
        for path in paths:
            path.replace(output / path.name)


def write_manifest(manifest: Manifest, folder: Path) -> None:
    with replacing(folder / MANIFEST_FILE) as partial:
        partial.write_text(json.dumps(manifest.model_dump(), indent=1) + "\n")


def check_size(what: str, size: int) -> None:
    if size >= MAX_BYTES:
        raise TrainingError(
            f"{what} would be {size:,} bytes, and must be under {MAX_BYTES:,}; "
            "lower network.vocabulary_size or a layer's size"
        )
