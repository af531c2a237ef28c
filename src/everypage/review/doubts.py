"""The spots on a page that a reviewer should look at, in reading order."""

from typing import NamedTuple

from everypage.model.geometry import Box, around, edges_or_none, overlap
from everypage.model.records import Finding, Page, Word
from everypage.review.level import levelled

SURE = 90  # confidence; below it, about one word in ten is wrong
UNREAD = "\ufffd"
ABOUT_A_WORD = ("doubtful-value", "text-layer-mismatch")
ABOUT_THE_PAGE = ("low-confidence", "rescan", "changed", "damaged", "xfa-form")
COVERED = 0.6  # of a region's length and of its height; words that fill so much stand for it


class Doubt(NamedTuple):
    word: int | None  # its place among the page's words; None for a region
    box: Box | None
    message: str
    is_figure: bool = False


def doubts_on(page: Page) -> list[Doubt]:
    if page.reviewer:
        return []
    named = [finding for finding in page.findings if finding.code in ABOUT_A_WORD]
    placed: list[tuple[float, Doubt]] = []
    for at, word in enumerate(page.words):
        if message := _doubt_about(word, named, page):
            is_figure = any(map(str.isdigit, word.text))
            placed.append((at, Doubt(at, edges_or_none(word), message, is_figure)))
    attended = [page.words[int(at)] for at, _ in placed]
    attended += [word for word in page.words if word.source == "human"]
    for finding in page.findings if page.has_look else ():
        is_a_place = finding.code not in ABOUT_THE_PAGE or page.status == "unread"
        if is_a_place and not _is_covered(finding, attended):
            placed.append((_place_of(finding.box, page), Doubt(None, finding.box, finding.message)))
    regions_once = {doubt.box if doubt.word is None else at: (at, doubt) for at, doubt in placed}
    return [doubt for _, doubt in sorted(regions_once.values(), key=lambda each: each[0])]


def _doubt_about(word: Word, named: list[Finding], page: Page) -> str:
    if UNREAD in word.text:
        return "Part of this could not be read."
    if word.source == "human":
        return ""
    for finding in named:
        if _names(finding, word) if page.has_look else f'"{word.text}"' in finding.message:
            return finding.message
    if word.confidence < SURE and any(map(str.isalnum, word.text)):
        return "This may be misread."
    return ""


def _names(finding: Finding, word: Word) -> bool:
    return overlap(finding.box, word) > COVERED


def _is_covered(finding: Finding, words: list[Word]) -> bool:
    if finding.code in ABOUT_A_WORD:
        return any(_names(finding, word) for word in words)
    box = finding.box
    if finding.code == "circled" or not (inside := [w for w in words if overlap(box, w) > 0]):
        return False
    filled = around(inside)
    across = min(box.x1, filled.x1) - max(box.x0, filled.x0)
    down = min(box.bottom, filled.bottom) - max(box.top, filled.top)
    return across >= COVERED * (box.x1 - box.x0) and down >= COVERED * (box.bottom - box.top)


def _place_of(box: Box, page: Page) -> float:
    """A region is read next to the word nearest to its start, or else next to that word's line."""
    region, words = levelled(box, page), [levelled(word, page) for word in page.words]
    if not words:
        return region.top

    def distance(at: int) -> float:
        word = words[at]
        across = max(0, word.x0 - region.x0, region.x0 - word.x1)
        return across + abs(word.top - region.top)

    at = min(range(len(words)), key=distance)
    word = words[at]
    if word.top < region.bottom and region.top < word.bottom:
        return at + (-0.5 if region.x0 < word.x0 else 0.5)
    lines = (line for block in page.blocks for line in block.lines if line[0] <= at < line[1])
    start, end = next(lines, (at, at + 1))
    return (start if region.top < word.top else end) - 0.5
