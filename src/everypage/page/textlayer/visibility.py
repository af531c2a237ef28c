"""Finds which of a text layer's characters a viewer really shows.

The page is drawn with and without its text; a character is visible if the pixels under it differ.
That covers white boxes, clipping, white on white, hidden layers and text beneath a scan alike.
"""

import re
from collections import defaultdict
from typing import NamedTuple

import cv2
import numpy as np

from everypage.model.geometry import Box
from everypage.model.pixels import Flags, Grey, Integers, Picture, after, by_pixel, counts_in
from everypage.page.textlayer.words import LayerWords, grouped
from everypage.sources.sheet import Sheet, TextLayer

UNDERSCORES = re.compile(r"(?<=[^_])_+(?=[^_])")
VISIBLE_CHANGE = 6  # grey levels
SAME_PLACE_EMS = 0.15  # equal letters nearer than this are one; an "ll" is 0.22 apart
BAND_POINTS = 8.0
CELL = 2.0  # points; the grid on which words are checked for lying on each other
MOST_CONTESTED_RUNS = 400  # each costs a small drawing of its own


class Shown(NamedTuple):
    whole: Picture
    backdrop: Picture  # the same without the text layer
    text_ink: Grey  # the difference


def backdrop_of(sheet: Sheet, layer: TextLayer, scale: float, area: Box) -> Picture:
    return sheet.picture(scale, area, range(len(layer.run_sizes)), colour=sheet.has_drawing())


def shown(sheet: Sheet, area: Box, backdrop: Picture) -> Shown:
    whole = sheet.picture(backdrop.scale, area, colour=sheet.has_drawing())
    return Shown(whole, backdrop, _difference(whole, backdrop))


def _difference(first: Picture, second: Picture) -> Grey:
    return by_pixel(cv2.max, np.asarray(cv2.absdiff(first.pixels, second.pixels)))


def visible_words(
    sheet: Sheet,
    layer: TextLayer,
    words: LayerWords,
    is_sure: Flags,
    parts: list[Shown],
    scale: float,
) -> LayerWords | None:
    """`words` hold all the characters, and `parts` show at least those that are not sure."""
    visible, doubted = is_sure.copy(), np.flatnonzero(~is_sure)
    for part in parts:
        visible[doubted] |= _changing(layer, doubted, part.text_ink, part.whole)
    if not visible.all():
        for hidden in UNDERSCORES.finditer(layer.text):  # an underline of its colour hides one
            visible[slice(*hidden.span())] |= visible[[hidden.start() - 1, hidden.end()]].all()
    if not visible.any():
        return None
    words = words if visible.all() else grouped(layer, np.flatnonzero(visible))
    if not len(crowded := _lying_on_others(words, sheet)):
        return words
    characters = np.concatenate([words.characters(at) for at in crowded])
    lines = (layer.boxes[:, 3] // BAND_POINTS).astype(int)  # a word's thin ends may seem clear
    is_near = np.isin(lines, lines[characters])
    twins = _printed_twice(layer, np.flatnonzero(visible & is_near))
    for run in np.unique(layer.run_of[characters]).tolist()[:MOST_CONTESTED_RUNS]:
        members = np.flatnonzero((layer.run_of == run) & visible)
        # A character that is printed twice shows with either copy hidden, so its run decides.
        if not (is_twin := np.isin(members, [*twins, *twins.values()])).all():
            shows = _changing_alone(sheet, layer, members, run, scale)
            visible[members] = np.where(is_twin, shows[~is_twin].any(), shows)
    if twins:
        visible[list(_printed_twice(layer, np.flatnonzero(visible & is_near)))] = False
    if not visible.any():
        return None
    words = grouped(layer, np.flatnonzero(visible))
    for at in _lying_on_others(words, sheet).tolist():  # a blank that has been typed over
        if not words.words[at].text.strip("_"):
            words.words[at] = words.words[at]._replace(text="")
    return words


def _changing(layer: TextLayer, characters: Integers, change: Grey, picture: Picture) -> Flags:
    boxes = (layer.boxes[characters] - [picture.left, picture.top] * 2) * picture.scale
    # A letter has ink in every column of its box, so its sides, where a neighbour's ink may reach,
    # can be left out. A thin one is widened instead, since it may fall between pixels.
    is_level = np.abs(np.cos(np.radians(layer.run_angles)))[layer.run_of[characters]] > 0.7
    extents = boxes[:, 2:] - boxes[:, :2]
    inset = np.where(np.c_[is_level, ~is_level] & (extents > 3.5), 1.0, -0.6)
    changed = (change > VISIBLE_CHANGE).view(np.uint8)
    return counts_in(changed, boxes + np.c_[inset, -inset]) > 0


def _lying_on_others(words: LayerWords, sheet: Sheet) -> Integers:
    """Return the level words whose middle band another word's crosses."""
    level = np.flatnonzero(np.abs((words.angles + 45) % 90 - 45) < 2)
    cell, edges = max(CELL, max(sheet.width, sheet.height) / 1000), words.boxes[level].T
    inset = np.minimum(words.sizes[level] * 0.3, (edges[2:] - edges[:2]) * 0.4)
    limit = np.array([sheet.width, sheet.height] * 2)[:, None]
    boxes = np.minimum(np.maximum(edges + np.concatenate([inset, -inset]), 0), limit) / cell
    x0, y0, x1, y1 = boxes.astype(int) + np.array([0, 0, 1, 1])[:, None]
    # Each word has a stretch in each of its rows. With the rows end to end, one sweep compares all.
    owners, width = np.repeat(np.arange(len(level)), y1 - y0), int(sheet.width / cell) + 2
    rows = np.arange(len(owners)) + (y1 - np.cumsum(y1 - y0))[owners]
    order = np.argsort(starts := rows * width + x0[owners])
    starts, ends = starts[order], (rows * width + x1[owners])[order]
    meets = starts[1:] < np.maximum.accumulate(ends)[:-1]
    if not meets.any():
        return level[:0]
    is_crossed = after(False, meets) | np.append(ends[:-1] > starts[1:], False)
    return np.asarray(level[np.unique(owners[order][is_crossed])])


def _changing_alone(
    sheet: Sheet, layer: TextLayer, members: Integers, run: int, scale: float
) -> Flags:
    """Hide one run only, since its characters may have seemed visible by another's ink."""
    boxes = layer.boxes[members]
    area = (
        Box(*boxes[:, :2].min(0), *boxes[:, 2:].max(0)).grown(2).within(sheet.width, sheet.height)
    )
    with_it, without = (sheet.picture(scale, area, hiding, True) for hiding in ((), [run]))
    return _changing(layer, members, _difference(with_it, without), with_it)


def _printed_twice(layer: TextLayer, characters: Integers) -> dict[int, int]:
    """Map each character that only prints another again to that one.

    Makeshift bold and shadows do so, and printer drivers that draw a line in clipped bands. The
    fuller run is kept, since a band holds only the letters that reach into it.
    """
    runs = layer.run_of[characters]
    order = characters[np.lexsort((characters, -np.bincount(layer.run_of)[runs]))]
    seen: dict[tuple[str, int], list[tuple[int, Box]]] = defaultdict(list)
    twins = {}
    for at, edges in zip(order.tolist(), layer.boxes[order].tolist(), strict=True):
        box, near = Box(*edges), SAME_PLACE_EMS * layer.run_sizes[layer.run_of[at]]
        letter, band = layer.text[at], int(box.top // BAND_POINTS)
        earlier = (each for step in (-1, 0, 1) for each in seen[letter, band + step])
        for other, there in earlier:
            is_there = abs(there.x0 - box.x0) < near and abs(there.top - box.top) < near
            is_one_glyph = abs(other - at) == 1 and layer.run_of[other] == layer.run_of[at]
            if is_there and not is_one_glyph:  # as "ff" is
                twins[at] = other
                break
        else:
            seen[letter, band].append((at, box))
    return twins
