"""Fills in what format 3 added to an older store."""

from everypage.model.records import source_of
from everypage.review.database import Database
from everypage.review.pages import keep, replayed, revision_of


def fill_pages(db: Database) -> None:
    for document, number in db.execute("SELECT DISTINCT document, page FROM readings").fetchall():
        if db.is_locked(document):
            _fill_locked(db, document, number)
        else:
            keep(db, document, replayed(db, document, number), is_as_read=True)


def _fill_locked(db: Database, document: int, number: int) -> None:
    """Without the password, a page's standing is told from the columns that are not encrypted."""
    place, reviewer = (document, number), None
    query = "SELECT id, source, status FROM readings WHERE document = ? AND page = ? ORDER BY id"
    reading, source, status = db.execute(query, place).fetchall()[-1]
    query = "SELECT reviewer, action FROM events WHERE document = ? AND page = ? ORDER BY id"
    for name, action in db.execute(query, place).fetchall():
        if action == "approve":
            status, reviewer = "trusted", name
        elif action == "rescan":
            status, reviewer = "unread" if status == "unread" else "review", None
        elif action == "type":
            source = source_of([source, "human"])
    db.execute(
        "INSERT INTO pages VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, 1, NULL)",
        (*place, reading, revision_of(db, *place), source, status, reviewer),
    )
