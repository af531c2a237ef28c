"""Ranks headings: each lies under the last one that outranks it."""

import re
from dataclasses import dataclass
from itertools import pairwise

from everypage.layout.page.paragraphs import MUCH_LARGER
from everypage.model.records import Block

SAME_SIZE = 1.1  # recognition measures type to about 3%, and faces of one size differ by as much
DEEPEST = 6
NUMBERINGS = (  # from the outermost kind inwards
    r"(?i:part|volume|step|section|chapter|article|appendix|attachment|exhibit|annex) [\dA-Z]+\b",
    r"[IVX]+\.\s",
    r"[A-Z]\.\s",
    r"\d{1,2}\.?(0\.?)?\s",
    r"[\dA-Z]{1,2}\.\d{1,2}\.?\s",
    r"[\dA-Z]{1,2}(\.\d{1,2}){2}\.?\s",
    r"[\dA-Z]{1,2}(\.\d{1,2}){3,}\.?\s",
)
UNNUMBERED = len(NUMBERINGS)


@dataclass(slots=True)
class Heading:
    block: Block
    page: int
    text: str
    size: float
    numbering: int  # its place in NUMBERINGS
    leads_in: bool  # to running text, not to another short line
    bookmark_level: int = 0
    coming_level: int = 0  # of the next heading that has a bookmark


def numbering_of(text: str) -> int:
    return next((at for at, form in enumerate(NUMBERINGS) if re.match(form, text)), UNNUMBERED)


def set_levels(headings: list[Heading]) -> None:
    for later, earlier in pairwise(reversed(headings)):
        earlier.coming_level = later.bookmark_level or later.coming_level
    above: list[Heading] = []
    cover = headings[0].page if len({heading.page for heading in headings}) > 3 else None
    for heading in headings:
        if above and above[-1].page == cover != heading.page:  # a cover's lines own no sections
            above = [
                each
                for each in above
                if each.numbering < UNNUMBERED or not _is_cover(each, headings)
            ]
        del above[_depth(heading, above) :]
        heading.block.kind, heading.block.level = "heading", min(DEEPEST, len(above) + 1)
        above.append(heading)


def _is_cover(heading: Heading, headings: list[Heading]) -> bool:
    later = (other for other in headings if other.page > heading.page)
    return not any(_is_same_size(heading, other) for other in later)


def _is_same_size(first: Heading, second: Heading) -> bool:
    return max(first.size, second.size) < SAME_SIZE * min(first.size, second.size)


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
    if heading.bookmark_level and other.bookmark_level:
        return other.bookmark_level >= heading.bookmark_level
    if _are_numbered_alike(heading, other) and other.size < MUCH_LARGER * heading.size:
        return True
    if _is_same_size(heading, other):
        has_more_to_come = 0 < other.bookmark_level < heading.coming_level
        return other.numbering >= heading.numbering and not has_more_to_come
    return heading.size > other.size


def _are_numbered_alike(first: Heading, second: Heading) -> bool:
    same_word = first.text[:4].lower() == second.text[:4].lower()  # a Step is no Attachment
    return first.numbering == second.numbering < UNNUMBERED and (first.numbering > 0 or same_word)
