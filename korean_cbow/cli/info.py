"""`korean-cbow info`."""

from pathlib import Path
from typing import Annotated, Any

from cyclopts import Parameter

from korean_cbow.bundled import names_bundled
from korean_cbow.cli.input_options import UNCALIBRATED, OnlyLabels
from korean_cbow.cli.output import print_result, say
from korean_cbow.cli.recipe_options import describe_recipe
from korean_cbow.messages import Message, listed
from korean_cbow.model.info import file_info

_MOST_LABELS = 50


def info(model: Annotated[Path, Parameter(alias="-m")], *, only: OnlyLabels = None) -> None:
    """Show a model's labels, recipe, score and fingerprint.

    Parameters
    ----------
    model
        A saved model, or "bundled".
    """
    facts = file_info(model, only)
    print_result(facts, lambda: _print_info(facts, names_bundled(model)))


def _print_info(facts: dict[str, Any], is_bundled: bool) -> None:
    labels = facts["labels"]
    say("Labels ({n:,}): {labels}", n=len(labels), labels=listed(labels, _MOST_LABELS))
    if facts["multi_label"]:
        say("Each row may have several labels.")
    say("Recipe: {recipe}", recipe=describe_recipe(facts["recipe"]))
    say("Rows trained on: {rows:,}", **facts)
    if facts["kept_sentences"]:
        say("It keeps {kept_sentences:,} training sentences, which anyone can read.", **facts)
    if not facts["recipe"].get("calibrated", True):
        say(UNCALIBRATED)
    say("Held-out score: {score}", score=_score(facts, is_bundled))
    if facts["held_out"]:
        say("These rows also tuned the model a little. For a figure to quote, evaluate on others.")
    else:
        say("To measure it: korean-cbow evaluate --model MODEL --test FILE")
    version = facts["version"] or Message("not recorded")
    say("Saved by korean-cbow: {version}; file format: {n}", version=version, n=facts["format"])
    say("Fingerprint: {fingerprint}", **facts)


def _score(facts: dict[str, Any], is_bundled: bool) -> Message:
    if not (score := facts["held_out"]):
        if is_bundled or facts["format"] == 1:
            return Message("not recorded")
        if not facts["recipe"].get("calibrated", True):
            return Message("none, since it had no true labels")
        return Message("none, since it changed after training or had too few rows")
    return Message(
        "{name} {accuracy:.1%}, macro F1 {macro_f1:.1%}, on {rows:,} of its rows, each scored by "
        "a run of training that left it out",
        name=Message("exact matches") if facts["multi_label"] else Message("accuracy"),
        **score,
    )
