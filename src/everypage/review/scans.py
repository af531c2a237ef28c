"""Better scans, which stand in for single pages of a document."""

import hashlib
import re
from dataclasses import replace
from typing import NamedTuple

from everypage.model.records import Page
from everypage.model.wording import counted
from everypage.review.corrections import CHANGES
from everypage.review.database import Conflict, Database
from everypage.review.doubts import SURE
from everypage.review.events import record, standing_since
from everypage.review.intake import insert_reading
from everypage.review.pages import Standing, keep, standing_as_seen
from everypage.review.store import Store
from everypage.review.tasks import update_page_tasks

IN_USE = "FROM scans JOIN pages USING (document, reading) WHERE document = ?"
TELLING_WORD = re.compile(r"\w{4,}")  # shorter ones are on every page
FEWEST_TELLING = 10  # sure words; with fewer, a page is too poorly read to be recognised
ALIKE = 0.5  # of a page's sure words; another scan of it has nearly all, and another page few


class Unconfirmed(Conflict):
    """A scan would cost something, or may be the wrong one, so the reviewer must be asked."""


class Scan(NamedTuple):
    name: str
    file: bytes
    page: Page  # numbered within that file
    jpeg: bytes


def replace_page(
    store: Store,
    document: int,
    number: int,
    reviewer: str,
    scan: Scan,
    revision: int | None,
    anyway: bool = False,
) -> int:
    """Make a scan the page's reading. The old one stays in the record, with its corrections."""
    with store.writing() as db:
        before = standing_as_seen(db, document, number, revision)
        if not anyway and (objections := _objections(db, document, before, scan)):
            raise Unconfirmed(" ".join(objections))
        page = replace(scan.page, number=number, attachment=before.page.attachment)
        reading = insert_reading(db, document, page)
        sha256 = hashlib.sha256(scan.file).hexdigest()
        detail = {"reading": reading, "name": scan.name, "sha256": sha256}
        event = record(db, document, number, reviewer, "replace", detail)
        sealed = [db.sealed(document, data) for data in (scan.file, scan.jpeg)]
        db.execute(
            "INSERT INTO scans VALUES (?, ?, ?, ?, ?, ?)",
            (reading, document, event, scan.page.number, *sealed),
        )
        keep(db, document, Standing(page, reading, event), is_as_read=True)
        update_page_tasks(db, document, page)
    return event


def _objections(db: Database, document: int, standing: Standing, scan: Scan) -> list[str]:
    page, objections = standing.page, []
    sure = _telling(" ".join(word.text for word in page.words if word.confidence >= SURE))
    shared = sure & _telling(scan.page.text)
    if len(sure) >= FEWEST_TELLING and len(shared) < ALIKE * len(sure):
        objections.append(
            f"{scan.name} does not look like this page: it has {len(shared)} of the "
            f"{len(sure)} words that were clearly read here."
        )
    if lost := sum(
        each.action in CHANGES and each.detail.get("reading") == standing.reading
        for each in standing_since(db, document, page.number, 0)
    ):
        objections.append(f"The {counted(lost, 'correction')} on this page will no longer apply.")
    return objections


def _telling(text: str) -> set[str]:
    return set(TELLING_WORD.findall(text.casefold()))


def rescanned_pages(db: Database, document: int) -> set[int]:
    return {row[0] for row in db.execute(f"SELECT page {IN_USE}", (document,))}


def scan_file(db: Database, document: int, number: int) -> tuple[bytes, int]:
    """Return the file that stands in for a page, and which of its pages does."""
    row = db.one("scan", f"SELECT file, page_in_file {IN_USE} AND page = ?", document, number)
    return db.unsealed(document, row[0]), row[1]


def stored_picture(db: Database, document: int, number: int) -> bytes | None:
    db.check_page(document, number)
    for query in (f"SELECT jpeg {IN_USE}", "SELECT jpeg FROM pictures WHERE document = ?"):
        if row := db.execute(f"{query} AND page = ?", (document, number)).fetchone():
            return db.unsealed(document, row[0])
    return None
