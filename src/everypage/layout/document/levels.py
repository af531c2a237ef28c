"""Ranks headings: each lies under the last one that outranks it."""

import re
from dataclasses import dataclass
from itertools import pairwise
from statistics import median, mode

from everypage.model.records import Block, Page

SAME_SIZE = {"native": 1.03, "ocr": 1.1}  # recognition measures type to about 3%
TITLE_SIZE = 1.45  # times a heading's size; a title so large outranks it, however it is numbered
CENTRED_SHARE = 0.02  # of a page's width, from its middle
DEEPEST = 6
NUMBERINGS = (  # from the outermost kind inwards
    r"(?i:(sub)?part|volume|step|section|chapter|article|appendix|attachment|exhibit|annex)"
    r" [\dA-Z]+\b",
    r"[IVX]+\.\s",
    r"[A-Z]\.\s",
    r"\d{1,2}\.?(0\.?)?\s",
    r"(§ ?)?[\dA-Z]{1,3}\.\d{1,3}\.?\s",
    r"[\dA-Z]{1,2}(\.\d{1,2}){2}\.?\s",
    r"[\dA-Z]{1,2}(\.\d{1,2}){3}\.?\s",
    r"[\dA-Z]{1,2}(\.\d{1,2}){4,}\.?\s",
)
CONTENTS = re.compile(r"(?i)(table of )?contents\W*")  # which owns none of what it lists
UNNUMBERED, FIRST_DECIMAL = len(NUMBERINGS), 3


@dataclass(slots=True)
class Heading:
    block: Block
    page: Page
    text: str
    size: float
    numbering: int  # its place in NUMBERINGS
    weight: tuple[bool, ...]  # what makes it stand out, the most telling first
    face: int
    tag_level: int
    bookmark_level: int = 0
    coming_level: int = 0  # of the next heading that has a bookmark


def heading_of(page: Page, block: Block, text: str) -> Heading:
    words, box = page.words[block.words], page.box_of(block)
    numbering = next((at for at, form in enumerate(NUMBERINGS) if re.match(form, text)), UNNUMBERED)
    is_centred = (
        abs(box.x0 + box.x1 - page.width) < 2 * CENTRED_SHARE * page.width
        and box.x0 > page.width / 5
    )
    bold, italic = (mode(getattr(word, look) for word in words) for look in ("bold", "italic"))
    weight = (is_centred, text.isupper() and len(text) > 8, bold, not italic)
    size, face = median(word.size for word in words), mode(word.face for word in words)
    return Heading(
        block, page, text, size, numbering, weight, face, block.level * (block.kind == "heading")
    )


def set_levels(headings: list[Heading], above: list[Heading]) -> None:
    for later, earlier in pairwise(reversed(headings)):
        earlier.coming_level = later.bookmark_level or later.coming_level
    is_opening = not above
    for heading in headings:
        if is_opening and above and above[-1].page is headings[0].page is not heading.page:
            above[1:] = [each for each in above[1:] if not _is_of_cover(each, headings)]
        del above[_depth(heading, above) :]
        heading.block.level = min(DEEPEST, len(above) + 1)
        above.append(heading)


def _is_of_cover(heading: Heading, headings: list[Heading]) -> bool:
    """Only a cover's title owns the sections, and not its other lines."""
    later = [other for other in headings if other.page is not heading.page]
    is_alone = not any(_is_same_size(heading, other) for other in later)
    return is_alone and heading.numbering == UNNUMBERED and later[0].page is not later[-1].page


def _is_same_size(first: Heading, second: Heading) -> bool:
    most = SAME_SIZE["native" if first.face and second.face else "ocr"]
    return max(first.size, second.size) < most * min(first.size, second.size)


def _depth(heading: Heading, above: list[Heading]) -> int:
    """Return how many of the open headings a new one lies under."""
    if heading.bookmark_level == 1:
        return 0
    surely = max(
        (
            at + 1
            for at, other in enumerate(above)
            if 0 < other.bookmark_level < heading.bookmark_level
        ),
        default=0,
    )
    return next((at for at in range(surely, len(above)) if _closes(heading, above[at])), len(above))


def _closes(heading: Heading, other: Heading) -> bool:
    if CONTENTS.fullmatch(other.text):
        return True
    for own, theirs in (
        (heading.bookmark_level, other.bookmark_level),
        (heading.tag_level, other.tag_level),
    ):
        if own and theirs:
            return theirs >= own
    numberings = heading.numbering, other.numbering
    is_decimal = all(FIRST_DECIMAL <= each < UNNUMBERED for each in numberings)
    if (
        is_decimal or _are_numbered_alike(heading, other)
    ) and other.size < TITLE_SIZE * heading.size:
        return other.numbering >= heading.numbering
    if not _is_same_size(heading, other):
        return heading.size > other.size
    if heading.weight != other.weight:
        return heading.weight > other.weight
    has_more_to_come = 0 < other.bookmark_level < heading.coming_level
    is_outermost = (
        other.numbering <= FIRST_DECIMAL and heading.numbering == UNNUMBERED and heading.face
    )
    return (
        heading.face == other.face
        and not has_more_to_come
        and bool(other.numbering >= heading.numbering or is_outermost)
    )


def _are_numbered_alike(first: Heading, second: Heading) -> bool:
    same_word = first.text[:4].lower() == second.text[:4].lower()  # a Step is no Attachment
    return first.numbering == second.numbering < UNNUMBERED and (first.numbering > 0 or same_word)
