"""Finds headings by size, weight, numbering and bookmarks."""

import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import pairwise
from statistics import median

from everypage.layout.document.levels import (
    UNNUMBERED,
    Heading,
    numbering_of,
    set_levels,
)
from everypage.layout.page.paragraphs import MUCH_LARGER
from everypage.layout.page.phrases import BULLETS
from everypage.model.records import Block, Page, Section
from everypage.model.wording import joined
from everypage.sources.source import Bookmark

LARGER = 1.17  # times the body's size
MOST_WORDS = 20
SHORT_BLOCK_WORDS = 10
CONTENTS_TITLE = re.compile(r"(?i)(table of )?contents")
POINTS_TO_PAGE = re.compile(r"(?i)\b(pg?\.|page) ?\d{1,3}$|^see\b|@")
ENDS_IN_PAGE = re.compile(r"\S \d{1,3}$")


def mark_headings(pages: Sequence[Page], bookmarks: Sequence[Bookmark]) -> None:
    sizes = Counter(round(word.size, 1) for page in pages for word in page.words[::3])
    if not sizes:
        return
    body = median(sizes.elements())
    marks = defaultdict(list)
    for mark in bookmarks:
        marks[mark.page].append(mark)
    headings = [each for page in pages for each in _headings_on(page, marks[page.number], body)]
    set_levels(_without_pointers(headings, body))


def _headings_on(page: Page, marks: list[Bookmark], body: float) -> list[Heading]:
    is_contents, short = _is_contents(page), []
    for block, following in pairwise([*page.blocks, None]):
        if not block or block.kind not in ("paragraph", "item") or len(block.lines) > 5:
            continue
        text = title_of(page, block)
        if (is_contents and not CONTENTS_TITLE.fullmatch(text)) or POINTS_TO_PAGE.search(text):
            continue
        size = median(word.size for word in page.words[block.words] for _ in word.text)
        leads_in = bool(following and len(page.words[following.words]) > SHORT_BLOCK_WORDS)
        short.append(Heading(block, page.number, text, size, numbering_of(text), leads_in))
    for mark in marks:
        named = [each for each in short if _is_named(each.text, mark.title)]
        if named:  # a sidebar may repeat the title in small type
            max(named, key=lambda each: round(each.size / body * 5)).bookmark_level = mark.level
    return [each for each in short if each.bookmark_level or _looks_like_heading(page, each, body)]


def _is_named(text: str, bookmark: str) -> bool:
    """A number or a few words of the title may be missing from either."""
    shorter, longer = sorted(map(_bare, (text, bookmark)), key=len)
    return len(shorter) > 0.7 * len(longer) and shorter in longer


def _without_pointers(headings: list[Heading], body: float) -> list[Heading]:
    """Drop the small lines of sidebars and page tops that repeat a large heading."""
    large = sorted(_bare(each.text) for each in headings if each.size >= MUCH_LARGER * body)

    def repeats(text: str) -> bool:
        at = bisect_left(large, text)
        return (at < len(large) and large[at].startswith(text)) or bool(
            at and text.startswith(large[at - 1])
        )

    return [
        each
        for each in headings
        if each.size >= LARGER * body or each.leads_in or not repeats(_bare(each.text))
    ]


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


def _looks_like_heading(page: Page, heading: Heading, body: float) -> bool:
    block, text, numbering = heading.block, heading.text, heading.numbering
    size = heading.size / body
    words = page.words[block.words]
    letters = sum(map(str.isalpha, text))
    if (
        len(words) > MOST_WORDS
        or letters < max(3, 0.4 * len(text))
        or text[0] in BULLETS
        or text[0].islower()
        or text[0] in "?!,.;:"
        or size < 0.88
    ):
        return False
    if size >= MUCH_LARGER:
        return True
    is_numbered = numbering < UNNUMBERED
    is_sentence = (text.endswith((",", ";", ".")) and not (is_numbered and len(words) < 8)) or (
        text.endswith(":") and not text.isupper()
    )
    is_labelled_value = ": " in text and not is_numbered and not text.isupper()
    if (
        is_sentence
        or len(block.lines) > 3
        or (is_labelled_value and (size < LARGER or text[-1].isdigit()))
    ):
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
