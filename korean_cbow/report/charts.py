"""Charts of comparisons, evaluations and clusters."""

import numpy as np
import pandas as pd
from matplotlib import colormaps
from matplotlib.colors import to_hex
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from korean_cbow.analysis.clustering import Clustering
from korean_cbow.analysis.comparison import Comparison
from korean_cbow.messages import Message, Term, translate
from korean_cbow.report.canvas import BLUE, GREY, PALE_BLUE, styled
from korean_cbow.report.confusion import MOST_LABELS
from korean_cbow.report.formatting import shorten, standing

_WIDTH = 10.5
_STANDINGS = {"best": BLUE, "unclear": PALE_BLUE, "significant": GREY}
_MOST_NAMED_CLUSTERS = 20


@styled()
def ranking_chart(comparison: Comparison) -> Figure:
    """Each recipe's score with its interval, and beside it the time to fit."""
    table = pd.DataFrame(rows := comparison.rows[: len(comparison.ranked)])
    standings, places = np.array(list(map(standing, rows))), np.arange(len(table))
    score = "macro_f1" if comparison.ranked[0].evaluation.multi_label else "accuracy"
    figure = Figure((_WIDTH, 1.1 + 0.27 * len(table)))
    scores, times = figure.subplots(1, 2, sharey=True, width_ratios=[3, 1])
    for name, colour in _STANDINGS.items():
        if (part := table[standings == name]).empty:
            continue
        legend = translate(name) if name == "best" else str(Message("Gap: {gap}", gap=Term(name)))
        scores.plot(part[score], part.index, "o", color=colour, label=legend)
        if score == "accuracy":
            scores.hlines(part.index, part.accuracy_low, part.accuracy_high, colour, lw=2)
        bars = times.barh(part.index, part.fit_seconds, 0.55, color=colour)
        times.bar_label(bars, fmt="%.1f", padding=3, fontsize=9)
    ends = table.accuracy_high if score == "accuracy" else table.macro_f1
    for place, end, value in zip(places, ends, table[score], strict=True):
        scores.annotate(
            f"{value:.1%}", (end, place), (7, 0), textcoords="offset points", va="center", size=9
        )
    scores.set_yticks(places, [shorten(entry.name, 45) for entry in comparison.ranked])
    title = translate("Accuracy (95% interval)" if score == "accuracy" else "Macro F1")
    scores.set(xlabel=title, ylim=(len(table) - 0.4, -0.6), xmargin=0.1)
    if score == "macro_f1":  # With no intervals to give scale, a tight axis would inflate gaps.
        scores.set_xlim(0, 1.1 * table.macro_f1.max() or 1)
    scores.xaxis.set_major_formatter(PercentFormatter(1))
    scores.grid()
    times.set(xlabel=translate("Fit, s"), xmargin=0.25)
    figure.legend(loc="outside upper right", ncols=3, handletextpad=0.1)
    return figure


@styled()
def label_chart(per_label: pd.DataFrame) -> Figure:
    """Bars of precision, recall and F1, a row for each label; of many, for the weakest."""
    if len(per_label) > MOST_LABELS:
        per_label = per_label.sort_values(["f1", "support"], ascending=[True, False])[:MOST_LABELS]
    figure = Figure((_WIDTH, 0.65 + 0.27 * len(per_label)))
    columns = {"precision": translate("Precision"), "recall": translate("Recall"), "f1": "F1"}
    places = np.arange(len(per_label))
    for axes, column in zip(figure.subplots(1, 3, sharey=True), columns, strict=True):
        colour = BLUE if column == "f1" else PALE_BLUE
        bars = axes.barh(places, per_label[column], 0.6, color=colour)
        axes.bar_label(bars, fmt="{:.1%}", padding=3, fontsize=9)
        axes.set(xlim=(0, 1.2), xticks=[], ylim=(len(places) - 0.5, -0.5))
        axes.set_title(columns[column], loc="left", fontsize=10)
        axes.set_yticks(places, [shorten(label, 20) for label in per_label.label])
        axes.spines.bottom.set_visible(False)
    return figure


def cluster_colour(number: int) -> str:
    """Ten strong colours, then their ten pale ones; the smaller clusters share a faint one."""
    if number > _MOST_NAMED_CLUSTERS:
        return "#e3e7ee"
    return to_hex(colormaps["tab20"]((number - 1) % 10 * 2 + (number - 1) // 10))


@styled()
def cluster_map(clustering: Clustering) -> Figure:
    """A sample of the texts by t-SNE; the largest clusters are named by their typical words."""
    figure = Figure((_WIDTH, 6.5))
    axes, points = figure.subplots(), clustering.map
    axes.set_axis_off()
    for cluster in clustering.clusters:
        if not len(own := points[points.cluster == cluster.number][["x", "y"]].to_numpy()):
            continue
        colour, is_named = cluster_colour(cluster.number), cluster.number <= _MOST_NAMED_CLUSTERS
        name = f"{cluster.number}  {shorten(', '.join(cluster.words[:3]), 24)}"
        xs, ys = own.T
        axes.scatter(xs, ys, s=18, color=colour, alpha=0.8, lw=0, label=name if is_named else None)
        if is_named:  # On one of its points, since a cluster in two parts has an empty middle.
            x, y = own[np.linalg.norm(own[:, None] - own, axis=2).sum(axis=1).argmin()]
            box = {"boxstyle": "circle", "facecolor": "white", "edgecolor": colour, "lw": 1.5}
            axes.text(x, y, str(cluster.number), ha="center", va="center", bbox=box)
    figure.legend(loc="outside right center", markerscale=1.8, handletextpad=0.1, labelspacing=0.8)
    return figure
