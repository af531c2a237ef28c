"""The sentences with which every format says that something is not to be trusted."""

from everypage.model.options import TO_THE_END
from everypage.model.records import DocumentRecord, Page
from everypage.model.wording import counted

MOST_SENTENCES = 3


def why(page: Page) -> str:
    sentences = list(dict.fromkeys(finding.message for finding in page.findings))
    more = len(sentences) - MOST_SENTENCES
    return " ".join(sentences[:MOST_SENTENCES]) + (f" And {more} more." if more > 0 else "")


def verdict(page: Page) -> str:
    return f"Page {page.number} " + ("was not read" if page.status == "unread" else "needs review")


def omissions(document: DocumentRecord) -> list[str]:
    """Return a sentence for each thing that is left out and has no page to say so."""
    notes = []
    if document.attachments:
        notes.append("Attached files, not read: " + ", ".join(document.attachments))
    if document.past_the_end:
        ranges = ", ".join(
            str(first) if first == last else f"{first}-{'' if last == TO_THE_END else last}"
            for first, last in document.past_the_end
        )
        notes.append(f"Asked for {ranges}, but the file has {counted(document.page_count, 'page')}")
    return notes
