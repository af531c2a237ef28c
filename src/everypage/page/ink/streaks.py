"""Finds a blank streak down a scan, which takes letters from every line and leaves no ink.

Columns' gaps line up too. What tells a streak is that pieces of words stand on both its sides.
"""

from collections.abc import Iterator

import numpy as np

from everypage.model.geometry import Box
from everypage.model.pixels import Floats
from everypage.model.records import Word
from everypage.ocr.engines.builtin.vocabulary import is_english
from everypage.page.ink.frame import Frame
from everypage.page.ink.view import View

FEWEST_LINES, BROKEN_SHARE = 3, 0.35  # of the lines that it crosses
ALIGNED_EMS, WIDEST_EMS = 0.6, 6.0
MOST_PIECES = 0.25  # of a page's words; more is another language, whose pieces cannot be told


def streaks_of(view: View, frame: Frame, words: list[Word]) -> Iterator[Box]:
    lower = [at for at, word in enumerate(words) if word.text.islower() and word.text.isalpha()]
    pieces = np.array([at for at in lower if not is_english(words[at].text)])
    if not FEWEST_LINES <= len(pieces) < MOST_PIECES * len(lower):
        return
    boxes, near = frame.boxes(words), ALIGNED_EMS * view.em
    for x in sorted(set(np.round(boxes[pieces, 0] / near * 2) * near / 2)):
        starting = np.flatnonzero(np.abs(boxes[:, 0] - x) < near)
        if len(np.intersect1d(starting, pieces)) < FEWEST_LINES:
            continue
        ending = [_word_before(boxes, at, view.em) for at in starting.tolist()]
        cut = [
            (before, after)
            for before, after in zip(ending, starting.tolist(), strict=True)
            if before is not None and after in pieces and words[before].text[-1].isalnum()
        ]
        both = [
            (before, after)
            for before, after in cut
            if before in pieces or len(words[before].text) < 4
        ]
        if len(cut) >= max(FEWEST_LINES, BROKEN_SHARE * len(starting)) and both:
            lefts, rights = (boxes[list(side)] for side in zip(*cut, strict=True))
            top, bottom = float(rights[:, 1].min()), float(rights[:, 3].max())
            ends = lefts[:, 2].tolist()
            channel = view.inked[
                int(max(0, top)) : int(bottom), int(max(0, max(ends))) : int(x + near)
            ]
            if channel.size and not channel.any(0).all():
                yield frame.on_page(min(ends), top, x + near, bottom)
                return


def _word_before(boxes: Floats, at: int, em: float) -> int | None:
    is_level = np.abs(boxes[:, 1] - boxes[at, 1]) < em / 2
    gaps = np.where(is_level & (boxes[:, 0] < boxes[at, 0]), boxes[at, 0] - boxes[:, 2], np.inf)
    return int(gaps.argmin()) if gaps.min() < WIDEST_EMS * em else None
