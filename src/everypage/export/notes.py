"""The sentences with which every format says that something is not to be trusted."""

from everypage.model.records import Document, Page

MOST_SENTENCES = 3


def why(page: Page) -> str:
    sentences = list(dict.fromkeys(finding.message for finding in page.findings))
    more = len(sentences) - MOST_SENTENCES
    return " ".join(sentences[:MOST_SENTENCES]) + (f" And {more} more." if more > 0 else "")


def verdict(page: Page) -> str:
    return f"Page {page.number} " + ("was not read" if page.status == "unread" else "needs review")


def attachments_note(document: Document) -> str:
    return "Attached files, not read: " + ", ".join(document.attachments)
