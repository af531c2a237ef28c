"""Proves from a page's objects that its words show, and that its other ink is plain rules.

Whatever cannot be proved is in doubt, and the areas of the page that hold it are drawn.
"""

from typing import NamedTuple

import numpy as np

from everypage.model.geometry import Box, around, overlap
from everypage.model.pixels import Flags, Floats
from everypage.page.textlayer.cover import cut_through, surely_shown
from everypage.page.textlayer.doubts import doubtful_ink, without_specks
from everypage.page.textlayer.lines import level_boxes, lines_of, upright_boxes
from everypage.page.textlayer.words import LayerWords
from everypage.sources.sheet import Sheet, TextLayer

CELL_EMS = 0.9  # the side of the lowest cell
MARGINS_EMS = (4.0, 2.6)  # across and down around a doubt: as far as the sorter looks
GRID_POINTS = 16 / 3  # eight pixels, so that an area halves as it would within the whole page
AREA_COST = 0.12  # of a page; looking at one more area takes as long as looking at so much
MOST_DOUBTS = 300  # with more, the whole page is sooner drawn
MOST_PAIRS = 4_000_000  # of words and rectangles


class Proof(NamedTuple):
    areas: list[Box]  # to draw
    doubts: Floats  # the boxes within them that anything turns on
    is_sure: Flags  # for each character, that it shows
    is_on_drawing: Flags  # and that it does if it stands out from what is drawn under it
    is_cut: Flags  # and that it is known to show only in part
    unknown_text: Floats  # where text is drawn that is no character of the layer's
    rules: list[Box]  # those that do not lie wholly in an area


def no_proof(sheet: Sheet, layer: TextLayer) -> Proof:
    page, none = Box(0, 0, sheet.width, sheet.height), np.zeros(len(layer.text), np.bool_)
    return Proof([page], np.array([page]), none, none, none, np.array([page]), [])


def proved(sheet: Sheet, layer: TextLayer, words: LayerWords) -> Proof:
    """`words` are made of all the layer's characters."""
    if not (painting := None if layer.run_angles.any() else sheet.painting()):
        return no_proof(sheet, layer)
    things = len(painting.rectangles) + len(painting.others)
    if things * max(len(words.ink), len(layer.run_sizes), 4 * things) > MOST_PAIRS:
        return no_proof(sheet, layer)
    painting, em = without_specks(painting), words.em
    (is_sure, is_on_drawing), is_cut = surely_shown(layer, painting), cut_through(layer, painting)
    unknown = np.concatenate([painting.loose_text, np.tile(layer.inked_spaces, 2)])
    page = Box(0, 0, sheet.width, sheet.height)
    if sheet.has_scan():
        return Proof([page], np.array([page]), is_sure, is_on_drawing, is_cut, unknown, [])
    across, down = lines_of(painting)
    unsure = words.ink[words.having(~is_sure & ~is_on_drawing)]
    ink = doubtful_ink(painting, across, down, words, em)
    doubts = np.concatenate([ink, unsure, unknown])
    areas = _areas(doubts, page, em)
    rules = np.concatenate([level_boxes(across), upright_boxes(down)])
    rules = rules[(rules[:, 2:] - rules[:, :2]).max(1) > CELL_EMS * em]
    for area in areas:
        rules = rules[((rules - area.grown(-2)) * [1, 1, -1, -1] < 0).any(1)]
    return Proof(
        areas, doubts, is_sure, is_on_drawing, is_cut, unknown, list(map(Box._make, rules.tolist()))
    )


def _areas(doubts: Floats, page: Box, em: float) -> list[Box]:
    """Gather doubts into areas that do not overlap, and are worth looking at apart."""
    if len(doubts) > MOST_DOUBTS:
        return [page]
    across, down = (ems * em for ems in MARGINS_EMS)
    steps = (doubts + np.array([-across, -down, across, down])) // GRID_POINTS + [0, 0, 1, 1]
    grown = (steps * GRID_POINTS).tolist()
    areas: list[Box] = []
    for box in (Box(*edges).within(page.x1, page.bottom) for edges in sorted(grown)):
        if min(box.x1 - box.x0, box.bottom - box.top) < 2:
            continue
        while near := [each for each in areas if _is_worth_joining(box, each, page)]:
            areas, box = [each for each in areas if each not in near], around([box, *near])
        areas.append(box)
    return sorted(areas, key=lambda area: area.top)


def _is_worth_joining(first: Box, second: Box, page: Box) -> bool:
    between = around([first, second]).area - first.area - second.area
    return between < AREA_COST * page.area or overlap(first, second) > 0
