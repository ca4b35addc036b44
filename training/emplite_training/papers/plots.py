"""The figures in the docs."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from emplite.model.bundle import Bundle
from emplite_training.data.corpus import LabelledText
from emplite_training.evaluation.plots import ACCENT, GREY, new_figure
from emplite_training.papers.experiments import Record

_EMPHASISED_FROM = 0.4
_TAGS_SHOWN = 16
_ROBERTA_BASE_MB = 499
# Name: size in MB, score, and the split that the score is on.
_PUBLISHED = {
    "EmpLite paper, smallest variant": (1.02, 0.679, "test"),
    "EmpLite paper": (2.82, 0.716, "test"),
    "IITK BiLSTM": (469, 0.747, "test"),
    "IITK transformers": (1536, 0.807, "dev"),
}


def plot_tags(texts: Sequence[LabelledText], path: Path) -> None:
    rows = [row for text in texts for row in text.rows if row.tag]
    everything = Counter(str(row.tag) for row in rows)
    emphasised = Counter(str(row.tag) for row in rows if row.probability >= _EMPHASISED_FROM)
    tags = [tag for tag, _ in everything.most_common(_TAGS_SHOWN)]
    figure, axes = new_figure(8, 3.4)
    for shift, counts, colour, label in (
        (-0.2, everything, GREY, "All tokens"),
        (0.2, emphasised, ACCENT, f"Emphasised tokens (probability {_EMPHASISED_FROM} or more)"),
    ):
        shares = [100 * counts[tag] / max(1, counts.total()) for tag in tags]
        axes.bar(np.arange(len(tags)) + shift, shares, 0.4, color=colour, label=label)
    axes.set_xticks(range(len(tags)), [tag.replace("$", r"\$") for tag in tags])
    axes.set_ylabel("Share in train, %")
    axes.legend(frameon=False)
    figure.savefig(path)


def plot_score_against_size(bundle: Bundle, records: Sequence[Record], path: Path) -> None:
    scores = bundle.manifest.scores
    measured = {bundle.manifest.name: (bundle.total_bytes / 1e6, scores["dev"])}
    if "teacher_dev" in scores:
        measured["its teacher"] = _ROBERTA_BASE_MB, scores["teacher_dev"]
    for record in records:
        if record["name"] == "+ POS: EmpLite":
            measured["EmpLite reproduced"] = record["size_bytes"] / 1e6, record["score"]
        elif record["name"] == "ensemble":
            size = _ROBERTA_BASE_MB + 4 * record["parameters"] / 1e6
            measured["Ordinal ensemble reproduced"] = size, record["score"]
    figure, axes = new_figure(8, 4.2)
    published = {
        f"{name} ({split})": (mb, score) for name, (mb, score, split) in _PUBLISHED.items()
    }
    for points, colour, label in (
        (measured, ACCENT, "Measured here, on dev"),
        (published, GREY, "Published"),
    ):
        sizes, heights = zip(*points.values(), strict=True)
        axes.scatter(sizes, heights, color=colour, label=label)
        for name, point in points.items():
            axes.annotate(name, point, (6, -3), textcoords="offset points", size=8)
    axes.set(xscale="log", xlim=(0.1, 30_000), xlabel="Size, MB", ylabel="Mean of Match_1 to 4")
    axes.legend(frameon=False, loc="lower right")
    figure.savefig(path)
