"""Each page as it now stands. It is kept beside the record, so a change need not replay it all."""

from typing import NamedTuple

from everypage.export.json_lines import compact
from everypage.model.records import Page
from everypage.model.serialise import page_data, page_from
from everypage.review import corrections
from everypage.review.database import Database
from everypage.review.doubts import doubts_on
from everypage.review.events import decisions, standing_since
from everypage.review.history import page_conflict


class Standing(NamedTuple):
    page: Page
    reading: int
    revision: int  # which rises with every change to the page


def standing_of(db: Database, document: int, number: int) -> Standing:
    row = db.one("page", "SELECT * FROM pages WHERE document = ? AND page = ?", document, number)
    if row["data"] is None:
        return replayed(db, document, number)
    return Standing(page_from(db.loaded(document, row["data"])), row["reading"], row["revision"])


def standing_as_seen(db: Database, document: int, number: int, revision: int | None) -> Standing:
    standing = standing_of(db, document, number)
    if revision is not None and revision != standing.revision:
        raise page_conflict(standing_since(db, document, number, revision))
    return standing


def replayed(db: Database, document: int, number: int) -> Standing:
    """Work a page out from its newest reading and the decisions that were not taken back."""
    reading = db.one(
        "page",
        "SELECT id, data FROM readings WHERE document = ?1 AND page = ?2 AND id NOT IN ("
        "  SELECT reading FROM scans JOIN events ON events.undoes = scans.event"
        "  WHERE scans.document = ?1 AND events.document = ?1"
        ") ORDER BY id DESC",
        document,
        number,
    )
    page, approval = page_from(db.loaded(document, reading["data"])), 0
    events = decisions(db, document, "page = ? ORDER BY id", number)
    changes = {event.id for event in events if event.action in corrections.CHANGES}
    for event in events:
        if event.is_undone or event.detail.get("reading") != reading["id"]:
            continue
        if event.undoes is None:
            corrections.apply(page, event.action, event.reviewer, event.detail, event.format)
            approval = event.id if event.action == "approve" else approval
        elif event.undoes in changes and event.undoes < approval:
            corrections.withdraw_approval(page, event.reviewer)
    return Standing(page, reading["id"], revision_of(db, document, number))


def revision_of(db: Database, document: int, number: int) -> int:
    query = "SELECT max(id) FROM events WHERE document = ? AND page = ?"
    return db.execute(query, (document, number)).fetchone()[0] or 0


def keep(db: Database, document: int, standing: Standing, is_as_read: bool = False) -> None:
    """Store how a page stands, and index its text. One that is as read needs no second copy."""
    page, reading, revision = standing
    data = None if is_as_read else db.sealed(document, compact(page_data(page)).decode())
    has_figures = page.has_look and any(doubt.is_figure for doubt in doubts_on(page))
    place = (document, page.number)
    known = db.execute("SELECT id FROM pages WHERE document = ? AND page = ?", place).fetchone()
    facts = (reading, revision, page.source, page.status, page.reviewer, has_figures, data)
    row = db.execute(
        "INSERT OR REPLACE INTO pages VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        (known[0] if known else None, *place, *facts),
    ).lastrowid
    if not db.is_locked(document):
        db.execute("INSERT OR REPLACE INTO texts (rowid, text) VALUES (?, ?)", (row, page.text))
