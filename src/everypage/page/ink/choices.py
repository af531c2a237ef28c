"""Tells a tick box that was filled in from a bullet or a blackout, by the boxes near it."""

from collections.abc import Callable

import cv2
import numpy as np

from everypage.layout.page.phrases import levelled
from everypage.model.pixels import Grey, edges_of
from everypage.model.records import Word
from everypage.page.ink.frame import Frame
from everypage.page.ink.patches import BLACK
from everypage.page.ink.view import View

BOXES, SOLIDS = frozenset("☐☒□❏❐❑❒"), frozenset("•█■")
SAME_EMS = 0.2  # by which two boxes' widths or places may differ
NEXT_ROW_EMS = 3.0
SQUARE = 0.87  # of the box around it; a disc fills 0.79


def with_filled_boxes_ticked(words: list[Word], is_square: Callable[[Word], bool]) -> list[Word]:
    solids = [at for at, word in enumerate(words) if word.text in SOLIDS]
    if not solids or not (boxes := [word for word in words if word.text in BOXES]):
        return words
    words, angle = list(words), boxes[0].angle
    edges = edges_of(levelled(boxes, angle))
    for at in solids:
        own = edges_of(levelled([word := words[at]], angle))
        left, top, right, bottom = ((edges - own) / word.size).T
        down, is_as_wide = np.abs(top + bottom) / 2, np.abs(right - left) < SAME_EMS
        is_in_line = (down < 2 * SAME_EMS) | ((np.abs(left) < SAME_EMS) & (down < NEXT_ROW_EMS))
        if (is_as_wide & is_in_line).any() and is_square(word):
            words[at] = word._replace(text="☒")
    return words


def is_drawn_square(view: View, frame: Frame, word: Word) -> bool:
    x0, top, x1, bottom = frame.boxes([word])[0].clip(0).astype(int).tolist()
    return is_black_square(view.lightness[top : bottom + 1, x0 : x1 + 1], view.em)


def is_black_square(pixels: Grey, em: float) -> bool:
    is_dark = (pixels < BLACK).view(np.uint8)
    width, height = cv2.boundingRect(is_dark)[2:]
    return int(is_dark.sum()) > SQUARE * width * height and abs(width - height) < SAME_EMS * em
