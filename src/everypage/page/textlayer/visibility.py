"""Finds which of a text layer's characters a viewer really shows.

The page is drawn with and without its text; a character is visible if the pixels under it differ.
That covers white boxes, clipping, white on white, hidden layers and text beneath a scan alike.
"""

import re
from collections import defaultdict

import numpy as np

from everypage.model.geometry import Box
from everypage.model.pixels import Flags, Grey, Integers, Picture, after, counts_in
from everypage.page.textlayer.drawing import Drawing, difference
from everypage.sources.sheet import Sheet, TextLayer

UNDERSCORES = re.compile(r"(?<=[^_])_+(?=[^_])")
VISIBLE_CHANGE = 6  # grey levels
SAME_PLACE_EMS = 0.15  # equal letters nearer than this are one; an "ll" is 0.22 apart
BAND_POINTS = 8.0
NEIGHBOURS = 8  # characters before and after a hidden one
MOST_CONTESTED_RUNS = 400  # each costs a small drawing of its own


def visible_characters(
    sheet: Sheet, layer: TextLayer, drawing: Drawing, crossed: Integers
) -> tuple[Flags, Flags]:
    """Say which characters show, and which are hidden. One that only repeats another is neither.

    `crossed` are of words that lie on others.
    """
    is_sure, scale = drawing.is_sure, drawing.scale
    visible, doubted = is_sure.copy(), np.flatnonzero(~is_sure)
    for part in drawing.parts.values():
        visible[doubted] |= _changing(layer, doubted, part.text_ink, part.whole)
    # A hidden character seems to show where other text is drawn over it.
    is_contested = np.convolve(~visible, np.ones(2 * NEIGHBOURS + 1))[NEIGHBOURS:-NEIGHBOURS] > 0
    is_contested &= ~is_sure
    is_contested[crossed] = True
    if not is_contested.any():
        return visible, ~visible
    near = _on_lines_of(layer, is_contested & visible)  # a word's thin ends may seem clear
    twins, is_twin = _printed_twice(layer, near), np.zeros_like(visible)
    is_twin[[*twins, *twins.values()]] = True
    seemed = visible.copy()
    for run in np.unique(layer.run_of[is_contested & visible]).tolist()[:MOST_CONTESTED_RUNS]:
        members = np.flatnonzero((layer.run_of == run) & visible)
        if not is_twin[members].all():
            visible[members] = _changing_alone(sheet, layer, members, run, scale)
    # Each printing of a character may show too little to tell, so the rest of its word decides.
    pieces = np.cumsum(layer.after_space | after(True, np.diff(layer.run_of) != 0))
    visible |= seemed & is_twin & (np.bincount(pieces, visible) > 0)[pieces]
    for hidden in UNDERSCORES.finditer(layer.text):  # an underline of its colour hides one
        visible[slice(*hidden.span())] |= visible[[hidden.start() - 1, hidden.end()]].all()
    is_hidden = ~visible
    for one, other in twins.items():
        is_hidden[[one, other]] &= not visible[[one, other]].any()
    visible[list(_printed_twice(layer, near[visible[near]]))] = False
    return visible, is_hidden


def printed_once(layer: TextLayer, characters: Flags) -> Flags:
    """Leave out the characters that another prints again, as the next tile of a page does."""
    if not characters.any():
        return characters
    once, twins = characters.copy(), _printed_twice(layer, _on_lines_of(layer, characters))
    once[[*twins, *twins.values()]] = False
    return once


def _on_lines_of(layer: TextLayer, characters: Flags) -> Integers:
    lines = (layer.boxes[:, 3] // BAND_POINTS).astype(int)
    return np.flatnonzero(np.isin(lines, lines[characters]))


def _changing(layer: TextLayer, characters: Integers, change: Grey, picture: Picture) -> Flags:
    boxes = (layer.boxes[characters] - [picture.left, picture.top] * 2) * picture.scale
    # A letter has ink in every column of its box, so its sides, where a neighbour's ink may reach,
    # can be left out. A thin one is widened instead, since it may fall between pixels.
    is_level = np.abs(np.cos(np.radians(layer.run_angles)))[layer.run_of[characters]] > 0.7
    extents = boxes[:, 2:] - boxes[:, :2]
    inset = np.where(np.c_[is_level, ~is_level] & (extents > 3.5), 1.0, -0.6)
    changed = (change > VISIBLE_CHANGE).view(np.uint8)
    return counts_in(changed, boxes + np.c_[inset, -inset]) > 0


def _changing_alone(
    sheet: Sheet, layer: TextLayer, members: Integers, run: int, scale: float
) -> Flags:
    """Hide one run only, since its characters may have seemed visible by another's ink."""
    boxes = layer.boxes[members]
    area = (
        Box(*boxes[:, :2].min(0), *boxes[:, 2:].max(0)).grown(2).within(sheet.width, sheet.height)
    )
    with_it, without = (sheet.picture(scale, area, hiding, True) for hiding in ((), [run]))
    return _changing(layer, members, difference(with_it, without), with_it)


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
