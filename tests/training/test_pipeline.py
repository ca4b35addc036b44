import json
import sys

import pytest
import torch
from benchmarks.processes import emplite
from tests.support import run

from emplite import Emphasizer
from emplite_training.cache import Cache
from emplite_training.cli import main
from emplite_training.data.corpus import read_labelled
from emplite_training.errors import TrainingError
from emplite_training.export import bundle as export
from emplite_training.export import graph
from emplite_training.pipeline import Pipeline
from emplite_training.recipe import load_recipe
from emplite_training.student.trainer import Trainer

TEXT = "The big sale needs a quiet garden."


@pytest.fixture
def train(data, cache, tmp_path):
    def command(recipe, *assignments):
        paths = ["--data", data, "--cache", cache.folder, "--output", tmp_path / "bundle"]
        settings = [f"--set={assignment}" for assignment in assignments]
        assert main(["train", "--recipe", recipe, *map(str, paths), *settings]) == 0
        return tmp_path / "bundle"

    return command


@pytest.fixture
def paper(data, cache):
    return Pipeline(load_recipe("paper", ["fit.epochs=2"]), data, cache)


@pytest.mark.parametrize("objective", ["binary", "rank"])
def test_train_export_serve(train, objective):
    bundle = train("paper", f"objective.labels={objective}", "fit.batch_texts=4", "fit.epochs=4")
    with emplite("--model", str(bundle), "--drain-seconds", "0") as server:
        result = server.client.post("/emphasize", json={"text": TEXT, "top_m": 2}).json()
    assert result["model"] == "emplite-paper"
    assert {word["text"] for word in result["top"]} <= {"big", "sale", "quiet", "garden"}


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


def test_label_writes_what_training_reads(data, cache, recipe_file, tmp_path):
    paths = [data / "lines.txt", tmp_path / "out.txt", "--data", data, "--cache", cache.folder]
    assert main(["label", *map(str, paths), "--recipe", recipe_file]) == 0
    labelled = [" ".join(text.items) for text in read_labelled(tmp_path / "out.txt")]
    assert labelled == (data / "lines.txt").read_text().splitlines()


def test_an_interrupted_run_resumes_to_the_same_weights(paper, data, tmp_path, monkeypatch):
    expected, train_epoch, epochs = paper.network.state_dict(), Trainer._train_epoch, []

    def interrupted_once(self, epoch):
        epochs.append(epoch)
        if epochs == [1, 2]:
            raise KeyboardInterrupt
        train_epoch(self, epoch)

    monkeypatch.setattr(Trainer, "_train_epoch", interrupted_once)
    with pytest.raises(KeyboardInterrupt):
        _ = Pipeline(paper.recipe, data, Cache(tmp_path)).network
    resumed = Pipeline(paper.recipe, data, Cache(tmp_path)).network.state_dict()
    assert epochs == [1, 2, 2]
    assert all(torch.equal(resumed[name], weight) for name, weight in expected.items())


def test_export_refuses_a_file_that_is_too_large(data, cache, tmp_path):
    recipe = load_recipe("paper", ["fit.epochs=1", "network.lstm_size=640"])
    with pytest.raises(TrainingError, match="under 3,000,000"):
        export.export(Pipeline(recipe, data, cache), tmp_path)
    assert list(tmp_path.iterdir()) == []


def test_export_refuses_a_graph_that_differs_from_pytorch(paper, tmp_path, monkeypatch):
    gates = graph._gates
    monkeypatch.setattr(graph, "_gates", lambda lstm, name: gates(lstm, name).flip(0))
    with pytest.raises(TrainingError, match="differs from PyTorch"):
        export.export(paper, tmp_path)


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
    assert (tmp_path / "plot.png").read_bytes().startswith(b"\x89PNG")


def test_missing_data_says_how_to_get_it(tmp_path, capsys):
    assert main(["train", "--data", str(tmp_path), "--cache", str(tmp_path)]) == 1
    assert "emplite-train download" in capsys.readouterr().err


def test_a_missing_extra_gives_an_install_hint():
    script = (
        "import sys; sys.modules['torch'] = None; sys.stderr = sys.stdout\n"
        "from emplite_training.cli import main; assert main(['train']) == 2"
    )
    assert "[train]" in run(sys.executable, "-c", script)
