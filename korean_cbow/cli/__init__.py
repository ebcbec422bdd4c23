"""The command line: arguments in, results out."""

import atexit
import errno
import gc
import io
import os
import signal
import stat
import sys
import time
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress

from cyclopts import App, CycloptsError, Parameter

from korean_cbow.cli.output import began, note, wants_json
from korean_cbow.cli.usage import HelpFormatter, flag, refuse_usage, take_option
from korean_cbow.errors import InputError, check_name
from korean_cbow.messages import LANGUAGES, Message, speaking, translate

_OBJECTS_A_COLLECTION = 200_000

# Name: (module, help). A command's module is imported only when it runs.
COMMANDS = {
    "summarize": ("summarize:summarize", "Give shares, themes and changes for a file of texts."),
    "label": ("label:label", "Label a file on a local page, from no labels to a model."),
    "evaluate": ("evaluate:evaluate", "Measure accuracy on texts the model has not seen."),
    "train": ("train:train", "Train a model and save it."),
    "predict": ("predict:predict", "Label sentences or a file."),
    "explain": ("explain:explain", "Show what pushed a sentence toward its label."),
    "info": ("info:info", "Show a model's labels, recipe, score and fingerprint."),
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
        help_epilogue=translate("Every command takes --json to print JSON, and --language ko|en."),
        help_format="plaintext",
        help_formatter=HelpFormatter(),
        default_parameter=Parameter(negative=()),
        result_action="return_value",
    )
    for name, (target, summary) in COMMANDS.items():
        app.command(f"{__name__}.{target}", name=name, help=summary)
    return app


def main(arguments: Sequence[str] | None = None) -> None:
    """Run one command. Bad input exits 2 with one message."""
    began.set(time.monotonic())
    if arguments is None:  # The process is ours. Collecting takes a fifth of a short command.
        gc.set_threshold(_OBJECTS_A_COLLECTION)
        atexit.register(gc.freeze)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # Windows gives a pipe the locale's encoding. A terminal keeps what it can show.
            encoding = None if stream.isatty() else "utf-8"
            stream.reconfigure(encoding=encoding, errors="backslashreplace")
    warnings.showwarning = lambda message, *_, **__: note("Warning: {text}", text=message)
    arguments = list(sys.argv[1:] if arguments is None else arguments)
    language = take_option(arguments, "--language", has_value=True)
    wants_json.set(take_option(arguments, "--json", has_value=False) is not None)
    with speaking(language, flag):
        try:
            check_name("language", "en" if language is None else language, LANGUAGES)
            _run(arguments)
        except KeyboardInterrupt:
            sys.exit(130)
        except (InputError, OSError) as error:
            if not _is_closed_pipe(error):
                failed = Message("The system reported a failure: {error}", error=error)
                note("Error: {error}", error=failed if isinstance(error, OSError) else error)
                sys.exit(2)
            # The reader left, as `head` does; keep Python from failing again on its last flush.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _run(arguments: list[str]) -> None:
    with _unwinding_on_signals():
        try:
            build_app()(arguments, exit_on_error=False, print_error=False)
        except CycloptsError as error:
            refuse_usage(error)
        print(end="", flush=True)  # A closed pipe must show here, and not as Python exits.


def _is_closed_pipe(error: Exception) -> bool:
    """Windows says EINVAL, as it also does for a bad file name."""
    if os.name == "nt" and isinstance(error, OSError) and error.errno == errno.EINVAL:
        return error.filename is None and stat.S_ISFIFO(os.fstat(sys.stdout.fileno()).st_mode)
    return isinstance(error, BrokenPipeError)


@contextmanager
def _unwinding_on_signals() -> Iterator[None]:
    """Exit by an exception when told to stop, so that scratch files with users' text go too."""

    def stop(number: int, _: object) -> None:
        owner = signal.getsignal(signal.SIGTERM)
        if callable(owner) and owner is not stop:  # The server has its own way to shut down.
            signal.raise_signal(signal.SIGTERM)
        elif not isinstance(sys.exception(), SystemExit):  # A repeat must not cut the clean-up.
            sys.exit(128 + number)

    taken = []
    with suppress(ValueError):  # Only the main thread may ask.
        for name in ("SIGTERM", "SIGHUP", "SIGBREAK"):
            number = getattr(signal, name, None)
            if number and signal.getsignal(number) == signal.SIG_DFL:  # Not so under nohup.
                signal.signal(number, stop)
                taken.append(number)
    try:
        yield
    finally:
        for number in taken:
            signal.signal(number, signal.SIG_DFL)
