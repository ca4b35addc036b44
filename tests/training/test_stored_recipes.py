"""The bundles in stored_bundles/ are as their releases wrote them, and must never be changed."""

import shutil
from pathlib import Path

import pytest

from emplite import Emphasizer
from emplite_training.cache import Cache
from emplite_training.cli import main
from emplite_training.export.graph import build_model
from emplite_training.export.stored import load_network
from emplite_training.pipeline import Pipeline
from emplite_training.student.objectives import Objective

STORED = Path(__file__).with_name("stored_bundles")


def test_a_stored_network_is_read_back_exactly():
    network, vocabulary, recipe = load_network(STORED / "release-1.0")
    rebuilt = build_model(network, Objective(recipe.objective), vocabulary)
    assert rebuilt == (STORED / "release-1.0" / "model.onnx").read_bytes()


@pytest.mark.parametrize("release", ["release-1.0", "release-1.1"])
def test_a_stored_recipe_trains_again_and_its_bundle_gets_a_new_card(release, data, tmp_path):
    shutil.copytree(STORED / release, bundle := tmp_path / "bundle")
    pipeline = Pipeline(load_network(bundle).recipe, data, Cache(tmp_path))
    assert pipeline.validation.score(pipeline.network) > 0.8  # chance is under 0.5
    assert main(["card", "--recipe=paper", f"--data={data}", f"--output={bundle}"]) == 0
    assert "## Phrases" in (bundle / "MODEL_CARD.md").read_text()
    assert "marked_f1" in Emphasizer(bundle).bundle.manifest.scores


def test_a_retired_setting_that_was_in_use_is_named(caplog):
    load_network(STORED / "release-1.0")
    assert caplog.messages == []
    load_network(STORED / "release-1.1")
    assert caplog.messages == [
        "the recipe's ordinal_weight is no longer a setting; training uses 0"
    ]
