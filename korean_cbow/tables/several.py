"""Reading labelled files that share one set of options but may differ in layout."""

from collections.abc import Sequence
from typing import Any

import pandas as pd

from korean_cbow.atomic import FilePath
from korean_cbow.tables.examples import ReadReport, read_labelled
from korean_cbow.tables.table import ChoiceError


def read_several(paths: Sequence[FilePath], **given: Any) -> list[tuple[pd.DataFrame, ReadReport]]:
    """A file that lacks a given column or sheet finds its own, so long as another file has it."""
    if len(paths) == 1:
        return [read_labelled(paths[0], **given)]
    files: list[tuple[pd.DataFrame, ReadReport]] = []
    misfits: dict[str, list[ChoiceError]] = {}
    by_name: dict[str, Any] = {}
    for path in paths:
        tries = {
            name: _choices(by_name.get(name, value), value, None) for name, value in given.items()
        }
        # `header` is for the first file, and for any later one that leaves it open.
        header = given.get("header")
        tries["header"] = _choices(None, header) if files else [header]
        while True:
            try:
                files.append(read_labelled(path, **{name: it[0] for name, it in tries.items()}))
                break
            except ChoiceError as error:
                left = tries[error.option]
                if not left[1:] or str(path) == "-":
                    raise
                left.pop(0)
                if left[0] is None:
                    misfits.setdefault(error.option, []).append(error)
                    if len(misfits[error.option]) == len(paths):
                        raise misfits[error.option][0] from None
        # A column's number may differ between files where its name does not.
        first = files[0][1]
        taken_names = {"text_column": first.text_columns, "label_column": first.label_column}
        by_name = {k: v for k, v in taken_names.items() if given[k] and k not in misfits}
    return files


def _choices(*values: Any) -> list[Any]:
    """What to try for an option, in turn. Each try parses the file, so none is made twice."""
    return [value for at, value in enumerate(values) if value not in values[:at]]
