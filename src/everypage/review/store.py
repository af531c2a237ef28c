"""The store's folder and database. Every change is one transaction, flushed to disk."""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from everypage.model.errors import OutputError

FORMAT_VERSION = 1
WAIT_SECONDS = 60  # for another writer


class NotFound(LookupError):
    """The store has no such document or page."""


class Store:
    def __init__(self, folder: Path) -> None:
        self.folder, self._database = folder, folder / "everypage.sqlite"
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
            if not version:
                for statement in _statements(
                    Path(__file__).with_name("schema.sql").read_text("utf-8")
                ):
                    db.execute(statement)
                db.execute(f"PRAGMA user_version = {FORMAT_VERSION}")

    @property
    def originals(self) -> Path:
        return self.folder / "originals"

    def original_of(self, document: int) -> Path:
        with self.reading() as db:
            return self.originals / str(
                one(db, "document", "SELECT sha256 FROM documents WHERE id = ?", document)[0]
            )

    @contextmanager
    def reading(self, begin: str = "BEGIN") -> Iterator[sqlite3.Connection]:
        try:
            with closing(sqlite3.connect(self._database, WAIT_SECONDS, isolation_level=None)) as db:
                db.row_factory = sqlite3.Row
                db.execute("PRAGMA foreign_keys = ON")
                db.execute(begin)
                yield db
                db.execute("COMMIT")
        except sqlite3.DatabaseError as error:
            raise OutputError(
                f"the store in {self.folder} failed, and the change was not made: {error}"
            ) from error

    def writing(self) -> AbstractContextManager[sqlite3.Connection]:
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
    db: sqlite3.Connection,
    document: int,
    page: int | None,
    reviewer: str | None,
    action: str,
    detail: dict[str, Any],
) -> None:
    now = datetime.now(UTC).isoformat(timespec="seconds")
    db.execute(
        "INSERT INTO events VALUES (NULL, ?, ?, ?, ?, ?, ?)",
        (now, document, page, reviewer, action, json.dumps(detail)),
    )


def document_id(db: sqlite3.Connection, sha256: str) -> int:
    return int(one(db, "document", "SELECT id FROM documents WHERE sha256 = ?", sha256)[0])


def one(db: sqlite3.Connection, missing: str, query: str, *values: object) -> sqlite3.Row:
    row: sqlite3.Row | None = db.execute(query, values).fetchone()
    if row is None:
        raise NotFound(f"there is no such {missing}")
    return row
