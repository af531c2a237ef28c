"""Takes a freshly read document into the store, and opens its review tasks."""

import hashlib
import json
from collections.abc import Iterable
from dataclasses import asdict, replace
from pathlib import Path

from everypage.disk.writing import put, sha256_of
from everypage.export.formats import Original
from everypage.export.json_lines import compact
from everypage.model.records import DocumentRecord, Page
from everypage.model.serialise import page_data
from everypage.model.version import VERSION
from everypage.model.wording import printable
from everypage.profiles.profile import Profile
from everypage.review.current import current_document
from everypage.review.database import Database
from everypage.review.events import record
from everypage.review.pages import Standing, keep
from everypage.review.store import Store
from everypage.review.tasks import SPOT_CHECK, open_task, update_page_tasks
from everypage.sources.source import Source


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
        known = add_document(db, document, profile, is_locked=bool(secret))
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


def add_document(db: Database, document: DocumentRecord, profile: Profile, is_locked: bool) -> int:
    """Store a document's readings, and return its id."""
    known = _row_for(db, document, profile)
    if is_locked:
        db.lock(known)
    metadata = db.sealed(known, json.dumps(document.metadata._asdict()))
    db.execute("UPDATE documents SET metadata = ? WHERE id = ?", (metadata, known))
    # An earlier version may have listed as unread the attachments that now have pages.
    db.execute(
        "UPDATE documents SET page_count = ?1, attachments = ?2 WHERE id = ?3 AND page_count < ?1",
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
    return known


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


def _row_for(db: Database, document: DocumentRecord, profile: Profile) -> int:
    facts = (
        document.sha256,
        printable(Path(document.path).name),
        document.page_count,
        json.dumps(document.attachments),
        json.dumps(asdict(profile)),
    )
    # A link to a removed document must never lead to another one.
    last = max(
        db.execute(query).fetchone()[0] or 0
        for query in ("SELECT max(id) FROM documents", "SELECT max(document) FROM removals")
    )
    insert = "INSERT OR IGNORE INTO documents VALUES (?, ?, ?, ?, ?, ?, 0, NULL)"
    db.execute(insert, (last + 1, *facts))
    return db.document_id(document.sha256)


def _add_reading(db: Database, document: int, page: Page, sha256: str, profile: Profile) -> None:
    """A later reading is added only if it says something new and nobody has worked on the page."""
    data, place = compact(page_data(page)).decode(), (document, page.number)
    last = db.execute(
        "SELECT data FROM readings WHERE document = ? AND page = ? ORDER BY id DESC", place
    ).fetchone()
    reviewed = db.execute(
        "SELECT 1 FROM events WHERE document = ? AND page = ? AND reviewer NOT NULL", place
    ).fetchone()
    is_same = last and db.unsealed(document, last[0]).decode() == data
    if reviewed or is_same or (last and page.status == "unread"):
        return
    reading = insert_reading(db, document, page)
    facts = {"source": page.source, "status": page.status, "reasons": page.reasons}
    event = record(db, *place, None, "read-page", {"reading": reading} | facts)
    keep(db, document, Standing(page, reading, event), is_as_read=True)
    lot = hashlib.sha256(f"{sha256} {page.number}".encode()).digest()[0]
    if page.status == "trusted" and lot < 256 * profile.spot_check:
        open_task(db, document, "spot-check", page.number, page.number, SPOT_CHECK)
    update_page_tasks(db, document, page)


def insert_reading(db: Database, document: int, page: Page) -> int:
    data = db.sealed(document, compact(page_data(page)).decode())
    row = (document, page.number, page.source, page.status, data)
    return db.execute("INSERT INTO readings VALUES (NULL, ?, ?, ?, ?, ?)", row).lastrowid or 0
