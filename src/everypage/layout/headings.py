"""Finds headings by size, weight, numbering and bookmarks, and nests them into sections."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from statistics import median
from typing import NamedTuple

from everypage.document import Block, Page, Section
from everypage.layout.phrases import BULLETS
from everypage.sources.source import Bookmark
from everypage.wording import joined

LARGER, MUCH_LARGER = 1.17, 1.45  # times the body's size
SAME_STYLE = 1.09  # sizes this close are one size; recognition measures them to about 4%
MOST_WORDS = 20
DEEPEST = 6
CONTENTS_TITLE = re.compile(r"(?i)(table of )?contents")
POINTS_TO_PAGE = re.compile(r"(?i)\b(pg?\.|page) ?\d{1,3}$|^see\b|@")
ENDS_IN_PAGE = re.compile(r"\S \d{1,3}$")
NUMBERINGS = (  # from the outermost kind inwards
    r"(?i:part|volume|step|section|chapter|article|appendix|attachment|exhibit|annex) [\dA-Z]+\b",
    r"[IVX]+\.\s",
    r"[A-Z]\.\s",
    r"\d{1,2}\.?(0\.?)?\s",
    r"[\dA-Z]{1,2}\.\d{1,2}\.?\s",
    r"[\dA-Z]{1,2}(\.\d{1,2}){2}\.?\s",
    r"[\dA-Z]{1,2}(\.\d{1,2}){3,}\.?\s",
)


class Heading(NamedTuple):
    block: Block
    size: float
    numbering: int  # its place in NUMBERINGS, or the length of that
    bookmark_level: int


def mark_headings(pages: Sequence[Page], bookmarks: Sequence[Bookmark]) -> None:
    sizes = Counter(round(word.size, 1) for page in pages for word in page.words[::3])
    if not sizes:
        return
    body = median(sizes.elements())
    marked = {(mark.page, _bare(mark.title)): mark.level for mark in bookmarks}
    headings = []
    for page in pages:
        is_contents = _is_contents(page)
        for block in page.blocks:
            if block.kind not in ("paragraph", "item") or len(block.lines) > 5:
                continue
            text = title_of(page, block)
            if (is_contents and not CONTENTS_TITLE.fullmatch(text)) or POINTS_TO_PAGE.search(text):
                continue
            numbering = next(
                (at for at, form in enumerate(NUMBERINGS) if re.match(form, text)), len(NUMBERINGS)
            )
            size = median(word.size for word in page.words[block.words])
            bookmark_level = marked.get((page.number, _bare(text)), 0)
            if bookmark_level or _looks_like_heading(page, block, text, size / body, numbering):
                headings.append(Heading(block, size, numbering, bookmark_level))
    _set_levels(headings)


def title_of(page: Page, block: Block) -> str:
    return joined(page.lines_of(block))


def _bare(text: str) -> str:
    return "".join(filter(str.isalnum, text.lower()))


def _is_contents(page: Page) -> bool:
    lines = [line for block in page.blocks if not block.table for line in page.lines_of(block)]
    numbers = [
        int(line.rpartition(" ")[2])
        for line in lines
        if ENDS_IN_PAGE.search(line[-6:]) and line[-1].isascii()
    ]
    rising = sum(a <= b for a, b in pairwise(numbers))
    return len(numbers) >= max(4, 0.5 * len(lines)) and rising >= 0.75 * (len(numbers) - 1)


def _looks_like_heading(page: Page, block: Block, text: str, size: float, numbering: int) -> bool:
    words = page.words[block.words]
    letters = sum(map(str.isalpha, text))
    if (
        len(words) > MOST_WORDS
        or letters < max(3, 0.4 * len(text))
        or text[0] in BULLETS
        or text[0].islower()
        or size < 0.88
    ):
        return False
    if size >= MUCH_LARGER:
        return True
    is_numbered = numbering < len(NUMBERINGS)
    is_sentence = (text.endswith((",", ";", ".")) and not (is_numbered and len(words) < 8)) or (
        text.endswith(":") and not text.isupper()
    )
    is_labelled_value = ": " in text and not is_numbered and not text.isupper()
    if is_sentence or len(block.lines) > 3 or (is_labelled_value and size < LARGER):
        return False
    is_bold = sum(len(word.text) for word in words if word.bold) > 0.6 * sum(
        len(word.text) for word in words
    )
    stands_out = is_bold or (
        text.isupper() and (is_numbered or len(words) > 1) and len(block.lines) == 1
    )
    is_outline_entry = (
        (numbering == 0 or (numbering in (4, 5, 6) and text.istitle()))
        and len(words) < 10
        and len(block.lines) == 1
    )
    return size >= LARGER or ((stands_out or is_outline_entry) and len(block.lines) < 3)


def _set_levels(headings: list[Heading]) -> None:
    """Rank headings by size, then by numbering; each lies under the last that outranks it."""
    style_of: dict[float, int] = {}
    counts = Counter(heading.size for heading in headings)
    for size, _ in counts.most_common():
        if size not in style_of:
            near = [
                other
                for other in counts
                if other not in style_of and max(size, other) < SAME_STYLE * min(size, other)
            ]
            style_of |= dict.fromkeys(near, -round(size * 10))
    above: list[Heading] = []
    for heading in headings:
        del above[_depth(heading, above, style_of) :]
        heading.block.kind, heading.block.level = "heading", min(DEEPEST, len(above) + 1)
        above.append(heading)


def _depth(heading: Heading, above: list[Heading], style_of: dict[float, int]) -> int:
    """Return how many of the open headings a new one lies under."""
    is_numbered = heading.numbering < len(NUMBERINGS)
    for at, other in enumerate(above):
        if heading.bookmark_level and other.bookmark_level:
            closes = other.bookmark_level >= heading.bookmark_level
        elif (
            is_numbered
            and other.numbering == heading.numbering
            and other.size < MUCH_LARGER * heading.size
        ):
            closes = True
        else:
            closes = (style_of[other.size], other.numbering) >= (
                style_of[heading.size],
                heading.numbering,
            )
        if closes:
            return at
    return len(above)


def section_tree(pages: Sequence[Page]) -> list[Section]:
    top: list[Section] = []
    trail: list[Section] = []
    for page in pages:
        for block in page.blocks:
            if block.kind == "heading":
                trail = [section for section in trail if section.level < block.level]
                section = Section(title_of(page, block), block.level, page.number, page.number)
                (trail[-1].sections if trail else top).append(section)
                trail.append(section)
            for section in trail if block.kind not in ("header", "footer") else ():
                section.last_page = page.number
    return top
