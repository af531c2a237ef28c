"""What the store holds now: readings with their corrections replayed."""

from typing import Any

import orjson

from everypage.layout.document.headings import section_tree
from everypage.model.records import DocumentRecord, Page, stack
from everypage.model.serialise import page_from
from everypage.profiles.profile import Profile
from everypage.review import corrections
from everypage.review.database import Database
from everypage.review.store import FORMAT_VERSION

NEWEST = "SELECT max(id) FROM readings WHERE document = ? GROUP BY page"


def current_page(db: Database, document: int, number: int) -> tuple[Page, int]:
    """Return a page and its revision, which rises with every change to it."""
    row = db.one(
        "page",
        "SELECT id, data FROM readings WHERE document = ? AND page = ? ORDER BY id DESC",
        document,
        number,
    )
    page, revision = page_from(db.loaded(document, row["data"])), 0
    for event in db.execute(
        "SELECT * FROM events WHERE document = ? AND page = ? ORDER BY id", (document, number)
    ):
        detail, revision = db.loaded(document, event["detail"]), event["id"]
        if detail.get("reading") == row["id"]:
            corrections.apply(page, event["action"], event["reviewer"], detail)
    return page, revision


def current_document(
    db: Database, document: int, numbers: list[int] | None = None
) -> DocumentRecord:
    row = db.one("document", "SELECT * FROM documents WHERE id = ?", document)
    numbers = numbers or [
        r[0]
        for r in db.execute(
            "SELECT DISTINCT page FROM readings WHERE document = ? ORDER BY page", (document,)
        )
    ]
    pages = [current_page(db, document, number)[0] for number in numbers]
    stack(pages)
    profile = orjson.loads(row["profile"])["name"]
    return DocumentRecord(
        row["name"],
        row["sha256"],
        pages,
        row["page_count"],
        section_tree(pages),
        db.loaded(document, row["attachments"]),
        profile,
    )


def profile_of(db: Database, document: int) -> Profile:
    return Profile(
        **orjson.loads(
            db.one("document", "SELECT profile FROM documents WHERE id = ?", document)[0]
        )
    )


def overview(db: Database) -> list[dict[str, Any]]:
    return [
        summary(db, row["id"])
        for row in db.execute("SELECT id FROM documents ORDER BY id DESC").fetchall()
    ]


def summary(db: Database, document: int) -> dict[str, Any]:
    """Return a document's pages at a glance, and its tasks."""
    row = db.one("document", "SELECT id, name, sha256 FROM documents WHERE id = ?", document)
    readings = db.execute(
        f"SELECT page AS number, source, status FROM readings WHERE id IN ({NEWEST}) ORDER BY page",
        (document,),
    )
    pages = {reading["number"]: dict(reading) | {"reviewer": None} for reading in readings}
    # These columns are not encrypted, so that a locked document can be listed.
    for number, reviewer, action in db.execute(
        "SELECT page, reviewer, action FROM events WHERE document = ? AND page NOT NULL "
        "ORDER BY id",
        (document,),
    ):
        pages[number] |= corrections.standing_after(action, reviewer, pages[number])
    tasks = db.execute(
        "SELECT id, kind, subject, page, message, state FROM tasks WHERE document = ? "
        "ORDER BY page",
        (document,),
    )
    is_open = db.is_open(document)
    return dict(row) | {
        "locked": not is_open,
        "pages": list(pages.values()),
        "tasks": [
            dict(task)
            | {"message": db.unsealed(document, task["message"]).decode() if is_open else ""}
            for task in tasks
        ],
    }


def audit_record(db: Database, document: int) -> dict[str, Any]:
    row = db.one("document", "SELECT * FROM documents WHERE id = ?", document)
    events = db.execute(
        "SELECT id, time, page, reviewer, action, detail FROM events WHERE document = ? "
        "ORDER BY id",
        (document,),
    )
    readings = db.execute(
        "SELECT id, data FROM readings WHERE document = ? ORDER BY id", (document,)
    )
    kept = (
        "number",
        "source",
        "status",
        "reasons",
        "confidence",
        "route",
        "engine",
        "findings",
        "text",
    )
    return {
        "format": FORMAT_VERSION,
        "name": row["name"],
        "sha256": row["sha256"],
        "profile": orjson.loads(row["profile"]),
        "readings": [
            {"id": r["id"]}
            | {key: value for key, value in db.loaded(document, r["data"]).items() if key in kept}
            for r in readings
        ],
        "events": [
            dict(event) | {"detail": db.loaded(document, event["detail"])} for event in events
        ],
    }
