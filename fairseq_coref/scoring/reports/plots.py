"""The ceiling study and the learning curve, drawn with no display."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from fairseq_coref.core.errors import InputError
from fairseq_coref.core.files import check_writable, whole_file
from fairseq_coref.scoring.scores import METRIC_NAMES, Scores


def check_plot_path(path: Path) -> None:
    if path.suffix.lower() not in (".png", ".svg", ".pdf"):
        raise InputError(f"{path}: a plot's name must end in .png, .svg or .pdf.")
    check_writable(path)


def plot_ceilings(ceilings: Mapping[int, Scores], path: Path) -> None:
    figure = Figure(figsize=(5.6, 3.8), layout="constrained")
    axes = figure.subplots()
    sizes = sorted(ceilings)
    axes.plot(sizes, [ceilings[n]["conll"] for n in sizes], "ko-", label="CoNLL")
    for metric, style in (("muc", "--"), ("bcub", "-."), ("ceafe", ":")):
        f1 = [ceilings[n][metric]["f1"] for n in sizes]
        axes.plot(sizes, f1, style, marker=".", label=METRIC_NAMES[metric])
    _finish(axes, "Sentences in a window", "F1 after splitting and merging gold")
    _save(figure, path)


def plot_learning_curve(history: Sequence[Mapping[str, float]], path: Path) -> None:
    figure = Figure(figsize=(9, 3.6), layout="constrained")
    panels = {
        "Dev F1": {"conll": "CoNLL", "mentions_f1": "Mentions", "muc_f1": "MUC"},
        "Loss": {"train_loss": "Train", "loss": "Dev"},
    }
    for axes, (title, curves) in zip(figure.subplots(1, 2), panels.items(), strict=True):
        for (key, label), style in zip(curves.items(), ("ko-", "s--", "^:"), strict=False):
            points = [(point["epoch"], point[key]) for point in history if key in point]
            axes.plot([x for x, _ in points], [y for _, y in points], style, ms=4, label=label)
        _finish(axes, "Epoch", title)
    _save(figure, path)


def _finish(axes: Axes, x_label: str, y_label: str) -> None:
    axes.set(xlabel=x_label, ylabel=y_label)
    axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    axes.grid(alpha=0.3)
    axes.legend()


def _save(figure: Figure, path: Path) -> None:
    with whole_file(path) as draft:
        figure.savefig(draft, format=path.suffix[1:].lower(), dpi=110)
