"""Removes a document from the store and the disk. One line stays in the record."""

from typing import Any

from everypage.model.errors import OutputError
from everypage.review.database import Database
from everypage.review.events import now
from everypage.review.store import Store

ITS_TABLES = ("pages", "scans", "pictures", "tasks", "events", "readings")


def remove(store: Store, document: int, reviewer: str) -> dict[str, Any]:
    """Return the line that stays. A locked document needs no password for this."""
    with store.writing() as db:
        name, sha256 = db.one(
            "document", "SELECT name, sha256 FROM documents WHERE id = ?", document
        )
        db.forget_text(document)
        with db.rewriting():
            for table in ITS_TABLES:
                db.execute(f"DELETE FROM {table} WHERE document = ?", (document,))
        db.execute("DELETE FROM documents WHERE id = ?", (document,))
        uploads = db.execute("SELECT id FROM uploads WHERE sha256 = ?", (sha256,)).fetchall()
        db.execute("DELETE FROM uploads WHERE sha256 = ?", (sha256,))
        line = (document, now(), reviewer, name, sha256)
        db.execute("INSERT INTO removals VALUES (?, ?, ?, ?, ?)", line)
        # The files go before the commit, so that none can outlast the rows that lead to it.
        for path in (*(store.uploads / str(row[0]) for row in uploads), store.originals / sha256):
            try:
                path.unlink(missing_ok=True)
            except OSError as error:
                raise OutputError(f"{name} was not removed: {error.strerror}") from None
        kept = dict(db.one("removal", "SELECT * FROM removals WHERE document = ?", document))
    store.forget_password(sha256)
    try:
        store.scrub()
    except OutputError as error:
        raise OutputError(
            f"{name} was removed, but traces of it may stay in the store until the next removal: "
            f"{error.__cause__}"
        ) from None
    return kept


def removals(db: Database) -> list[dict[str, Any]]:
    return [dict(row) for row in db.execute("SELECT * FROM removals ORDER BY time, document")]
