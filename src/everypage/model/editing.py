"""Changes a page's words, and keeps its blocks and cells pointing at the right ones."""

import re
from collections.abc import Callable
from copy import deepcopy
from itertools import accumulate

from everypage.model.records import Block, Page, Word, WordRange, spelled_out
from everypage.model.wording import joined


def without_struck(page: Page) -> Page:
    if not any(word.struck for word in page.words):
        return page
    live = deepcopy(page)
    live.words = [word for word in page.words if not word.struck]
    renumber(live, [0, *accumulate(not word.struck for word in page.words)].__getitem__)
    return live


def renumber(page: Page, moved: Callable[[int], int]) -> None:
    for block in page.blocks:
        shift(block, moved)
        if table := block.table:
            table.cells = [
                cell._replace(text=joined(spelled_out([word]) for word in words))
                if _is_changed(cell.text, words := page.words[slice(*cell.words)])
                else cell
                for cell in table.cells
            ]
    page.blocks = [block for block in page.blocks if block.lines or block.kind == "figure"]


def _is_changed(text: str, words: list[Word]) -> bool:
    ignored = "[ ~]" if any(word.struck for word in words) else " "
    before, after = (re.sub(ignored, "", each) for each in (text, spelled_out(words)))
    return before != after or any(word.source == "human" for word in words)


def shift(block: Block, moved: Callable[[int], int]) -> None:
    block.lines = [
        (moved(start), moved(end)) for start, end in block.lines if moved(end) > moved(start)
    ]
    if block.table:
        block.table.cells = [
            cell._replace(words=(moved(cell.words[0]), moved(cell.words[1])))
            for cell in block.table.cells
        ]


def replace_word(page: Page, at: int, words: list[Word]) -> None:
    """Put any number of words in one's place, in its line and its cell."""
    _replace_in_code(page, at, " ".join(word.text for word in words))
    page.words[at : at + 1] = words
    renumber(page, lambda edge: edge + len(words) - 1 if edge > at else edge)


def _replace_in_code(page: Page, at: int, text: str) -> None:
    """Code without boxes has a second copy of its words, which holds its spaces."""
    for block in page.blocks:
        if block.verbatim and block.words.start <= at < block.words.stop:
            parts = list(re.finditer(r"\S+", block.verbatim))
            if len(parts) == block.words.stop - block.words.start:
                start, end = parts[at - block.words.start].span()
                block.verbatim = block.verbatim[:start] + text + block.verbatim[end:]
            else:
                block.verbatim = None


def make_room(page: Page, at: int, words: list[Word]) -> None:
    """Insert words, and move what follows. The caller gives them their line and cell."""

    def moved(run: WordRange) -> WordRange:
        return (run[0] + len(words), run[1] + len(words)) if run[0] >= at else run

    page.words[at:at] = words
    for block in page.blocks:
        block.lines = [moved(line) for line in block.lines]
        if table := block.table:
            table.cells = [cell._replace(words=moved(cell.words)) for cell in table.cells]
