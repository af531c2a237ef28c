"""How formats 1 and 2 placed typed words. Their later events name words by these very boxes."""

from everypage.model.editing import shift
from everypage.model.geometry import NOWHERE, Box
from everypage.model.records import Block, Page, Word, WordRange


def type_in(page: Page, box: Box, text: str) -> None:
    lines = [line for line in text.splitlines() if line.strip()]
    height = (box.bottom - box.top) / len(lines)
    above = [
        at
        for at, b in enumerate(page.blocks)
        if (edges := page.box_of(b)).top <= box.top + height / 2 and edges.x0 < box.x1
    ]
    place = above[-1] + 1 if above else 0 if page.has_look else len(page.blocks)
    at = max((block.words.stop for block in page.blocks[:place]), default=0)
    runs: list[WordRange] = []
    typed: list[Word] = []
    for row, line in enumerate(lines):
        top = box.top + row * height
        words = spread(
            line,
            Word(
                "",
                box.x0,
                round(top, 2),
                box.x1,
                round(top + height, 2),
                100.0,
                "human",
                round(min(height or 12, 12), 2),
            ),
        )
        runs.append((at + len(typed), at + len(typed) + len(words)))
        typed += words
    for block in page.blocks[place:]:
        shift(block, lambda edge: edge + len(typed))
    page.words[at:at] = typed
    page.blocks.insert(place, Block("paragraph", runs, box=None if page.has_look else NOWHERE))


def spread(text: str, over: Word) -> list[Word]:
    """Share a box among the words of a text, by their lengths."""
    parts = text.split()
    unit, words, start = (over.x1 - over.x0) / max(1, len(" ".join(parts))), [], 0
    for part in parts:
        x0, x1 = (round(over.x0 + unit * letters, 2) for letters in (start, start + len(part)))
        words.append(
            over._replace(
                text=part,
                x0=x0,
                x1=max(x1, x0 + 0.01) if over.x1 else 0,
                confidence=100.0,
                source="human",
            )
        )
        start += len(part) + 1
    return words
