"""Finds underscores that were read as spaces, and gaps where an underline may hide one."""

import re
from collections.abc import Iterator

import numpy as np

from everypage.model.geometry import Box, around
from everypage.model.pixels import Floats
from everypage.model.records import Word
from everypage.page.ink.frame import Frame
from everypage.page.ink.spots import Spot
from everypage.page.ink.view import View

ADDRESS = re.compile(r"\w@\w|://|www\.")
WIDEST_GAP_EMS = 0.9
INTO_WORDS_EMS = 0.8  # that the line runs on under both neighbours
LINE_DEPTH = (0.75, 1.2)  # of a word's box, from its top
UNDERSCORE_EMS = 0.3  # long at least; a full stop is shorter
AGAINST_EMS = 0.25  # from its neighbours; less than a space


def hidden_underscores(view: View, frame: Frame, words: list[Word]) -> Iterator[Box]:
    boxes = view.recognised
    for x0, top, x1, bottom in boxes[[bool(ADDRESS.search(word.text)) for word in words]].tolist():
        em = bottom - top
        gaps = np.maximum(boxes[:, 0] - x1, x0 - boxes[:, 2]) / em
        is_beside = (np.abs(boxes[:, 1] - top) < em / 2) & (gaps > -0.2) & (gaps < WIDEST_GAP_EMS)
        for left, _, right, _ in boxes[is_beside].tolist():
            start, end = min(right, x1) - INTO_WORDS_EMS * em, max(left, x0) + INTO_WORDS_EMS * em
            if _is_underlined(view, start, top, end, bottom):
                yield frame.on_page(start, top, end, bottom)


def with_underscores(
    view: View, frame: Frame, spots: list[Spot], words: list[Word]
) -> tuple[list[Spot], list[Word]]:
    """Join two words where a stroke on the baseline fills the gap, and drop that stroke's spot."""
    words = _with_loose_ends_joined(words)
    left_over, boxes = list[Spot](), frame.boxes(words)
    for spot in spots:
        pair = _joined_by(view, spot, boxes) if spot.kind in ("rule", "dash") else None
        if not pair or not (words[pair[0]].text[-1] + words[pair[1]].text[0]).isalnum():
            left_over.append(spot)
            continue
        words[pair[0]] = _joined(words[pair[0]], "_", words[pair[1]])
        del words[pair[1]]
        boxes = frame.boxes(words)
    return left_over, words


def _joined(first: Word, between: str, second: Word) -> Word:
    return first._replace(
        text=first.text + between + second.text,
        confidence=min(first.confidence, second.confidence),
        **around([first, second])._asdict(),
    )


def _with_loose_ends_joined(words: list[Word]) -> list[Word]:
    """A line may be found in two parts, one of which has the underscore that joins them."""
    words, loose = list(words), re.compile(r"[^\W_](_ | _)[^\W_]")
    for word in [w for w in words if w.text != w.text.strip("_")]:
        pairs = (pair for other in words for pair in ((other, word), (word, other)))
        for first, second in pairs if word in words else ():
            gaps = second.x0 - first.x1, first.bottom - second.bottom
            is_against = max(map(abs, gaps)) < AGAINST_EMS * word.size
            if is_against and loose.search(f"{first.text[-2:]} {second.text[:2]}"):
                words[words.index(first)] = _joined(first, "", second)
                words.remove(second)
                break
    return words


def _joined_by(view: View, spot: Spot, boxes: Floats) -> tuple[int, int] | None:
    x0, top, x1, bottom = spot.patch.box
    ems = (boxes[:, 3] - boxes[:, 1]).clip(1)
    depth, length = ((top + bottom) / 2 - boxes[:, 1]) / ems, (x1 - x0) / ems
    fits = (depth > LINE_DEPTH[0]) & (depth < LINE_DEPTH[1])
    fits &= (length > UNDERSCORE_EMS) & (length < WIDEST_GAP_EMS)
    before = np.flatnonzero(fits & (np.abs(x0 - boxes[:, 2]) < AGAINST_EMS * ems))
    after = np.flatnonzero(fits & (np.abs(boxes[:, 0] - x1) < AGAINST_EMS * ems))
    if not len(before) == len(after) == 1:
        return None
    _, top, _, bottom = boxes[before[0]].tolist()
    reach = INTO_WORDS_EMS * (bottom - top)
    if _is_underlined(view, x0 - reach, top, x1, bottom):
        return None
    if _is_underlined(view, x0, top, x1 + reach, bottom):
        return None
    return int(before[0]), int(after[0])


def _is_underlined(view: View, x0: float, top: float, x1: float, bottom: float) -> bool:
    rows = slice(*(max(0, round(top + depth * (bottom - top))) for depth in LINE_DEPTH))
    under = view.inked[rows, max(0, round(x0)) : round(x1)]
    return bool(under.size and under.any(0).all())
