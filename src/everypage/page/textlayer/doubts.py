"""Says which of a page's ink may be more than plain rules, from its objects alone."""

from collections.abc import Iterator

import numpy as np

from everypage.model.pixels import Floats, middles_of, touching
from everypage.page.textlayer.lines import ONE_LINE_POINTS, level_boxes, upright_boxes
from everypage.page.textlayer.words import LayerWords
from everypage.sources.sheet import Painting

THICKEST_RULE_POINTS, SPECK_POINTS = 2.5, 1.7
LONG_EMS = 2.6  # longer than a tick box's side
STRIKES, UNDERLINES = (0.25, 0.76), (0.76, 1.25)  # of a word's box, from its top
DARK = 140  # in its darkest channel; a darker ground with no word on it may be a blackout
COMB_CELLS = 4  # single characters on one line


def without_specks(painting: Painting) -> Painting:
    shows = (painting.others[:, 2:] - painting.others[:, :2]).max(1) > SPECK_POINTS
    return painting._replace(others=painting.others[shows], other_turns=painting.other_turns[shows])


def doubtful_ink(
    painting: Painting, across: Floats, down: Floats, words: LayerWords, em: float
) -> Floats:
    """`across` and `down` are the lines that the painting's rectangles show."""
    if not len(painting.rectangles):
        return painting.others
    dark = _dark_and_empty(painting, words.ink)
    return np.concatenate([painting.others, dark, *_marks(across, down, words, em)])


def _dark_and_empty(painting: Painting, ink: Floats) -> Floats:
    boxes = painting.rectangles
    is_solid = (boxes[:, 2:] - boxes[:, :2]).min(1) > THICKEST_RULE_POINTS
    dark = boxes[is_solid & (painting.colours.min(1) < DARK)]
    return np.asarray(dark[~touching(dark, middles_of(ink)).any(1)])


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
    yield level_boxes(across[strikes | ~is_rule])
    upright, long = upright_boxes(down), level_boxes(across[lengths > LONG_EMS * em])
    reach = np.array([-1, -1, 1, 1]) * ONE_LINE_POINTS
    at_top, at_foot = (touching(upright[:, [0, y, 2, y]] + reach, long).any(1) for y in (1, 3))
    lengths = down[:, 2] - down[:, 1]
    yield upright[(lengths > SPECK_POINTS) & (lengths < LONG_EMS * em) & ~(at_top & at_foot)]
    singles = words.boxes[np.diff(words.starts) == 1]
    walled = singles[touching(singles + np.array([-em, 0, em, em / 2]), upright).any(1)]
    yield walled[(np.abs(walled[:, 1] - walled[:, 1:2]) < em / 3).sum(1) >= COMB_CELLS - 1]
