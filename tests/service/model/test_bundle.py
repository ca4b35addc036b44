import hashlib
import json
import pickle
import random
import shutil
from pathlib import Path

import onnx
import pytest
from tests.support import close_to, probabilities

from emplite import BundleError, Emphasizer
from emplite.cli import main
from emplite.model.bundle import (
    MANIFEST_FILE,
    MODEL_FILE,
    TAGGER_FILE,
    default_folder,
    read_manifest,
)
from emplite.model.tagger import unpack_tagger

STORED_BUNDLES = Path(__file__).parent / "stored_bundles"


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(default_folder(), tmp_path / "bundle")


def edit_manifest(folder, edit):
    manifest = json.loads((folder / MANIFEST_FILE).read_text())
    edit(manifest)
    (folder / MANIFEST_FILE).write_text(json.dumps(manifest))


def test_everything_that_is_loaded_is_under_three_million_bytes():
    names = MANIFEST_FILE, MODEL_FILE, TAGGER_FILE
    assert sum((default_folder() / name).stat().st_size for name in names) < 3_000_000


@pytest.mark.parametrize("name", [MANIFEST_FILE, MODEL_FILE, TAGGER_FILE])
def test_a_damaged_or_missing_file_is_named(folder, name):
    path = folder / name
    path.write_bytes(path.read_bytes()[:-20])
    with pytest.raises(BundleError, match=f"{name} is damaged"):
        Emphasizer(folder)
    path.unlink()
    with pytest.raises(BundleError, match=f"cannot read .*{name}"):
        Emphasizer(folder)


@pytest.mark.parametrize("name", [MODEL_FILE, TAGGER_FILE])
def test_a_foreign_file_with_the_right_hash_is_refused(folder, name):
    replace_file(folder, name, b"other")
    with pytest.raises(BundleError, match="not an EmpLite model"):
        Emphasizer(folder)


def replace_file(folder, name, content):
    (folder / name).write_bytes(content)
    edit_manifest(folder, lambda m: m["files"].update({name: hashlib.sha256(content).hexdigest()}))


@pytest.mark.parametrize("operator", ["Log", "Exp"])
def test_a_network_whose_outputs_are_not_probabilities_is_refused(folder, operator):
    model = onnx.load(folder / MODEL_FILE)
    [last] = [node for node in model.graph.node if "probabilities" in node.output]
    last.output[list(last.output).index("probabilities")] = "inner"
    model.graph.node.append(onnx.helper.make_node(operator, ["inner"], ["probabilities"]))
    replace_file(folder, MODEL_FILE, model.SerializeToString())
    with pytest.raises(BundleError, match="not a probability"):
        Emphasizer(folder)


def test_unpickling_refuses_a_folder_that_now_holds_another_model(folder):
    pickled = pickle.dumps(Emphasizer(folder))
    shutil.copytree(STORED_BUNDLES / "format-1", folder, dirs_exist_ok=True)
    with pytest.raises(BundleError, match="not the one pickled"):
        pickle.loads(pickled)


def test_a_later_format_asks_for_an_upgrade(folder):
    edit_manifest(folder, lambda manifest: manifest.update(format_version=3, files=[]))
    with pytest.raises(BundleError, match="upgrade"):
        Emphasizer(folder)


@pytest.mark.parametrize("stored", sorted(STORED_BUNDLES.iterdir()), ids=lambda path: path.name)
def test_bundles_of_every_released_format_still_give_their_scores(stored):
    expected = json.loads((stored / "expected.json").read_text(encoding="utf-8"))
    result = Emphasizer(stored).emphasize(words=expected["words"])
    assert probabilities(result) == close_to(expected["probabilities"])


def test_an_upgraded_bundle_keeps_its_scores_its_record_and_its_other_files(tmp_path):
    old, new = STORED_BUNDLES / "format-1", tmp_path / "models" / "new"
    assert main(["upgrade", str(old), str(new)]) == 0
    expected = json.loads((new / "expected.json").read_text(encoding="utf-8"))
    result = Emphasizer(new).emphasize(words=expected["words"])
    assert probabilities(result) == close_to(expected["probabilities"])
    before, after = read_manifest(old), read_manifest(new)
    assert (after.format_version, set(after.files)) == (2, {MODEL_FILE, TAGGER_FILE})
    assert (after.name, after.training) == (before.name, before.training)
    assert (new / TAGGER_FILE).read_bytes().startswith(b"\x1f\x8b")
    assert not (new / before.tagger_file).exists()


def test_upgrading_replaces_nothing(folder, capsys):
    before = (folder / MODEL_FILE).read_bytes()
    assert main(["upgrade", str(STORED_BUNDLES / "format-1"), str(folder)]) == 2
    assert "exists" in capsys.readouterr().err
    assert (folder / MODEL_FILE).read_bytes() == before


def test_the_fast_tagger_gives_the_tags_of_nltk(emphasizer):
    nltk_tagger = unpack_tagger((default_folder() / TAGGER_FILE).read_bytes())
    rng = random.Random(0)
    words = [*emphasizer.bundle.runtime.vocabulary[:3000], "1999", "42nd", "x-ray", "zzq", "今"]
    texts = [rng.choices(words, k=rng.randint(0, 14)) for _ in range(1000)]
    texts += [[word] * 48 for word in words[:300]]  # long chains, in which each tag sways the next
    expected = [[tag for _, tag in nltk_tagger.tag(keys)] for keys in texts]
    assert emphasizer.bundle.tagger.tag(texts) == expected
    assert [emphasizer.bundle.tagger.tag([keys])[0] for keys in texts] == expected
