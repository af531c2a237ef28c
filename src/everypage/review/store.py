"""The store's folder and database. Every change is one transaction, flushed to disk."""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from everypage.model.errors import OutputError
from everypage.review.database import Database
from everypage.sources.source import Source

MIGRATIONS = ("format-1.sql", "format-2.sql")  # each makes its format from the one before
FORMAT_VERSION = len(MIGRATIONS)
WAIT_SECONDS = 60  # for another writer


class Store:
    def __init__(self, folder: Path) -> None:
        self.folder, self._database = folder, folder / "everypage.sqlite"
        self._secrets: dict[str, bytes] = {}
        self._passwords: dict[str, str | None] = {}
        try:
            folder.mkdir(0o700, parents=True, exist_ok=True)
            self.originals.mkdir(0o700, exist_ok=True)
            self._database.touch(0o600)  # SQLite gives its journal the same permissions
        except OSError as error:
            raise OutputError(f"cannot use {folder} as a store: {error.strerror}") from None
        with self.writing() as db:
            version = db.execute("PRAGMA user_version").fetchone()[0]
            if version > FORMAT_VERSION:
                raise OutputError(
                    f"the store in {folder} has format {version}, which needs a newer everypage"
                )
            for number, script in enumerate(MIGRATIONS[version:], start=version + 1):
                for statement in _statements(Path(__file__).with_name(script).read_text("utf-8")):
                    db.execute(statement)
                db.execute(f"PRAGMA user_version = {number}")

    @property
    def originals(self) -> Path:
        return self.folder / "originals"

    def original_of(self, document: int) -> Source:
        with self.reading() as db:
            sha256 = db.one("document", "SELECT sha256 FROM documents WHERE id = ?", document)[0]
        return Source(str(self.originals / sha256), sha256, self._passwords.get(sha256))

    def unlock(self, source: Source, secret: bytes) -> None:
        """Remember, in memory alone, what opens a document; and encrypt it if it is not yet."""
        self._secrets[source.sha256], self._passwords[source.sha256] = secret, source.password
        with self.writing() as db:
            known = db.execute("SELECT id FROM documents WHERE sha256 = ?", (source.sha256,))
            had_clear_text = any(db.lock(row[0]) for row in known.fetchall())
        if had_clear_text:
            with self.reading("") as db:
                db.execute("VACUUM")  # or it would linger in the file's free pages

    @contextmanager
    def reading(self, begin: str = "BEGIN") -> Iterator[Database]:
        try:
            with closing(Database(self._database, WAIT_SECONDS, isolation_level=None)) as db:
                db.row_factory, db.secrets = sqlite3.Row, self._secrets
                db.execute("PRAGMA foreign_keys = ON")
                db.execute(begin)
                yield db
                db.commit()
        except sqlite3.DatabaseError as error:
            raise OutputError(
                f"the store in {self.folder} failed, and the change was not made: {error}"
            ) from error

    def writing(self) -> AbstractContextManager[Database]:
        """Like `reading`, but other writers wait until this one is done."""
        return self.reading("BEGIN IMMEDIATE")


def _statements(script: str) -> Iterator[str]:
    """Split a script, because `executescript` would end the open transaction."""
    statement = ""
    for line in script.splitlines(keepends=True):
        if sqlite3.complete_statement(statement := statement + line):
            yield statement
            statement = ""


def record(
    db: Database,
    document: int,
    page: int | None,
    reviewer: str | None,
    action: str,
    detail: dict[str, Any],
) -> None:
    now = datetime.now(UTC).isoformat(timespec="seconds")
    db.execute(
        "INSERT INTO events VALUES (NULL, ?, ?, ?, ?, ?, ?)",
        (now, document, page, reviewer, action, db.sealed(document, json.dumps(detail))),
    )
