"""Marks the headers and footers that repeat from page to page."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from everypage.model.records import Block, BlockKind, Page

MARGIN_SHARE = 0.13  # of a page's height
NEIGHBOURS = 2  # left and right pages may differ
DRIFT_POINTS = 14.0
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
            alike[edge.kind, "".join(filter(str.isalpha, text.lower()))].append(edge)
    for edges in alike.values():
        for at, edge in enumerate(edges):
            for other in edges[at + 1 : at + 8]:
                if _repeats(edge, other):
                    edge.block.kind = other.block.kind = edge.kind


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


def _edges(page: Page) -> Iterator[tuple[str, Edge]]:
    height = page.width if page.rotation % 180 else page.height
    for block in page.blocks:
        if (
            block.kind in ("table", "figure", "code")
            or len(block.lines) > 2
            or _is_title(page, block)
        ):
            continue
        box = page.box_of(block)
        above = {0: box.top, 90: page.width - box.x1, 180: page.height - box.bottom, 270: box.x0}[
            page.rotation
        ]
        below = height - above - (box.x1 - box.x0 if page.rotation % 180 else box.bottom - box.top)
        if height - max(above, below) < MARGIN_SHARE * height:
            text = " ".join(page.lines_of(block))
            numbers = list(map(int, NUMBER.findall(text)))
            size = page.words[block.lines[0][0]].size
            yield (
                text,
                Edge(
                    page.number,
                    block,
                    "header" if above < below else "footer",
                    min(above, below),
                    size,
                    numbers,
                ),
            )
