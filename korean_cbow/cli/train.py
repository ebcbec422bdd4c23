"""`korean-cbow train`."""

from dataclasses import dataclass, fields
from pathlib import Path
from typing import Annotated, Any

import pandas as pd
from cyclopts import Parameter

from korean_cbow.analysis.checks import too_few_notes
from korean_cbow.array_file import check_replaceable
from korean_cbow.atomic import refuse_overwrite
from korean_cbow.bundled import BUNDLED
from korean_cbow.cli.input_options import UNCALIBRATED, InputOptions, TextOptions
from korean_cbow.cli.output import note, print_result
from korean_cbow.cli.recipe_options import RecipeOptions, describe_recipe
from korean_cbow.errors import InputError
from korean_cbow.messages import Message, listed
from korean_cbow.model.file import load_model, save_model
from korean_cbow.model.model import Model
from korean_cbow.tables.annotate import annotate_batches
from korean_cbow.tables.datasets import dataset_files
from korean_cbow.tables.examples import joined_examples, with_unlabelled
from korean_cbow.tables.keywords import read_keywords
from korean_cbow.training.keywords import fit_from_keywords
from korean_cbow.training.trainer import Trainer
from korean_cbow.training.update import updated

ModelOutput = Annotated[Path, Parameter(alias="-o", help="The model file to write.")]
Dataset = Annotated[str | None, Parameter(help="A public data set instead of a file: nsmc.")]
Files = Annotated[
    list[Path] | None,
    Parameter(name="--train", help="Labelled files. For a text in several, the last one counts."),
]
_FIRST, _MORE = Parameter(group="Parameters"), Parameter(group="More options")


# These two only bring the options that most users need to the top of the help.
@Parameter(name="*", group="Input")
@dataclass(frozen=True, kw_only=True)
class _InputOptions(InputOptions):
    text_column: Annotated[list[str] | None, _FIRST] = None
    label_column: Annotated[str | None, _FIRST] = None
    ratings: Annotated[str | None, _FIRST] = None
    multi_label: Annotated[bool, _FIRST] = False


@Parameter(name="*", group="Recipe")
@dataclass(frozen=True, kw_only=True)
class _RecipeOptions(RecipeOptions):
    preset: Annotated[str | None, _FIRST] = None
    class_weight: Annotated[str | None, _FIRST] = None


def train(
    files: Files = None,
    *,
    output: ModelOutput,
    reading: _InputOptions = _InputOptions(),
    recipe: _RecipeOptions = _RecipeOptions(),
    start_from: Annotated[str | None, _MORE] = None,
    keywords: Annotated[Path | None, _MORE] = None,
    dataset: Annotated[Dataset, _MORE] = None,
    quantize: Annotated[bool, _MORE] = False,
) -> None:
    """Train a model and save it.

    Parameters
    ----------
    start_from
        Add the examples to this model. With "bundled", to the bundled model if that does better
        on held-out rows than starting from nothing.
    keywords
        Train with no labels, from this file of labels and keywords, as in 배송: 택배, 도착
    quantize
        Store vectors in one byte a number, for a smaller file.
    """
    if start_from and recipe != _RecipeOptions():
        raise InputError("--start-from keeps that model's recipe, so it takes no recipe options.")
    built = recipe.build()
    if keywords:
        if start_from or dataset:
            raise InputError(
                "--keywords needs no labels, so it takes no --start-from or --dataset."
            )
        return _from_keywords(files or [], keywords, output, quantize, recipe, reading)
    start = load_model(None if start_from == BUNDLED else start_from) if start_from else None
    examples = read_files(files, dataset, output, recipe, reading)
    if start is None:
        if unlabelled := len(examples) - len(examples.dropna()):
            note(
                "Rows whose label is blank or a model's are still learned from as plain text, if "
                "that helps: {count:,}.",
                count=unlabelled,
            )
        model = Trainer(examples.text, examples.label).fit(built)
        for message in too_few_notes(examples.label.explode().value_counts().to_dict()):
            note(message)
    elif start_from == BUNDLED:
        model, start_from = _from_best_start(start, examples)
    else:
        model = updated(start, examples.text, examples.label)
    save_model(model, output, quantize)
    return report_saved(model, output, {"rows": len(examples.dropna()), "started_from": start_from})


def _from_keywords(
    files: list[Path],
    keywords: Path,
    output: Path,
    quantize: bool,
    recipe: RecipeOptions,
    reading: InputOptions,
) -> None:
    if reading.label_column or reading.ratings or reading.multi_label:
        raise InputError(
            "--keywords gives one label a text and reads none, so leave out the label options."
        )
    refuse_overwrite(output, keywords, *files, *recipe.files)
    check_replaceable(output, "model")
    named, texts = read_keywords(keywords), []
    options = {each.name: getattr(reading, each.name) for each in fields(TextOptions)}
    for file in files:
        for batch in annotate_batches(file, lambda _: {}, notify=note, **options):
            texts += batch.texts
    save_model(model := fit_from_keywords(named, texts, recipe.build()), output, quantize)
    note(UNCALIBRATED)
    report_saved(model, output, {"rows": len(texts), "started_from": None})


def _from_best_start(bundled: Model, examples: pd.DataFrame) -> tuple[Model, str | None]:
    from korean_cbow.analysis.evaluation.best_start import best_start

    model, is_update, scores = best_start(bundled, examples)
    if scores:
        note(
            "Macro F1 on held-out rows: {f1[0]:.1%} from the bundled model, "
            "{f1[1]:.1%} from nothing.",
            f1=scores,
        )
    elif not is_update:
        note(
            "The bundled model gives a text one of {labels}, which does not suit these labels. "
            "Numbers can be renamed, as in --ratings 0=부정,1=긍정.",
            labels=listed(bundled.labels),
        )
    note("Started from the bundled model." if is_update else "Started from nothing.")
    return model, BUNDLED if is_update else None


def read_files(
    files: Files, dataset: Dataset, output: Path, recipe: RecipeOptions, reading: InputOptions
) -> pd.DataFrame:
    if bool(files) == (dataset is not None):
        raise InputError("Give a labelled file or --dataset, and not both.")
    files = files or [dataset_files(str(dataset))[0]]
    refuse_overwrite(output, *files, *recipe.files)
    check_replaceable(output, "model")
    tables = [with_unlabelled(*file) for file in reading.read(*files)]
    examples = joined_examples(tables)
    if replaced := sum(map(len, tables)) - len(examples):
        note("Rows left out because a later file has their text: {count:,}.", count=replaced)
    return examples


def report_saved(model: Model, output: Path, more: dict[str, Any]) -> None:
    size = Message("{n} labels, {mb:.1f} MB", n=len(model.labels), mb=output.stat().st_size / 1e6)
    recipe = describe_recipe(model.recipe)
    saved = Message("Saved {path} ({size}): {recipe}", path=output, size=size, recipe=recipe)
    facts = {"model": str(output), "labels": model.labels, "recipe": model.recipe}
    print_result(facts | more, saved)
