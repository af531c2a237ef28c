"""Reads the better scan of one page."""

from dataclasses import replace
from typing import IO

from everypage.model.errors import InputError, UsageError
from everypage.model.options import Options
from everypage.review import current
from everypage.review.scans import Scan
from everypage.review.store import Store
from everypage.run import tasks
from everypage.run.inputs import Input, snapshot
from everypage.run.original import PooledOriginal
from everypage.run.reading import OPENING_SECONDS, Run


def read_scan(
    store: Store, options: Options, document: int, number: int, file: IO[bytes], name: str
) -> Scan:
    """The file holds that page alone, or else the whole document."""
    with store.reading() as db:
        db.check_page(document, number)
        (count,) = db.one("document", "SELECT page_count FROM documents WHERE id = ?", document)
        profile = current.profile_of(db, document)
    # Only the document's own password is tried, so nothing locked gets into a store in the clear.
    password = store.original_of(document).password
    with Run(replace(options, password=password)) as run, snapshot(file, password, name) as source:
        pages = len(run.pool.submit(tasks.list_pages, source, OPENING_SECONDS).result().places)
        if pages not in (1, count):
            raise UsageError(f"{name} has {pages} pages; give a scan of page {number} alone")
        wanted = number if pages > 1 else 1
        run.options, run.profile = replace(run.options, pages=((wanted, wanted),)), profile
        (outcome,) = run.read([Input(file, name)])
        if not outcome.document:
            raise outcome.error or InputError(name)
        (page,) = outcome.document.pages
        if not page.has_look or page.attachment:
            raise UsageError(f"{name} is no scan; give a picture or a PDF of the page")
        if page.status == "unread" or page.source == "blank":
            raise UsageError(f"nothing could be read in {name}, so the page stays as it was")
        jpeg = PooledOriginal(run.pool, source).picture(wanted).result()
        return Scan(name, source.read(), page, jpeg)
