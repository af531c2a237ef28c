"""What the store holds now: readings with their corrections replayed."""

from sqlite3 import Connection
from typing import Any

import orjson

from everypage.layout.document.headings import section_tree
from everypage.model.records import Document, Page, stack
from everypage.model.serialise import page_from
from everypage.profiles.profile import Profile
from everypage.review import corrections
from everypage.review.store import FORMAT_VERSION, one

NEWEST = "SELECT max(id) FROM readings WHERE document = ? GROUP BY page"


def current_page(db: Connection, document: int, number: int) -> tuple[Page, int]:
    """Return a page and its revision, which rises with every change to it."""
    row = one(
        db,
        "page",
        "SELECT id, data FROM readings WHERE document = ? AND page = ? ORDER BY id DESC",
        document,
        number,
    )
    page, revision = page_from(orjson.loads(row["data"])), 0
    for event in db.execute(
        "SELECT * FROM events WHERE document = ? AND page = ? ORDER BY id", (document, number)
    ):
        detail, revision = orjson.loads(event["detail"]), event["id"]
        if detail.get("reading") == row["id"]:
            corrections.apply(page, event["action"], event["reviewer"], detail)
    return page, revision


def current_document(db: Connection, document: int, numbers: list[int] | None = None) -> Document:
    row = one(db, "document", "SELECT * FROM documents WHERE id = ?", document)
    numbers = numbers or [
        r[0]
        for r in db.execute(
            "SELECT DISTINCT page FROM readings WHERE document = ? ORDER BY page", (document,)
        )
    ]
    pages = [current_page(db, document, number)[0] for number in numbers]
    stack(pages)
    profile = orjson.loads(row["profile"])["name"]
    return Document(
        row["name"],
        row["sha256"],
        pages,
        row["page_count"],
        section_tree(pages),
        orjson.loads(row["attachments"]),
        profile,
    )


def profile_of(db: Connection, document: int) -> Profile:
    return Profile(
        **orjson.loads(
            one(db, "document", "SELECT profile FROM documents WHERE id = ?", document)[0]
        )
    )


def overview(db: Connection) -> list[dict[str, Any]]:
    return [
        summary(db, row["id"])
        for row in db.execute("SELECT id FROM documents ORDER BY id DESC").fetchall()
    ]


def summary(db: Connection, document: int) -> dict[str, Any]:
    """Return a document's pages at a glance, and its tasks."""
    row = one(db, "document", "SELECT id, name, sha256 FROM documents WHERE id = ?", document)
    readings = db.execute(
        f"SELECT page AS number, source, status FROM readings WHERE id IN ({NEWEST}) ORDER BY page",
        (document,),
    )
    pages = {reading["number"]: dict(reading) | {"reviewer": None} for reading in readings}
    for (number,) in db.execute(
        "SELECT DISTINCT page FROM events WHERE document = ? AND reviewer NOT NULL AND page "
        "NOT NULL",
        (document,),
    ).fetchall():
        page = current_page(db, document, number)[0]
        pages[number] |= {"source": page.source, "status": page.status, "reviewer": page.reviewer}
    tasks = db.execute(
        "SELECT id, kind, subject, page, message, state FROM tasks WHERE document = ? "
        "ORDER BY page",
        (document,),
    )
    return dict(row) | {"pages": list(pages.values()), "tasks": [dict(task) for task in tasks]}


def audit_record(db: Connection, document: int) -> dict[str, Any]:
    row = one(db, "document", "SELECT * FROM documents WHERE id = ?", document)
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
            | {key: value for key, value in orjson.loads(r["data"]).items() if key in kept}
            for r in readings
        ],
        "events": [dict(event) | {"detail": orjson.loads(event["detail"])} for event in events],
    }
