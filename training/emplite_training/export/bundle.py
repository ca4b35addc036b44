"""Check a trained network's ONNX form, and write its bundle."""

import hashlib
import json
from collections.abc import Sequence
from copy import deepcopy
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import torch

from emplite import Emphasizer
from emplite.model.bundle import FORMAT_VERSION, MANIFEST_FILE, MODEL_FILE, TAGGER_FILE, Manifest
from emplite.model.runtime import Runtime
from emplite_training.errors import TrainingError
from emplite_training.evaluation.scores import evaluate
from emplite_training.export.card import CARD_FILE, model_card
from emplite_training.export.graph import build_model, quantise
from emplite_training.pipeline import Pipeline
from emplite_training.student.dataset import Examples
from emplite_training.student.network import Network
from emplite_training.student.objectives import Objective
from emplite_training.student.trainer import predict

MAX_BYTES = 3_000_000
_FLOAT_NOISE = 1e-4
_QUANTISATION_NOISE = 0.05


def checked_model(
    network: Network, objective: Objective, vocabulary: Sequence[str], sample: Examples
) -> bytes:
    if network.words is None:
        raise TrainingError("a network on a frozen encoder (network.encoder) cannot be exported")
    collapsed = deepcopy(network)
    assert collapsed.words
    collapsed.words.collapse()
    model = build_model(collapsed, objective, vocabulary)
    _check_size("the ONNX file", len(model))
    runtime = Runtime(model)
    outputs = []
    for batch in sample.in_order():
        inputs = {name: values.int().numpy() for name, values in batch.items()}
        outputs.append(runtime.run(inputs)[inputs["word_ids"] > 0])

    # With the same rounded weights, PyTorch and the file may differ by float noise alone.
    for weight in collapsed.parameters():
        if weight.dim() > 1:
            values, scales = quantise(weight.data)
            weight.data = values * scales.float()
    for reference, allowed in ((collapsed, _FLOAT_NOISE), (network, _QUANTISATION_NOISE)):
        expected = np.concatenate(predict(reference, objective, sample))
        gap = abs(np.concatenate(outputs) - expected).max()
        if not gap <= allowed:
            raise TrainingError(
                f"the ONNX file differs from PyTorch by {gap:.5f}, where {allowed} is allowed"
            )
    return model


def export(pipeline: Pipeline, output: Path, notes: str = "") -> Manifest:
    """Train what is not cached yet, and replace the bundle in `output` if every check passes."""
    output.mkdir(parents=True, exist_ok=True)
    splits = pipeline.splits
    sample = pipeline.encode([text.tokens for text in splits.holdout])
    model = checked_model(pipeline.network, pipeline.objective, pipeline.vocabulary, sample)
    files = {MODEL_FILE: model, TAGGER_FILE: pipeline.packed_tagger}
    manifest = Manifest(
        format_version=FORMAT_VERSION,
        name=pipeline.recipe.name,
        files={name: hashlib.sha256(content).hexdigest() for name, content in files.items()},
        training=_provenance(pipeline),
    )
    with TemporaryDirectory(dir=output) as temporary:
        draft = Path(temporary)
        for name, content in files.items():
            (draft / name).write_bytes(content)
        _write_manifest(manifest, draft)
        emphasizer = Emphasizer(draft)
        manifest.scores = evaluate(emphasizer, splits) | pipeline.teacher_scores()
        _write_manifest(manifest, draft)
        _check_size("the bundle", sum(path.stat().st_size for path in draft.iterdir()))
        card = model_card(manifest, pipeline.recipe, emphasizer, notes)
        (draft / CARD_FILE).write_text(card, encoding="utf-8")
        for name in (*files, CARD_FILE, MANIFEST_FILE):
            (draft / name).replace(output / name)
    return manifest


def _provenance(pipeline: Pipeline) -> dict[str, object]:
    splits = pipeline.splits
    return {
        "recipe": pipeline.recipe.model_dump(),
        "data_sha256": {
            name: hashlib.sha256(path.read_bytes()).hexdigest()
            for name, path in pipeline.data_files().items()
        },
        "texts": {
            "labelled": len(splits.train),
            "slide_lines": len(splits.slides),
            "model_labelled": sum(map(len, pipeline.unlabelled)) + len(pipeline.imitations),
            "model_written": len(pipeline.imitations),
            "holdout": len(splits.holdout),
            "slides_holdout": len(splits.slides_holdout),
            "dev": len(splits.dev),
        },
        "torch": str(torch.__version__),
    }


def _write_manifest(manifest: Manifest, folder: Path) -> None:
    (folder / MANIFEST_FILE).write_text(json.dumps(manifest.model_dump(), indent=1) + "\n")


def _check_size(what: str, size: int) -> None:
    if size >= MAX_BYTES:
        raise TrainingError(
            f"{what} would be {size:,} bytes, and must be under {MAX_BYTES:,}; "
            "lower network.vocabulary_size or a layer's size"
        )
