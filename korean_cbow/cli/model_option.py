"""The option that names a saved model."""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from korean_cbow.cli.output import note
from korean_cbow.model.file import load_model
from korean_cbow.model.model import Model

ModelPath = Annotated[
    Path | None,
    Parameter(name=["--model", "-m"], help="A saved model. By default, the bundled one."),
]


def open_model(path: Path | None) -> Model:
    if path is None:
        note("Using the bundled sentiment model, trained on movie reviews. For yours: --model FILE")
    return load_model(path)
