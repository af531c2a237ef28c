"""Says where words stand in a package: their file, page and box."""

from collections.abc import Sequence
from pathlib import Path
from typing import TypedDict

from everypage.model.geometry import around, edges_or_none
from everypage.model.records import DocumentRecord, Page, Word, files_of

Placed = tuple[Page, Word]


class Where(TypedDict):
    file: str
    page: int
    file_page: int | None
    box: tuple[float, float, float, float] | None


class Places:
    def __init__(self, document: DocumentRecord) -> None:
        self.name = Path(document.path).name  # of the pages that lie in no other file
        read = {0, *(page.number for page in document.pages)}
        self._before: dict[int, int] = {}  # for each page, the pages of earlier files
        for pages in files_of(document.pages):
            before = pages[0].number - 1 if pages[0].attachment else 0
            self._before |= {page.number: before for page in pages if before in read}

    def of_page(self, page: Page, words: Sequence[Word] = ()) -> Where:
        before = self._before.get(page.number)
        return Where(
            file=page.attachment or self.name,
            page=page.number,
            file_page=None if before is None else page.number - before,
            box=edges_or_none(around(words)) if words else None,
        )

    def of(self, placed: Sequence[Placed]) -> Where:
        """The box is around the words on the first of their pages."""
        first = placed[0][0]
        return self.of_page(first, [word for page, word in placed if page is first])
