"""`korean-cbow tune`."""

import time

from korean_cbow.analysis.evaluation import tuning
from korean_cbow.cli.input_options import InputOptions
from korean_cbow.cli.output import began, note, print_table, titles, wants_json
from korean_cbow.cli.recipe_options import RecipeOptions
from korean_cbow.cli.train import Dataset, Files, ModelOutput, read_files, report_saved
from korean_cbow.messages import Message, Term
from korean_cbow.model.file import save_model


def tune(
    files: Files = None,
    *,
    output: ModelOutput,
    dataset: Dataset = None,
    seconds: float = tuning.DEFAULT_SECONDS,
    recipe: RecipeOptions = RecipeOptions(),
    reading: InputOptions = InputOptions(),
) -> None:
    """Search for the best recipe on the training data, and save its model.

    Recipe options that you give stay fixed.

    Parameters
    ----------
    seconds
        The time budget, the final training included.
    """
    start = recipe.build()
    examples = read_files(files, dataset, output, recipe, reading)
    spent = time.monotonic() - began.get()
    tuned = tuning.tune(examples, start, seconds, spent=spent, notify=note)
    save_model(tuned.model, output)
    if not wants_json.get():
        rows = [
            (Term(change), score, f"{took:.1f}", Message("yes") if kept else "")
            for change, score, took, kept in tuned.trials.to_numpy()
        ]
        print_table(titles(["change", f"validation {tuned.metric}", "seconds", "kept"]), rows)
        print()
    more = {"metric": tuned.metric, "trials": tuned.trials.to_dict("records")}
    report_saved(tuned.model, output, more)
