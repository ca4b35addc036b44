"""Divide the labelled data into what is trained on, what is chosen by and what is reported."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from emplite_training.data.corpus import LabelledText, fingerprint, read_labelled, slide_lines
from emplite_training.data.marked import HELD_OUT, MarkedText, marked_files, read_marked
from emplite_training.errors import TrainingError
from emplite_training.recipe import DataSettings

_MIN_SLIDE_TOKENS = 5
_MIN_SLIDE_EMPHASIS = 0.25

_Text = TypeVar("_Text", LabelledText, MarkedText)


@dataclass(frozen=True)
class Splits:
    train: list[LabelledText]
    holdout: list[LabelledText]
    """The part of train.txt that stops training and chooses between settings."""
    dev: list[LabelledText]
    """For reporting only."""
    slides: list[LabelledText]
    slides_holdout: list[LabelledText]
    marked: list[MarkedText]
    marked_holdout: list[MarkedText]
    reserved: frozenset[str]
    """Fingerprints of every text that must stay out of training."""


def semeval_folder(data: Path) -> Path:
    for folder in (data / "semeval2020", data):
        if (folder / "train.txt").is_file():
            return folder
    raise TrainingError(
        f"found no train.txt in {data} or {data / 'semeval2020'}; "
        f"`emplite-train download --data {data}` fetches it"
    )


def load_splits(data: Path, settings: DataSettings) -> Splits:
    folder = semeval_folder(data)
    dev = read_labelled(folder / "dev.txt")
    texts = _without(read_labelled(folder / "train.txt"), _fingerprints(dev))
    holdout = [text for text in texts if _is_held_out(text, settings.holdout_share)]
    if not 0 < len(holdout) < len(texts):
        raise TrainingError(f"{folder / 'train.txt'} has too few texts to hold some out")
    texts += [text for name in settings.labelled for text in read_labelled(data / name)]

    slides: list[LabelledText] = []
    slides_holdout: list[LabelledText] = []
    for slide in (slide for name in settings.slides for slide in read_labelled(data / name)):
        # Slides were marked whole, so a line with no marks says little about its own best word.
        lines = [
            line for line in slide_lines(slide) if max(line.probabilities) >= _MIN_SLIDE_EMPHASIS
        ]
        if _is_held_out(slide, settings.holdout_share):
            slides_holdout += [line for line in lines if len(line.rows) >= _MIN_SLIDE_TOKENS]
        else:
            slides += lines

    paths = marked_files(data, settings.marked)
    if missing := set(settings.closing_marked) - {path.name for path in paths}:
        raise TrainingError(f"data.closing_marked: data.marked has no file named {min(missing)}")
    marked = [text for path in paths for text in read_marked(path)]
    marked_holdout = list(read_marked(HELD_OUT))
    reserved = _fingerprints([*dev, *holdout, *slides_holdout, *marked_holdout])
    return Splits(
        train=_without(texts, reserved),
        holdout=holdout,
        dev=dev,
        slides=_without(slides, reserved),
        slides_holdout=slides_holdout,
        marked=_without(marked, reserved),
        marked_holdout=marked_holdout,
        reserved=reserved,
    )


def _is_held_out(text: LabelledText, share: float) -> bool:
    """Decided by content, so that copies of a text fall on one side in any order of the file."""
    return zlib.crc32(fingerprint(text.tokens).encode()) / 2**32 < share


def _fingerprints(texts: Sequence[LabelledText | MarkedText]) -> frozenset[str]:
    return frozenset(fingerprint(text.tokens) for text in texts)


def _without(texts: Sequence[_Text], reserved: frozenset[str]) -> list[_Text]:
    return [text for text in texts if text.tokens and fingerprint(text.tokens) not in reserved]
