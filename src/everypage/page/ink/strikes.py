"""Finds the stored words that are struck out. The reader sees that in other words."""

import re

import cv2
import numpy as np

from everypage.model.geometry import Box
from everypage.model.pixels import Flags, Floats, counts_in, edges_of, middles_of, touching
from everypage.model.records import Word
from everypage.page.ink.spots import Spot
from everypage.page.ink.view import View

MIDDLE = (0.33, 0.72)  # of a word's box, from the top: where a line goes through its letters
CROSSED = 0.8  # of its length
THICKEST = 0.6  # of that middle band; more ink is a ground or a picture
FLAT_EMS = 0.4  # higher than a strike, and narrower than a digit
PLAIN_FIGURE = re.compile(
    r"[ -~€£¥]*[0-9][ -~]*"
)  # with no raised sign, whose underline is as high
OVERSHOOT_EMS = 3.0  # a line that runs on further, through no word, is a rule that text lies on


def struck_among(view: View) -> Flags:
    if not len(boxes := view.stored):
        return np.zeros(0, np.bool_)
    heights = boxes[:, 3] - boxes[:, 1]
    bands = np.c_[
        boxes[:, 0],
        boxes[:, 1] + MIDDLE[0] * heights,
        boxes[:, 2],
        boxes[:, 1] + MIDDLE[1] * heights,
    ]
    struck = counts_in(view.inked, bands) >= CROSSED * (boxes[:, 2] - boxes[:, 0])
    for at in np.flatnonzero(struck).tolist():
        struck[at] = _is_crossed(view, bands[at])
    return np.asarray(struck)


def through_part_of_a_figure(spots: list[Spot], words: list[Word], em: float) -> list[Box]:
    """Return the short level strokes that cancel only some digits of a stored figure."""
    flat = [b for b in (s.box for s in spots) if b.bottom - b.top < FLAT_EMS * em < b.x1 - b.x0]
    figures = [w for w in words if w.source == "native" and not w.struck] if flat else []
    bands = edges_of(word for word in figures if PLAIN_FIGURE.fullmatch(word.text))
    bands[:, 1::2] = bands[:, 1:2] + np.outer(bands[:, 3] - bands[:, 1], MIDDLE)
    is_through = touching(middles_of(edges_of(flat)), bands).any(1)
    return [
        flat[at]
        for at in np.flatnonzero(is_through)
        if flat[at].x1 - flat[at].x0 < OVERSHOOT_EMS * em
    ]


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
