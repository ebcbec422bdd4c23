"""Self-contained HTML pages: no script, and nothing to fetch."""

from base64 import b64encode
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from matplotlib.figure import Figure

from korean_cbow.analysis.clustering import Clustering
from korean_cbow.analysis.comparison import Comparison
from korean_cbow.analysis.evaluation.metrics import Evaluation, label_errors
from korean_cbow.atomic import atomic_path
from korean_cbow.report.canvas import picture_bytes
from korean_cbow.report.charts import cluster_colour, cluster_map, label_chart, ranking_chart
from korean_cbow.report.confusion import MOST_LABELS, confusion_of
from korean_cbow.report.files import PAGE_ENDINGS, check_ending
from korean_cbow.report.font import web_font
from korean_cbow.report.formatting import cell, ranking, shorten, standing, verdicts
from korean_cbow.report.wording import DEFAULT_LANGUAGE, Language, Phrases, phrases
from korean_cbow.tables.read.source import FilePath

_MOST_MISTAKES = 25


def write_evaluation(
    evaluation: Evaluation,
    path: FilePath,
    language: Language = DEFAULT_LANGUAGE,
    demo: bool = False,
    subtitle: str = "",
) -> None:
    """Scores by label, the confusion matrix and the worst mistakes."""
    details = _details(evaluation, phrases(language))
    _write("evaluation", path, language, demo=demo, subtitle=subtitle, **details)


def write_comparison(
    comparison: Comparison,
    path: FilePath,
    language: Language = DEFAULT_LANGUAGE,
    demo: bool = False,
) -> None:
    """The ranking as a chart and a table, then the details of the best recipe."""
    say, best = phrases(language), comparison.ranked[0]
    _write(
        "comparison",
        path,
        language,
        demo=demo,
        subtitle=f"{say['best_recipe']}: {best.name}",
        comparison=comparison,
        ranking=ranking(comparison, say),
        standings=[standing(row) for row in comparison.rows if row["rank"]],
        ranking_chart=ranking_chart(comparison, say),
        **_details(best.evaluation, say),
    )


def write_clusters(
    clustering: Clustering, path: FilePath, language: Language = DEFAULT_LANGUAGE
) -> None:
    """The map, and each cluster's typical words and sentences."""
    values = {"clustering": clustering, "map": cluster_map(clustering), "colour": cluster_colour}
    _write("clusters", path, language, demo=False, subtitle="", **values)


def _details(evaluation: Evaluation, say: Phrases) -> dict[str, Any]:
    charted = evaluation.per_label
    if len(charted) > MOST_LABELS:
        charted = charted.sort_values(["f1", "support"], ascending=[True, False])[:MOST_LABELS]
    return {
        "evaluation": evaluation,
        "verdicts": verdicts(evaluation, say),
        "label_chart": label_chart(charted, say),
        "confusion": confusion_of(evaluation, say),
        "mistakes": label_errors(evaluation).head(_MOST_MISTAKES).to_dict("records"),
    }


def _write(name: str, path: FilePath, language: Language, **values: Any) -> None:
    check_ending(path, PAGE_ENDINGS)
    environment = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(
        cell=cell,
        shorten=shorten,
        percent="{:.1%}".format,
        thousands="{:,}".format,
        picture=_picture_address,
    )
    say = phrases(language)
    environment.globals["say"] = say
    body = environment.get_template(f"{name}.html").render(values)
    values |= {"title": say[f"{name}_title"], "language": language, "body": body}
    frame = environment.get_template("page.html")
    font = web_font(frame.render(values, font=""))  # The glyphs are known only once it is written.
    with atomic_path(path) as scratch:
        scratch.write_text(frame.render(values, font=b64encode(font).decode()), "utf-8")


def _picture_address(figure: Figure) -> str:
    return f"data:image/svg+xml;base64,{b64encode(picture_bytes(figure, 'svg')).decode()}"
