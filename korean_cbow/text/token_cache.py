"""Slow taggers' results on disk, keyed by the text and the tokenizer's settings."""

import hashlib
import os
import sqlite3
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, contextmanager, suppress

from korean_cbow.cache import cache_folder
from korean_cbow.errors import InputError

DEFAULT_MEGABYTES = 500
_SIZE_VARIABLE = "KOREAN_CBOW_TOKEN_CACHE_MB"
_REVISION = 1  # Raise it whenever the normaliser or an adapter changes any token.


class TokenCache:
    """A cache that is locked, damaged or read-only acts as an empty one."""

    def __init__(self, settings: str) -> None:
        self._path = cache_folder() / "tokens" / "tokens.sqlite"
        self._salt = hashlib.sha256(f"{_REVISION} {settings}".encode()).digest()
        megabytes = os.environ.get(_SIZE_VARIABLE) or str(DEFAULT_MEGABYTES)
        if not megabytes.isdecimal():
            raise InputError(f"Set {_SIZE_VARIABLE} to a whole number, or to 0 for no cache.")
        self._most_bytes = int(megabytes) * 1_000_000

    def read(self, texts: Iterable[str]) -> dict[str, str]:
        """The stored line of each text that has one."""
        found = {}
        if self._most_bytes:
            with self._ignoring_faults(), self._transaction() as database:
                for text in texts:
                    query = "SELECT line FROM tokens WHERE key = ?"
                    if row := database.execute(query, [self._key(text)]).fetchone():
                        found[text] = row[0]
        return found

    def write(self, lines: Mapping[str, str]) -> None:
        """Store each text's line, dropping the oldest lines to stay within the size limit."""
        if self._most_bytes:
            with self._ignoring_faults(), self._transaction() as database:
                rows = ((self._key(text), line) for text, line in lines.items())
                database.executemany("INSERT OR IGNORE INTO tokens VALUES (?, ?)", rows)
                while _bytes_used(database) > self._most_bytes and _drop_oldest(database):
                    pass

    def _key(self, text: str) -> bytes:
        content = text.encode(errors="surrogatepass")
        return hashlib.blake2b(content, digest_size=16, key=self._salt).digest()

    @contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        self._path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with suppress(FileExistsError):  # Opening an existing file would drop SQLite's locks.
            self._path.touch(mode=0o600, exist_ok=False)
        with closing(sqlite3.connect(self._path, timeout=1)) as database, database:
            database.execute("PRAGMA auto_vacuum = FULL")
            database.execute("CREATE TABLE IF NOT EXISTS tokens (key BLOB UNIQUE, line TEXT)")
            yield database

    @contextmanager
    def _ignoring_faults(self) -> Iterator[None]:
        try:
            yield
        except (OSError, sqlite3.OperationalError):
            pass
        except sqlite3.DatabaseError:  # Damaged: start again.
            with suppress(OSError):
                self._path.unlink()


def _bytes_used(database: sqlite3.Connection) -> int:
    query = """SELECT (page_count - freelist_count) * page_size
               FROM pragma_page_count, pragma_freelist_count, pragma_page_size"""
    return database.execute(query).fetchone()[0]


def _drop_oldest(database: sqlite3.Connection) -> int:
    """Delete the oldest quarter of the lines; how many that was."""
    query = """DELETE FROM tokens
               WHERE rowid <= (SELECT (3 * min(rowid) + max(rowid)) / 4 FROM tokens)"""
    return database.execute(query).rowcount
