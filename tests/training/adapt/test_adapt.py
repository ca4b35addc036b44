"""The command from end to end, with less practice than a real run has."""

import io
from contextlib import redirect_stdout
from pathlib import Path

import pytest

from emplite import Emphasizer
from emplite.model.bundle import default_folder, read_manifest
from emplite_training.adapt import pipeline, start
from emplite_training.adapt.reading import read_examples
from emplite_training.adapt.report import agreement
from emplite_training.cli import main
from emplite_training.data.splits import load_splits
from emplite_training.evaluation import match
from emplite_training.evaluation.scores import item_probabilities
from emplite_training.export.folder import CARD_FILE, MAX_BYTES, drafting_bundle
from emplite_training.export.graph import build_model
from emplite_training.export.stored import load_network
from emplite_training.recipe import DataSettings, NetworkSettings, ObjectiveSettings, Recipe
from emplite_training.student.network import Network
from emplite_training.student.objectives import Objective
from emplite_training.student.tagger import stored_tagger

STYLES = Path(__file__).with_name("styles")
STORED = Path(__file__).parents[1] / "stored_bundles"
SMALL = STORED / "release-1.0"


def adapt(*arguments, practice_lines=100):
    with pytest.MonkeyPatch.context() as patch, redirect_stdout(io.StringIO()) as printed:
        patch.setattr(pipeline, "PRACTICE_LINES", practice_lines)
        assert main(["adapt", *map(str, arguments)]) == 0
    return printed.getvalue()


def size(folder):
    return sum(path.stat().st_size for path in folder.iterdir())


@pytest.fixture(scope="module")
def brand(tmp_path_factory):
    folder = tmp_path_factory.mktemp("bundles") / "our-style"
    tests = STYLES / "brand.new.md"
    return folder, adapt(STYLES / "brand.md", "--test", tests, "-o", folder, practice_lines=3000)


@pytest.fixture
def one_example(tmp_path):
    (path := tmp_path / "one.md").write_text("**Quix** sells Quix tea\n")
    return path


def test_the_style_is_followed_on_new_lines(brand, emphasizer):
    folder, printed = brand
    tests = read_examples(STYLES / "brand.new.md").examples
    old, new = agreement(emphasizer, tests), agreement(Emphasizer(folder), tests)
    assert old.exact < 0.5 * len(tests) < 0.8 * len(tests) <= new.exact
    row = printed.partition("On the test lines")[2].splitlines()[2]
    assert [cell.strip() for cell in row.split("|")[2:4]] == [
        f"{n.exact} of 30" for n in (old, new)
    ]
    assert "On the held-out examples" in printed
    assert "Warning" not in printed


def test_other_text_is_scored_about_as_well_as_before(brand, emphasizer, real_data):
    texts = load_splits(real_data, DataSettings()).holdout
    old, new = (
        match.score(
            [text.probabilities for text in texts],
            [item_probabilities(model, text.items) for text in texts],
        )
        for model in (emphasizer, Emphasizer(brand[0]))
    )
    assert old - new <= 0.02


def test_the_bundle_has_its_own_name_and_card_and_quotes_no_example(brand, emphasizer):
    folder, _ = brand
    assert Emphasizer(folder).emphasize("Hello").model == "our-style"
    card = (folder / CARD_FILE).read_text()
    assert card.startswith("# our-style\n")
    assert emphasizer.bundle.manifest.name in card
    assert "norvala" not in f"{card} {read_manifest(folder)}".lower()
    assert size(folder) < MAX_BYTES


def test_training_can_start_from_the_bundle(brand):
    assert "norvala" in load_network(brand[0]).vocabulary


@pytest.mark.parametrize("release", ["release-1.0", "release-1.1"])
def test_a_bundle_that_a_release_trained_opens_adapts_and_has_joins_then(release, tmp_path):
    old, text = Emphasizer(STORED / release), "The big sale needs a party"
    assert old.emphasize(text).top[0].text in {"big", "sale", "party"}
    flags = ["--model", STORED / release, "-o", tmp_path, "--name", "ours"]
    adapt(STYLES / "brand.md", *flags, practice_lines=1500)
    adapted = Emphasizer(tmp_path)
    assert adapted.bundle.manifest.name == "ours"
    tests = read_examples(STYLES / "brand.new.md").examples
    assert agreement(adapted, tests).shared_words > agreement(old, tests).shared_words + 5
    assert adapted.scorer.score([text])[0].words[0].join is not None


@pytest.mark.parametrize("dense_size", [0, 12])
def test_an_ordinal_bundle_is_a_start(tmp_path, dense_size):
    recipe = Recipe(
        network=NetworkSettings(dense_size=dense_size, word_start="random"),
        objective=ObjectiveSettings(labels="rank", classes=[3, 4]),
    )
    objective, words = Objective(recipe.objective), ["the", "sale"]
    model = build_model(Network(recipe.network, objective.outputs, len(words)), objective, words)
    parts = {"model": model, "tagger": stored_tagger(SMALL), "scores": {}}
    with drafting_bundle(
        tmp_path / "old", name="old", training={"recipe": recipe.model_dump()}, **parts
    ):
        pass
    adapt(STYLES / "brand.md", "--model", tmp_path / "old", "-o", tmp_path, practice_lines=1500)
    assert Emphasizer(tmp_path).emphasize("Soft towels from Norvala").top[0].text == "Norvala"


def test_one_example_gets_a_warning(tmp_path, one_example):
    assert "too few to tell" in adapt(one_example, "--model", SMALL, "-o", tmp_path / "new")


def test_rare_words_make_room_for_new_ones(tmp_path, one_example, emphasizer, monkeypatch):
    limit = emphasizer.bundle.total_bytes
    monkeypatch.setattr(start, "MAX_BYTES", limit)
    one_example.write_text("**Quix** sells tea\nBuy **Quix** from Zorb")
    adapt(one_example, "-o", tmp_path / "new")
    old = emphasizer.bundle.runtime.vocabulary
    new = Emphasizer(tmp_path / "new").bundle.runtime.vocabulary
    assert size(tmp_path / "new") < limit
    assert new == ["quix", *old[: len(new) - 1]]


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["-o", str(default_folder())], "would overwrite"),
        (["-o", "new", "--model", "missing"], "is not a folder"),
        (["-o", "new", "--test", "missing.md"], "missing.md"),
    ],
)
def test_a_wrong_call_names_its_cause_and_writes_nothing(
    one_example, flags, cause, capsys, monkeypatch
):
    monkeypatch.chdir(one_example.parent)
    assert main(["adapt", str(one_example), *flags]) == 1
    assert cause in capsys.readouterr().err
    assert not Path("new").exists()
