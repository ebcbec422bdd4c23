"""`korean-cbow evaluate`."""

from pathlib import Path

from korean_cbow.analysis.evaluation import evaluate_recipe
from korean_cbow.analysis.evaluation.metrics import Evaluation, answer
from korean_cbow.cli.data_options import DEMO, DataOptions
from korean_cbow.cli.input_options import InputOptions
from korean_cbow.cli.output import JsonFlag, note, print_json, print_table, printable
from korean_cbow.cli.recipe_options import RecipeOptions, describe_recipe
from korean_cbow.cli.result_options import ReportOptions, check_outputs
from korean_cbow.errors import InputError
from korean_cbow.model.file import load_model
from korean_cbow.model.model import check_min_probability
from korean_cbow.report.formatting import verdicts
from korean_cbow.report.wording import phrases
from korean_cbow.tables.write import write_table

_WIDEST_MATRIX = 15


def evaluate(
    train: Path | None = None,
    *,
    model: Path | None = None,
    min_probability: float = 0.0,
    mistakes: Path | None = None,
    page: ReportOptions = ReportOptions(),
    data: DataOptions = DataOptions(),
    recipe: RecipeOptions = RecipeOptions(),
    reading: InputOptions = InputOptions(),
    json: JsonFlag = False,
) -> None:
    """Measure accuracy on texts the model has not seen. With no file, run a demo.

    Parameters
    ----------
    train
        A labelled file to train on.
    model
        Test this saved model instead of training one.
    min_probability
        Give no label below this probability.
    mistakes
        Write the wrong answers to this file: .csv, .tsv, .xlsx, .json, .jsonl or .parquet.
    """
    check_min_probability(min_probability)
    check_outputs([train, data.test, model, *recipe.files], table=mistakes, page=page.report)
    if model is None:
        built = recipe.build()
        trials = data.trials(train, reading, built)
        evaluation, fitted = evaluate_recipe(built, trials, min_probability)
    elif recipe != RecipeOptions():
        raise InputError("--model is already trained, so it takes no recipe options.")
    else:
        fitted = load_model(model)
        evaluation = Evaluation(
            answer(fitted, data.test_examples(train, reading, fitted), min_probability)
        )

    if mistakes:
        write_table(evaluation.mistakes(), mistakes)
        note(f"Wrote {evaluation.total - evaluation.correct:,} mistakes to {mistakes}.")
    if json:
        print_json(evaluation.summary() | {"recipe": fitted.recipe, "demo": data.is_demo(train)})
    else:
        print(printable(f"Recipe: {describe_recipe(fitted.recipe)}"))
        _print_evaluation(evaluation)
    if data.is_demo(train):
        (note if json else print)(f"\n{DEMO}")
    if page.report:
        from korean_cbow.report.pages import write_evaluation

        subtitle = describe_recipe(fitted.recipe)
        write_evaluation(
            evaluation, page.report, page.chosen_language, data.is_demo(train), subtitle
        )
        note(f"Wrote the report to {page.report}.")


def _print_evaluation(evaluation: Evaluation) -> None:
    low, high = evaluation.interval
    print(
        f"{'Exact matches' if evaluation.multi_label else 'Accuracy'}: {evaluation.accuracy:.2%} "
        f"({evaluation.correct:,} of {evaluation.total:,}; 95% interval {low:.2%} to {high:.2%})\n"
        f"Macro F1: {evaluation.macro_f1:.2%}"
    )
    if evaluation.calibration_error is not None:
        print(f"Calibration error: {evaluation.calibration_error:.4f}")
    if answered := evaluation.unanswered and evaluation.total - evaluation.unanswered:
        print(
            f"No label for {evaluation.unanswered:,} texts, which count as wrong; "
            f"{evaluation.correct / answered:.2%} of the rest are right."
        )
    for sentence in verdicts(evaluation, phrases("en")):
        print(printable(sentence))
    print()
    print_table(evaluation.per_label.columns, evaluation.per_label.itertuples(index=False))
    if (confusion := evaluation.confusion) is None:
        return
    print()
    if len(confusion) <= _WIDEST_MATRIX:
        print_table(["true \\ predicted", *confusion.columns], confusion.itertuples())
    else:
        pairs = evaluation.mistakes().value_counts(["label", "predicted"]).head(_WIDEST_MATRIX)
        print_table(["true", "most often taken for", "texts"], pairs.reset_index().to_numpy())
