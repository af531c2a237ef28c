"""Says which characters surely show: those that are uncovered and stand out from their ground."""

import numpy as np

from everypage.model.pixels import (
    Flags,
    Floats,
    Integers,
    Picture,
    areas_of,
    middles_of,
    shares_between,
    touching,
)
from everypage.page.textlayer.lines import PAPER
from everypage.sources.sheet import Painting, TextLayer

CLEAR_CONTRAST = 48  # levels in any channel, at which even a full stop shows
SMALLEST_POINTS = 4.0  # of type that surely shows
FLATTEST_EMS = 0.01  # a glyph with less height has no outline
SHOWN_SHARE = 0.6  # of a character's box; a table's next row often takes a descender's tip
CUT_SHARE = 0.25  # of a character's width; with more clipped away, its word may go on unseen
CHARACTERS_AT_ONCE = 2000  # which bounds the memory on a crowded page


def surely_shown(layer: TextLayer, painting: Painting) -> tuple[Flags, Flags]:
    """Say which characters are sure, and which are so if they stand out from a drawing."""
    boxes, runs = layer.boxes, layer.run_of
    is_named = np.array([bool(name) for name in layer.font_names])  # a Type 3 font is not
    is_plain = painting.is_plain_run & is_named[layer.run_fonts]
    is_plain &= layer.run_sizes > SMALLEST_POINTS
    is_bare = is_plain[runs] & (boxes[:, 3] - boxes[:, 1] > FLATTEST_EMS * layer.run_sizes[runs])
    is_on_drawing, is_clear = np.zeros(len(runs), np.bool_), np.ones(len(runs), np.bool_)
    # Most runs meet nothing that could hide them, so only the others' characters are looked at.
    near = touching(layer.run_boxes, painting.rectangles)
    run, under = np.nonzero(near)
    is_later = painting.turns[under] > painting.run_turns[run]
    is_suspect = ~_stands_out(layer.run_colours, PAPER)
    is_suspect[run[is_later | ~_stands_out(layer.run_colours[run], painting.colours[under])]] = True
    is_suspect |= touching(layer.run_boxes, painting.others).any(1)
    is_suspect |= ((layer.run_boxes - painting.run_windows) * [1, 1, -1, -1] < 0).any(1)
    suspects = np.flatnonzero(is_suspect[runs] & is_bare)
    for first in range(0, len(suspects), CHARACTERS_AT_ONCE):
        some = suspects[first : first + CHARACTERS_AT_ONCE]
        met = np.flatnonzero(near[np.unique(runs[some])].any(0))
        is_bare[some], is_clear[some], is_on_drawing[some] = _looked_at(layer, painting, some, met)
    return is_bare & is_clear & ~is_on_drawing, is_bare & is_on_drawing


def cut_through(layer: TextLayer, painting: Painting) -> Flags:
    """Say which characters a clip's side cuts. Browsers store nothing of what lies beyond it."""
    (x0, x1), windows = layer.boxes[:, ::2].T, painting.run_windows[layer.run_of]
    kept = np.minimum(x1, windows[:, 2]) - np.maximum(x0, windows[:, 0])
    is_cut = (kept > 0) & (kept < (1 - CUT_SHARE) * (x1 - x0))
    is_cut[is_cut] = ~touching(layer.boxes[is_cut], painting.loose_text).any(1)  # printed again
    return np.asarray(is_cut)


def standing_out(layer: TextLayer, characters: Integers, backdrop: Picture) -> Integers:
    """Return those of the characters whose middles are on this picture, and differ from it."""
    middles = middles_of(layer.boxes[characters])[:, :2] - [backdrop.left, backdrop.top]
    middles *= backdrop.scale
    is_on = ((middles >= 0) & (middles < backdrop.pixels.shape[1::-1])).all(1)
    columns, rows = middles[is_on].astype(int).T
    characters, ground = characters[is_on], np.atleast_3d(backdrop.pixels)[rows, columns]
    return characters[_stands_out(layer.run_colours[layer.run_of[characters]], ground)]


def _looked_at(
    layer: TextLayer, painting: Painting, characters: Integers, met: Integers
) -> tuple[Flags, Flags, Flags]:
    """Say which are uncovered, stand out from the rectangles `met`, and lie on something else."""
    boxes, runs = layer.boxes[characters], layer.run_of[characters]
    turns, windows = painting.run_turns[runs, None], painting.run_windows[runs]
    sides = (boxes[:, 2:] - boxes[:, :2]).clip(1e-3)
    starts = np.maximum(boxes[:, :2], windows[:, :2])
    ends = np.minimum(boxes[:, 2:], windows[:, 2:])
    kept = ends - starts
    shown = (kept.clip(0) / sides).prod(1)
    rectangles, is_later = painting.rectangles[met], painting.turns[met] > turns
    ratios: Floats = areas_of(rectangles) / sides.prod(1)[:, None]
    smaller = np.minimum(1, ratios)
    shown -= (shares_between(boxes, rectangles) * smaller * is_later).sum(1)
    holds = touching(middles_of(boxes), rectangles) & ~is_later
    uppermost = (holds * np.arange(1, len(met) + 1)).max(1, initial=0)
    ground = np.vstack([[PAPER] * 3, painting.colours[met]])[uppermost]
    others = touching(boxes, painting.others)
    is_bare = (shown > SHOWN_SHARE) & ~(others & (painting.other_turns > turns)).any(1)
    return is_bare, _stands_out(layer.run_colours[runs], ground), np.asarray(others.any(1))


def _stands_out(colours: Integers, ground: Floats | Integers | float) -> Flags:
    return np.asarray(np.abs(colours - ground).max(1) > CLEAR_CONTRAST)
