import pytest
import torch

from emplite_training.cache import Cache
from emplite_training.errors import TrainingError
from emplite_training.pipeline import Pipeline
from emplite_training.recipe import FitSettings
from emplite_training.student import trainer
from emplite_training.student.validation import predict


def test_a_run_interrupted_within_an_epoch_resumes_to_the_same_weights(
    paper, tmp_path, monkeypatch
):
    step, steps = trainer.Trainer._step, []

    def weights(cache):
        return Pipeline(paper.recipe, paper.data, Cache(tmp_path / cache)).network.state_dict()

    def counted(self, plans, scale):
        steps.append(plans)
        if len(steps) == interrupted_at:
            raise KeyboardInterrupt
        step(self, plans, scale)

    monkeypatch.setattr(trainer.Trainer, "_step", counted)
    monkeypatch.setattr(trainer, "_SECONDS_BETWEEN_SAVES", 0)
    interrupted_at = None
    expected, whole_run = weights("whole"), len(steps)
    interrupted_at = 2 * whole_run - 1
    with pytest.raises(KeyboardInterrupt):
        weights("resumed")
    resumed = weights("resumed")
    assert len(steps) == 2 * whole_run + 1
    assert all(torch.equal(resumed[name], weight) for name, weight in expected.items())


def test_only_the_final_epochs_see_marked_lines_and_changing_those_keeps_the_others(
    paper, tmp_path, caplog
):
    (marked := tmp_path / "marked.txt").write_text("the [sale] starts")
    recipe = paper.recipe.changed({"data.marked": [str(marked)], "fit.final_epochs": 1})

    def epochs_run():
        caplog.clear()
        pipeline = Pipeline(recipe, paper.data, Cache(tmp_path))
        assert len(pipeline.examples(2).lengths) == len(pipeline.examples(1).lengths) + 1
        with caplog.at_level("INFO", trainer.__name__):
            assert pipeline.network
        return [message[:7] for message in caplog.messages if message.startswith("epoch")]

    assert epochs_run() == ["epoch 1", "epoch 2"]
    marked.write_text("the sale [starts]")
    assert epochs_run() == ["epoch 2"]


def test_a_closing_epoch_is_mostly_the_named_marked_files(paper, tmp_path):
    paths = [tmp_path / "best.txt", tmp_path / "other.txt"]
    for path in paths:
        path.write_text(f"the [{path.stem}] starts")
    changes = {"data.marked": list(map(str, paths)), "data.closing_marked": ["best.txt"]}
    pipeline = Pipeline(paper.recipe.changed(changes), paper.data, paper.cache)
    assert pipeline.examples(1).repeats[-3:].tolist() == [1, 1, 1]
    assert pipeline.examples(2).repeats[-3:].tolist() == pytest.approx([1, 1, 0.05])

    misspelt = paper.recipe.changed(changes | {"data.closing_marked": ["bets.txt"]})
    with pytest.raises(TrainingError, match=r"no file named bets\.txt"):
        Pipeline(misspelt, paper.data, paper.cache).examples(2)


def test_the_gate_gives_each_kind_of_text_its_own_taste(paper, tmp_path):
    """Only the readers' texts end in a full stop. They mark nouns, and the editor the verb."""
    (marked := tmp_path / "marked.txt").write_text(
        (paper.data / "marked.txt").read_text().replace(" .", " !")
    )
    changes = {"data.marked": [str(marked)], "network.editor_head": True, "fit.decay": True}
    changes |= {"objective.gate_weight": 1, "fit.epochs": 12, "fit.learning_rate": 0.01}
    pipeline = Pipeline(paper.recipe.changed(changes), paper.data, paper.cache)
    texts = [f"the big sale needs a garden {mark}".split() for mark in ".!"]

    def verb_is_best():
        rows = predict(pipeline.network, pipeline.objective, pipeline.encoder.encode(texts))
        return [row[3] == max(row) for row in rows]

    assert verb_is_best() == [False, True]
    pipeline.network.editor_head.bias = -100
    assert verb_is_best() == [False, False]


def test_the_rate_rises_stays_and_falls_to_zero():
    settings = FitSettings(epochs=6, steady_epochs=2, decay=True)
    scales = [trainer.rate_scale(settings, done, 1000) for done in (0.06, 1, 2, 4, 6)]
    assert scales == pytest.approx([0.5, 1, 1, 0.5, 0])
