"""Takes a freshly read document into the store, and opens its review tasks."""

import hashlib
import json
import shutil
from collections.abc import Callable, Iterable
from concurrent.futures import Future
from dataclasses import asdict, replace
from pathlib import Path
from sqlite3 import Connection
from typing import Any

from everypage.disk.writing import written_whole
from everypage.export.json_lines import compact
from everypage.export.notes import why
from everypage.model.records import Document, Page
from everypage.model.serialise import page_data
from everypage.model.version import VERSION
from everypage.model.wording import printable
from everypage.profiles.profile import Profile
from everypage.review.current import current_document
from everypage.review.store import Store, document_id, record
from everypage.sources.source import Source

PictureOf = Callable[[int], Future[Any]]
SPOT_CHECK = "This page is trusted, and was drawn for a spot check."


def take_in(
    store: Store, document: Document, source: Source, profile: Profile, picture_of: PictureOf
) -> Document:
    """Store what is new, and return the same pages as they now stand, with earlier corrections."""
    if not (original := store.originals / document.sha256).exists():
        with written_whole(original, 0o600) as copy, Path(source.path).open("rb") as file:
            shutil.copyfileobj(file, copy)
    with store.writing() as db:
        known = _added(db, document, profile)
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
    # The password is not kept, so a locked file's pages cannot be drawn later.
    keep_pictures(
        store,
        known,
        [page.number for page in document.pages] if source.password else tasked,
        picture_of,
    )
    with store.reading() as db:
        return replace(
            current_document(db, known, [page.number for page in document.pages]),
            path=document.path,
            profile=profile.name,
        )


def keep_pictures(
    store: Store, document: int, numbers: Iterable[int], picture_of: PictureOf
) -> None:
    with store.reading() as db:
        kept = {
            row[0]
            for row in db.execute("SELECT page FROM pictures WHERE document = ?", (document,))
        }
    drawing = {number: picture_of(number) for number in sorted(set(numbers) - kept, reverse=True)}
    while drawing:
        number, picture = drawing.popitem()
        if isinstance(jpeg := picture.result(), bytes):
            with store.writing() as db:
                db.execute(
                    "INSERT OR IGNORE INTO pictures VALUES (?, ?, ?)", (document, number, jpeg)
                )


def open_task(
    db: Connection, document: int, kind: str, subject: object, page: int | None, message: str
) -> None:
    db.execute(
        "INSERT INTO tasks VALUES (NULL, ?, ?, ?, ?, ?, 'open') ON CONFLICT DO UPDATE SET page "
        "= excluded.page, message = excluded.message, state = 'open'",
        (document, kind, str(subject), page, printable(message)),
    )


def _added(db: Connection, document: Document, profile: Profile) -> int:
    facts = (
        document.sha256,
        printable(Path(document.path).name),
        document.page_count,
        json.dumps(document.attachments),
        json.dumps(asdict(profile)),
    )
    db.execute("INSERT OR IGNORE INTO documents VALUES (NULL, ?, ?, ?, ?, ?)", facts)
    return document_id(db, document.sha256)


def _add_reading(db: Connection, document: int, page: Page, sha256: str, profile: Profile) -> None:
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
    if reviewed or (last and (last[0] == data or page.status == "unread")):
        return
    reading = db.execute(
        "INSERT INTO readings VALUES (NULL, ?, ?, ?, ?, ?)",
        (*place, page.source, page.status, data),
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
