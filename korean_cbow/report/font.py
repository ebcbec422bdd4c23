"""Noto Sans KR (SIL Open Font License), so that Hangul shows on any machine."""

from functools import cache
from io import BytesIO

from fontTools import subset
from fontTools.ttLib import TTFont
from matplotlib.font_manager import FontEntry, fontManager
from pylopdf_fonts_ko import sans_path


@cache
def chart_font() -> str:
    """Its family name in matplotlib: a private one, which no installed font can shadow."""
    entry = FontEntry(str(sans_path()), name="korean-cbow sans", size="scalable")
    fontManager.ttflist.append(entry)
    return entry.name


def web_font(text: str) -> bytes:
    """A WOFF file with only the glyphs of this text."""
    # The name records hold the licence.
    options = subset.Options(layout_features=[], hinting=False, name_IDs=["*"])
    subsetter, file = subset.Subsetter(options), BytesIO()
    subsetter.populate(text=text)
    with TTFont(sans_path(), recalcBBoxes=False, recalcTimestamp=False) as font:
        subsetter.subset(font)
        font.flavor = "woff"
        font.save(file)
    return file.getvalue()
