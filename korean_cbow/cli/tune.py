"""`korean-cbow tune`."""

from korean_cbow.analysis.evaluation import tuning
from korean_cbow.cli.input_options import InputOptions
from korean_cbow.cli.output import JsonFlag, print_table
from korean_cbow.cli.recipe_options import RecipeOptions
from korean_cbow.cli.train import (
    Dataset,
    ModelOutput,
    TrainingFiles,
    read_training_examples,
    report_saved,
)
from korean_cbow.model.file import save_model


def tune(
    files: TrainingFiles = None,
    *,
    output: ModelOutput,
    dataset: Dataset = None,
    seconds: float = tuning.DEFAULT_SECONDS,
    recipe: RecipeOptions = RecipeOptions(),
    reading: InputOptions = InputOptions(),
    json: JsonFlag = False,
) -> None:
    """Search for the best recipe on the training data, and save its model.

    Recipe options that you give stay fixed.

    Parameters
    ----------
    seconds
        The time budget, the final training included.
    """
    start = recipe.build()
    tuned = tuning.tune(
        read_training_examples(files, dataset, output, recipe, reading), start, seconds
    )
    save_model(tuned.model, output)
    if not json:
        rows = [
            (change, score, f"{took:.1f}", "yes" if kept else "")
            for change, score, took, kept in tuned.trials.to_numpy()
        ]
        print_table(["change", f"validation {tuned.metric}", "seconds", "kept"], rows)
        print()
    more = {"metric": tuned.metric, "trials": tuned.trials.to_dict("records")}
    report_saved(tuned.model, output, json, more)
