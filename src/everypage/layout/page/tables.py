"""Finds the tables that rules frame, and says what else passes for a table."""

import re
from collections.abc import Iterator
from itertools import groupby, pairwise

from everypage.layout.page.bands import channels, split_at
from everypage.layout.page.columns import cut_finely
from everypage.layout.page.grid import Grid, build_grid
from everypage.layout.page.phrases import Phrase, Rules, flows, rows_of
from everypage.layout.page.rows import GridCell
from everypage.model.geometry import Box, around

SHORTEST_TABLE_RULE = 50.0  # points
SAME_END = 7.0  # points between the ends of two rules of one table
NEARBY_EMS = 1.1  # a row this near a table's outer rule can belong to it
CAPTION = re.compile(r"(?i)(table|exhibit|figure|chart|notes?|sources?)\b")
PAGE_NUMBER = re.compile(r"(?i)(pg?\.? ?|page )?(\d{1,4}|[ivx]{1,5})")


def ruled_tables(phrases: list[Phrase], rules: Rules) -> tuple[list[Grid], list[Phrase]]:
    """Return the tables that stand between rules of one width, and the other phrases."""
    grids = []
    for stack in _stacked_rules(rules):
        for area in list(_table_areas(stack, phrases, rules)):
            inside = _with_neighbours(_within(area, phrases), area, phrases)
            if (
                inside
                and (grid := build_grid(inside, rules, around([area, *inside])))
                and is_table(grid, fewest_rows=2)
            ):
                grids.append(grid)
                taken = set(inside)
                phrases = [phrase for phrase in phrases if phrase not in taken]
    return grids, phrases


def unruled_table(
    phrases: list[Phrase], rules: Rules
) -> tuple[list[Phrase], Grid, list[Phrase]] | None:
    """Return the table in a band of aligned phrases, with the lines above and below it."""
    rows = rows_of(phrases)
    several = [number for number, row in enumerate(rows) if len(row) > 1]
    if len(several) < 3:
        return None
    first, stop = several[0], several[-1] + 1
    labels_end = min(rows[number][1].x0 for number in several)
    while (
        first
        and rows[first - 1][0].x0 > labels_end - rows[first][0].size
        and _near(rows[first - 1], rows[first], 0.6)
    ):
        first -= 1
    while (
        stop < len(rows)
        and rows[stop][0].x0 > rows[several[-1]][0].x0 + 1
        and _near(rows[stop - 1], rows[stop], 0.5)
    ):
        stop += 1
    before, body, after = (
        [p for row in part for p in row] for part in (rows[:first], rows[first:stop], rows[stop:])
    )
    grid = build_grid(body, rules)
    return (
        (before, grid, after)
        if grid and is_table(grid, fewest_rows=3) and not _is_form(grid)
        else None
    )


def is_table(grid: Grid, fewest_rows: int) -> bool:
    rows = [list(row) for _, row in groupby(grid.cells, key=lambda cell: cell.row)]
    several = sum(len(row) > 1 for row in rows)
    width = max(cell.col_end for cell in grid.cells)
    filled = sum(cell.col_end - cell.col for cell in grid.cells) / (len(rows) * width)
    return (
        several >= fewest_rows
        and several >= 0.4 * len(rows)
        and filled > 0.3
        and not _is_contents(rows, width)
    )


def _is_contents(rows: list[list[GridCell]], width: int) -> bool:
    """A contents page has titles, then page numbers that never fall."""
    ends = [PAGE_NUMBER.fullmatch(row[-1].phrases[-1].text) for row in rows if len(row) > 1]
    pages = [int(end[2]) for end in ends if end and end[2].isdigit()]
    titles = sum(
        sum(c.isalpha() for p in row[-2].phrases for c in p.text) > 3
        for row in rows
        if len(row) > 1
    )
    rising = sum(a <= b for a, b in pairwise(pages)) >= 0.9 * (len(pages) - 1)
    headed = (
        len(rows[0]) > 1
        and not ends[0]
        and rows[0][-1].phrases[-1].text.lower().strip(". ") not in ("page", "page no")
    )
    return (
        width <= 3
        and not headed
        and sum(map(bool, ends)) >= 0.8 * len(ends)
        and titles >= 0.8 * len(ends)
        and rising
    )


def _is_form(grid: Grid) -> bool:
    """Labels with their values read better as lines than as a table with no heading."""
    labels = [cell.phrases[-1].text for cell in grid.cells if cell.col == 0]
    return sum(label.endswith(":") for label in labels) * 2 > len(labels)


def _stacked_rules(rules: Rules) -> list[list[Box]]:
    """Group the rules that start and end together, widest first."""
    stacks: list[list[Box]] = []
    for rule in rules.across:
        if rule.x1 - rule.x0 >= SHORTEST_TABLE_RULE:
            own = next((each for each in stacks if _same_ends(each[-1], rule)), None)
            if own is None:
                stacks.append(own := [])
            own.append(rule)
    for stack in stacks:  # a table that runs over a page break has sides but no top or bottom
        first, last = stack[0], stack[-1]
        uprights = rules.down_between(first.x0 + SAME_END, first.x1 - SAME_END)
        top = min(
            (r.top for r in uprights if r.top < first.top - 8 and r.bottom > first.top - 3),
            default=None,
        )
        bottom = max(
            (r.bottom for r in uprights if r.bottom > last.top + 8 and r.top < last.top + 3),
            default=None,
        )
        stack[:0] = [first._replace(top=top, bottom=top)] if top else []
        stack += [last._replace(top=bottom, bottom=bottom)] if bottom else []
    return sorted(
        (stack for stack in stacks if len(stack) > 1), key=lambda stack: stack[0].x0 - stack[0].x1
    )


def _same_ends(first: Box, second: Box) -> bool:
    return abs(first.x0 - second.x0) < SAME_END and abs(first.x1 - second.x1) < SAME_END


def _within(area: Box, phrases: list[Phrase]) -> list[Phrase]:
    return [
        p
        for p in phrases
        if area.top < p.middle < area.bottom and area.x0 < (p.x0 + p.x1) / 2 < area.x1
    ]


def _table_areas(stack: list[Box], phrases: list[Phrase], rules: Rules) -> Iterator[Box]:
    slabs = [Box(min(a.x0, b.x0), a.top, max(a.x1, b.x1), b.top) for a, b in pairwise(stack)]
    kinds = [(_slab_kind(slab, _within(slab, phrases), rules), slab) for slab in slabs]
    for is_other, run in groupby(kinds, key=lambda each: each[0] == "other"):
        steps = list(run)
        cells = [at for at, (kind, _) in enumerate(steps) if kind == "cells"]
        if cells and not is_other:
            first = cells[0] - (cells[0] > 0 and steps[cells[0] - 1][0] == "heading")
            yield around(slab for _, slab in steps[first : cells[-1] + 1])


def _slab_kind(slab: Box, inside: list[Phrase], rules: Rules) -> str:
    """Say what lies between two rules: cells, a heading over some columns, a label, or other."""
    height = slab.bottom - slab.top
    walls = [
        r
        for r in rules.down_between(slab.x0 + SAME_END, slab.x1 - SAME_END)
        if min(r.bottom, slab.bottom) - max(r.top, slab.top) > 0.6 * height
    ]
    if not inside:
        return "label" if walls or height < 12 else "other"
    rows = rows_of(piece for phrase in inside for piece in cut_finely(phrase))
    if any(row[0].x0 < slab.x0 - 12 or row[-1].x1 > slab.x1 + 12 for row in rows):
        return "other"
    framed = any(
        rules.part(x - SAME_END, x + SAME_END, (slab.top + slab.bottom) / 2)
        for x in (slab.x0, slab.x1)
    )
    if walls and (framed or len(rows) < 12 or any(len(row) > 2 for row in rows)):
        return "cells"
    size, several = inside[0].size, sum(len(row) > 1 for row in rows)
    if CAPTION.match(rows[0][0].text) and len(rows[0]) == 1:
        return "other"
    gaps = [
        b - a
        for a, b in zip(
            [slab.top, *(r[0].bottom for r in rows)],
            [*(r[0].top for r in rows), slab.bottom],
            strict=True,
        )
    ]
    if max(gaps) > 3.5 * size:
        return "other"
    if not several:
        is_short = len(rows) == 1 or (framed and len(rows) == 2)
        return (
            "other"
            if not is_short
            else "heading"
            if rows[0][0].x0 > slab.x0 + 0.25 * (slab.x1 - slab.x0)
            else "label"
        )
    wide = [len(row) == 1 and row[0].x1 - row[0].x0 > 0.7 * (slab.x1 - slab.x0) for row in rows]
    sides = split_at(inside, channels(inside, size))
    if any(a and b for a, b in pairwise(wide)) or (len(rows) > 7 and _are_prose(sides)):
        return "other"
    return "cells" if several >= 0.4 * len(rows) or (len(sides) > 1 and len(rows) < 8) else "other"


def _are_prose(sides: list[list[Phrase]]) -> bool:
    flowing = sum(map(flows, sides))
    is_wordy = all(sum(len(p.tokens) for p in side) > 4.5 * len(side) for side in sides)
    return flowing > 1 or (flowing == 1 and len(sides) == 2 and is_wordy)


def _with_neighbours(inside: list[Phrase], area: Box, phrases: list[Phrase]) -> list[Phrase]:
    """Add rows of cells just outside the outer rules, such as a heading with no rule above it."""
    if not inside:
        return inside
    beside = [p for p in phrases if area.x0 - SAME_END < p.x0 and p.x1 < area.x1 + SAME_END]
    rows = rows_of(inside)
    above, below = (
        rows_of(p for p in beside if p.middle <= area.top)[::-1],
        rows_of(p for p in beside if p.middle >= area.bottom),
    )
    fewest = max(2, 0.6 * sorted(map(len, rows))[len(rows) // 2])
    for last, outside in ((rows[0], above), (rows[-1], below)):
        for row in outside:
            if len(row) < fewest or not _near(last, row, NEARBY_EMS) or CAPTION.match(row[0].text):
                break
            inside, last = inside + row, row
    return inside


def _near(first: list[Phrase], second: list[Phrase], ems: float) -> bool:
    return abs(first[0].middle - second[0].middle) < (1 + ems) * max(first[0].size, second[0].size)
