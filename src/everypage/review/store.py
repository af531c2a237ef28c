"""The store's folder and database. Every change is one transaction, flushed to disk."""

import sqlite3
from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, contextmanager
from pathlib import Path

from everypage.model.errors import OutputError
from everypage.review.database import Database
from everypage.review.events import FORMAT_VERSION
from everypage.review.upgrade import fill_pages
from everypage.sources.source import Source

FIRST_WITH_PAGES = 3  # the format that added the table
DATABASE = "everypage.sqlite"
SERVER_LOCK = "server.lock"
WAIT_SECONDS = 60  # for another writer


def folder_for(given: str | None) -> Path:
    return Path(given) if given else Path.home() / ".everypage"


class Store:
    def __init__(self, folder: Path) -> None:
        self.folder, self._database = folder, folder / DATABASE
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
            for number in range(version + 1, FORMAT_VERSION + 1):  # each from the one before
                script = Path(__file__).with_name(f"format-{number}.sql").read_text("utf-8")
                for statement in _statements(script):
                    db.execute(statement)
                db.execute(f"PRAGMA user_version = {number}")
            if version < FIRST_WITH_PAGES:
                fill_pages(db)

    @property
    def originals(self) -> Path:
        return self.folder / "originals"

    @property
    def uploads(self) -> Path:
        return self.folder / "uploads"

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
            self.scrub()

    def forget_password(self, sha256: str) -> None:
        self._secrets.pop(sha256, None)
        self._passwords.pop(sha256, None)

    @contextmanager
    def served(self) -> Iterator[None]:
        """Keep other servers out, since each would read the other's uploads and sweep them away."""
        from filelock import FileLock, Timeout

        try:
            held = FileLock(self.folder / SERVER_LOCK, timeout=0, mode=0o600).acquire()
        except Timeout:
            raise OutputError(
                f"another everypage is serving the store in {self.folder}; use the link that "
                "it printed, stop it, or pick another store with --store"
            ) from None
        except OSError as error:
            raise OutputError(f"cannot use {self.folder} as a store: {error.strerror}") from None
        with held:
            yield

    def scrub(self) -> None:
        """Rewrite the database, since what was deleted lingers in its unused space."""
        with self.reading("") as db:
            db.execute("VACUUM")

    @contextmanager
    def reading(self, begin: str = "BEGIN") -> Iterator[Database]:
        try:
            with closing(
                Database(self._database, timeout=WAIT_SECONDS, isolation_level=None)
            ) as db:
                db.row_factory, db.secrets = sqlite3.Row, self._secrets
                db.execute("PRAGMA foreign_keys = ON")
                db.execute("PRAGMA secure_delete = ON")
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
