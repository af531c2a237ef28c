"""Says which running headers and footers only repeat an earlier one, and so may be left out."""

import re
from collections.abc import Iterator

from everypage.model.records import RUNNING, Block, Page

NUMBER = re.compile(r"(?<![\d,.])[0-9]{1,5}(?![,.]?\d)")
PAGE_WORD = re.compile(r"\b(page|pg|p|seite|pagina|página|side|sida|strona|sheet)\W*$")
VALUE_LABEL = re.compile(r"([#:$€£¥]|\b(no|nr|number)\.?)\s*$")
ROMAN = re.compile(r"\b[ivx]{1,6}\b")


class Printings:
    """Is shown a document's blocks in order."""

    def __init__(self) -> None:
        self._seen: set[tuple[str | None, str]] = set()

    def is_new(self, page: Page, block: Block) -> bool:
        if block.kind not in RUNNING or not page.has_look:
            return True
        text = " ".join(page.lines_of(block)).lower()
        forms = {
            (page.attachment, re.sub(r"[^\w@]", "", form)) for form in _forms(text, page.number)
        }
        is_new = self._seen.isdisjoint(forms)
        self._seen |= forms
        return is_new


def _forms(text: str, page_number: int) -> Iterator[str]:
    """Yield the text, and what it is on any page if one of its numbers counts the pages.

    Such a number is called a page, or lags the page's place in the file by a steady amount. An
    invoice's number can rise with the pages too, but runs ahead of them.
    """
    yield text
    if ROMAN.fullmatch(text.removeprefix("page").strip("-–— ")):
        yield "@roman"
    for number in NUMBER.finditer(text):
        before, after = text[: number.start()], text[number.end() :]
        if PAGE_WORD.search(before):
            yield f"{before}@{after}"
        elif (lag := page_number - int(number[0])) >= 0 and not VALUE_LABEL.search(before):
            yield f"{before}@{lag}@{after}"
