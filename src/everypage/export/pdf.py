"""A searchable PDF. A worker builds it, since that opens the original."""

from collections.abc import Iterator

from everypage.export.formats import Settings
from everypage.model.records import DocumentRecord


def write(document: DocumentRecord, settings: Settings) -> Iterator[bytes]:
    changed = [
        page
        for page in document.pages
        if page.has_look and any(word.source != "native" for word in page.words)
    ]
    yield settings.original.searchable(changed, settings.decrypt, settings.break_signature)
