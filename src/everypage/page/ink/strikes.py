"""Finds the stored words that are struck or crossed out. The reader sees that in other words."""

import cv2
import numpy as np

from everypage.model.geometry import Box
from everypage.model.pixels import Flags, Floats, shares_in
from everypage.page.ink.patches import Patch
from everypage.page.ink.view import View
from everypage.page.textlayer.visibility import counts_in

MIDDLE = (0.33, 0.72)  # of a word's box, from the top: where a line goes through its letters
CROSSED = 0.8  # of its length
THICKEST = 0.6  # of that middle band; more ink is a ground or a picture
OVERSHOOT_EMS = 3.0  # a line that runs on further, through no word, is a rule that text lies on
TALL_EMS = (0.5, 2.5)  # of a cross: more than an underline, and less than a stamp or a picture
ON_WORDS = 0.5  # of its ink
FULLEST_CROSS = 0.5  # of its box; a highlight is fuller
PEN_DEPTH = 100  # grey levels; a watermark is paler


def is_crossing_out(view: View, patch: Patch, standing: Floats) -> bool:
    """Say whether it is dark strokes that lie mostly on these words, as an X does."""
    if patch.is_solid or not TALL_EMS[0] < min(patch.mask.shape) / view.em < TALL_EMS[1]:
        return False
    if patch.mask.mean() > FULLEST_CROSS:
        return False
    x0, top, x1, bottom = standing[shares_in(Box(*patch.box), standing) > ON_WORDS].T
    rows, columns = (each[:, None] for each in np.nonzero(patch.mask))
    xs, ys = columns + patch.x, rows + patch.y
    is_on = ((xs >= x0) & (xs < x1) & (ys >= top) & (ys < bottom)).any(1)
    is_dark = view.strokes[patch.area][patch.mask].max() > PEN_DEPTH
    return bool(is_on.mean() > ON_WORDS and is_dark)


def struck_among(view: View) -> Flags:
    boxes, inked = view.stored, view.inked
    heights = boxes[:, 3] - boxes[:, 1]
    bands = np.c_[
        boxes[:, 0],
        boxes[:, 1] + MIDDLE[0] * heights,
        boxes[:, 2],
        boxes[:, 1] + MIDDLE[1] * heights,
    ]
    struck = counts_in(inked, bands) >= CROSSED * (boxes[:, 2] - boxes[:, 0])
    for at in np.flatnonzero(struck).tolist():
        struck[at] = _is_crossed(view, bands[at])
    return np.asarray(struck)


def _is_crossed(view: View, band: Floats) -> bool:
    x0, top, x1, bottom = np.round(band).clip(0).astype(int).tolist()
    rows = view.inked[top:bottom]
    if x1 - x0 < 2 or not rows[:, x0:x1].size:
        return False
    is_crossed = cv2.dilate(rows.max(0, keepdims=True), np.ones((1, 3), np.uint8))[0] > 0
    if is_crossed[x0:x1].mean() < CROSSED or rows[:, x0:x1].mean() > THICKEST:
        return False
    breaks = np.r_[-1, np.flatnonzero(~is_crossed), len(is_crossed)]
    after = np.searchsorted(breaks, (x0 + x1) // 2)
    start, end = breaks[after - 1] + 1, breaks[after]
    if end - start < CROSSED * (x1 - x0):
        return False
    worded = np.flatnonzero(view.words[(top + bottom) // 2, start:end])
    overshoot = max(worded[0], end - start - worded[-1]) if len(worded) else np.inf
    return bool(overshoot < OVERSHOOT_EMS * view.em)
