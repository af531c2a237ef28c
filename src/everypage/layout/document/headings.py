"""Settles which blocks are headings, by the bookmarks and by what other pages show."""

from collections import Counter
from collections.abc import Sequence
from statistics import median

from everypage.layout.document.levels import Heading, heading_of, set_levels
from everypage.layout.document.trail import under_headings
from everypage.model.records import RUNNING, Block, Page, Section, Word
from everypage.model.wording import joined, letters_and_digits_of
from everypage.sources.source import Bookmark

NAMED_SHARE = 0.7  # of a title; its number or a few words may be missing from it or its bookmark
LONGEST_TITLE_LINES = 5
LARGE_TYPE = 1.35  # times the size of most of a page


def mark_headings(
    pages: Sequence[Page], marks: dict[int, list[Bookmark]], above: list[Heading]
) -> None:
    """`above` holds the headings that are open, before these pages and after them."""
    _promote_look_alikes(pages)
    set_levels(
        [each for page in pages for each in _headings_on(page, marks.get(page.number, []))], above
    )


def _promote_look_alikes(pages: Sequence[Page]) -> None:
    """A short line in the large type of other pages' headings is one too."""
    shown = [page for page in pages if page.has_look and page.words]
    blocks = [(page, b) for page in shown for b in page.blocks if 0 < len(b.lines) <= 2]
    looks = Counter(_look(page.words[b.words]) for page, b in blocks if b.kind == "heading")
    usual = {page.number: median(word.size for word in page.words[::5]) for page in shown}
    for page, block in blocks:
        words = page.words[block.words]
        if block.kind == "paragraph" and words[0].size > LARGE_TYPE * usual[page.number]:
            size, face = _look(words)
            is_line = words[0].text[0].isupper() and words[-1].text[-1].isalpha()
            if is_line and sum(looks[size + step, face] for step in (-1, 0, 1)) > 1:
                block.kind, block.level = "heading", 0


def _look(words: list[Word]) -> tuple[int, int]:
    return round(words[0].size), words[0].face


def _headings_on(page: Page, marks: list[Bookmark]) -> list[Heading]:
    kinds = ("heading", "paragraph", "item") if marks else ("heading",)
    short = [
        b
        for b in page.blocks
        if b.kind == "heading" or (b.kind in kinds and len(b.lines) <= LONGEST_TITLE_LINES)
    ]
    titles = [letters_and_digits_of(title_of(page, block)) for block in short] if marks else []
    found = {at: _heading(page, b) for at, b in enumerate(short) if b.kind == "heading"}
    for mark in marks:
        title = letters_and_digits_of(mark.title)
        if named := [at for at, own in enumerate(titles) if _is_named(own, title)]:
            found |= {at: _heading(page, short[at]) for at in named if at not in found}
            # A sidebar may repeat the title in small type.
            chosen = max(
                map(found.__getitem__, named), key=lambda h: (h.block.kind == "heading", h.size)
            )
            chosen.block.kind, chosen.bookmark_level = "heading", mark.level
    return [found[at] for at in sorted(found) if short[at].kind == "heading"]


def _heading(page: Page, block: Block) -> Heading:
    return heading_of(page, block, title_of(page, block))


def _is_named(text: str, bookmark: str) -> bool:
    shorter, longer = sorted((text, bookmark), key=len)
    return len(shorter) > NAMED_SHARE * len(longer) and shorter in longer


def title_of(page: Page, block: Block) -> str:
    return joined(page.lines_of(block))


def section_tree(pages: Sequence[Page]) -> list[Section]:
    def opened(page: Page, block: Block) -> Section:
        return Section(title_of(page, block), block.level, page.number, page.number)

    top: list[Section] = []
    for page, block, trail in under_headings(pages, opened):
        if block.kind == "heading":
            (trail[-2].sections if trail[1:] else top).append(trail[-1])
        for section in trail if block.kind not in RUNNING else ():
            section.last_page = page.number
    return top
