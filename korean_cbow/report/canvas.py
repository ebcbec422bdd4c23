"""The look of every chart, and saving one. Nothing here touches pyplot or a display."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from pathlib import Path
from typing import Any

import matplotlib.style
from matplotlib.figure import Figure

from korean_cbow.atomic import atomic_path
from korean_cbow.report.files import PICTURE_ENDINGS, check_ending
from korean_cbow.report.font import chart_font
from korean_cbow.tables.read.source import FilePath

INK, MUTED, BLUE, PALE_BLUE, GREY, RED = (
    *("#1c2433", "#5d6779", "#2458d3"),
    *("#7fa6f5", "#a9b1c0", "#d1433a"),
)
_STYLE = {
    "font.size": 10,
    "text.parse_math": False,  # A user's $ is a dollar sign.
    "text.color": INK,
    "axes.labelcolor": MUTED,
    "axes.edgecolor": "#d5dae3",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "grid.color": "#eceff4",
    "xtick.color": MUTED,
    "ytick.color": INK,
    "xtick.major.size": 0,
    "ytick.major.size": 0,
    "legend.frameon": False,
    "figure.constrained_layout.use": True,
    "savefig.dpi": 160,
    "svg.hashsalt": "korean-cbow",  # The same chart gives the same bytes.
}
_NO_DATE: dict[str, Any] = {"svg": {"Date": None}, "pdf": {"CreationDate": None}}


@contextmanager
def styled() -> Iterator[None]:
    """For drawing and for saving, as a block or a decorator. Users' own settings come back."""
    style = _STYLE | {"font.family": [chart_font(), "DejaVu Sans"]}
    with matplotlib.style.context(["default", style]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from")  # A rare emoji becomes a box.
        yield


@styled()
def picture_bytes(figure: Figure, kind: str) -> bytes:
    """Letters are drawn as shapes or embedded, so the viewer needs no font."""
    figure.savefig(file := BytesIO(), format=kind, metadata=_NO_DATE.get(kind))
    return file.getvalue()


def save_picture(figure: Figure, path: FilePath) -> None:
    """Write a PNG, SVG or PDF file, as the name ends."""
    check_ending(path, PICTURE_ENDINGS)
    with atomic_path(path) as scratch:
        scratch.write_bytes(picture_bytes(figure, Path(path).suffix.lower()[1:]))
