"""Pictures of word vectors: a map, a heat map of cosines, and learning curves."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from korean_cbow.errors import InputError
from korean_cbow.messages import translate
from korean_cbow.report.canvas import BLUE, INK, styled
from korean_cbow.report.formatting import shorten

_MOST_NUMBERED = 15  # Past this many words, a heat map's cells have no room for figures.


@styled()
def word_map(points: pd.DataFrame) -> Figure:
    """Each word of the index at its `x` and `y`."""
    side = float(np.clip(np.sqrt(len(points)), 6, 18))
    figure = Figure((side * 1.3, side))
    axes = figure.subplots()
    axes.scatter(points.x, points.y, s=22, color=BLUE, lw=0)
    for word, x, y in points.itertuples():
        axes.annotate(shorten(word, 20), (x, y), (4, 3), textcoords="offset points")
    axes.set(xticks=[], yticks=[], xmargin=0.1, ymargin=0.08)
    axes.spines[:].set_visible(True)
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
