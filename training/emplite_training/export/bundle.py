"""Write a pipeline's trained network as a bundle."""

from collections import Counter
from pathlib import Path

import torch

from emplite.model.bundle import Manifest
from emplite_training.cache import file_sha256
from emplite_training.data.inventory import recipe_files
from emplite_training.data.model_labelled import WRITTEN_PREFIX
from emplite_training.export.card import describe_bundle
from emplite_training.export.check import checked_model
from emplite_training.export.folder import drafting_bundle
from emplite_training.pipeline import Pipeline


def export(pipeline: Pipeline, output: Path, notes: str = "") -> Manifest:
    """Train what is not cached yet, and replace the bundle in `output` if every check passes."""
    output.mkdir(parents=True, exist_ok=True)  # first, so that a wrong path costs no training
    sample = pipeline.validation.encoded
    model = checked_model(pipeline.network, pipeline.objective, pipeline.vocabulary, sample)
    with drafting_bundle(
        output,
        name=pipeline.recipe.name,
        model=model,
        tagger=pipeline.packed_tagger,
        scores=pipeline.labeller.scores() if pipeline.recipe.teachers else {},
        training=_provenance(pipeline),
    ) as draft:
        return describe_bundle(draft, pipeline.data, notes)


def _provenance(pipeline: Pipeline) -> dict[str, object]:
    splits, files = pipeline.splits, recipe_files(pipeline.recipe, pipeline.data)
    kinds = Counter(pipeline.labelled_files.kind_counts)
    for source in pipeline.sources:
        kinds[source.kind] += 0 if source.is_relabelled else len(source.texts)
    return {
        "recipe": pipeline.recipe.model_dump(),
        "data_sha256": {name: file_sha256(path) for name, path in files.items()},
        "texts": {
            "labelled": len(splits.train),
            "slide_lines": len(splits.slides),
            "marked": len(splits.marked),
            "editor_labelled": sum(len(s.texts) for s in pipeline.sources if s.editor_share),
            "model_labelled": kinds.total(),
            "model_written": sum(n for kind, n in kinds.items() if kind.startswith(WRITTEN_PREFIX)),
            "holdout": len(splits.holdout),
            "slides_holdout": len(splits.slides_holdout),
            "dev": len(splits.dev),
        },
        "torch": str(torch.__version__),
    }
