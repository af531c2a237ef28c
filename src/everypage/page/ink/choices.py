"""Tells a tick box that was filled in from a bullet or a blackout, by the empty boxes near it."""

import cv2
import numpy as np

from everypage.model.records import Word
from everypage.page.ink.frame import Frame
from everypage.page.ink.patches import BLACK
from everypage.page.ink.view import View

SAME_EMS = 0.2  # by which two boxes' widths or places may differ
NEXT_ROW_EMS = 3.0
SQUARE = 0.87  # of the box around it; a disc fills 0.79


def with_filled_boxes_ticked(
    view: View, frame: Frame, words: list[Word], stored: list[Word]
) -> list[Word]:
    """A `stored` word stays as the file has it."""
    filled = [at for at, word in enumerate(words) if word.text in ("•", "█")]
    if not filled or not (empty := [word for word in words if word.text == "☐"]):
        return words
    boxes, words = frame.boxes(empty), list(words)
    for at, box in zip(filled, frame.boxes([words[at] for at in filled]), strict=True):
        left, top, right, bottom = ((boxes - box) / view.em).T
        down, is_as_wide = np.abs(top + bottom) / 2, np.abs(right - left) < SAME_EMS
        is_in_line = (down < 2 * SAME_EMS) | ((np.abs(left) < SAME_EMS) & (down < NEXT_ROW_EMS))
        is_among = (is_as_wide & is_in_line).any() and words[at] not in stored
        if is_among and _is_square(view, *box.clip(0).astype(int).tolist()):
            words[at] = words[at]._replace(text="☒")
    return words


def _is_square(view: View, x0: int, top: int, x1: int, bottom: int) -> bool:
    is_dark = (view.lightness[top : bottom + 1, x0 : x1 + 1] < BLACK).view(np.uint8)
    width, height = cv2.boundingRect(is_dark)[2:]
    return abs(width - height) < SAME_EMS * view.em and bool(
        is_dark.sum() > SQUARE * width * height
    )
