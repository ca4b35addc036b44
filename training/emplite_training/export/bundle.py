"""Write a pipeline's trained network as a bundle."""

import hashlib
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

import torch

from emplite.model.bundle import FORMAT_VERSION, MANIFEST_FILE, MODEL_FILE, TAGGER_FILE, Manifest
from emplite_training.cache import file_sha256
from emplite_training.data.inventory import recipe_files
from emplite_training.data.model_labelled import WRITTEN_PREFIX
from emplite_training.export.card import CARD_FILE, describe_bundle, write_manifest
from emplite_training.export.check import check_size, checked_model
from emplite_training.pipeline import Pipeline


def export(pipeline: Pipeline, output: Path, notes: str = "") -> Manifest:
    """Train what is not cached yet, and replace the bundle in `output` if every check passes."""
    output.mkdir(parents=True, exist_ok=True)
    sample = pipeline.validation.encoded
    model = checked_model(pipeline.network, pipeline.objective, pipeline.vocabulary, sample)
    files = {MODEL_FILE: model, TAGGER_FILE: pipeline.packed_tagger}
    manifest = Manifest(
        format_version=FORMAT_VERSION,
        name=pipeline.recipe.name,
        files={name: hashlib.sha256(content).hexdigest() for name, content in files.items()},
        scores=pipeline.labeller.scores() if pipeline.recipe.teachers else {},
        training=_provenance(pipeline),
    )
    with TemporaryDirectory(dir=output) as temporary:
        draft = Path(temporary)
        for name, content in files.items():
            (draft / name).write_bytes(content)
        write_manifest(manifest, draft)
        manifest = describe_bundle(draft, pipeline.data, notes)
        check_size("the bundle", sum(path.stat().st_size for path in draft.iterdir()))
        for name in (*files, CARD_FILE, MANIFEST_FILE):
            (draft / name).replace(output / name)
    return manifest


def _provenance(pipeline: Pipeline) -> dict[str, object]:
    splits, files = pipeline.splits, recipe_files(pipeline.recipe, pipeline.data)
    kinds = Counter(pipeline.labelled_files.kind_counts)
    for source in pipeline.sources:
        kinds[source.kind] += len(source.texts)
    return {
        "recipe": pipeline.recipe.model_dump(),
        "data_sha256": {name: file_sha256(path) for name, path in files.items()},
        "texts": {
            "labelled": len(splits.train),
            "slide_lines": len(splits.slides),
            "model_labelled": kinds.total(),
            "model_written": sum(n for kind, n in kinds.items() if kind.startswith(WRITTEN_PREFIX)),
            "holdout": len(splits.holdout),
            "slides_holdout": len(splits.slides_holdout),
            "dev": len(splits.dev),
        },
        "torch": str(torch.__version__),
    }
