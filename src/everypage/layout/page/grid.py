"""Gives each of a table's cells its rows and columns."""

from dataclasses import dataclass

import numpy as np

from everypage.layout.page.groups import Group
from everypage.layout.page.judgement import HEADS_COLUMN, SPANS_COLUMNS, Judgement
from everypage.layout.page.rules import FAR
from everypage.layout.page.scene import Scene
from everypage.layout.page.tracks import Tracks, cores_of, spans_in, tracks_of
from everypage.model.pixels import Floats, Integers, edges_of

INSET_EMS = 0.2  # taken off a cell's top and bottom, since close lines' boxes overlap
CENTRED_EMS = 1.5  # between the middles of a heading and of the columns that it heads
FREE, ROWS, COLUMNS = -1, 0, 1


@dataclass(slots=True)
class GridCell:
    rows: range
    columns: range
    members: list[int]


@dataclass(slots=True)
class Grid:
    cells: list[GridCell]  # in reading order
    header_rows: int


def grid_of(cells: list[Group], scene: Scene, judgement: Judgement) -> Grid | None:
    """Return nothing if the cells make only one column, or one row with no rules."""
    boxes = edges_of(cells)
    walls = scene.rules.walls(boxes)[:, :, 0]
    odds = np.array([judgement.flags[cell.members].mean(0) for cell in cells])
    inset = np.minimum(INSET_EMS * scene.em, (boxes[:, 3] - boxes[:, 1]) / 3)
    across, down = boxes[:, ::2], boxes[:, 1::2] + np.c_[inset, -inset]
    is_wide = odds[:, SPANS_COLUMNS] > 0
    columns = tracks_of(across, spans_in(cores_of(down), down), walls[:, ::2], is_wide, True)
    if len(columns.cores) < 2:
        return None
    rows = tracks_of(down, columns.spans, walls[:, 1::2], np.zeros_like(is_wide), False)
    if len(rows.cores) < 2 and not columns.is_ruled.all():
        return None
    board = _Board(rows, columns, cells)
    is_head = odds[:, HEADS_COLUMN] > 0
    # A free place between two cells goes to the one whose text comes nearer to it.
    cores = np.r_[[[-FAR, -FAR]], columns.cores, [[FAR, FAR]]]
    room = np.minimum(
        across[:, 0] - cores[columns.spans[:, 0], 1],
        cores[columns.spans[:, 1] + 1, 0] - across[:, 1],
    )
    for at in sorted(board.placed, key=room.tolist().__getitem__):
        board.stretch(at, COLUMNS, _within_walls(columns, at, walls[at, ::2]))
    for at in (at for at in board.placed if is_wide[at]):
        underline = scene.rules.walls(boxes[at : at + 1])[0, 3]
        rivals = across[is_wide & (rows.spans[:, 0] == rows.spans[at, 0])].mean(1)
        board.stretch(at, COLUMNS, _headed(columns, at, boxes[at], underline, rivals, scene.em))
    for at in (at for at in board.placed if is_head[at] or np.abs(walls[at, ::2]).min() < FAR):
        board.stretch(at, ROWS, _within_walls(rows, at, walls[at, 1::2]))
    heads = [is_head[row[row != FREE]].mean() > 0.5 for row in board.owners if (row != FREE).any()]
    return Grid(
        sorted(board.placed.values(), key=lambda c: (c.rows.start, c.columns.start)),
        [*heads, False].index(False),
    )


class _Board:
    """Which cell has each place. Two that have only one place between them become one."""

    def __init__(self, rows: Tracks, columns: Tracks, cells: list[Group]) -> None:
        self.owners: Integers = np.full((len(rows.cores), len(columns.cores)), FREE)
        self.placed: dict[int, GridCell] = {}
        sizes = (np.diff(rows.spans) * np.diff(columns.spans))[:, 0]
        for at in np.argsort(sizes, kind="stable").tolist():
            down, across = range(*rows.spans[at]), range(*columns.spans[at])
            free = [(y, x) for y in down for x in across if self.owners[y, x] == FREE]
            if not free:
                self.placed[int(self.owners[down[0], across[0]])].members += cells[at].members
                continue
            y, x = free[0]
            self.owners[y, x] = at
            self.placed[at] = GridCell(range(y, y + 1), range(x, x + 1), list(cells[at].members))
            self.stretch(at, COLUMNS, across)
            self.stretch(at, ROWS, down)

    def stretch(self, at: int, axis: int, wanted: range) -> None:
        """Give a cell as many of the wanted tracks as are free next to it."""
        cell = self.placed[at]
        own, other = (cell.rows, cell.columns) if axis == ROWS else (cell.columns, cell.rows)
        if wanted.start >= own.start and wanted.stop <= own.stop:
            return
        lane = (self.owners if axis == ROWS else self.owners.T)[:, other.start : other.stop]
        start, stop = own.start, own.stop
        while start > wanted.start and (lane[start - 1] == FREE).all():
            start -= 1
        while stop < wanted.stop and (lane[stop] == FREE).all():
            stop += 1
        lane[start:stop] = at
        setattr(cell, "rows" if axis == ROWS else "columns", range(start, stop))


def _within_walls(tracks: Tracks, at: int, walls: Floats) -> range:
    """Where a rule is left out of a ruled border, the cell runs on to the next one."""
    start, stop = tracks.spans[at].tolist()
    while start > 0 and tracks.is_ruled[start - 1] and walls[0] < tracks.cores[start - 1, 0]:
        start -= 1
    while (
        stop < len(tracks.cores) and tracks.is_ruled[stop - 1] and walls[1] > tracks.cores[stop, 1]
    ):
        stop += 1
    return range(start, stop)


def _headed(
    columns: Tracks, at: int, box: Floats, underline: Floats, rivals: Floats, em: float
) -> range:
    """Return the columns over which a heading's short rule runs, or else on which it is centred."""
    (start, stop), middles, middle = (
        columns.spans[at].tolist(),
        columns.cores.mean(1),
        box[::2].mean(),
    )
    is_nearest = (
        np.abs(middles - middle) <= np.abs(middles[:, None] - rivals).min(1) + CENTRED_EMS * em
    )
    near = [n for n in np.flatnonzero(is_nearest).tolist() if n or not start] or [start]
    covered = [n for n in near if underline[1] < middles[n] < underline[2]]
    if covered and underline[0] - box[3] < em and underline[1] > middles[0]:
        return range(covered[0], covered[-1] + 1)
    options = [
        range(a, b + 1) for a in near for b in near if a <= start and b >= max(stop - 1, a + 1)
    ]
    if not start or not options:
        return range(start, stop)
    off = {
        each: abs(columns.cores[each[0], 0] + columns.cores[each[-1], 1] - 2 * middle) / 2
        for each in options
    }
    return min(options, key=lambda each: (max(off[each], CENTRED_EMS * em), -len(each)))
