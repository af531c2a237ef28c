"""What a person sees on standard error."""

import os
import sys
from itertools import groupby
from typing import TYPE_CHECKING

from everypage.model.wording import page_list, printable

if TYPE_CHECKING:
    from everypage.model.records import DocumentRecord


def say(message: str) -> None:
    if sys.stderr is None:
        return
    try:
        print(f"everypage: {printable(message)}", file=sys.stderr, flush=True)
    except OSError:  # nobody is listening, which is no reason to lose the result
        os.dup2(os.open(os.devnull, os.O_WRONLY), 2)


def report(document: DocumentRecord) -> None:
    """Name each page that is not trusted and say why; neighbours with one reason share a line."""
    from everypage.export.notes import omissions, why

    doubted = (page for page in document.pages if page.status != "trusted")
    for (status, reason), run in groupby(doubted, key=lambda page: (page.status, why(page))):
        numbers = [page.number for page in run]
        several = len(numbers) > 1
        state = "unread" if status == "unread" else "need review" if several else "needs review"
        noun = "pages" if several else "page"
        say(f"{document.path}: {noun} {page_list(numbers)} {state}: {reason}")
    for note in omissions(document):
        say(f"{document.path}: {note}")
