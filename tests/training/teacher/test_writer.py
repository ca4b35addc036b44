import pytest
import torch

from emplite_training.cache import Cache
from emplite_training.data.corpus import fingerprint
from emplite_training.errors import TrainingError
from emplite_training.recipe import WriterSettings
from emplite_training.teacher import tuning
from emplite_training.teacher.imitations import original_texts
from emplite_training.teacher.writer import Writer

SHORT, LONG = "big sale", "the quiet river makes a warm garden party"
STYLES = [[SHORT] * 200, [SHORT, LONG] * 100]


@pytest.fixture
def settings(language_model):
    return WriterSettings(
        model=language_model, epochs=12, learning_rate=0.01, batch_tokens=256, temperature=0.5
    )


def test_each_style_is_written_in_its_own_manner_and_lines_are_whole(settings, cache):
    writer = Writer(settings, STYLES, cache)
    first, second = writer.write(0, 250), writer.write(1, 250)
    assert len(first) == len(second) == 250
    assert first.count(SHORT) > 240
    assert second.count(SHORT) + second.count(LONG) > 240
    assert 50 < second.count(LONG) < 200


def test_a_line_that_never_ends_is_dropped_and_not_cut(settings, cache):
    untaught = settings.model_copy(update={"learning_rate": 1e-9, "epochs": 1, "temperature": 1e-3})
    writer = Writer(untaught, STYLES, cache)
    assert writer.write(0, 5) == []


def test_interrupted_fine_tuning_resumes_to_the_same_weights(settings, tmp_path, monkeypatch):
    def weights(name):
        Writer(settings, STYLES, Cache(tmp_path / name)).write(0, 1)
        return torch.load(next((tmp_path / name).glob("writer-*.pt")))

    expected, reports = weights("whole"), []

    def interrupted_once(*report):
        reports.append(report)
        if len(reports) == 3:
            raise KeyboardInterrupt

    monkeypatch.setattr(tuning, "_SECONDS_WORTH_SAVING", 0)
    monkeypatch.setattr(tuning.log, "info", interrupted_once)
    with pytest.raises(KeyboardInterrupt):
        weights("resumed")
    torch.testing.assert_close(weights("resumed"), expected)
    assert len(reports) == settings.epochs + 1


def test_a_missing_model_is_named(tmp_path, cache):
    with pytest.raises(TrainingError, match="cannot load the writer"):
        Writer(WriterSettings(model=str(tmp_path)), STYLES, cache).write(0, 1)


def test_copies_and_near_copies_of_evaluation_texts_are_left_out():
    reserved = ["A slow river carves the deepest valley of them all.", "Big sale"]
    lines = [
        "BIG SALE!",
        "They say a slow river carves the deepest canyon.",
        "Big sale today",
        "big sale, today",
        "...",
        "A slow river is deep.",
    ]
    kept = original_texts(lines, frozenset(fingerprint([text]) for text in reserved))
    assert [" ".join(tokens) for tokens in kept] == ["Big sale today", "A slow river is deep ."]
