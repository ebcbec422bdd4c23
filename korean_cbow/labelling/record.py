"""The answers on disk. SQLite makes each change whole and lasting before it returns."""

import json
import sqlite3
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from korean_cbow.atomic import FilePath
from korean_cbow.errors import InputError

_APPLICATION, _VERSION = 0x4B43424C, 1  # "KCBL"
_TABLES = f"""
PRAGMA application_id = {_APPLICATION};
PRAGMA user_version = {_VERSION};
CREATE TABLE IF NOT EXISTS answers (key TEXT PRIMARY KEY, answer TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS settings (name TEXT PRIMARY KEY, value TEXT NOT NULL);
"""


class Answer(NamedTuple):
    text: str
    labels: list[str] | None  # None for a text that was skipped.
    is_check: bool = False  # Drawn at random, and answered with no suggestion.


class Record:
    """Answers by their texts' copy keys, the oldest first. One process holds it at a time."""

    def __init__(self, path: FilePath | None) -> None:
        self.path = ":memory:" if path is None else Path(path)
        if isinstance(self.path, Path):
            self.path.parent.mkdir(parents=True, exist_ok=True)
        with self._reporting():
            self._db = sqlite3.connect(self.path, timeout=0, check_same_thread=False)
            try:
                self._open()
            except BaseException:
                self._db.close()
                raise

    def _open(self) -> None:
        read = self._db.execute
        read("PRAGMA locking_mode = EXCLUSIVE")
        mark = [read(f"PRAGMA {name}").fetchone()[0] for name in ("application_id", "user_version")]
        if read("SELECT * FROM sqlite_master").fetchone() and mark != [_APPLICATION, _VERSION]:
            raise InputError(
                "{path} is not a record of answers that this version reads.", path=self.path
            )
        self._db.executescript(f"BEGIN EXCLUSIVE; {_TABLES} COMMIT;")
        rows = read("SELECT key, answer FROM answers ORDER BY rowid")
        self.answers = {json.loads(key): Answer(*json.loads(answer)) for key, answer in rows}
        self.settings = {name: json.loads(value) for name, value in read("SELECT * FROM settings")}

    def change(self, answers: Mapping[str, Answer | None], **settings: Any) -> None:
        """All of it or, if the disk fails, none. None removes an answer."""
        with self._reporting(), self._db as db:
            # JSON, since SQLite cannot take half an emoji.
            for key, answer in answers.items():
                db.execute("DELETE FROM answers WHERE key = ?", [json.dumps(key)])
                if answer:
                    db.execute(
                        "INSERT INTO answers VALUES (?, ?)", [json.dumps(key), json.dumps(answer)]
                    )
            pairs = [(name, json.dumps(value)) for name, value in settings.items()]
            db.executemany("INSERT OR REPLACE INTO settings VALUES (?, ?)", pairs)
        for key, answer in answers.items():
            self.answers.pop(key, None)
            self.answers |= {key: answer} if answer else {}
        self.settings |= settings

    def close(self) -> None:
        self._db.close()

    @contextmanager
    def _reporting(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            if getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_BUSY:
                raise InputError(
                    "{path} is in use. Stop the other labelling command first.", path=self.path
                ) from error
            raise InputError(
                "Not saved: {path} cannot be used ({cause}). If the disk is full, free some space "
                "and try again.",
                path=self.path,
                cause=error,
            ) from error
