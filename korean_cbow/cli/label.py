"""`korean-cbow label`."""

import gc
import sys
import webbrowser
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from korean_cbow.atomic import refuse_overwrite
from korean_cbow.cli.input_options import TextOptions
from korean_cbow.cli.output import announce_url, note
from korean_cbow.errors import InputError
from korean_cbow.labelling.background import Refitter
from korean_cbow.labelling.files import LabellingFile, record_path
from korean_cbow.server import run

_PORT = 8100


def label(
    file: Path,
    *,
    output: Annotated[Path, Parameter(alias="-o")],
    labels: str | None = None,
    keywords: Path | None = None,
    label_column: str | None = None,
    multi_label: bool = False,
    port: int = _PORT,
    reading: TextOptions = TextOptions(),
) -> None:
    """Label a file on a local page, with a model that chooses what to ask.

    Parameters
    ----------
    file
        A file of texts. It is never changed.
    output
        The labelled copy. Your answers are kept beside it, so the same command resumes.
    labels
        The labels' names, as in 배송,환불,기타. You can also name them on the page.
    keywords
        A file of labels with keywords, a line each, as in 배송: 택배, 도착
    label_column
        Start from the labels in this column.
    multi_label
        Each row may have several labels.
    port
        The port to listen on; 0 takes a free one.
    """
    if labels and keywords:
        raise InputError("Give {option.labels} or {option.keywords}, not both.")
    run.require_extra()
    from korean_cbow.server.labelling_app import create_app

    refuse_overwrite(output, keywords)
    named = [name for name in labels.split(",") if name.strip()] if labels else keywords
    opened = LabellingFile.open(file, output, named, label_column, multi_label, **vars(reading))
    with opened.labelling as labelling:
        note(opened.note)
        note("Your answers are kept in {path}.", path=record_path(output))
        labelling.next()  # So that the first text is ready when the page is.
        refitter = Refitter(labelling)

        def announce(url: str, is_private: bool) -> None:
            announce_url(url)
            # Else a refit holds up requests, as does each full collection of the file's rows.
            sys.setswitchinterval(0.0005)
            gc.freeze()
            refitter.wake()
            if sys.stdout.isatty() and sys.platform in ("win32", "darwin"):
                webbrowser.open(url)  # Elsewhere this could start a text browser in the terminal.

        try:
            run.run_app(lambda hosts: create_app(opened, refitter, hosts), run.HOST, port, announce)
        finally:
            refitter.stop()
        if labelling.answers():
            opened.write()
            note("Rows written to {path}: {count:,}.", count=len(labelling.texts), path=output)
