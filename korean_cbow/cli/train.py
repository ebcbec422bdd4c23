"""`korean-cbow train`."""

from pathlib import Path
from typing import Annotated, Any

import pandas as pd
from cyclopts import Parameter

from korean_cbow.atomic import check_writable, refuse_overwrite
from korean_cbow.cli.input_options import InputOptions
from korean_cbow.cli.output import JsonFlag, print_json, printable
from korean_cbow.cli.recipe_options import RecipeOptions, describe_recipe
from korean_cbow.errors import InputError
from korean_cbow.model.file import load_model, save_model
from korean_cbow.model.model import Model
from korean_cbow.tables.datasets import dataset_files
from korean_cbow.tables.source import file_ending
from korean_cbow.tables.write import OUTPUT_ENDINGS
from korean_cbow.training.targets import check_shared_labels
from korean_cbow.training.trainer import Trainer
from korean_cbow.training.update import looks_renamed, updated

ModelOutput = Annotated[Path, Parameter(name=["--output", "-o"], help="The model file to write.")]
Dataset = Annotated[str | None, Parameter(help="A public data set instead of a file: nsmc.")]
TrainingFile = Annotated[
    Path | None,
    Parameter(name="--train", allow_leading_hyphen=True, help="A labelled file."),
]
BUNDLED = "bundled"


def train(
    file: TrainingFile = None,
    *,
    output: ModelOutput,
    dataset: Dataset = None,
    start_from: str | None = None,
    quantize: bool = False,
    recipe: RecipeOptions = RecipeOptions(),
    reading: InputOptions = InputOptions(),
    json: JsonFlag = False,
) -> None:
    """Train a model and save it.

    Parameters
    ----------
    start_from
        Add the examples to this model, or to "bundled", instead of starting from nothing.
    quantize
        Store vectors in one byte a number, for a smaller file.
    """
    if start_from and recipe != RecipeOptions():
        raise InputError("--start-from keeps that model's recipe, so it takes no recipe options.")
    built = recipe.build()
    start = start_from and load_model(None if start_from == BUNDLED else start_from)
    examples = read_training_examples(file, dataset, output, recipe, reading)
    if isinstance(start, Model):
        if looks_renamed(start, examples.label):
            check_shared_labels(start.labels, examples.label)
        model = updated(start, examples.text, examples.label)
    else:
        model = Trainer(examples.text, examples.label).fit(built)
    save_model(model, output, quantize)
    report_saved(model, output, json, {"rows": len(examples)})


def read_training_examples(
    file: Path | None,
    dataset: str | None,
    output: Path,
    recipe: RecipeOptions,
    reading: InputOptions,
) -> pd.DataFrame:
    if (file is None) == (dataset is None):
        raise InputError("Give a labelled file or --dataset, and not both.")
    file = file or dataset_files(str(dataset))[0]
    check_writable(output)
    refuse_overwrite(output, file, *recipe.files)
    if file_ending(output) in (
        *OUTPUT_ENDINGS,
        ".txt",
    ):  # Likelier a slip than a wish to lose a table.
        raise InputError(f"{output} is the name of a table, not a model. End it with .kcbow.")
    return reading.read(file)


def report_saved(model: Model, output: Path, json: bool, more: dict[str, Any]) -> None:
    if json:
        print_json({"model": str(output), "labels": model.labels, "recipe": model.recipe, **more})
        return
    size = f"{len(model.labels)} labels, {output.stat().st_size / 1e6:.1f} MB"
    print(printable(f"Saved {output} ({size}): {describe_recipe(model.recipe)}"))
