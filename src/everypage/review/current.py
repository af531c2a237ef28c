"""What the store holds now: readings with their corrections replayed."""

from typing import Any

import orjson

from everypage.layout.document.headings import section_tree
from everypage.model.records import DocumentRecord, Metadata, Page, stack
from everypage.notices.places import Places, Where
from everypage.profiles.profile import Profile
from everypage.review.database import Database
from everypage.review.events import FORMAT_VERSION
from everypage.review.pages import standing_of


def current_document(
    db: Database, document: int, numbers: list[int] | None = None
) -> DocumentRecord:
    row = db.one("document", "SELECT * FROM documents WHERE id = ?", document)
    numbers = numbers or [
        r[0]
        for r in db.execute("SELECT page FROM pages WHERE document = ? ORDER BY page", (document,))
    ]
    pages = [standing_of(db, document, number).page for number in numbers]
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
        metadata=Metadata(**db.loaded(document, row["metadata"]) if row["metadata"] else {}),
    )


def places_in_files(db: Database, document: int) -> dict[int, Where]:
    """Return where the pages lie that come from a file inside the document."""
    query = (
        "SELECT pages.page, readings.data FROM pages JOIN readings ON readings.id = reading "
        "WHERE pages.document = ? ORDER BY pages.page"
    )
    pages = [  # without their words, which are slow to build
        Page(
            number,
            0,
            0,
            "blank",
            "unread",
            "",
            attachment=db.loaded(document, data).get("attachment"),
        )
        for number, data in db.execute(query, (document,))
    ]
    places = Places(DocumentRecord("", "", pages, len(pages)))
    return {page.number: places.of_page(page) for page in pages if page.attachment}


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
    pages = db.execute(
        "SELECT page AS number, source, status, reviewer FROM pages WHERE document = ? "
        "ORDER BY page",
        (document,),
    ).fetchall()
    tasks = db.execute(
        "SELECT id, kind, subject, page, message, state FROM tasks WHERE document = ? "
        "ORDER BY page",
        (document,),
    )
    is_open = db.is_open(document)
    return dict(row) | {
        "locked": not is_open,
        "encrypted": db.is_locked(document),
        "pages": [dict(page) for page in pages],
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
