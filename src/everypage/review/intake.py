"""Takes a freshly read document into the store, and opens its review tasks."""

import hashlib
import json
from collections.abc import Iterable
from dataclasses import asdict, replace
from pathlib import Path

from everypage.disk.writing import put, sha256_of
from everypage.export.formats import Original
from everypage.export.json_lines import compact
from everypage.export.notes import why
from everypage.model.records import DocumentRecord, Page
from everypage.model.serialise import page_data
from everypage.model.version import VERSION
from everypage.model.wording import printable
from everypage.profiles.profile import Profile
from everypage.review.current import current_document
from everypage.review.database import Database
from everypage.review.store import Store, record
from everypage.sources.source import Source

SPOT_CHECK = "This page is trusted, and was drawn for a spot check."


def take_in(
    store: Store,
    document: DocumentRecord,
    source: Source,
    secret: bytes | None,
    profile: Profile,
    original: Original,
) -> DocumentRecord:
    """Store what is new, and return the same pages as they now stand, with earlier corrections."""
    kept = store.originals / document.sha256
    if not (kept.exists() and sha256_of(kept) == document.sha256):
        with source.open() as file:
            put(file, kept, 0o600)
    if secret:
        store.unlock(source, secret)
    with store.writing() as db:
        known = _added(db, document, profile)
        if secret:
            db.lock(known)
        # An earlier version may have listed as unread the attachments that now have pages.
        db.execute(
            "UPDATE documents SET page_count = ?1, attachments = ?2 "
            "WHERE id = ?3 AND page_count < ?1",
            (document.page_count, db.sealed(known, "[]"), known),
        )
        for page in document.pages:
            _add_reading(db, known, page, document.sha256, profile)
        record(
            db,
            known,
            None,
            None,
            "read",
            {"path": document.path, "profile": asdict(profile), "everypage": VERSION},
        )
        tasked = [
            row[0]
            for row in db.execute(
                "SELECT page FROM tasks WHERE document = ? AND page NOT NULL", (known,)
            )
        ]
    keep_pictures(store, known, tasked, original)
    with store.reading() as db:
        return replace(
            current_document(db, known, [page.number for page in document.pages]),
            path=document.path,
            profile=profile.name,
            past_the_end=document.past_the_end,
        )


def keep_pictures(store: Store, document: int, numbers: Iterable[int], original: Original) -> None:
    with store.reading() as db:
        kept = {
            row[0]
            for row in db.execute("SELECT page FROM pictures WHERE document = ?", (document,))
        }
    drawing = {
        number: original.picture(number) for number in sorted(set(numbers) - kept, reverse=True)
    }
    while drawing:
        number, picture = drawing.popitem()
        if not picture.exception():
            with store.writing() as db:
                jpeg = db.sealed(document, picture.result())
                db.execute(
                    "INSERT OR IGNORE INTO pictures VALUES (?, ?, ?)", (document, number, jpeg)
                )


def open_task(
    db: Database, document: int, kind: str, subject: object, page: int | None, message: str
) -> None:
    db.execute(
        "INSERT INTO tasks VALUES (NULL, ?, ?, ?, ?, ?, 'open') "
        "ON CONFLICT (document, kind, subject) DO UPDATE "
        "SET page = excluded.page, message = excluded.message, state = 'open'",
        (document, kind, str(subject), page, db.sealed(document, printable(message))),
    )


def _added(db: Database, document: DocumentRecord, profile: Profile) -> int:
    facts = (
        document.sha256,
        printable(Path(document.path).name),
        document.page_count,
        json.dumps(document.attachments),
        json.dumps(asdict(profile)),
    )
    db.execute("INSERT OR IGNORE INTO documents VALUES (NULL, ?, ?, ?, ?, ?, 0)", facts)
    return db.document_id(document.sha256)


def _add_reading(db: Database, document: int, page: Page, sha256: str, profile: Profile) -> None:
    """A later reading is added only if it says something new and nobody has worked on the page."""
    data, place = compact(page_data(page)).decode(), (document, page.number)
    last = db.execute(
        "SELECT data FROM readings WHERE document = ? AND page = ? ORDER BY id DESC", place
    ).fetchone()
    reviewed = db.execute(
        "SELECT 1 FROM events WHERE document = ? AND page = ? AND action IN ('correct', "
        "'type', 'approve', 'rescan')",
        place,
    ).fetchone()
    is_same = last and db.unsealed(document, last[0]).decode() == data
    if reviewed or is_same or (last and page.status == "unread"):
        return
    reading = db.execute(
        "INSERT INTO readings VALUES (NULL, ?, ?, ?, ?, ?)",
        (*place, page.source, page.status, db.sealed(document, data)),
    ).lastrowid
    record(
        db,
        *place,
        None,
        "read-page",
        {"reading": reading, "source": page.source, "status": page.status, "reasons": page.reasons},
    )
    db.execute(
        "UPDATE tasks SET state = 'done' WHERE document = ? AND page = ? AND kind = 'page'", place
    )
    if page.status != "trusted":
        open_task(db, document, "page", page.number, page.number, why(page))
    elif hashlib.sha256(f"{sha256} {page.number}".encode()).digest()[0] < 256 * profile.spot_check:
        open_task(db, document, "spot-check", page.number, page.number, SPOT_CHECK)
