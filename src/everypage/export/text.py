"""Plain text, with a form feed between pages."""

from collections.abc import Iterator

from everypage.export import Settings
from everypage.export.notes import attachments_note, verdict, why
from everypage.model.records import Document
from everypage.model.wording import printable


def write(document: Document, settings: Settings) -> Iterator[str]:
    for page in document.pages:
        notice = (
            f"[{verdict(page)}. {printable(why(page))}]\n\n" if page.status != "trusted" else ""
        )
        yield f"{notice}{page.text}\n\f"
    if document.attachments:
        yield f"[{printable(attachments_note(document))}]\n"
