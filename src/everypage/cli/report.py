"""What a person sees on standard error."""

import sys
from itertools import groupby
from typing import TYPE_CHECKING

from everypage.model.wording import page_list, printable

if TYPE_CHECKING:
    from everypage.model.records import Document


def say(message: str) -> None:
    print(f"everypage: {printable(message)}", file=sys.stderr, flush=True)


def report(document: "Document") -> None:
    """Name each page that is not trusted and say why; neighbours with one reason share a line."""
    from everypage.export.notes import attachments_note, why

    doubted = (page for page in document.pages if page.status != "trusted")
    for (status, reason), run in groupby(doubted, key=lambda page: (page.status, why(page))):
        numbers = [page.number for page in run]
        several = len(numbers) > 1
        state = "unread" if status == "unread" else "need review" if several else "needs review"
        say(f"{document.path}: page{'s' * several} {page_list(numbers)} {state}: {reason}")
    if document.attachments:
        say(f"{document.path}: {attachments_note(document)}")
