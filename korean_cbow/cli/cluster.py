"""`korean-cbow cluster`."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from korean_cbow.analysis.clustering import DEFAULT_EMBEDDING, Clustering, cluster_texts
from korean_cbow.cli.input_options import TextOptions
from korean_cbow.cli.output import JsonFlag, note, print_json, printable
from korean_cbow.cli.recipe_options import RecipeOptions
from korean_cbow.cli.result_options import ReportOptions, Seed, TablePath, check_outputs
from korean_cbow.errors import InputError
from korean_cbow.model.file import load_model
from korean_cbow.report.formatting import cell
from korean_cbow.tables.annotate import AnnotatedBatch, annotate_batches
from korean_cbow.tables.table import Batch
from korean_cbow.tables.write import write_batches

_ABSENT = Parameter(parse=False)


@Parameter(name="*", group="Recipe")
@dataclass(frozen=True, kw_only=True)
class VectorOptions(RecipeOptions):
    """The part of a recipe that needs no labels."""

    embedding: str = DEFAULT_EMBEDDING
    """Any embedding but supervised, or a vector file."""
    weighting: str | None = None
    """sif (the default) or sum."""
    sif_a: float | None = None
    """The a of SIF's a / (a + p)."""
    random_state: Seed = None
    preset: Annotated[str | None, _ABSENT] = None
    references: Annotated[str | None, _ABSENT] = None
    n_neighbors: Annotated[int | None, _ABSENT] = None
    vectors: Annotated[str | None, _ABSENT] = None
    class_weight: Annotated[str | None, _ABSENT] = None
    keep_sentences: Annotated[bool, _ABSENT] = False


def cluster(
    file: Annotated[Path, Parameter(allow_leading_hyphen=True)],
    *,
    clusters: Annotated[int | None, Parameter(alias="-k")] = None,
    model: Annotated[Path | None, Parameter(alias="-m")] = None,
    output: TablePath = None,
    map: Path | None = None,
    page: ReportOptions = ReportOptions(),
    recipe: VectorOptions = VectorOptions(),
    reading: TextOptions = TextOptions(),
    json: JsonFlag = False,
) -> None:
    """Group unlabelled texts.

    Parameters
    ----------
    file
        A file of texts, or - for standard input.
    clusters
        How many groups to make. By default, the number from 2 to 12 that parts them best.
    model
        Take the sentence vectors from this saved model instead of a recipe.
    map
        Draw a t-SNE map of the texts: .png, .svg or .pdf.
    """
    check_outputs([file, model, *recipe.files], table=output, page=page.report, picture=map)
    if model and replace(recipe, random_state=None) != VectorOptions():
        raise InputError("--model is already trained, so it takes no recipe options but --seed.")
    encoder = load_model(model) if model else recipe.build()
    # Read once and kept, since standard input cannot be read again.
    batches = list(annotate_batches(file, lambda texts: {}, notify=note, **vars(reading)))
    texts = [text for batch in batches for text in batch.texts]
    clustering = cluster_texts(texts, clusters, encoder, recipe.random_state)

    if json:
        print_json(clustering.summary())
    else:
        _print_clusters(clustering)
    if output:
        write_batches(_with_clusters(batches, clustering), output)
        note(f"Wrote {len(texts):,} rows to {output}.")
    if map:
        from korean_cbow.report.canvas import save_picture
        from korean_cbow.report.charts import cluster_map

        save_picture(cluster_map(clustering), map)
        note(f"Wrote the map to {map}.")
    if page.report:
        from korean_cbow.report.pages import write_clusters

        write_clusters(clustering, page.report, page.chosen_language)
        note(f"Wrote the report to {page.report}.")


def _with_clusters(batches: list[AnnotatedBatch], clustering: Clustering) -> Iterator[Batch]:
    numbers = iter(clustering.numbers)
    for batch in batches:
        yield replace(batch, results={"cluster": list(islice(numbers, len(batch.texts)))}).joined()


def _print_clusters(clustering: Clustering) -> None:
    total = len(clustering.numbers)
    print(f"{len(clustering.clusters)} clusters; silhouette {cell(clustering.silhouette)}")
    if clustering.unclustered:
        print(f"Texts with no known token, and so no cluster: {clustering.unclustered:,}")
    for each in clustering.clusters:
        heading = f"{each.number}. {each.size:,} texts ({each.size / total:.1%})"
        print("\n" + printable(f"{heading}: {cell(each.words)}"))
        for sentence in each.sentences:
            print(f"   {cell(sentence)}")
