"""Plain text, with a form feed between pages."""

from collections.abc import Iterator

from everypage.export.formats import Settings
from everypage.export.notes import omissions, verdict, why
from everypage.model.records import DocumentRecord
from everypage.model.wording import printable


def write(document: DocumentRecord, settings: Settings) -> Iterator[str]:
    for page in document.pages:
        notice = (
            f"[{verdict(page)}. {printable(why(page))}]\n\n" if page.status != "trusted" else ""
        )
        yield f"{notice}{page.text}\n\f"
    for note in omissions(document):
        yield f"[{printable(note)}]\n"
