"""Finds the stored words that lie on each other."""

import numpy as np

from everypage.model.pixels import Flags, after
from everypage.page.textlayer.words import LayerWords
from everypage.sources.sheet import Sheet

CELL = 2.0  # points; the grid on which words are checked for lying on each other


def lying_on_others(words: LayerWords, sheet: Sheet) -> Flags:
    """Say of each level word whether another's middle band crosses its own."""
    level = np.flatnonzero(np.abs((words.angles + 45) % 90 - 45) < 2)
    cell, edges = max(CELL, max(sheet.width, sheet.height) / 1000), words.boxes[level].T
    inset = np.minimum(words.sizes[level] * 0.3, (edges[2:] - edges[:2]) * 0.4)
    limit = np.array([sheet.width, sheet.height] * 2)[:, None]
    inner = edges + np.concatenate([inset, -inset])
    inner = np.maximum(inner, 0)
    boxes = np.minimum(inner, limit) / cell
    x0, y0, x1, y1 = boxes.astype(int) + np.array([0, 0, 1, 1])[:, None]
    # Each word has a stretch in each of its rows. With the rows end to end, one sweep compares all.
    owners, width = np.repeat(np.arange(len(level)), y1 - y0), int(sheet.width / cell) + 2
    rows = np.arange(len(owners)) + (y1 - np.cumsum(y1 - y0))[owners]
    order = np.argsort(starts := rows * width + x0[owners])
    starts, ends = starts[order], (rows * width + x1[owners])[order]
    meets = starts[1:] < np.maximum.accumulate(ends)[:-1]
    is_crossed = np.zeros(len(words.sizes), np.bool_)
    if meets.any():
        both = after(False, meets) | np.append(ends[:-1] > starts[1:], False)
        is_crossed[level[owners[order][both]]] = True
    return is_crossed
