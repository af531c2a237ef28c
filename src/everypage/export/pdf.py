"""A searchable PDF. A worker builds it, since that opens the original."""

from collections.abc import Iterator

from everypage.export import Settings, awaited
from everypage.model.records import Document


def write(document: Document, settings: Settings) -> Iterator[bytes]:
    words = {
        page.number: [word for word in page.words if word.source != "native"]
        for page in document.pages
        if (page.attachment is None and page.status != "unread")
        or any(w.source == "human" for w in page.words)
    }
    build = "everypage.export.searchable.build:searchable_pdf"
    yield awaited(settings.from_original(build, words, settings.decrypt, settings.break_signature))
