"""Pictures of word vectors: a map, a heat map of cosines, and learning curves."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from korean_cbow.errors import InputError
from korean_cbow.messages import translate
from korean_cbow.report.canvas import BLUE, INK, MUTED, styled
from korean_cbow.report.formatting import shorten
from korean_cbow.report.label_placement import place_labels

_HEIGHTS, _MARGIN, _DOT_RADIUS, _LABEL_PADDING = (400, 2_400), 40, 2, 2  # A map's, in 1/72 inch.
_ASPECT = 1.3
_LABELS_SHARE = 0.08  # Of a map's area. Chosen by eye, on 10 to 1,000 words of film reviews.
_MOST_NUMBERED = 15  # Past this many words, a heat map's cells have no room for figures.


@styled()
def word_map(points: pd.DataFrame) -> Figure:
    """Each word of the index at its `x` and `y`. A label that had to move has a line to it."""
    # The axes fill the figure, in pixels of 1/72 inch, so that labels can be measured in them.
    figure = Figure(dpi=72)
    figure.set_layout_engine("none")
    axes = figure.add_axes((0, 0, 1, 1))
    axes.set_axis_off()
    labels = [axes.text(0, 0, shorten(word, 20), ha="center", va="center") for word in points.index]
    renderer = FigureCanvasAgg(figure).get_renderer()
    sizes = np.array([label.get_window_extent(renderer).size for label in labels]) + _LABEL_PADDING
    height = np.clip(np.sqrt(sizes.prod(axis=1).sum() / _LABELS_SHARE / _ASPECT), *_HEIGHTS)
    bounds = np.array([_ASPECT * height, height])
    figure.set_size_inches(*bounds / 72)
    axes.set(xlim=(0, bounds[0]), ylim=(0, bounds[1]))

    given = points[["x", "y"]].to_numpy(float)
    centred, spans = given - (given.min(axis=0) + given.max(axis=0)) / 2, np.ptp(given, axis=0)
    # One scale for both axes, so that distances can be compared.
    dots = bounds / 2 + centred / ((spans / (bounds - 2 * _MARGIN)).max() or 1)
    centres = place_labels(dots, sizes, bounds, _DOT_RADIUS)
    for label, centre in zip(labels, centres, strict=True):
        label.set_position(centre)
    edges = np.clip(dots, centres - sizes / 2, centres + sizes / 2)
    has_moved = abs(edges - dots).max(axis=1) > 2 * _DOT_RADIUS
    lines = list(np.stack([dots, edges], axis=1)[has_moved])
    axes.add_collection(LineCollection(lines, colors=MUTED, linewidths=0.4, alpha=0.6, zorder=0))
    axes.scatter(dots[:, 0], dots[:, 1], s=(2 * _DOT_RADIUS) ** 2, color=BLUE, lw=0)
    return figure


@styled()
def similarity_map(cosines: pd.DataFrame) -> Figure:
    """A square table of cosines as colours."""
    count, words = len(cosines), [shorten(word, 20) for word in cosines.index]
    side = max(2 + 0.45 * min(count, _MOST_NUMBERED), 2 + 0.18 * count)
    figure = Figure((side + 1, side))
    axes = figure.subplots()
    image = axes.imshow(cosines, cmap="RdBu", vmin=-1, vmax=1)
    figure.colorbar(image, shrink=0.7, label=translate("cosine"))
    axes.set_xticks(range(count), words, rotation=60, ha="right", rotation_mode="anchor", color=INK)
    axes.set_yticks(range(count), words)
    if count <= _MOST_NUMBERED:
        for (row, column), cosine in np.ndenumerate(cosines.to_numpy()):
            colour = "white" if abs(cosine) > 0.6 else INK
            axes.text(column, row, f"{cosine:.2f}", ha="center", va="center", color=colour, size=8)
    return figure


@styled()
def learning_curves(history: Sequence[Mapping[str, float]]) -> Figure:
    """A panel for each figure that training recorded after every epoch."""
    if not history:
        raise InputError(
            "These vectors have no record of their training. "
            "Those from glove, swivel and nplm do, when saved as .kvec."
        )
    table = pd.DataFrame(history).set_index("epoch")
    figure = Figure((4.8 * table.shape[1], 3.6))
    panels = figure.subplots(1, table.shape[1], squeeze=False)[0]
    for axes, (name, values) in zip(panels, table.items(), strict=True):
        axes.plot(values, ".-", color=BLUE)
        axes.set(xlabel=translate("epoch"), title=translate(str(name).replace("_", " ")))
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))
        axes.grid()
    return figure
