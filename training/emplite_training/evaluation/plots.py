"""The calibration plot, and the look that all figures share."""

from pathlib import Path

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from emplite_training.evaluation.calibration import Calibration

ACCENT, GREY = "#d9480f", "#868e96"


def plot_calibration(dev: Calibration, marked: Calibration, path: Path) -> None:
    figure, axes = new_figure(4.6, 4.4)
    axes.plot([0, 1], [0, 1], color=GREY, linewidth=1, linestyle="--")
    axes.plot(dev.predicted, dev.observed, "s-", color=GREY, label="Readers, on dev")
    label = "The editor, on held-out marked lines"
    axes.plot(marked.predicted, marked.observed, "o-", color=ACCENT, label=label)
    axes.set(xlabel="Predicted probability", ylabel="Share that was emphasised")
    axes.legend(frameon=False)
    figure.savefig(path)


def new_figure(width: float, height: float) -> tuple[Figure, Axes]:
    figure = Figure((width, height), dpi=110, layout="constrained")
    axes = figure.add_subplot()
    axes.spines[["top", "right"]].set_visible(False)
    return figure, axes
