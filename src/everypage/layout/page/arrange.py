"""Lays out one page: words and rules in, words in reading order and their blocks out."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby

from everypage.layout.page.direction import in_reading_direction
from everypage.layout.page.grid import Grid
from everypage.layout.page.order import Item, TextColumn, in_reading_order
from everypage.layout.page.paragraphs import has_marker, paragraphs
from everypage.layout.page.phrases import (
    Phrase,
    Rules,
    cut_at_rules,
    levelled,
    phrases_in,
    rows_of,
    usual_size,
)
from everypage.layout.page.tables import ruled_tables
from everypage.model.geometry import Box, around, turn_between
from everypage.model.records import Block, BlockKind, Cell, Table, Word, spelled_out
from everypage.model.wording import joined

SAME_DIRECTION = 12.0  # degrees
EDGE_GAP_EMS = 1.2  # a first or last line this far from the rest is not part of any column
FOOTNOTE_SIZE = 0.92
FOOTNOTE_MARK = re.compile(r"[⁰¹²³⁴⁵⁶⁷⁸⁹*†‡]|\d{1,3}\b")


@dataclass(slots=True)
class Layout:
    angle: float = 0.0  # of most of the text
    words: list[Word] = field(default_factory=list)
    blocks: list[Block] = field(default_factory=list)

    def add_line(self, words: Sequence[Word]) -> tuple[int, int]:
        self.words += in_reading_direction(words)
        return len(self.words) - len(words), len(self.words)

    def add_text(self, kind: BlockKind, lines: list[Phrase], level: int = 0) -> None:
        self.blocks.append(
            Block(kind, [self.add_line([t.word for t in line.tokens]) for line in lines], level)
        )

    def add_table(self, grid: Grid) -> None:
        cells, lines = [], []
        for _, row in groupby(grid.cells, key=lambda cell: cell.row):
            start = len(self.words)
            for cell in row:
                first = len(self.words)
                for phrase in cell.phrases:
                    self.add_line([token.word for token in phrase.tokens])
                run = (first, len(self.words))
                lines_of_cell = ([token.word for token in each.tokens] for each in cell.phrases)
                text = joined(spelled_out(in_reading_direction(each)) for each in lines_of_cell)
                cells.append(
                    Cell(
                        cell.row,
                        cell.col,
                        cell.row_end - cell.row,
                        cell.col_end - cell.col,
                        text,
                        run,
                    )
                )
            lines.append((start, len(self.words)))
        self.blocks.append(Block("table", lines, table=Table(cells, grid.header_rows)))


def arrange(words: list[Word], rules_at: Callable[[float], list[Box]]) -> Layout:
    """`rules_at` gives the rules of the page turned back by an angle; it is called if needed."""
    groups = list(_by_direction(words))
    layout = Layout(groups[0][0] if groups else 0.0)
    main_top = around(groups[0][1]).top if groups else 0.0
    for angle, group in sorted(groups, key=lambda g: around(g[1]).bottom > main_top + 1):
        _arrange_level(layout, group, angle, rules_at if angle == layout.angle else lambda _: [])
    return layout


def main_angle(words: list[Word]) -> float:
    return next(_by_direction(words), (0.0,))[0]


def _by_direction(words: list[Word]) -> Iterator[tuple[float, list[Word]]]:
    """Yield the words that run each way, with their angle, starting with the most."""
    while words:
        letters: dict[float, int] = {}
        for word in words:
            letters[word.angle] = letters.get(word.angle, 0) + len(word.text)
        near = {
            a: [b for b in letters if abs(turn_between(a, b)) < SAME_DIRECTION]
            for a in sorted(letters, key=letters.__getitem__)[-8:]
        }
        seed = max(near, key=lambda a: sum(letters[b] for b in near[a]))
        members = set(near[seed])
        group = [word for word in words if word.angle in members]
        turns = (
            sorted(turn_between(seed, word.angle) for word in group) if len(members) > 1 else [0.0]
        )
        angle = round(seed + turns[len(turns) // 2], 1)
        yield (0.0 if abs(angle) < 0.05 else angle), group
        words = [word for word in words if word.angle not in members]


def _arrange_level(
    layout: Layout, words: list[Word], angle: float, rules_at: Callable[[float], list[Box]]
) -> None:
    tokens, rules = levelled(words, angle), Rules()
    phrases = phrases_in(tokens)
    if sum(len(row) > 1 for row in rows_of(phrases)) > 1:
        rules = Rules(rules_at(angle))
        phrases = [piece for phrase in phrases for piece in cut_at_rules(phrase, rules)]
    em = usual_size(phrases)
    grids, phrases = ruled_tables(phrases, rules)
    pieces = [
        piece
        for part in _edges_apart([*grids, *phrases], em)
        for piece in in_reading_order(part, rules, em)
    ]
    notes = []
    bottom = max(token.bottom for token in tokens)
    for piece in pieces:
        if isinstance(piece, Grid):
            layout.add_table(piece)
        elif piece:
            notes += _add_column(layout, piece, em, bottom)
    for note in notes:
        layout.add_text("footnote", note)


def _edges_apart(items: list[Item], em: float) -> list[list[Item]]:
    """Set a running header and footer apart, so that neither is read as part of a column."""
    rows = rows_of(items)
    if len(rows) < 6:
        return [items]
    first, last = rows[0], rows[-1]
    body = [item for row in rows[1:-1] for item in row]
    inner = around(body)
    head = first if inner.top - around(first).bottom > EDGE_GAP_EMS * em else []
    foot = last if around(last).top - inner.bottom > EDGE_GAP_EMS * em else []
    return [
        part
        for part in (head, body + ([] if head else first) + ([] if foot else last), foot)
        if part
    ]


def _add_column(
    layout: Layout, lines: TextColumn, em: float, page_bottom: float
) -> list[list[Phrase]]:
    """Add a column's paragraphs, and return its footnotes, which follow the page's other text."""
    found = list(paragraphs(lines, em))
    body = len(found)
    while (
        body > 1
        and found[body - 1][0].size < FOOTNOTE_SIZE * em
        and lines[-1].bottom > page_bottom - 8 * em
    ):
        body -= 1
    while body < len(found) and not (
        FOOTNOTE_MARK.match(found[body][0].text) and len(found[body][0].tokens) > 2
    ):
        body += 1
    indents: list[float] = []
    for paragraph in found[:body]:
        first = paragraph[0]
        if has_marker(first):
            indents = [x for x in indents if x < first.x0 - 0.7 * first.size] + [first.x0]
        else:
            indents = [x for x in indents if x < first.x0 - 0.7 * first.size]
        layout.add_text(
            "item" if has_marker(first) else "paragraph",
            paragraph,
            max(0, len(indents) - 1) * has_marker(first),
        )
    return found[body:]
