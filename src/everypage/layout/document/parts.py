"""Cuts a long document into parts, so that it can be written out while it is being read."""

from collections.abc import Iterable, Iterator
from itertools import islice

from everypage.model.records import DocumentRecord, Page

LONG_PAGES = 250  # a shorter document is judged as a whole, which finds a few more headings
PART_PAGES = 8


def is_long(document: DocumentRecord) -> bool:
    return document.page_count > LONG_PAGES


def parts_of(
    pages: Iterable[Page], in_parts: bool, ahead: int
) -> Iterator[tuple[list[Page], list[Page]]]:
    """Yield each part, with so many of the pages that follow it."""
    pages = iter(pages)
    if not in_parts:
        yield list(pages), []
    held = list(islice(pages, PART_PAGES + ahead))
    while held:
        yield held[:PART_PAGES], held[PART_PAGES:]
        held = held[PART_PAGES:] + list(islice(pages, PART_PAGES))
