"""Score a bundle through the service's own code."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

from emplite import Emphasizer
from emplite.model.bundle import Manifest
from emplite.model.features import network_inputs
from emplite.text.tables import TREEBANK_BRACKETS
from emplite.text.tokens import tokenize
from emplite_training.data.corpus import LabelledText
from emplite_training.data.labels import LabelledLine
from emplite_training.data.model_labelled import lines_by_kind
from emplite_training.data.spelling import ordinary_text
from emplite_training.data.splits import Splits, load_splits
from emplite_training.evaluation import match
from emplite_training.evaluation.calibration import Calibration, calibration
from emplite_training.evaluation.marks import mark_scores
from emplite_training.evaluation.phrases import phrase_scores
from emplite_training.recipe import DataSettings
from emplite_training.student.tagger import tag_accuracy

Scorer = Callable[[LabelledText], Sequence[float]]


class EvaluationData(NamedTuple):
    splits: Splits
    teacher_labels: dict[str, list[LabelledLine]]
    """The teachers' labels for held-out lines, by kind."""


def evaluation_data(manifest: Manifest, data: Path) -> EvaluationData:
    """Split the data as the bundle's training did, with whichever optional files are there."""
    trained_with = manifest.training.get("recipe", {}).get("data", {})
    settings = DataSettings(
        holdout_share=trained_with.get("holdout_share", DataSettings().holdout_share),
        slides=[name for name in trained_with.get("slides", []) if (data / name).is_file()],
    )
    labels = data / (trained_with.get("model_labelled_holdout") or "")
    return EvaluationData(
        load_splits(data, settings), lines_by_kind(labels) if labels.is_file() else {}
    )


def item_probabilities(emphasizer: Emphasizer, items: Sequence[str]) -> list[float]:
    return [word.probability for word in emphasizer.emphasize(words=items).words]


def word_length(text: LabelledText) -> list[float]:
    return [len(item) + 0.001 * position for position, item in enumerate(text.items)]


def evaluate(
    emphasizer: Emphasizer, splits: Splits, teacher_labels: Mapping[str, Sequence[LabelledLine]]
) -> dict[str, float]:
    """Every figure of the model card."""
    scores = _match_scores(emphasizer, splits) | _checks(emphasizer, splits.dev)
    scores |= {f"rmse_{kind}": rmse(emphasizer, lines) for kind, lines in teacher_labels.items()}
    scores |= {
        f"marked_{name}": value
        for name, value in mark_scores(splits.marked_holdout, emphasizer.emphasize).items()
    }
    for split, texts in (("dev", splits.dev), ("holdout", splits.holdout)):
        for unit in ("phrase", "word"):
            if measured := phrase_scores(texts, partial(emphasizer.emphasize, unit=unit)):
                scores |= {f"{split}_{unit}_{k}": value for k, value in measured._asdict().items()}
    return {name: round(value, 4) for name, value in scores.items()}


def rmse(emphasizer: Emphasizer, lines: Sequence[LabelledLine]) -> float:
    """The root mean square error of the tokens' probabilities."""
    predicted = np.concatenate([item_probabilities(emphasizer, line.tokens) for line in lines])
    errors = predicted - np.concatenate([line.emphasis for line in lines])
    return float(np.mean(errors**2) ** 0.5)


def _match_scores(emphasizer: Emphasizer, splits: Splits) -> dict[str, float]:
    def recased(style: Callable[[str], str]) -> Scorer:
        return lambda text: item_probabilities(emphasizer, [style(item) for item in text.items])

    as_written, dev = recased(str), splits.dev
    predicted = [as_written(text) for text in dev]
    table = match.overlaps([text.probabilities for text in dev], predicted)
    scores = {"dev": match.mean_match(table)}
    scores["dev_low"], scores["dev_high"] = match.bootstrap_interval(table)
    scores |= {f"dev_match_{m}": value for m, value in enumerate(match.match_m(table), start=1)}
    parts: dict[str, tuple[Sequence[LabelledText], Scorer]] = {
        "dev_posters": ([text for text in dev if text.rows[0].id.startswith("S_")], as_written),
        "dev_quotes": ([text for text in dev if text.rows[0].id.startswith("Q_")], as_written),
        "dev_capitals": (dev, recased(str.upper)),
        "dev_lower_case": (dev, recased(str.lower)),
        "dev_title_case": (dev, recased(str.capitalize)),
        "dev_as_text": (dev, lambda text: _as_ordinary_text(emphasizer, text)),
        "dev_no_tags": (dev, lambda text: _without_tags(emphasizer, text)),
        "holdout": (splits.holdout, as_written),
        "slides": (splits.slides_holdout, as_written),
        "slides_word_length": (splits.slides_holdout, word_length),
    }
    for name, (texts, scorer) in parts.items():
        if texts:
            gold = [text.probabilities for text in texts]
            scores[name] = match.score(gold, [scorer(text) for text in texts])
    return scores


def _checks(emphasizer: Emphasizer, dev: Sequence[LabelledText]) -> dict[str, float]:
    scores = {"dev_calibration_error": dev_calibration(emphasizer, dev).gap}
    same = [tokenize(ordinary_text(text.items)[0]).tokens == _plain_tokens(text) for text in dev]
    scores["dev_tokenizer_agreement"] = sum(same) / len(same)
    if (accuracy := tag_accuracy(emphasizer.bundle.tagger, dev)) is not None:
        scores["dev_tagger_accuracy"] = accuracy
    return scores


def dev_calibration(emphasizer: Emphasizer, dev: Sequence[LabelledText]) -> Calibration:
    predicted = np.concatenate([item_probabilities(emphasizer, text.items) for text in dev])
    return calibration(predicted, np.concatenate([text.probabilities for text in dev]))


def _plain_tokens(text: LabelledText) -> list[str]:
    """The corpus's own tokens, but for the names that it gives to brackets and quotation marks."""
    names = TREEBANK_BRACKETS | {"``": '"', "''": '"', "`": "'"}
    return [names.get(item, item) for item in text.items]


def _as_ordinary_text(emphasizer: Emphasizer, text: LabelledText) -> list[float]:
    """A token takes the probability of the word that it lies in, and punctuation gets 0."""
    spelt, starts = ordinary_text(text.items)
    by_character = np.zeros(len(spelt))
    for word in emphasizer.emphasize(spelt).words:
        by_character[word.start : word.end] = word.probability
    return list(np.maximum.reduceat(by_character, starts))


def _without_tags(emphasizer: Emphasizer, text: LabelledText) -> list[float]:
    """As on a device that has the ONNX file and no tagger."""
    bundle = emphasizer.bundle
    inputs = network_inputs([bundle.featurizer.describe(text.tokens)], [["NN"] * len(text.tokens)])
    inputs["tag_ids"][:] = 0
    return text.item_scores(bundle.runtime.run(inputs).probabilities[0].tolist())
