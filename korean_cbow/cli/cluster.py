"""`korean-cbow cluster`."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from korean_cbow.analysis.clustering import Clustering, cluster_texts
from korean_cbow.cli.input_options import TextOptions
from korean_cbow.cli.output import heading, note, print_result, say
from korean_cbow.cli.recipe_options import RecipeOptions
from korean_cbow.cli.result_options import ReportPath, Seed, TablePath, check_outputs, save_report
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

    embedding: str | None = None
    """pretrained (the default), a builder of word vectors, or a vector file."""
    weighting: str | None = None
    """sif (the default) or sum."""
    sif_a: float | None = None
    """The a of SIF's a / (a + p)."""
    random_state: Seed = None
    preset: Annotated[str | None, _ABSENT] = None
    pretrained: Annotated[bool | None, _ABSENT] = None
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
    report: ReportPath = None,
    recipe: VectorOptions = VectorOptions(),
    reading: TextOptions = TextOptions(),
) -> None:
    """Group unlabelled texts.

    Parameters
    ----------
    file
        A file of texts, or - for standard input.
    clusters
        How many groups to make. By default, the number that parts them best, up to 20.
    model
        Take the sentence vectors from this saved model, or "bundled", instead of a recipe.
    map
        Draw a t-SNE map of the texts: .png, .svg or .pdf.
    """
    check_outputs([file, model, *recipe.files], table=output, page=report, picture=map)
    if model and replace(recipe, random_state=None) != VectorOptions():
        raise InputError("--model is already trained, so it takes no recipe options but --seed.")
    encoder = load_model(model) if model else recipe.build()
    # Read once and kept, since standard input cannot be read again.
    batches = list(annotate_batches(file, lambda texts: {}, notify=note, **vars(reading)))
    texts = [text for batch in batches for text in batch.texts]
    clustering = cluster_texts(texts, clusters, encoder, recipe.random_state)

    print_result(clustering.summary(), lambda: _print_clusters(clustering))
    if output:
        write_batches(_with_clusters(batches, clustering), output)
        note("Rows written to {path}: {count:,}.", count=len(texts), path=output)
    if map:
        from korean_cbow.report.canvas import save_picture
        from korean_cbow.report.cluster_map import cluster_map

        save_picture(cluster_map(clustering), map)
        note("Wrote the map to {path}.", path=map)
    save_report("clusters", report, [file], clustering=clustering)


def _with_clusters(batches: list[AnnotatedBatch], clustering: Clustering) -> Iterator[Batch]:
    numbers = iter(clustering.numbers)
    for batch in batches:
        yield replace(batch, results={"cluster": list(islice(numbers, len(batch.texts)))}).joined()


def _print_clusters(clustering: Clustering) -> None:
    count, total = len(clustering.clusters), len(clustering.numbers)
    say("{count} clusters; silhouette {score}", count=count, score=cell(clustering.silhouette))
    if clustering.unclustered:
        say("Texts with no known token, and so no cluster: {n:,}", n=clustering.unclustered)
    for each in clustering.clusters:
        facts = {"size": each.size, "share": each.size / total, "words": cell(each.words)}
        heading("{it.number}. {it.name}: {size:,} texts ({share:.1%}); {words}", it=each, **facts)
        for sentence in each.sentences:
            print(f"   {cell(sentence)}")
