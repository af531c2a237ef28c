"""Builds a table's cells from the phrases in its area."""

from bisect import bisect_left
from dataclasses import dataclass
from itertools import pairwise

from everypage.layout.page.columns import TableColumn, cut_finely, find_columns
from everypage.layout.page.phrases import Phrase, Rules, rows_of
from everypage.layout.page.rows import GridCell, Line, header_lines, row_breaks
from everypage.model.geometry import Box, around


@dataclass(slots=True, eq=False)
class Grid:
    x0: float
    top: float
    x1: float
    bottom: float
    cells: list[GridCell]  # in reading order
    header_rows: int


def build_grid(phrases: list[Phrase], rules: Rules, area: Box | None = None) -> Grid | None:
    """Return the table that the phrases make, or None if they make none."""
    area = area or around(phrases)
    rows = rows_of(piece for phrase in phrases for piece in cut_finely(phrase))
    columns = find_columns(rows, area, rules)
    if len(columns) < 2 or len(rows) < 2:
        return None
    lines = [_line(number, row, columns, rules) for number, row in enumerate(rows)]
    ruled = [_ruled_columns(above, below, columns, rules) for above, below in pairwise(rows)]
    if any(column.wall is not None for column in columns):
        for line, taken in zip(lines, _taken_nearby(lines, ruled), strict=True):
            _widen_to_walls(line, taken, columns, rules)
    header = header_lines(lines, ruled, columns)
    for number in range(header - 1):
        _widen_headings(lines[number], lines[number + 1 : header], columns, rules)
    parted = row_breaks(lines, ruled, header, columns)
    cells = _cells(lines, parted)
    kept = [0, *(n + 1 for n, parts in enumerate(parted) if parts)]
    for cell in cells:
        cell.row, cell.row_end = (
            bisect_left(kept, cell.row + 1) - 1,
            bisect_left(kept, cell.row_end),
        )
    cells.sort(key=lambda cell: (cell.row, cell.col))
    return Grid(*around(phrases), cells, max(1, bisect_left(kept, header)))


def _line(number: int, row: list[Phrase], columns: list[TableColumn], rules: Rules) -> Line:
    line: Line = []
    for phrase in row:
        met = [
            at for at, c in enumerate(columns) if c.x0 < phrase.x1 - 0.5 and phrase.x0 + 0.5 < c.x1
        ]
        crossed = [
            at for at, c in enumerate(columns) if c.wall and phrase.x0 + 2 < c.wall < phrase.x1 - 2
        ]
        met = sorted({*met, *crossed, *(at - 1 for at in crossed)})
        if not met:
            after = min(len(columns) - 1, sum(c.x1 <= phrase.x0 + 0.5 for c in columns))
            sides = [max(0, after - 1), after]
            met = [at for at in sides if not _walled_off(phrase, columns[at], rules)] or sides
        if (
            line
            and met[0] < line[-1].col_end <= met[-1]
            and phrase.x0 - line[-1].phrases[-1].x1 > phrase.size
        ):
            met = [line[-1].col_end, met[-1]]
        if line and met[0] < line[-1].col_end:
            line[-1].phrases.append(phrase)
            line[-1].col_end = max(line[-1].col_end, met[-1] + 1)
        else:
            line.append(GridCell(number, number + 1, met[0], met[-1] + 1, [phrase]))
    return line


def _walled_off(phrase: Phrase, column: TableColumn, rules: Rules) -> bool:
    return rules.part(min(phrase.x1, column.x1) - 1, max(phrase.x0, column.x0) + 1, phrase.middle)


def _taken_nearby(lines: list[Line], ruled: list[set[int]]) -> list[set[int]]:
    """Return, for each line, the columns that hold text just above or below it, with no rule."""
    starts = [{cell.col for cell in line if cell.col_end == cell.col + 1} for line in lines]
    above = [set[int](), *(each - parted for each, parted in zip(starts, ruled, strict=False))]
    below = [*(each - parted for each, parted in zip(starts[1:], ruled, strict=True)), set[int]()]
    return [first | second for first, second in zip(above, below, strict=True)]


def _widen_to_walls(line: Line, taken: set[int], columns: list[TableColumn], rules: Rules) -> None:
    """Where a column's rule is left out, the cell runs on to the next one."""
    y = line[0].phrases[0].middle

    def is_open(at: int) -> bool:
        return columns[at].wall is not None and not rules.part(
            columns[at - 1].x1 - 2, columns[at].x0 + 2, y
        )

    for before, cell, after in zip([None, *line], line, [*line[1:], None], strict=False):
        while (
            cell.col > (before.col_end if before else 0)
            and cell.col - 1 not in taken
            and is_open(cell.col)
        ):
            cell.col -= 1
        while (
            cell.col_end < (after.col if after else len(columns))
            and cell.col_end not in taken
            and is_open(cell.col_end)
        ):
            cell.col_end += 1


def _ruled_columns(
    above: list[Phrase], below: list[Phrase], columns: list[TableColumn], rules: Rules
) -> set[int]:
    between = rules.across_between(
        above[0].middle + 0.15 * above[0].size, below[0].middle - 0.15 * below[0].size
    )
    return {
        at
        for at, column in enumerate(columns)
        for rule in between
        if min(rule.x1, column.x1) - max(rule.x0, column.x0) > 0.7 * (column.x1 - column.x0)
        and not _underlines(rule, above)
    }


def _underlines(rule: Box, row: list[Phrase]) -> bool:
    return any(p.x0 - 3 < rule.x0 and rule.x1 < p.x1 + 3 for p in row)


def _widen_headings(
    line: Line, below: list[Line], columns: list[TableColumn], rules: Rules
) -> None:
    """Stretch a heading over the columns that its short rule, or else its centring, takes in."""
    for before, cell, after in zip([None, *line], line, [*line[1:], None], strict=False):
        box, low, high = (
            around(cell.phrases),
            before.col_end if before else 1,
            after.col if after else len(columns),
        )
        if cell.col == 0:
            continue
        under = [
            r
            for r in rules.across_between(box.bottom - 2, below[0][0].phrases[0].middle)
            if r.x0 < box.x0 + 2 and box.x1 - 2 < r.x1
        ]
        covered = [
            at for at, c in enumerate(columns) for r in under[:1] if r.x0 < (c.x0 + c.x1) / 2 < r.x1
        ]
        if (
            covered
            and low <= covered[0] <= cell.col
            and cell.col_end <= covered[-1] + 1 <= high
            and _is_alone_over(covered, line, cell)
        ):
            cell.col, cell.col_end = covered[0], covered[-1] + 1
        elif (cell.col_end - cell.col > 1 or under) and columns[cell.col].wall is None:
            spans = [
                (a, b) for a in range(low, cell.col + 1) for b in range(cell.col_end, high + 1)
            ]
            centred = [
                (a, b)
                for a, b in spans
                if abs(columns[a].x0 + columns[b - 1].x1 - box.x0 - box.x1)
                < 3 * cell.phrases[0].size
            ]
            fair = (len(columns) - 1) / sum(c.col > 0 for c in line) + 1
            cell.col, cell.col_end = max(
                (s for s in centred if s[1] - s[0] <= fair),
                key=lambda s: s[1] - s[0],
                default=(cell.col, cell.col_end),
            )


def _is_alone_over(covered: list[int], line: Line, cell: GridCell) -> bool:
    return not any(other is not cell and other.col in covered for other in line)


def _cells(lines: list[Line], parted: list[set[int]]) -> list[GridCell]:
    """Join the parts that nothing separates, and stretch each cell to the row breaks."""
    cells: list[GridCell] = []
    growing: dict[int, GridCell] = {}
    free_from: dict[int, int] = {}
    for number, line in enumerate(lines):
        for column in parted[number - 1] if number else ():
            free_from[column] = number
            if ended := growing.get(column):
                for each in range(ended.col, ended.col_end):
                    del growing[each]
        for part in line:
            places = range(part.col, part.col_end)
            if cell := next((growing[at] for at in places if at in growing), None):
                cell.phrases += part.phrases
                continue
            part.row = max(free_from.get(at, 0) for at in places)
            growing |= dict.fromkeys(places, part)
            cells.append(part)
        for at, cell in growing.items():
            cell.row_end = free_from[at] = number + 1
    return cells
