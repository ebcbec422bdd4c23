"""Slow taggers' results on disk, keyed by the text and the tokenizer's settings."""

import hashlib
import os
import sqlite3
import unicodedata
import zlib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from korean_cbow.cache import cache_folder
from korean_cbow.errors import InputError

DEFAULT_MEGABYTES = 500
_BYTES_USED = """SELECT (page_count - freelist_count) * page_size
                 FROM pragma_page_count, pragma_freelist_count, pragma_page_size"""
_DROP_OLDEST_QUARTER = """DELETE FROM lines
                          WHERE rowid <= (SELECT (3 * min(rowid) + max(rowid)) / 4 FROM lines)"""


def _code_version() -> str:
    """Changes with any code that could change a token, so that an upgrade gets no stale ones."""
    files = sorted(Path(__file__).parent.rglob("*.py"))
    code = hashlib.sha256(b"".join(file.read_bytes() for file in files))
    return f"{code.hexdigest()} {unicodedata.unidata_version}"


_CODE_VERSION = _code_version()


class TokenCache:
    """A cache that is locked, damaged or read-only acts as an empty one."""

    def __init__(self, settings: str) -> None:
        self._salt = hashlib.sha256(f"{_CODE_VERSION} {settings}".encode()).digest()
        megabytes = os.environ.get("KOREAN_CBOW_TOKEN_CACHE_MB") or str(DEFAULT_MEGABYTES)
        if not megabytes.isdecimal():
            raise InputError("Set KOREAN_CBOW_TOKEN_CACHE_MB to a whole number, or 0 for no cache.")
        self._most_bytes = int(megabytes) * 1_000_000

    def read(self, texts: Iterable[str]) -> dict[str, str]:
        """The stored line of each text that has one."""
        found = {}
        if self._most_bytes:
            with self._ignoring_faults(), self._transaction() as database:
                for text in texts:
                    query = "SELECT CAST(line AS BLOB), crc FROM lines WHERE key = ?"
                    row = database.execute(query, [key := self._key(text)]).fetchone()
                    # SQLite does not notice damage within a value.
                    if row and row[1] == zlib.crc32(key + (row[0] or b"")):
                        found[text] = (row[0] or b"").decode()
        return found

    def write(self, lines: Mapping[str, str]) -> None:
        """Store each text's line, dropping the oldest lines to stay within the size limit."""
        if self._most_bytes:
            with self._ignoring_faults(), self._transaction() as database:
                pairs = ((self._key(text), line.encode()) for text, line in lines.items())
                rows = ((key, line, zlib.crc32(key + line)) for key, line in pairs)
                database.executemany("INSERT OR REPLACE INTO lines VALUES (?, ?, ?)", rows)
                while database.execute(_BYTES_USED).fetchone()[0] > self._most_bytes:
                    if not database.execute(_DROP_OLDEST_QUARTER).rowcount:
                        break

    @property
    def _path(self) -> Path:
        return cache_folder() / "tokens" / "tokens.sqlite"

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
            # An earlier release's table, which may hold the output of a tagger that never started.
            database.execute("DROP TABLE IF EXISTS tokens")
            database.execute("CREATE TABLE IF NOT EXISTS lines (key BLOB UNIQUE, line BLOB, crc)")
            yield database

    @contextmanager
    def _ignoring_faults(self) -> Iterator[None]:
        try:
            yield
        except (OSError, RuntimeError, sqlite3.OperationalError):  # RuntimeError: no home folder.
            pass
        except (sqlite3.DatabaseError, UnicodeError, MemoryError):  # Damaged: start again.
            with suppress(OSError):
                self._path.unlink()
