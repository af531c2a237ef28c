"""Joins the characters of a comb field, which has a small box for each."""

import math

import numpy as np

from everypage.model.geometry import around
from everypage.model.pixels import Floats
from everypage.model.records import Word
from everypage.page.ink.frame import Frame
from everypage.page.ink.view import View

WIDEST_CELL_EMS = 2.3  # a table's column of single digits has more room
UNEVEN = 0.2  # the share by which one cell's width may differ from the next
FEWEST_CELLS = 4
TOUCHING_ROWS_EMS = 1.7
TOOTH_EMS = 0.25  # the least height of the line between two cells


def with_combs_joined(view: View, frame: Frame, words: list[Word]) -> list[Word]:
    singles = [at for at, word in enumerate(words) if len(word.text) == 1 and word.text.isalnum()]
    boxes = frame.boxes([words[at] for at in singles])
    xs, ys = ((boxes[:, :2] + boxes[:, 2:]) / 2).T
    taken: set[int] = set()
    combs = []
    for first in np.argsort(xs).tolist():
        run = [first]
        while first not in taken:
            steps = np.where(np.abs(ys - ys[run[-1]]) < view.em / 3, xs - xs[run[-1]], 0)
            following = int(np.where(steps > 0, steps, np.inf).argmin())
            step = steps[following]
            pitch = xs[run[1]] - xs[first] if len(run) > 1 else step
            is_even = 0 < step < WIDEST_CELL_EMS * view.em and abs(step - pitch) < UNEVEN * pitch
            if not (is_even and _has_tooth(view, boxes[run[-1]], boxes[following])):
                break
            run.append(following)
        if len(run) >= FEWEST_CELLS and not _is_in_grid(xs, ys, run, view.em):
            taken.update(run)
            combs.append(_joined([words[singles[at]] for at in run]))
    gone = {singles[at] for at in taken}
    return [word for at, word in enumerate(words) if at not in gone] + combs


def _has_tooth(view: View, left: Floats, right: Floats) -> bool:
    top, bottom = int(max(0, left[1])), int(left[3] + view.em / 2)
    between = view.inked[top:bottom, int(max(0, left[2] + 1)) : int(max(0, right[0]))]
    return between.size > 0 and int(between.sum(0).max()) > TOOTH_EMS * view.em


def _is_in_grid(xs: Floats, ys: Floats, run: list[int], em: float) -> bool:
    """Rows of such cells that touch each other are a table."""
    is_next_row = (np.abs(ys - ys[run[0]]) > em / 3) & (
        np.abs(ys - ys[run[0]]) < TOUCHING_ROWS_EMS * em
    )
    return int((is_next_row & (xs > xs[run[0]] - em) & (xs < xs[run[-1]] + em)).sum()) >= len(run)


def _joined(cells: list[Word]) -> Word:
    box, text = around(cells), "".join(cell.text for cell in cells)
    sure = round(100 * math.prod(cell.confidence / 100 for cell in cells), 1)
    return cells[0]._replace(
        text=text, confidence=sure, x0=box.x0, top=box.top, x1=box.x1, bottom=box.bottom
    )
