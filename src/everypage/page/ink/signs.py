"""Turns marks into signs in the text: tick boxes, bullets, dashes and blackouts."""

import numpy as np

from everypage.model.geometry import overlap
from everypage.model.pixels import Floats, areas_of, shares_in
from everypage.model.records import Word, WordSource
from everypage.page.ink.frame import Frame
from everypage.page.ink.plain_shapes import GROUND_SHARE
from everypage.page.ink.spots import Spot
from everypage.page.ink.view import View

SIGNS = {"box": "☐", "ticked": "☒", "bullet": "•", "dash": "-", "blackout": "█"}
BULLET_REACH_EMS = 3.5  # to its item's first word
LEVEL_EMS = 0.45  # between its middle and a word's, on one line
SAME_BOX_EMS = 0.6
TOUCHING_EMS = 0.2
BAR_SHAPE, BAR_FULLNESS = 1.4, 0.85  # times as wide as tall; and of its box. An icon is neither.
EVEN_LEVELS = 4  # of grey within a bar; blurred words, and words on a band, vary more
COVERING = 0.35  # of a bar, over hidden words; a picture that hides a caption is far larger


def signs_of(
    view: View, frame: Frame, spots: list[Spot], words: list[Word], source: WordSource
) -> list[Word]:
    """`source` is that of the page's text, since a typed page stays typed for its drawn bullets."""
    boxes, signs = frame.boxes(words), list[Word]()
    for spot in sorted(spots, key=lambda each: -each.patch.mask.size):
        if spot.kind not in SIGNS or any(overlap(spot.box, sign) > 0.5 for sign in signs[-50:]):
            continue
        x0, top, x1, bottom = spot.patch.box
        middle, height = (top + bottom) / 2, view.em
        level = np.flatnonzero(
            np.abs(boxes[:, 1] + boxes[:, 3] - 2 * middle) < 2 * LEVEL_EMS * view.em
        )
        gaps = np.maximum(boxes[level, 0] - x1, x0 - boxes[level, 2]) / view.em
        if len(level):  # it takes its line's height, so that it joins that line
            nearest = level[gaps.argmin()]
            middle, height = float(boxes[nearest, 1::2].mean()), float(np.ptp(boxes[nearest, 1::2]))
        if len(level) and gaps.min() < SAME_BOX_EMS and _is_sliver_of_box(words[nearest]):
            continue
        if spot.kind == "bullet" and not _leads(boxes[level], x0, x1, view.em):
            continue
        if spot.kind == "dash" and (
            not len(level)
            or _is_spur(view, spot)
            or (gaps.min() < TOUCHING_EMS and words[nearest].struck)
        ):
            continue
        box = frame.on_page(x0, middle - height / 2, x1, middle + height / 2)
        size, sure = round(float(height) / frame.scale, 2), round(100 * spot.chance, 1)
        signs.append(
            Word(
                SIGNS[spot.kind],
                *box,
                100.0 if source == "native" else sure,
                source,
                size,
                frame.angle,
            )
        )
    return signs


def with_covers_as_blackouts(view: View, spots: list[Spot], covered: Floats) -> list[Spot]:
    """An even bar of any colour is a blackout if it just covers the boxes of stored words."""

    def is_cover(spot: Spot) -> bool:
        height, width = spot.patch.mask.shape
        if not (spot.patch.is_solid and width > BAR_SHAPE * height):
            return False
        hidden = (shares_in(spot.box, covered) * areas_of(covered)).sum()
        is_bare = view.words[spot.patch.area].mean() < GROUND_SHARE
        middle = view.lightness[spot.patch.area][
            height // 4 : -height // 4, width // 8 : -width // 8
        ]
        is_plain = spot.patch.mask.mean() > BAR_FULLNESS and np.ptp(middle) < EVEN_LEVELS
        return bool(hidden > COVERING * spot.box.area and is_bare and is_plain)

    if not len(covered):
        return spots
    return [
        s._replace(kind="blackout", chance=1.0, writing=0.0) if is_cover(s) else s for s in spots
    ]


def _is_sliver_of_box(word: Word) -> bool:
    """The reader has named this box already, and placed it on one of its sides."""
    return word.text in "☐☒" and word.length < word.size / 2


def _leads(level: Floats, x0: float, x1: float, em: float) -> bool:
    return bool(((level[:, 0] > x0) & (level[:, 0] < x1 + BULLET_REACH_EMS * em)).any())


def _is_spur(view: View, spot: Spot) -> bool:
    """A stroke that grows out of a long line is part of it, as the tick on an axis is."""
    x0, top, x1, bottom = spot.patch.box
    return bool(view.lines[top:bottom, max(0, x0 - 1) : x1 + 1].any())
