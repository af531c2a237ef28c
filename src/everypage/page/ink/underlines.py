"""Finds gaps in underlined addresses. The line there may hide an underscore, or a space."""

import re
from collections.abc import Iterator

import numpy as np

from everypage.model.geometry import Box
from everypage.model.records import Word
from everypage.page.ink.frame import Frame
from everypage.page.ink.view import View

ADDRESS = re.compile(r"\w@\w|://|www\.")
WIDEST_GAP_EMS = 0.9
INTO_WORDS_EMS = 0.8  # that the line runs on under both neighbours
LINE_DEPTH = (0.75, 1.2)  # of a word's box, from its top


def hidden_underscores(view: View, frame: Frame, words: list[Word]) -> Iterator[Box]:
    boxes = view.recognised
    for x0, top, x1, bottom in boxes[[bool(ADDRESS.search(word.text)) for word in words]].tolist():
        em = bottom - top
        gaps = np.maximum(boxes[:, 0] - x1, x0 - boxes[:, 2]) / em
        is_beside = (np.abs(boxes[:, 1] - top) < em / 2) & (gaps > -0.2) & (gaps < WIDEST_GAP_EMS)
        rows = view.inked[slice(*(max(0, round(top + depth * em)) for depth in LINE_DEPTH))]
        for left, _, right, _ in boxes[is_beside].tolist():
            start, end = min(right, x1) - INTO_WORDS_EMS * em, max(left, x0) + INTO_WORDS_EMS * em
            under = rows[:, max(0, round(start)) : round(end)]
            if under.size and under.any(0).all():
                yield frame.on_page(start, top, end, bottom)
