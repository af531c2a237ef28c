"""Puts typed words where they belong: in a table's cell, a line, a paragraph, or by themselves."""

from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from everypage.model.editing import make_room, renumber, replace_word
from everypage.model.errors import UsageError
from everypage.model.geometry import NOWHERE, Box, around, holds_centre
from everypage.model.records import Block, Cell, Page, Table, Word
from everypage.review.level import levelled, part_of

LARGEST_EM_POINTS = 12.0  # of typed words, since a box is often drawn with room to spare
BESIDE_EMS = 1.5  # a box this near to a line's end goes on with it; a gutter is wider
UNDER_EMS = 0.7  # and one this near under an unfinished sentence is its next line
NEXT_ROW_EMS = 1.5  # under a table's last words: room for two cells' padding, and not for a row
TALLEST_LINES = 3  # a box as tall as this many lines is an area of its own, and joins none
IN_LINE = 0.5  # of the shorter of two stretches; a box drawn by hand may graze its neighbour
SENTENCE_END = (".", ":", "?", "!")


class Band(NamedTuple):
    """The columns or the rows that a cell takes, and the stretch that its words fill."""

    first: int
    span: int
    low: float
    high: float


def spread(text: str, over: Word) -> list[Word]:
    """Share a box among the words of a text, by their lengths, in its reading direction."""
    parts, words, start = text.split(), [], 0
    length = len(" ".join(parts))
    for part in parts:
        box = part_of(over, over.angle, start / length, (start + len(part)) / length)
        x0, top, x1, bottom = box
        placed = over._replace(x0=x0, top=top, x1=x1, bottom=bottom)
        words.append(placed._replace(text=part, confidence=100.0, source="human"))
        start += len(part) + 1
    return words


def type_in(page: Page, box: Box, text: str) -> None:
    texts = [line for line in text.splitlines() if line.strip()]
    paragraph: Block | None = None
    for row, line in enumerate(texts):
        strip = part_of(box, page.rotation + 90, row / len(texts), (row + 1) / len(texts))
        words, place = _words_in(strip, line, page), levelled(strip, page)
        if paragraph:
            _add_line(page, paragraph, len(paragraph.lines), words)
        elif not (page.has_look and _joins_a_block(page, place, words)):
            paragraph = _add_paragraph(page, place, words)
    renumber(page, lambda edge: edge)  # which spells the cells again


def type_in_cell(page: Page, table: int, row: int, col: int, *, text: str) -> None:
    """Fill an empty place in a table on a page that has no look."""
    blocks = [block for block in page.blocks if block.table]
    grid = page.tables[table].rows() if table < len(blocks) else []
    if page.has_look or row >= len(grid) or col >= len(grid[row]):
        raise UsageError("the page has no such cell; on a page with a look, give a `box`")
    cell = _owner(page.tables[table], row, col) or Cell(row, col, 1, 1, "", (0, 0))
    _add_to_cell(page, blocks[table], cell, _words_in(NOWHERE, text, page), NOWHERE)
    renumber(page, lambda edge: edge)


def type_after(page: Page, at: int, text: str) -> None:
    """Go on from a word, in its line and its cell, on a page that has no look."""
    if page.has_look or at >= len(page.words):
        raise UsageError("the page has no such word; on a page with a look, give a `box`")
    replace_word(page, at, [page.words[at], *_words_in(NOWHERE, text, page)])


def _words_in(box: Box, text: str, page: Page) -> list[Word]:
    place = levelled(box, page)
    size = round(min(place.bottom - place.top or LARGEST_EM_POINTS, LARGEST_EM_POINTS), 2)
    return spread(text, Word("", *box, 100.0, "human", size, float(page.rotation)))


def _extent(page: Page, words: Sequence[Word]) -> Box:
    return around(levelled(word, page) for word in words)


def _middle(box: Box) -> tuple[float, float]:
    return (box.x0 + box.x1) / 2, (box.top + box.bottom) / 2


def _apart(low: float, high: float, other_low: float, other_high: float) -> float:
    """Return the gap between two stretches, which is negative by as much as they share."""
    return max(low, other_low) - min(high, other_high)


def _joins_a_block(page: Page, place: Box, words: list[Word]) -> bool:
    em = words[0].size
    blocks = [
        (block, _extent(page, page.words[block.words]))
        for block in page.blocks
        if block.lines and block.kind != "comment"
    ]
    for block, extent in blocks:
        is_beside = _apart(extent.x0, extent.x1, place.x0, place.x1) < BESIDE_EMS * em
        if block.table and is_beside and extent.top <= _middle(place)[1] <= extent.bottom:
            _add_to_cell(page, block, _cell_at(page, block.table, place, em), words, place)
            return True
    texts = [(block, extent) for block, extent in blocks if not block.table]
    return (
        _joins_a_line(page, texts, place, words)
        or _joins_a_paragraph(page, texts, place, words)
        or _adds_a_last_row(page, blocks, place, words)
    )


def _adds_a_last_row(
    page: Page, blocks: list[tuple[Block, Box]], place: Box, words: list[Word]
) -> bool:
    """A form's empty last rows are not read. A note under a table crosses its columns."""
    em = words[0].size
    for block, extent in blocks:
        is_under = (
            extent.bottom < _middle(place)[1] and place.top - extent.bottom < NEXT_ROW_EMS * em
        )
        if block.table and is_under:
            columns = {
                cell.col
                for cell, box in _filled(page, block.table).items()
                if cell.col_span == 1 and _apart(*box[::2], *place[::2]) < 0
            }
            if len(columns) == 1:
                _add_to_cell(page, block, _cell_at(page, block.table, place, em), words, place)
                return True
    return False


def _joins_a_line(
    page: Page, blocks: list[tuple[Block, Box]], place: Box, words: list[Word]
) -> bool:
    (x, y), near = _middle(place), []
    for block, extent in blocks:
        for number, (start, end) in enumerate(block.lines):
            line = _extent(page, page.words[start:end])
            gap = _apart(line.x0, line.x1, place.x0, place.x1)
            is_level = line.top <= y <= line.bottom or place.top <= _middle(line)[1] <= place.bottom
            is_near = gap < BESIDE_EMS * words[0].size or extent.x0 <= x <= extent.x1
            is_low = place.bottom - place.top < TALLEST_LINES * (line.bottom - line.top)
            if is_level and is_near and is_low:
                near.append(
                    ((round(abs(_middle(line)[1] - y) / words[0].size), gap), block, number)
                )
    if not near:
        return False
    _, block, number = min(near, key=lambda each: each[0])
    start, end = block.lines[number]
    make_room(page, start + _count_before(page, page.words[start:end], place, True), words)
    block.lines[number] = (start, end + len(words))
    return True


def _joins_a_paragraph(
    page: Page, blocks: list[tuple[Block, Box]], place: Box, words: list[Word]
) -> bool:
    for block, extent in blocks:
        is_unfinished = not page.words[block.words][-1].text.endswith(SENTENCE_END)
        is_under = extent.top < place.top < extent.bottom + UNDER_EMS * words[0].size
        goes_on = is_unfinished and is_under and _apart(*extent[::2], *place[::2]) < 0
        if block.kind in ("paragraph", "item") and (goes_on or holds_centre(extent, place)):
            middles = [_middle(_extent(page, page.words[slice(*line)])) for line in block.lines]
            _add_line(page, block, sum(y < _middle(place)[1] for _, y in middles), words)
            return True
    return False


def _count_before(page: Page, words: Sequence[Word], place: Box, is_one_line: bool) -> int:
    """Return how many of these words are read before a place."""
    x, y = _middle(place)
    boxes = [levelled(word, page) for word in words]
    return sum(
        _middle(box)[0] < x if is_one_line or box.top <= y <= box.bottom else box.bottom < y
        for box in boxes
    )


def _add_line(page: Page, block: Block, number: int, words: list[Word]) -> None:
    at = block.lines[number - 1][1] if number else block.words.start
    make_room(page, at, words)
    block.lines.insert(number, (at, at + len(words)))


def _add_paragraph(page: Page, place: Box, words: list[Word]) -> Block:
    position = len(page.blocks)
    if page.has_look:
        boxes = [levelled(page.box_of(block), page) for block in page.blocks]
        above = [n for n, b in enumerate(boxes) if b.top <= _middle(place)[1] and b.x0 < place.x1]
        position = above[-1] + 1 if above else 0
    at = max((block.words.stop for block in page.blocks[:position]), default=0)
    make_room(page, at, words)
    block = Block("paragraph", [(at, at + len(words))], box=None if page.has_look else NOWHERE)
    page.blocks.insert(position, block)
    return block


def _filled(page: Page, table: Table) -> dict[Cell, Box]:
    return {
        cell: _extent(page, words)
        for cell in table.cells
        if (words := page.words[slice(*cell.words)])
    }


def _cell_at(page: Page, table: Table, place: Box, em: float) -> Cell:
    """Return the cell at a place, which may be new. Between two rows, it opens another."""
    filled = _filled(page, table)
    across = [Band(cell.col, cell.col_span, box.x0, box.x1) for cell, box in filled.items()]
    down = [Band(cell.row, cell.row_span, box.top, box.bottom) for cell, box in filled.items()]
    column, beside = _band_at(across, *place[::2]), _band_at(down, *place[1::2])
    row, col = beside.first, column.first
    height = min(beside.high - beside.low, LARGEST_EM_POINTS)
    if _apart(beside.low, beside.high, place.top, place.bottom) >= height / 2:
        if among := [cell for cell, box in filled.items() if holds_centre(box, place)]:
            return among[0]
        row += place.top > beside.low
        table.cells = [_after_new_row(cell, row) for cell in table.cells]
    if own := _owner(table, row, col):
        is_level = _is_in_line(beside, place.top, place.bottom)
        cut = _cut_short(own, filled.get(own), row if is_level else own.row, col, place, em)
        if cut == own:
            return own
        table.cells[table.cells.index(own)] = cut
    is_free = not any(_owner(table, row, col + step) for step in range(column.span))
    return Cell(row, col, 1, column.span if is_free else 1, "", (0, 0))


def _is_in_line(band: Band, low: float, high: float) -> bool:
    return -_apart(band.low, band.high, low, high) > IN_LINE * min(band.high - band.low, high - low)


def _band_at(bands: list[Band], low: float, high: float) -> Band:
    """Return the narrowest band in line with a stretch, or else the nearest.

    A merged cell counts too, since a form's heading may be all that its column has.
    """

    def misfit(band: Band) -> tuple[bool, int, float]:
        gap = _apart(band.low, band.high, low, high)
        if not _is_in_line(band, low, high):
            return True, 0, gap
        return False, band.span, gap / (max(band.high, high) - min(band.low, low))

    best = min(bands, key=misfit)
    inner = [
        each
        for each in bands
        if each.span < best.span and best.first <= each.first <= best.first + best.span - each.span
    ]
    return _band_at(inner, low, high) if inner else best


def _cut_short(cell: Cell, extent: Box | None, row: int, col: int, place: Box, em: float) -> Cell:
    """A cell that was read as merged gives up a row or a column that its words do not reach."""
    if extent and row > cell.row and extent.bottom < _middle(place)[1]:
        return cell._replace(row_span=row - cell.row)
    if extent and col > cell.col and place.x0 - extent.x1 > BESIDE_EMS * em:
        return cell._replace(col_span=col - cell.col)
    return cell


def _after_new_row(cell: Cell, row: int) -> Cell:
    if cell.row >= row:
        return cell._replace(row=cell.row + 1)
    return cell._replace(row_span=cell.row_span + (cell.row + cell.row_span > row))


def _add_to_cell(page: Page, block: Block, cell: Cell, words: list[Word], place: Box) -> None:
    table = block.table
    assert table
    table.cells = [each for each in table.cells if each is not cell]
    old = page.words[slice(*cell.words)]
    ends = [e.words[1] for e in table.cells if e[:2] < cell[:2] and e.words[0] < e.words[1]]
    start = cell.words[0] if old else max(ends, default=block.words.start)
    make_room(page, start + _count_before(page, old, place, False), words)
    table.cells.append(cell._replace(words=(start, start + len(old) + len(words))))
    table.cells.sort(key=lambda each: each[:2])
    filled = [each for each in table.cells if each.words[0] < each.words[1]]
    rows = [list(same) for _, same in groupby(filled, lambda each: each.row)]
    block.lines = [(same[0].words[0], same[-1].words[1]) for same in rows]


def _owner(table: Table, row: int, col: int) -> Cell | None:
    return next((cell for cell in table.cells if _covers(cell, row, col)), None)


def _covers(cell: Cell, row: int, col: int) -> bool:
    return cell.row <= row < cell.row + cell.row_span and cell.col <= col < cell.col + cell.col_span
