"""Self-contained HTML pages: no script, and nothing to fetch."""

from base64 import b64encode
from io import BytesIO
from pathlib import Path
from typing import Any

from fontTools import subset
from fontTools.ttLib import TTFont
from jinja2 import Environment, PackageLoader, StrictUndefined
from pylopdf_fonts_ko import sans_path

from korean_cbow.analysis.clustering import Clustering
from korean_cbow.analysis.comparison import Comparison
from korean_cbow.analysis.evaluation.metrics import Evaluation, label_errors
from korean_cbow.analysis.summary.result import Summary
from korean_cbow.atomic import FilePath, atomic_path
from korean_cbow.errors import check_name
from korean_cbow.messages import LANGUAGES, REPORT_LANGUAGE, Message, Term, speaking
from korean_cbow.report import PAGE_ENDINGS, check_ending, findings, formatting, ranking
from korean_cbow.report.colours import NAMED_CLUSTERS, cluster_colour, label_colours
from korean_cbow.report.confusion import confusion_of


def write_evaluation(
    evaluation: Evaluation,
    path: FilePath,
    language: str = REPORT_LANGUAGE,
    demo: bool = False,
    subtitle: str | Message = "",
) -> None:
    """Scores by label, the confusion matrix and the worst mistakes."""
    write_page("evaluation", path, language, evaluation=evaluation, demo=demo, subtitle=subtitle)


def write_comparison(
    comparison: Comparison, path: FilePath, language: str = REPORT_LANGUAGE, demo: bool = False
) -> None:
    """The ranking as a chart and a table, then the details of the best recipe."""
    write_page("comparison", path, language, comparison=comparison, demo=demo)


def write_clusters(clustering: Clustering, path: FilePath, language: str = REPORT_LANGUAGE) -> None:
    """The map, and each cluster's typical words and sentences."""
    write_page("clusters", path, language, clustering=clustering)


def write_summary(summary: Summary, path: FilePath, language: str = REPORT_LANGUAGE) -> None:
    """Three findings, then shares, changes and themes."""
    write_page("summary", path, language, summary=summary)


def write_page(name: str, path: FilePath, language: str, **values: Any) -> None:
    """Fill a template. It draws its own charts and tables, so that they are in its language."""
    check_name("language", language, LANGUAGES)
    check_ending(Path(path), PAGE_ENDINGS)
    environment = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(cell=formatting.cell, shorten=formatting.shorten, term=Term)
    environment.filters.update(percent="{:.1%}".format, thousands="{:,}".format)
    environment.globals.update(
        _=Message, findings=findings, formatting=formatting, label_colours=label_colours
    )
    environment.globals.update(cluster_colour=cluster_colour, named_clusters=NAMED_CLUSTERS)
    environment.globals.update(
        confusion_of=confusion_of, label_errors=label_errors, ranking=ranking
    )
    with speaking(language):
        page = environment.get_template(f"{name}.html").render(values, language=language)
    # The glyphs are known only once it is written. The style sheet comes before any user's text.
    page = page.replace("base64,)", f"base64,{b64encode(_web_font(page)).decode()})", 1)
    with atomic_path(path) as scratch:
        scratch.write_text(page, "utf-8")


def _web_font(text: str) -> bytes:
    """A WOFF file of Noto Sans KR with only the glyphs of this text."""
    # The name records hold the licence.
    options = subset.Options(layout_features=[], hinting=False, name_IDs=["*"])
    subsetter, file = subset.Subsetter(options), BytesIO()
    subsetter.populate(text=text)
    with TTFont(sans_path(), recalcBBoxes=False, recalcTimestamp=False) as font:
        subsetter.subset(font)
        font.flavor = "woff"
        font.save(file)
    return file.getvalue()
