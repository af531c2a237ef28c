"""Marks the headers and footers that repeat from page to page."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from statistics import median, quantiles
from typing import NamedTuple

from everypage.model.records import RUNNING, Block, BlockKind, Page
from everypage.model.wording import letters_of

MARGIN_SHARE = 0.13  # of a page's height
NEIGHBOURS = 2  # left and right pages may differ
DRIFT_POINTS = 14.0
FEWEST_PAGES = 3  # that show where a file has its text
RUNNING_SHARE = 0.25  # of the pages; left and right ones may differ, and so may chapters
NUMBER = re.compile(r"[0-9]{1,9}")
TITLE_SIZE = 1.4  # times the text's; a heading so large that repeats is still one, as on slides


class Edge(NamedTuple):
    page: int
    block: Block
    kind: BlockKind
    distance: float  # from the page's edge
    size: float
    numbers: list[int]


def mark_running(pages: Sequence[Page]) -> None:
    alike: dict[tuple[str, str], list[Edge]] = defaultdict(list)
    for page in pages:
        for text, edge in _edges(page):
            alike[edge.kind, letters_of(text)].append(edge)
    for edges in alike.values():
        for at, edge in enumerate(edges):
            for other in edges[at + 1 : at + 8]:
                if _repeats(edge, other):
                    edge.block.kind = other.block.kind = edge.kind
    _return_to_body([page for page in pages if page.words])


def _return_to_body(pages: list[Page]) -> None:
    """A line that stands where other pages have their text is text, unless many pages have it."""
    bodies = [
        [_margins(page, b) for b in page.blocks if b.lines and b.kind not in RUNNING]
        for page in pages
    ]
    if len(bodies := list(filter(None, bodies))) < FEWEST_PAGES:
        return
    top = median(min(above for above, _ in body) for body in bodies)
    foot = quantiles(min(below for _, below in body) for body in bodies)[0]  # many end short
    running = [
        (page, block, letters_of(" ".join(page.lines_of(block))))
        for page in pages
        for block in page.blocks
        if block.kind in RUNNING
    ]
    times = Counter(text for *_, text in running)
    for page, block, text in running:
        (above, below), slack = _margins(page, block), page.words[block.words.start].size / 2
        is_rare = times[text] < max(2, RUNNING_SHARE * len(pages))
        if text and is_rare and above > top - slack and below > foot - slack:
            block.kind = "paragraph"


def _repeats(first: Edge, second: Edge) -> bool:
    """Any number that changes must count the pages; otherwise it is content, like a total."""
    step = second.page - first.page
    same_place = (
        abs(first.distance - second.distance) < DRIFT_POINTS
        and 0.8 < first.size / second.size < 1.25
    )
    if not (0 < step <= NEIGHBOURS and same_place and len(first.numbers) == len(second.numbers)):
        return False
    return all(b - a in (0, step) for a, b in zip(first.numbers, second.numbers, strict=True))


def _is_title(page: Page, block: Block) -> bool:
    middle = page.words[len(page.words) // 2]
    return block.kind == "heading" and page.words[block.words.start].size > TITLE_SIZE * middle.size


def _margins(page: Page, block: Block) -> tuple[float, float]:
    """Return the points above and below a block, on the page turned upright."""
    box = page.box_of(block)
    clockwise = [box.top, page.width - box.x1, page.height - box.bottom, box.x0]
    return clockwise[page.rotation // 90], clockwise[page.rotation // 90 - 2]


def _edges(page: Page) -> Iterator[tuple[str, Edge]]:
    height = page.width if page.rotation % 180 else page.height
    for block in page.blocks:
        if (
            block.kind in ("table", "figure", "code")
            or len(block.lines) > 2
            or _is_title(page, block)
        ):
            continue
        above, below = _margins(page, block)
        if height - max(above, below) < MARGIN_SHARE * height:
            text = " ".join(page.lines_of(block))
            kind: BlockKind = "header" if above < below else "footer"
            size, numbers = page.words[block.words.start].size, list(map(int, NUMBER.findall(text)))
            yield text, Edge(page.number, block, kind, min(above, below), size, numbers)
