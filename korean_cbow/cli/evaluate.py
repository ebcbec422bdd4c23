"""`korean-cbow evaluate`."""

from pathlib import Path

from korean_cbow.analysis.evaluation import evaluate_recipe
from korean_cbow.analysis.evaluation.metrics import NO_LABEL, Evaluation, answer
from korean_cbow.analysis.evaluation.saved import check_fits, leak_warnings, with_seen
from korean_cbow.cli.data_options import DataOptions
from korean_cbow.cli.input_options import InputOptions, OnlyLabels, open_model
from korean_cbow.cli.output import note, print_json, print_table, say, titles, wants_json
from korean_cbow.cli.recipe_options import RecipeOptions, describe_recipe
from korean_cbow.cli.result_options import ReportPath, check_outputs, save_report
from korean_cbow.errors import InputError
from korean_cbow.messages import Message, Term, listed
from korean_cbow.model.model import Model, check_min_probability
from korean_cbow.report.formatting import accuracy_name, verdicts
from korean_cbow.tables.write import write_table

_WIDEST_MATRIX = 15


def evaluate(
    train: Path | None = None,
    *,
    model: Path | None = None,
    only: OnlyLabels = None,
    min_probability: float = 0.0,
    mistakes: Path | None = None,
    report: ReportPath = None,
    data: DataOptions = DataOptions(),
    recipe: RecipeOptions = RecipeOptions(),
    reading: InputOptions = InputOptions(),
) -> None:
    """Measure accuracy on texts the model has not seen. With no file, run a demo.

    Parameters
    ----------
    train
        A labelled file to train on.
    model
        Test this saved model, or "bundled", instead of training one.
    min_probability
        Give no label below this probability.
    mistakes
        Write the wrong answers to this file: .csv, .tsv, .xlsx, .json, .jsonl or .parquet.
    """
    check_min_probability(min_probability)
    check_outputs([train, data.test, model, *recipe.files], table=mistakes, page=report)
    if model is None:
        built = recipe.build()
        trials = data.trials(train, reading, built)
        evaluation, fitted = evaluate_recipe(built, trials, min_probability, only)
    elif recipe != RecipeOptions():
        raise InputError("--model is already trained, so it takes no recipe options.")
    else:
        fitted = open_model(model, only)
        examples = data.test_examples(train, reading, fitted)
        check_fits(fitted, examples)
        evaluation = Evaluation(with_seen(fitted, answer(fitted, examples, min_probability)))
        for warning in leak_warnings(fitted, evaluation):
            note("Warning: {text}", text=warning)
        _suggest_only(fitted, evaluation)

    if mistakes:
        write_table(wrong := evaluation.mistakes(), mistakes)
        note("Wrote {count:,} mistakes to {path}.", count=len(wrong), path=mistakes)
    is_demo, described = data.is_demo(train), describe_recipe(fitted.recipe)
    if wants_json.get():
        print_json(evaluation.summary() | {"recipe": fitted.recipe, "demo": is_demo})
    else:
        say("Recipe: {recipe}", recipe=described)
        _print_evaluation(evaluation)
    data.mention_demo(train)
    sources = [train, data.test, data.dataset, model]
    save_report(
        "evaluation", report, sources, evaluation=evaluation, demo=is_demo, subtitle=described
    )


def _suggest_only(model: Model, evaluation: Evaluation) -> None:
    scores, names = evaluation.per_label, list(map(str, model.labels))
    tested = set(scores.label[scores.support > 0])
    held, lacking = ([name for name in names if (name in tested) is it] for it in (True, False))
    if lacking and len(held) > 1:
        note(
            "No test text has the label {labels}, so that answer counts as wrong. To choose among "
            "the others, add: --only {only}",
            labels=listed(lacking),
            only=",".join(held) if len(held) <= _WIDEST_MATRIX else "A,B",
        )


def _print_evaluation(evaluation: Evaluation) -> None:
    facts = {"name": accuracy_name(evaluation), "it": evaluation}
    interval = Message("95% interval {x[0]:.2%} to {x[1]:.2%}", x=evaluation.interval)
    say("{name}: {it.accuracy:.2%} ({it.correct:,} of {it.total:,}; {ci})", ci=interval, **facts)
    say("Macro F1: {score:.2%}", score=evaluation.macro_f1)
    if evaluation.calibration_error is not None:
        say("Calibration error: {error:.4f}", error=evaluation.calibration_error)
    if answered := evaluation.unanswered and evaluation.total - evaluation.unanswered:
        say(
            "No label for {count:,} texts, which count as wrong; {p:.2%} of the rest are right.",
            count=evaluation.unanswered,
            p=evaluation.correct / answered,
        )
    for sentence in verdicts(evaluation):
        say(sentence)
    print()
    print_table(titles(evaluation.per_label.columns), evaluation.per_label.itertuples(index=False))
    if (confusion := evaluation.confusion) is None:
        return
    print()
    if len(confusion) <= _WIDEST_MATRIX:
        names = [Term(name) if name == NO_LABEL else name for name in confusion.columns]
        print_table([Message("true \\ predicted"), *names], confusion.itertuples())
    else:
        pairs = evaluation.mistakes().value_counts(["label", "predicted"]).head(_WIDEST_MATRIX)
        print_table(titles(["true", "most often taken for", "texts"]), pairs.reset_index().values)
