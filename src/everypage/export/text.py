"""Plain text, with a form feed between pages."""

from collections.abc import Iterable, Iterator

from everypage.export.formats import Settings
from everypage.export.notes import omissions, verdict, why
from everypage.model.records import DocumentRecord, Page
from everypage.model.wording import printable


def write(document: DocumentRecord, settings: Settings) -> Iterator[str]:
    return write_pages(document, document.pages, settings)


def write_pages(
    document: DocumentRecord, pages: Iterable[Page], settings: Settings
) -> Iterator[str]:
    for page in pages:
        notice = (
            f"[{verdict(page)}. {printable(why(page))}]\n\n" if page.status != "trusted" else ""
        )
        yield f"{notice}{page.text}\n\f"
    for note in omissions(document):
        yield f"[{printable(note)}]\n"
