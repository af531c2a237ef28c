"""Builds a table's cells from the phrases in its area."""

from bisect import bisect_left
from dataclasses import dataclass
from itertools import pairwise

from everypage.geometry import Box, around
from everypage.layout.columns import Column, cut_finely, find_columns
from everypage.layout.phrases import Phrase, Rules, rows_of

MOST_HEADER_LINES = 8


@dataclass(slots=True)
class GridCell:
    """Rows and columns run from the first to just past the last."""

    row: int
    row_end: int
    col: int
    col_end: int
    phrases: list[Phrase]


@dataclass(slots=True, eq=False)
class Grid:
    x0: float
    top: float
    x1: float
    bottom: float
    cells: list[GridCell]  # in reading order
    header_rows: int


Line = list[GridCell]  # the parts of cells that one line of text holds


def build_grid(phrases: list[Phrase], rules: Rules, area: Box | None = None) -> Grid | None:
    """Return the table that the phrases make, or None if they make none."""
    area = area or around(phrases)
    rows = rows_of(piece for phrase in phrases for piece in cut_finely(phrase))
    columns = find_columns(rows, area, rules)
    if len(columns) < 2 or len(rows) < 2:
        return None
    lines = [_line(number, row, columns, rules) for number, row in enumerate(rows)]
    ruled = [_ruled_columns(above, below, columns, rules) for above, below in pairwise(rows)]
    header = _header_lines(lines, ruled, columns)
    for number in range(header - 1):
        _widen_headings(lines[number], lines[number + 1 : header], columns, rules)
    parted = _partings(lines, ruled, header, columns)
    cells = _cells(lines, parted)
    kept = [0, *(n + 1 for n, parts in enumerate(parted) if parts)]
    for cell in cells:
        cell.row, cell.row_end = (
            bisect_left(kept, cell.row + 1) - 1,
            bisect_left(kept, cell.row_end),
        )
    cells.sort(key=lambda cell: (cell.row, cell.col))
    return Grid(*around(phrases), cells, max(1, bisect_left(kept, header)))


def _line(number: int, row: list[Phrase], columns: list[Column], rules: Rules) -> Line:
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
    _widen_to_walls(line, columns, rules)
    return line


def _walled_off(phrase: Phrase, column: Column, rules: Rules) -> bool:
    return rules.part(min(phrase.x1, column.x1) - 1, max(phrase.x0, column.x0) + 1, phrase.middle)


def _widen_to_walls(line: Line, columns: list[Column], rules: Rules) -> None:
    """Where a column's rule is left out, the cell runs on to the next one."""
    y = line[0].phrases[0].middle

    def is_open(at: int) -> bool:
        return columns[at].wall is not None and not rules.part(
            columns[at - 1].x1 - 2, columns[at].x0 + 2, y
        )

    for before, cell, after in zip([None, *line], line, [*line[1:], None], strict=False):
        while cell.col > (before.col_end if before else 0) and is_open(cell.col):
            cell.col -= 1
        while cell.col_end < (after.col if after else len(columns)) and is_open(cell.col_end):
            cell.col_end += 1


def _ruled_columns(
    above: list[Phrase], below: list[Phrase], columns: list[Column], rules: Rules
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


def _figures(line: Line) -> int:
    return sum(cell.col > 0 and all(p.is_figure for p in cell.phrases) for cell in line)


def _has_label(line: Line) -> bool:
    return any(cell.phrases[-1].text.endswith(":") for cell in line[:-1])


def _header_lines(lines: list[Line], ruled: list[set[int]], columns: list[Column]) -> int:
    """Return how many lines head the table: down to a full rule, or else to the first record."""
    most, width = min(MOST_HEADER_LINES, len(lines) - 1), len(columns)
    walled = all(column.wall is not None for column in columns[1:])
    records = [
        n
        for n in range(1, most + 1)
        if lines[n][0].col == 0 and _figures(lines[n]) * 2 >= max(1, len(lines[n]) - 1)
    ]
    for number in range(most):
        spans = any(cell.col_end - cell.col > 1 for cell in lines[number])
        if len(ruled[number]) == width and not (
            spans and len(lines[number + 1]) > len(lines[number])
        ):
            if sum(n <= number for n in records) < 2:
                return number + 1
            break
    if walled and len(lines) < 4 and not records and not any(map(_has_label, lines)):
        return len(lines)  # one row, whose cells wrap
    labelled = next((n for n in range(most + 1) if lines[n][0].col == 0 and len(lines[n]) > 1), 0)
    first_record = records[0] if records else labelled + 1
    while (
        first_record > 1
        and len(lines[first_record - 1]) == 1
        and lines[first_record - 1][0].col == 0
    ):
        first_record -= 1
    return min(first_record, labelled + 2)


def _widen_headings(line: Line, below: list[Line], columns: list[Column], rules: Rules) -> None:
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
        elif (cell.col_end - cell.col > 1 or under) and not any(
            c.wall is not None for c in columns[cell.col : cell.col + 1]
        ):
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


def _partings(
    lines: list[Line], ruled: list[set[int]], header: int, columns: list[Column]
) -> list[set[int]]:
    """Return, for each gap between lines, the columns in which a new cell starts below it."""
    everywhere, parted = set(range(len(columns))), [set(each) for each in ruled]
    for number in range(header - 1):
        below = {(cell.col, cell.col_end) for cell in lines[number + 1]}
        for cell in lines[number]:
            if cell.col_end - cell.col > 1 and (cell.col, cell.col_end) not in below:
                parted[number] |= set(range(cell.col, cell.col_end))
    if header < len(lines):
        parted[header - 1] = everywhere
    starts = [
        header,
        *(n + 1 for n in range(header, len(ruled)) if len(ruled[n]) * 2 >= len(columns)),
        len(lines),
    ]
    for first, stop in pairwise(starts):
        band = lines[first:stop]
        is_one_row = (len(starts) > 3 and _holds_one_record(band)) or (
            len(starts) == 3 and len(band) < 4 and _holds_one_record(band)
        )
        for number in range(first + 1, stop) if not is_one_row else ():
            if not _runs_on(
                lines[number - 1], lines[number], lines[number + 1 : number + 2], columns
            ):
                parted[number - 1] = everywhere
    for number in range(
        header, len(ruled)
    ):  # a rule that stops short of the labels still ends a row
        if (
            parted[number]
            and len(parted[number]) < len(columns)
            and (
                _figures(lines[number + 1])
                and lines[number + 1][0].col == 0
                and lines[number][0].col == 0
            )
        ):
            parted[number] = everywhere
    return parted


def _holds_one_record(band: list[Line]) -> bool:
    counted = [line for line in band if (_figures(line) and line[0].col == 0) or _has_label(line)]
    return len(counted) < 2 or (len(counted) * 2 < len(band) and len(counted) < 3)


def _runs_on(above: Line, line: Line, following: list[Line], columns: list[Column]) -> bool:
    """Say whether a line with no rule above it belongs to the same row as the line before."""
    last, first = above[0].phrases[0], line[0].phrases[0]
    if first.top < last.bottom - 0.2 * first.size:
        return not {c.col for c in above} & {c.col for c in line}
    if (
        first.top - last.bottom > 0.6 * first.size
        or (_figures(above) and _figures(line))
        or _has_label(line)
    ):
        return False
    if line[0].col > 0:
        return not _figures(line) or (len(above) == 1 and above[0].col == 0)
    if above[0].col > 0 and len(line) > 1:
        return False
    lower = (
        first.text[0].islower()
        or (first.text[0] == "(" and len(line) == 1)
        or last.text.endswith((",", "/", "-", " and", " or", " of"))
    )
    wrapped = (
        above[0].col == 0
        and last.x1 + first.tokens[0].x1 - first.x0 > columns[0].x1
        and first.x0 > last.x0 + 1
    )
    if len(line) == 1:
        heads_more = following and following[0][0].phrases[0].x0 > first.x0 + 1
        return (lower or wrapped) and not heads_more and line[0].col_end == above[0].col_end
    if len(above) == 1:
        has_siblings = following and abs(following[0][0].phrases[0].x0 - first.x0) < 1
        return lower or (wrapped and not has_siblings and not last.text.endswith(":"))
    return all(cell.phrases[0].text[0].islower() for cell in line) and not _figures(above)


def _cells(lines: list[Line], parted: list[set[int]]) -> list[GridCell]:
    """Join the parts that nothing separates, and stretch each cell up and down to its partings."""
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
