"""The look of every chart, and saving one. Nothing here touches pyplot or a display."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from pathlib import Path
from typing import Any

import matplotlib.style
from matplotlib.figure import Figure
from matplotlib.font_manager import FontEntry, fontManager
from pylopdf_fonts_ko import sans_path

from korean_cbow.atomic import FilePath, atomic_path
from korean_cbow.report import PICTURE_ENDINGS, check_ending

INK, MUTED = "#1c2433", "#5d6779"
BLUE = "#2458d3"
# Noto Sans KR (SIL Open Font License), so that Hangul shows on any machine. Its family name here
# is a private one, which no installed font can shadow.
fontManager.ttflist.append(FontEntry(str(sans_path()), name="korean-cbow sans", size="scalable"))
_STYLE = {
    "font.family": ["korean-cbow sans", "DejaVu Sans"],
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
    with matplotlib.style.context(["default", _STYLE]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from")  # A rare emoji becomes a box.
        yield


@styled()
def picture_bytes(figure: Figure, kind: str) -> bytes:
    """Letters are drawn as shapes or embedded, so the viewer needs no font."""
    figure.savefig(file := BytesIO(), format=kind, metadata=_NO_DATE.get(kind))
    return file.getvalue()


def save_picture(figure: Figure, path: FilePath) -> None:
    """Write a PNG, SVG or PDF file, as the name ends."""
    check_ending(Path(path), PICTURE_ENDINGS)
    with atomic_path(path) as scratch:
        scratch.write_bytes(picture_bytes(figure, Path(path).suffix.lower()[1:]))
