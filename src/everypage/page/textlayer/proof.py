"""Proves from a page's objects that its words show, and that its other ink is plain rules.

Whatever cannot be proved is in doubt, and the rows of the page that hold it are drawn.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from everypage.model.geometry import Box
from everypage.model.pixels import Flags, Floats
from everypage.page.textlayer.lines import ONE_LINE_POINTS, PAPER, colours_at, lines_of
from everypage.page.textlayer.words import LayerWords
from everypage.sources.sheet import Painting, Sheet, TextLayer

CLEAR_CONTRAST = 48  # levels in any channel, at which even a full stop shows
SMALLEST_POINTS = 4.0  # of type that surely shows
THICKEST_RULE_POINTS, SPECK_POINTS = 2.5, 1.7
LONG_EMS, CELL_EMS = 2.6, 0.9  # longer than a tick box's side; and the side of the lowest cell
STRIKES, UNDERLINES = (0.25, 0.76), (0.76, 1.25)  # of a word's box, from its top
DARK = 140  # in its darkest channel; a darker ground with no word on it may be a blackout
COMB_CELLS = 4  # single characters on one line
MARGIN_EMS = 2.5  # drawn around what is in doubt, since ink is judged with its neighbours
MOST_OF_A_PAGE = 0.75
MOST_PAIRS = 4_000_000  # of words and rectangles


class Proof(NamedTuple):
    doubt: Box | None  # the band of the page to draw
    is_sure: Flags  # for each character, that it shows
    rules: list[Box]  # those that do not lie wholly in the band


def no_proof(sheet: Sheet, layer: TextLayer) -> Proof:
    return Proof(Box(0, 0, sheet.width, sheet.height), np.zeros(len(layer.text), np.bool_), [])


def proved(sheet: Sheet, layer: TextLayer, words: LayerWords) -> Proof:
    """`words` are made of all the layer's characters."""
    painting = None if layer.run_angles.any() or sheet.has_scan() else sheet.painting()
    if (
        not painting
        or len(painting.rectangles) * max(len(words.ink), 4 * len(painting.rectangles)) > MOST_PAIRS
    ):
        return no_proof(sheet, layer)
    em = float(np.median(words.sizes))
    across, down = lines_of(painting)
    doubts = np.concatenate(
        [
            painting.others[
                np.ptp(painting.others.reshape(-1, 2, 2), axis=1).max(1) > SPECK_POINTS
            ],
            np.tile(layer.inked_spaces, 2),
            words.ink[_doubtful_words(sheet, layer, words, painting)],
            _dark_and_empty(painting, words.ink),
            *_marks(across, down, words, em),
        ]
    )
    is_sure, doubt = np.ones(len(layer.text), np.bool_), None
    rules = np.concatenate([_boxes(across), _boxes(down)[:, [1, 0, 3, 2]]])
    rules = rules[(rules[:, 2:] - rules[:, :2]).max(1) > CELL_EMS * em]
    if len(doubts):
        top, bottom = float(doubts[:, 1].min()), float(doubts[:, 3].max())
        is_sure = (layer.boxes[:, 3] < top) | (layer.boxes[:, 1] > bottom)
        # Even numbers of points fall on whole pixels.
        top, bottom = (
            2.0 * round(y / 2) for y in (top - MARGIN_EMS * em, bottom + MARGIN_EMS * em)
        )
        doubt = Box(0, max(0, top), sheet.width, min(sheet.height, bottom))
        if not em < doubt.bottom - doubt.top < MOST_OF_A_PAGE * sheet.height:
            return no_proof(sheet, layer)
        rules = rules[(rules[:, 1] < top + 2) | (rules[:, 3] > bottom - 2)]
    return Proof(doubt, is_sure, [Box(*edges) for edges in rules.tolist()])


def _boxes(lines: Floats) -> Floats:
    return np.asarray(lines[:, [1, 0, 2, 0]] + [0, -0.5, 0, 0.5])


def _overlaps(first: Floats, second: Floats) -> Flags:
    x0, top, x1, bottom = first.T[:, :, None]
    return np.asarray(
        (x0 < second[:, 2]) & (x1 > second[:, 0]) & (top < second[:, 3]) & (bottom > second[:, 1])
    )


def _doubtful_words(sheet: Sheet, layer: TextLayer, words: LayerWords, painting: Painting) -> Flags:
    ink, runs = words.ink, layer.run_of[words.members]
    is_named = np.array([bool(name) for name in layer.font_names])  # a Type 3 font is not
    is_plain = (
        painting.is_plain_run & is_named[layer.run_fonts] & (layer.run_sizes > SMALLEST_POINTS)
    )
    heights = (layer.boxes[:, 3] - layer.boxes[:, 1]) / layer.run_sizes[layer.run_of]
    is_doubtful = words.having(~is_plain[layer.run_of] | (heights < 0.01))
    is_doubtful |= (ink[:, :2] < 0).any(1) | (ink[:, 2:] > (sheet.width, sheet.height)).any(1)
    # A word of several colours is taken by its palest and its darkest.
    darkest, palest = [
        each.reduceat(layer.run_colours[runs], words.starts[:-1])
        for each in (np.minimum, np.maximum)
    ]
    if not len(painting.rectangles):
        return np.asarray(is_doubtful | ~_stands_out(darkest, palest, np.array(PAPER)))
    for x, y in (0, 1), (2, 3):
        is_doubtful |= ~_stands_out(darkest, palest, colours_at(painting, ink[:, x], ink[:, y]))
    word, under = np.nonzero(_overlaps(ink, painting.rectangles))
    sides = painting.rectangles[under, 2:] - painting.rectangles[under, :2]
    is_later = (
        painting.turns[under]
        > np.minimum.reduceat(painting.run_turns[runs], words.starts[:-1])[word]
    )
    is_rule = (sides.min(1) < THICKEST_RULE_POINTS / 2) & (
        painting.colours[under].min(1) < PAPER - CLEAR_CONTRAST
    )
    holds = ((painting.rectangles[under] - ink[word]) * [1, 1, -1, -1] < 0).all(1)
    is_lost = ~_stands_out(darkest[word], palest[word], painting.colours[under]) & ~holds
    is_doubtful[word[(is_later | is_lost) & ~is_rule]] = True
    return is_doubtful


def _stands_out(darkest: Floats, palest: Floats, ground: Floats) -> Flags:
    return np.asarray(np.maximum(ground - palest, darkest - ground).max(1) > CLEAR_CONTRAST)


def _dark_and_empty(painting: Painting, ink: Floats) -> Floats:
    boxes = painting.rectangles
    is_solid = (boxes[:, 2:] - boxes[:, :2]).min(1) > THICKEST_RULE_POINTS
    dark = boxes[is_solid & (painting.colours.min(1) < DARK)]
    return np.asarray(dark[~_overlaps(dark, ink).any(1)])


def _marks(across: Floats, down: Floats, words: LayerWords, em: float) -> Iterator[Floats]:
    """Yield the boxes of the lines that may be strikes, dashes, tick boxes or a comb's teeth."""
    x0, top, x1, bottom = words.boxes.T
    place, start, end = across.T[:, :, None]
    depth, shared = (
        (place - top) / (bottom - top),
        (np.minimum(end, x1) - np.maximum(start, x0)).clip(0),
    )
    strikes = ((depth > STRIKES[0]) & (depth < STRIKES[1]) & (shared > 0)).any(1)
    under = (shared * ((depth > UNDERLINES[0]) & (depth < UNDERLINES[1]))).sum(1)
    lengths = across[:, 2] - across[:, 1]
    is_rule = (lengths > LONG_EMS * em) | (lengths < SPECK_POINTS) | (under > 0.7 * lengths)
    yield _boxes(across[strikes | ~is_rule])
    upright, long = _boxes(down)[:, [1, 0, 3, 2]], _boxes(across[lengths > LONG_EMS * em])
    reach = np.array([-1, -1, 1, 1]) * ONE_LINE_POINTS
    at_top, at_foot = (_overlaps(upright[:, [0, y, 2, y]] + reach, long).any(1) for y in (1, 3))
    lengths = down[:, 2] - down[:, 1]
    yield upright[(lengths > SPECK_POINTS) & (lengths < LONG_EMS * em) & ~(at_top & at_foot)]
    singles = words.boxes[np.diff(words.starts) == 1]
    walled = singles[_overlaps(singles + np.array([-em, 0, em, em / 2]), upright).any(1)]
    yield walled[(np.abs(walled[:, 1] - walled[:, 1:2]) < em / 3).sum(1) >= COMB_CELLS - 1]
