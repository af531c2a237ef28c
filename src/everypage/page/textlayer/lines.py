"""Finds the lines that a page's plain rectangles show, without drawing them."""

import numpy as np

from everypage.model.pixels import Floats
from everypage.sources.sheet import Painting

PAPER = 255.0
EDGE_CONTRAST = 8  # levels in any channel; the faintest ink that the account sees
BESIDE_POINTS, WITHIN_POINTS = 0.3, 0.04  # where the colours on an edge's two sides are taken
ONE_LINE_POINTS = 1.6  # edges nearer than this, side by side or end on, are one line


def _colours_at(painting: Painting, xs: Floats, ys: Floats) -> Floats:
    x0, top, x1, bottom = painting.rectangles[::-1].T.astype(np.float32)
    xs, ys = xs.astype(np.float32)[:, None], ys.astype(np.float32)[:, None]
    holds = (x0 < xs) & (xs < x1) & (top < ys) & (ys < bottom)
    uppermost = painting.colours[::-1][holds.argmax(1)]
    return np.asarray(np.where(holds.any(1)[:, None], uppermost, PAPER))


def lines_of(painting: Painting) -> tuple[Floats, Floats]:
    """Return the level lines and the upright ones, each as its place, start and end."""
    x0, top, x1, bottom = painting.rectangles.T
    return _edges(painting, x0, top, x1, bottom, True), _edges(painting, top, x0, bottom, x1, False)


def _edges(
    painting: Painting, start: Floats, low: Floats, end: Floats, high: Floats, is_level: bool
) -> Floats:
    is_long = end - start > np.minimum(high - low, ONE_LINE_POINTS) - WITHIN_POINTS
    start, end = np.tile(start[is_long], 2), np.tile(end[is_long], 2)
    if not len(places := np.concatenate([low[is_long], high[is_long]])):
        return np.zeros((0, 3))
    inward = np.repeat([1, -1], len(places) // 2)
    along = np.tile(start * 0.53 + end * 0.47, 2)  # off the middle, where another often crosses
    across = np.concatenate([places + WITHIN_POINTS * inward, places - BESIDE_POINTS * inward])
    colours = _colours_at(painting, *((along, across) if is_level else (across, along)))
    shows = np.abs(colours[: len(places)] - colours[len(places) :]).max(1) > EDGE_CONTRAST
    return _joined(places[shows], start[shows], end[shows])


def _joined(places: Floats, starts: Floats, ends: Floats) -> Floats:
    if not len(places):
        return np.zeros((0, 3))
    order = np.argsort(places)
    # Each row of edges is moved along past the last, so that one sweep joins them all.
    rows = np.cumsum(np.diff(places[order], prepend=-np.inf) > ONE_LINE_POINTS)
    shifts = rows * (ends.max() - starts.min() + 2 * ONE_LINE_POINTS)
    again = np.argsort(starts[order] + shifts)
    order, shifts = order[again], shifts[again]
    reached = np.maximum.accumulate(ends[order] + shifts)
    is_new = starts[order][1:] + shifts[1:] > reached[:-1] + ONE_LINE_POINTS
    firsts = np.flatnonzero(np.concatenate([[True], is_new]))
    low, high = (each.reduceat(places[order], firsts) for each in (np.minimum, np.maximum))
    return np.stack(
        [(low + high) / 2, starts[order][firsts], np.maximum.reduceat(ends[order], firsts)], 1
    )


def level_boxes(lines: Floats) -> Floats:
    return np.asarray(lines[:, [1, 0, 2, 0]] + [0, -0.5, 0, 0.5])


def upright_boxes(lines: Floats) -> Floats:
    return np.asarray(lines[:, [0, 1, 0, 2]] + [-0.5, 0, 0.5, 0])
