"""The calibration plot, and the look that all figures share."""

from collections.abc import Sequence
from pathlib import Path

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from emplite_training.data.corpus import LabelledText
from emplite_training.evaluation.scores import calibration

ACCENT, GREY = "#d9480f", "#868e96"


def plot_calibration(
    texts: Sequence[LabelledText], predicted: Sequence[Sequence[float]], path: Path
) -> None:
    scores, labels, counts = calibration(texts, predicted)
    figure, axes = new_figure(4.6, 4.4)
    axes.plot([0, 1], [0, 1], color=GREY, linewidth=1, linestyle="--")
    axes.plot(scores, labels, "o-", color=ACCENT)
    for score, label, count in zip(scores, labels, counts, strict=True):
        axes.annotate(f"{count:,}", (score, label), (7, -9), textcoords="offset points", size=8)
    axes.set(xlabel="Predicted probability", ylabel="Share of people who marked the token")
    axes.set_title("Calibration on dev, with tokens in each bin", size=10)
    figure.savefig(path)


def new_figure(width: float, height: float) -> tuple[Figure, Axes]:
    figure = Figure((width, height), dpi=110, layout="constrained")
    axes = figure.add_subplot()
    axes.spines[["top", "right"]].set_visible(False)
    return figure, axes
