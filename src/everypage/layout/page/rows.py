"""Says which of a table's lines are its heading, and where each row ends."""

from dataclasses import dataclass
from itertools import pairwise

from everypage.layout.page.columns import TableColumn
from everypage.layout.page.phrases import Phrase

MOST_HEADER_LINES = 8


@dataclass(slots=True)
class GridCell:
    """Rows and columns run from the first to just past the last."""

    row: int
    row_end: int
    col: int
    col_end: int
    phrases: list[Phrase]


Line = list[GridCell]  # the parts of cells that one line of text holds


def _figures(line: Line) -> int:
    return sum(cell.col > 0 and all(p.is_figure for p in cell.phrases) for cell in line)


def _has_label(line: Line) -> bool:
    return any(cell.phrases[-1].text.endswith(":") for cell in line[:-1])


def header_lines(lines: list[Line], ruled: list[set[int]], columns: list[TableColumn]) -> int:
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
    header = min(first_record, labelled + 2)
    return header + (header < most and _finishes_sentence(lines[header - 1], lines[header]))


def row_breaks(
    lines: list[Line], ruled: list[set[int]], header: int, columns: list[TableColumn]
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


def _runs_on(above: Line, line: Line, following: list[Line], columns: list[TableColumn]) -> bool:
    """Say whether a line with no rule above it belongs to the same row as the line before."""
    last, first = above[0].phrases[0], line[0].phrases[0]
    if _finishes_sentence(above, line):
        return True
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


def _finishes_sentence(above: Line, line: Line) -> bool:
    wordy = {
        cell.col: cell.phrases[-1]
        for cell in above
        if len(cell.phrases[-1].tokens) > 4 and cell.phrases[-1].text[-1].isalpha()
    }
    return not _figures(line) and any(
        first.text[0].islower() and first.top - wordy[cell.col].bottom < 0.6 * first.size
        for cell in line
        if cell.col in wordy
        for first in cell.phrases[:1]
    )
