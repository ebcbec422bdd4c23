"""Reading labelled files that share one set of options but may differ in layout."""

from collections.abc import Sequence
from typing import Any

import pandas as pd

from korean_cbow.tables.examples import ReadReport, read_labelled
from korean_cbow.tables.read.source import FilePath
from korean_cbow.tables.table import ChoiceError


def read_several(paths: Sequence[FilePath], **given: Any) -> list[tuple[pd.DataFrame, ReadReport]]:
    """A file that lacks a given column or sheet finds its own, so long as another file has it."""
    if len(paths) == 1:
        return [read_labelled(paths[0], **given)]
    files: list[tuple[pd.DataFrame, ReadReport]] = []
    misfits: dict[str, list[ChoiceError]] = {}
    by_name: dict[str, Any] = {}
    for path in paths:
        # What to try for each option, in turn. `header` is for the files that leave it open.
        tries: dict[str, list[Any]] = {name: [value, None] for name, value in given.items()}
        tries["header"] = [None, given.get("header")] if files else tries["header"][:1]
        for name, taken in by_name.items():
            tries[name].insert(0, taken)
        while True:
            try:
                files.append(read_labelled(path, **{name: it[0] for name, it in tries.items()}))
                break
            except ChoiceError as error:
                left = tries[error.option]
                if not left[1:] or left[0] == left[1] is None or str(path) == "-":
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
