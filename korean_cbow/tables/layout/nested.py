"""The values inside nested JSON and Parquet cells, as columns named by dotted paths."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from korean_cbow.tables.layout.profile import SAMPLE_ROWS
from korean_cbow.tables.table import Batch, Column, python_values

Path = tuple[int, tuple[str, ...]]  # A column's position, and the keys within its cells.
_MOST_PATHS, _DEEPEST = 300, 10  # Past these, keys are ids or the data is no table.


@dataclass
class _Nested:
    """Read only when asked for, as an Arrow array is."""

    column: Column
    keys: tuple[str, ...]

    def to_pylist(self) -> list[Any]:
        return [_at(cell, self.keys) for cell in python_values(self.column)]


def find_paths(batch: Batch) -> list[Path]:
    """Lists on the way are passed through, so `a.b` reaches into `{"a": [{"b": 1}]}` too."""
    found = {
        (position, keys): None
        for position, column in enumerate(batch.columns)
        for cell in python_values(column[:SAMPLE_ROWS])
        if isinstance(cell, dict | list)
        for keys in _leaves(cell, ())
        if keys
    }
    return list(found)[:_MOST_PATHS]


def with_paths(batch: Batch, width: int, paths: list[Path]) -> Batch:
    """The first `width` columns, then one for each path."""
    names = [".".join([batch.names[position], *keys]) for position, keys in paths]
    columns = [_Nested(batch.columns[position], keys) for position, keys in paths]
    return replace(
        batch, names=batch.names[:width] + names, columns=batch.columns[:width] + columns
    )


def _leaves(value: Any, keys: tuple[str, ...]) -> Iterator[tuple[str, ...]]:
    if isinstance(value, dict) and len(keys) < _DEEPEST:
        for key, inner in value.items():
            yield from _leaves(inner, (*keys, key))
    elif isinstance(value, list) and value and isinstance(value[0], dict):
        for inner in value[:_DEEPEST]:
            yield from _leaves(inner, keys)
    elif value is not None:
        yield keys


def _at(value: Any, keys: tuple[str, ...]) -> Any:
    if not keys:
        return value
    if isinstance(value, dict):
        return _at(value.get(keys[0]), keys[1:])
    found = [_at(inner, keys) for inner in value] if isinstance(value, list) else []
    found = [each for each in found if each is not None]
    if len(found) > 1:
        return [item for each in found for item in (each if isinstance(each, list) else [each])]
    return found[0] if found else None
