import hashlib

import pytest

from emplite_training.data.augment import augmented
from emplite_training.data.corpus import fingerprint, read_labelled
from emplite_training.data.download import download
from emplite_training.data.splits import load_splits
from emplite_training.data.unlabelled import gather
from emplite_training.errors import TrainingError
from emplite_training.recipe import AugmentSettings, DataSettings, UnlabelledSource
from emplite_training.recipe_reading import load_recipe


@pytest.mark.parametrize(
    "line", [b"only", b"a\thigh", b"a\t1.5", b"a\tnan", b"a\t0,5", b"\t0.5", b"caf\xe9\t0.5"]
)
def test_a_bad_row_is_reported_with_file_and_line(tmp_path, line):
    (path := tmp_path / "own.txt").write_bytes(b"Big\t0.5\n\n" + line)
    with pytest.raises(TrainingError, match=r"own\.txt:3: "):
        read_labelled(path)


def test_a_file_saved_on_windows_reads_the_same(data, tmp_path):
    saved = (data / "dev.txt").read_text().replace("\n\n", "\n\t\t\t\n\n").replace("\n", "\r\n")
    (path := tmp_path / "dev.txt").write_bytes(saved.encode("utf-16"))
    assert read_labelled(path) == read_labelled(data / "dev.txt")


def test_no_evaluation_text_reaches_training(data, tmp_path):
    clean = load_splits(data, DataSettings(slides=["cad21/train-p1.txt"]))
    reserved = [*clean.dev, *clean.holdout, *clean.slides_holdout]
    disguised = [[item.upper() for item in text.items[:-1]] for text in reserved]
    own, lines = tmp_path / "own.txt", tmp_path / "lines.txt"
    own.write_text("\n".join("".join(f"{item}\t0.5\n" for item in text) for text in disguised))
    lines.write_text("".join(f"{' '.join(text)}!\n" for text in [*disguised, ["Fresh"]]))
    splits = load_splits(data, DataSettings(slides=["cad21/train-p1.txt"], labelled=[str(own)]))
    assert splits.train == clean.train
    assert gather(UnlabelledSource(path=str(lines)), data, splits) == [["Fresh", "!"]]


def test_the_texts_that_train_shares_with_dev_are_dropped(real_data):
    splits = load_splits(real_data, DataSettings())
    kept = splits.train + splits.holdout
    assert len(kept) == 2742 - 35
    assert not {fingerprint(t.items) for t in kept} & {fingerprint(t.items) for t in splits.dev}


@pytest.mark.parametrize(
    ("name", "holds"),
    [
        ("remove_one", lambda old, new: len(new) == len(old) - 1 and set(new) < set(old)),
        ("remove_many", lambda old, new: new and set(new) < set(old)),
        ("upper_one", lambda old, new: len(new) == len(old) and len(set(new) - set(old)) <= 1),
        ("reverse", lambda old, new: new == old[::-1]),
    ],
)
def test_augmentations_add_altered_copies_with_their_labels(data, name, holds):
    text = read_labelled(data / "dev.txt")[0]
    texts = augmented([text] * 20, AugmentSettings(**{name: 0.5}), seed=1)
    assert (len(texts), texts[:20]) == (30, [text] * 20)
    assert all(holds(text.rows, copy.rows) for copy in texts[20:])
    assert any(copy != text for copy in texts[20:])


@pytest.mark.parametrize(
    ("assignment", "cause"),
    [
        ("fit.epoch=3", "fit.epoch Extra"),
        ("fit.epochs=0", "fit.epochs"),
        ("fit.epochs", "SETTING=VALUE"),
        ("name.x=1", "no setting"),
        ("objective.state_weight=1", "teachers"),
        ("data.glove=", "glove"),
    ],
)
def test_a_wrong_setting_is_named(assignment, cause):
    with pytest.raises(TrainingError, match=cause):
        load_recipe("paper", [assignment])


def test_download_saves_only_files_with_the_right_hash(mirror, data, tmp_path):
    with pytest.raises(TrainingError, match="sha256"):
        download(tmp_path, mirror)
    with pytest.raises(TrainingError, match="404"):
        download(tmp_path, mirror, {"gone.txt": ""})
    assert list((tmp_path / "semeval2020").iterdir()) == []
    content = (data / "dev.txt").read_bytes()
    download(tmp_path, mirror, {"dev.txt": hashlib.sha256(content).hexdigest()})
    assert (tmp_path / "semeval2020" / "dev.txt").read_bytes() == content
