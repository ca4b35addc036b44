import json

import pytest
from benchmarks.processes import emplite

from emplite import Emphasizer
from emplite_training.cli import main
from emplite_training.data.model_labelled import read_model_labelled

TEXT = "The big sale needs a quiet garden."


@pytest.fixture
def train(data, cache, tmp_path):
    def command(recipe, *assignments):
        paths = ["--data", data, "--cache", cache.folder, "--output", tmp_path / "bundle"]
        settings = [f"--set={assignment}" for assignment in assignments]
        assert main(["train", "--recipe", recipe, *map(str, paths), *settings]) == 0
        return tmp_path / "bundle"

    return command


@pytest.mark.parametrize("objective", ["binary", "rank"])
def test_train_export_serve(train, objective):
    bundle = train(
        "paper",
        f"objective.labels={objective}",
        "fit.batch_texts=4",
        "fit.epochs=6",
        "fit.decay=true",
    )
    with emplite("--model", str(bundle), "--drain-seconds", "0") as server:
        result = server.client.post("/emphasize", json={"text": TEXT, "top_m": 4}).json()
    assert result["model"] == "emplite-paper"
    assert {word["text"] for word in result["top"]} == {"big", "sale", "quiet", "garden"}
    assert Emphasizer(bundle).bundle.manifest.scores["dev_match_4"] > 0.85  # chance is 0.55


def test_distillation_runs_every_stage_and_a_second_run_trains_nothing(train, recipe_file, cache):
    bundle = train(recipe_file)
    emphasizer = Emphasizer(bundle)
    assert {word.text for word in emphasizer.emphasize(TEXT, top_m=2).top} == {"sale", "garden"}
    assert emphasizer.bundle.manifest.scores["teacher_dev"] > 0.9
    assert emphasizer.bundle.manifest.training["texts"]["model_written"] > 30
    card = (bundle / "MODEL_CARD.md").read_text()
    assert "Model-labelled" in card
    assert "written by a model" in card
    before = {path: path.stat().st_mtime_ns for path in cache.folder.iterdir()}
    assert Emphasizer(train(recipe_file)).bundle.manifest == emphasizer.bundle.manifest
    assert {path: path.stat().st_mtime_ns for path in cache.folder.iterdir()} == before


def test_a_bundle_is_replaced_only_when_its_folder_is_named(
    data, cache, tmp_path, monkeypatch, capsys
):
    monkeypatch.chdir(tmp_path)
    command = ["train", "--recipe=paper", f"--data={data}", f"--cache={cache.folder}"]
    model = tmp_path / "bundles" / "emplite-paper" / "model.onnx"
    assert main([*command, "--set=fit.epochs=1"]) == 0
    first = model.read_bytes()
    command += ["--set=fit.epochs=1", "--set=fit.seed=2"]
    assert main(command) == 1
    assert "to replace it, give --output" in capsys.readouterr().err
    assert model.read_bytes() == first
    assert main([*command, f"--output={model.parent}"]) == 0
    assert model.read_bytes() != first


def test_label_writes_joins_and_keeps_a_tables_kinds(data, cache, recipe_file, tmp_path):
    (source := tmp_path / "own.csv").write_text('Kind,Text\nSign,"the big sale, a party"\n')
    paths = [source, tmp_path / "out.tsv", "--data", data, "--cache", cache.folder]
    assert main(["label", *map(str, paths), "--recipe", recipe_file]) == 0
    ((kind, line),) = read_model_labelled(tmp_path / "out.tsv")
    assert (kind, line.tokens) == ("sign", ["the", "big", "sale", ",", "a", "party"])
    assert line.emphasis[0] < line.emphasis[2]
    assert line.joins[0] < line.joins[1]


def test_teacher_prints_scores_or_says_that_the_recipe_has_none(data, cache, recipe_file, capsys):
    command = ["teacher", "--data", str(data), "--cache", str(cache.folder), "--recipe"]
    assert main([*command, recipe_file]) == 0
    scores = json.loads(capsys.readouterr().out)
    assert scores.keys() == {"teacher_dev", "teacher_holdout", "teacher_slides"}
    assert min(scores.values()) > 0.8  # chance is under 0.5
    assert main([*command, "paper"]) == 1
    assert "no [[teachers]]" in capsys.readouterr().err


def test_card_measures_again_and_keeps_the_teachers_scores(train, recipe_file, data):
    bundle = train(recipe_file)
    before = {path: path.read_bytes() for path in bundle.iterdir()}
    (bundle / "MODEL_CARD.md").unlink()
    manifest = json.loads((bundle / "manifest.json").read_text())
    manifest["scores"]["dev"] = 0
    (bundle / "manifest.json").write_text(json.dumps(manifest))
    assert main(["card", f"--recipe={recipe_file}", f"--data={data}", f"--output={bundle}"]) == 0
    assert {path: path.read_bytes() for path in bundle.iterdir()} == before


def test_predictions_in_the_submission_format(tmp_path, emphasizer):
    (source := tmp_path / "test.txt").write_text("S_0_0\tBig\nS_0_1\tsale\n\nQ_1_0\t.\n")
    assert main(["predict", str(source), str(tmp_path / "out.txt")]) == 0
    words = (
        emphasizer.emphasize(words=["Big", "sale"]).words + emphasizer.emphasize(words=["."]).words
    )
    expected = "S_0_0\tBig\t{:.4f}\nS_0_1\tsale\t{:.4f}\n\nQ_1_0\t.\t{:.4f}\n\n"
    assert (tmp_path / "out.txt").read_text() == expected.format(*(w.probability for w in words))


def test_evaluate_prints_scores_and_draws_the_calibration(data, tmp_path, capsys):
    assert main(["evaluate", "--data", str(data), "--plot", str(tmp_path / "plot.png")]) == 0
    scores = json.loads(capsys.readouterr().out)
    assert scores["dev_low"] < scores["dev"] < scores["dev_high"]
    assert 0 < scores["dev_word_words_selected"] < 1
    assert 0.5 < scores["marked_f1"] < 1
    assert "holdout_phrase_tight_pairs_cut" in scores
    assert (tmp_path / "plot.png").read_bytes().startswith(b"\x89PNG")


def test_missing_data_says_how_to_get_it(tmp_path, capsys):
    assert main(["train", "--data", str(tmp_path), "--cache", str(tmp_path)]) == 1
    assert "emplite-train download" in capsys.readouterr().err


def test_a_missing_file_is_named_before_any_work(data, tmp_path, capsys):
    paths = ["--data", data, "--cache", tmp_path, "--output", tmp_path]
    assert main(["train", "--recipe", "shipped", *map(str, paths)]) == 1
    assert "held-out.tsv.xz, which is missing" in capsys.readouterr().err
    assert list(tmp_path.iterdir()) == []
