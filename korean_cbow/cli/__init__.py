"""The command line: arguments in, results out."""

import io
import os
import sys
import warnings
from collections.abc import Sequence

from cyclopts import App, CycloptsError, Parameter

from korean_cbow.cli.output import note
from korean_cbow.errors import InputError

# Name: (module, help). A command's module is imported only when it runs.
COMMANDS = {
    "evaluate": ("evaluate:evaluate", "Measure accuracy on texts the model has not seen."),
    "train": ("train:train", "Train a model and save it."),
    "predict": ("predict:predict", "Label sentences or a file."),
    "explain": ("explain:explain", "Show what pushed a sentence toward its label."),
    "compare": ("compare:compare", "Rank tokenizers, embeddings and weightings on one split."),
    "tune": ("tune:tune", "Search for the best recipe within a time budget."),
    "check": ("check:check", "Audit a labelled file before training."),
    "cluster": ("cluster:cluster", "Group unlabelled texts."),
    "tokenize": ("tokenize:tokenize", "Split texts into tokens."),
    "serve": ("serve:serve", "Serve a model over HTTP, with a page to try it."),
    "vectors": ("vectors:app", "Train, query, score, plot and convert word vectors."),
}


def build_app() -> App:
    app = App(
        name="korean-cbow",
        help="Classify Korean sentences.",
        default_parameter=Parameter(negative=()),
        result_action="return_value",
    )
    for name, (target, summary) in COMMANDS.items():
        app.command(f"{__name__}.{target}", name=name, help=summary)
    return app


def main(arguments: Sequence[str] | None = None) -> None:
    """Run one command. Bad input exits 2 with one message."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")  # A CP949 console has no emoji.
    warnings.showwarning = lambda message, *_, **__: note(f"Warning: {message}")
    try:
        build_app()(arguments, exit_on_error=False, print_error=False)
    except KeyboardInterrupt:
        sys.exit(130)
    except BrokenPipeError:
        # The reader left, as `head` does; keep Python from failing again on its last flush.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except (InputError, CycloptsError, OSError) as error:
        print(f"Error: {error}", file=sys.stderr)
        sys.exit(2)
