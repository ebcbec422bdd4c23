"""Reading a folder that has a folder of text files for each label."""

from collections.abc import Iterator
from pathlib import Path

from korean_cbow.errors import InputError
from korean_cbow.tables.read.lines import read_lines
from korean_cbow.tables.read.source import file_ending, is_hidden
from korean_cbow.tables.table import Table, table_of_rows


def read_folder(folder: Path, encoding: str | None) -> Table:
    """A file is one text; but where every label has a single file, each of its lines is."""
    files = {
        inner.name: sorted(
            file
            for file in inner.rglob("*")
            if file.is_file() and not is_hidden(file.relative_to(folder))
        )
        for inner in sorted(folder.iterdir())
        if inner.is_dir() and not is_hidden(Path(inner.name))
    }
    every = [file for found in files.values() for file in found]
    if not every or any(file_ending(file) not in (".txt", "") for file in every):
        raise InputError(
            "{file} is a folder. Give a file in it, or a folder that has a folder of .txt files "
            "for each label.",
            file=folder,
        )
    by_line = all(len(found) <= 1 for found in files.values())

    def rows() -> Iterator[list[str]]:
        for label, found in files.items():
            for file in found:
                lines, name = read_lines(file, encoding), file.relative_to(folder).as_posix()
                for text in filter(str.strip, lines) if by_line else ["\n".join(lines)]:
                    yield [name, label, text]

    return table_of_rows(str(folder), ["file", "label", "text"], enumerate(rows(), 1))
