"""The audit record: adding to it, and reading what still stands."""

import json
import sqlite3
from datetime import UTC, datetime
from typing import Any, NamedTuple

from everypage.review.database import Database

FORMAT_VERSION = 3


class Event(NamedTuple):
    id: int
    time: str
    page: int | None
    reviewer: str
    action: str
    detail: dict[str, Any]
    format: int
    undoes: int | None
    is_undone: bool


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


def record(
    db: Database,
    document: int,
    page: int | None,
    reviewer: str | None,
    action: str,
    detail: dict[str, Any],
    request: str | None = None,
    undoes: int | None = None,
) -> int:
    """Return the new event's id."""
    row = (now(), document, page, reviewer, action, db.sealed(document, json.dumps(detail)))
    insert = "INSERT INTO events VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?)"
    return db.execute(insert, (*row, FORMAT_VERSION, undoes, request)).lastrowid or 0


def recorded(db: Database, document: int, request: str | None) -> int | None:
    """Return the event that a request has already made. Its answer may have been cut off."""
    query = "SELECT id FROM events WHERE document = ? AND request = ?"
    row = db.execute(query, (document, request)).fetchone()
    return row[0] if row else None


def standing_since(db: Database, document: int, page: int, revision: int) -> list[Event]:
    """Return the decisions about a page that someone who saw it at `revision` does not know."""
    where = "page = ? AND id > ? AND undoes IS NULL ORDER BY id"
    return [each for each in decisions(db, document, where, page, revision) if not each.is_undone]


def decisions(db: Database, document: int, where: str, *values: object) -> list[Event]:
    """Return what reviewers did. `where` is SQL of our own, with its order."""
    query = "SELECT undoes FROM events WHERE document = ? AND undoes NOT NULL"
    undone = {row[0] for row in db.execute(query, (document,))}

    def event(row: sqlite3.Row) -> Event:
        facts = {name: row[name] for name in Event._fields[:-1]}
        facts["detail"] = db.loaded(document, row["detail"])
        return Event(**facts, is_undone=row["id"] in undone)

    query = f"SELECT * FROM events WHERE document = ? AND reviewer NOT NULL AND {where}"
    return [event(row) for row in db.execute(query, (document, *values))]
