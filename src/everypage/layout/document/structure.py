"""What only the whole document shows: running headers, text that runs on, and sections."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, pairwise

from everypage.layout.document.headings import mark_headings, section_tree
from everypage.layout.document.levels import Heading
from everypage.layout.document.parts import is_long, parts_of
from everypage.layout.document.running import NEIGHBOURS, mark_running
from everypage.model.records import ASIDES, Block, DocumentRecord, Page
from everypage.model.wording import letters_and_digits_of
from everypage.sources.source import Bookmark

SENTENCE_END = (".", ":", "?", "!", '."', ".”", ".)")


def structure(document: DocumentRecord, bookmarks: Sequence[Bookmark] = ()) -> None:
    document.pages[:] = list(structured(document.pages, bookmarks, is_long(document)))
    document.sections = section_tree(document.pages)


def structured(
    pages: Iterable[Page], bookmarks: Sequence[Bookmark], in_parts: bool
) -> Iterator[Page]:
    """Yield each page once it is final: with its file or, `in_parts`, with the next few pages."""
    marks: dict[int, list[Bookmark]] = {}
    for mark in bookmarks:
        marks.setdefault(mark.page, []).append(mark)
    doctop = 0.0
    for _, own in groupby(pages, lambda page: page.attachment):
        above, body = list[Heading](), list[tuple[Page, Block]]()
        for part, following in parts_of(own, in_parts, NEIGHBOURS):
            shown = [page for page in part if page.has_look]
            mark_running(shown + [page for page in following if page.has_look])
            mark_headings(shown, marks, above)
            body = body[-1:] + [(p, b) for p in shown for b in p.blocks if b.kind not in ASIDES]
            for earlier, later in pairwise(body):
                if later[0].number - earlier[0].number <= 1:
                    _link(*earlier, *later)
            for page in part:
                page.doctop, doctop = doctop, doctop + page.height
                yield page


def _link(page_before: Page, before: Block, page: Page, block: Block) -> None:
    if before.table and block.table and page is not page_before:
        if before.table.columns == block.table.columns and _same_place(
            page_before, before, page, block
        ):
            repeated = _header(before) == _header(block)
            block.continues, block.table.repeats_header = True, repeated
            if not repeated:
                block.table.header_rows = 0
    elif before.kind in ("paragraph", "item") and block.kind == "paragraph":
        last, first = page_before.words[before.words][-1], page.words[block.words][0]
        elsewhere = page is not page_before or first.top < last.top
        unfinished = not last.text.endswith(SENTENCE_END) and abs(first.size / last.size - 1) < 0.15
        is_full = len(page_before.lines_of(before)[-1]) > 45 and len(before.lines) > 1
        goes_on = is_full and first.bold == last.bold and not last.text.endswith(";")
        block.continues = (
            elsewhere
            and unfinished
            and (first.text[0].islower() or (goes_on and page is not page_before))
        )


def _header(block: Block) -> list[str]:
    assert block.table
    return [letters_and_digits_of(cell.text) for cell in block.table.cells if cell.row == 0]


def _same_place(page_before: Page, before: Block, page: Page, block: Block) -> bool:
    """A continued table keeps its heading, or else its columns' places and has no heading."""
    assert block.table
    if _header(before) == _header(block):
        return True
    earlier, later = page_before.box_of(before), page.box_of(block)
    headed = block.table.header_rows and all(
        word.bold for word in page.words[slice(*block.lines[0])]
    )
    return (
        not headed and abs(earlier.x0 - later.x0) < 20 and earlier.bottom > 0.7 * page_before.height
    )
