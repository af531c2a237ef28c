"""Tells print that shows through from behind the paper: it is faint, and reads in a mirror."""

from collections.abc import Callable

import numpy as np

from everypage.model.geometry import Box, Placed
from everypage.model.pixels import Picture, edges_of, shares_in, touching
from everypage.ocr.engine import Engine, Reading
from everypage.page.ink.frame import Frame
from everypage.page.ink.leftovers import SURE
from everypage.page.ink.second_reading import Leftovers
from everypage.page.ink.spots import Spot
from everypage.page.ink.view import View

DEEPEST = 110  # grey levels; paper lets no more through
MIRRORED_SHARE = 0.3  # of the faint writing; if so much reads in a mirror, it all shows through
MARGIN = 1.4  # times the depth of what read so


def without_show_through(
    view: View,
    frame: Frame,
    spots: list[Spot],
    read: Reading,
    draw: Callable[[Box], Picture],
    engine: Engine,
) -> tuple[list[Spot], Reading]:
    depths = np.array([view.strokes[spot.patch.area][spot.patch.mask].max() for spot in spots], int)
    # Whatever the sorter says, a word that reads well there would be kept, as "wen" for "new".
    kept = edges_of(word for word in read.doubtful if word.confidence >= SURE)
    is_read = touching(edges_of(spot.box for spot in spots), kept).any(1)
    is_writing = np.array([spot.kind == "writing" for spot in spots], np.bool_)
    if len(faint := np.flatnonzero((depths < DEEPEST) & (is_writing | is_read)).tolist()) < 2:
        return spots, read
    leftovers = Leftovers(draw, [spots[at].box for at in faint], read.words, view.em / frame.scale)
    mirrored = edges_of(leftovers.read_mirrored(engine))
    behind = [at for at in faint if (shares_in(spots[at].box, mirrored) > 0.3).any()]
    inks = np.array([spot.patch.mask.sum() for spot in spots])
    if inks[behind].sum() < MIRRORED_SHARE * inks[faint].sum():
        return spots, read
    least = MARGIN * np.median(depths[behind])

    def in_front[Thing: Placed](things: list[Thing]) -> list[Thing]:
        return [thing for thing in things if view.strength(frame.in_view(thing)) > least]

    return (
        [
            s if d > least else s._replace(kind="clutter", chance=0, writing=0)
            for s, d in zip(spots, depths, strict=True)
        ],
        Reading(
            in_front(read.words), in_front(read.illegible), read.foreign, in_front(read.doubtful)
        ),
    )
