"""Sorts a page's patches."""

from typing import NamedTuple

import numpy as np

from everypage.model.geometry import Box
from everypage.model.pixels import Floats, edges_of, shares_in, touching
from everypage.page.ink import sorter
from everypage.page.ink.frame import Frame
from everypage.page.ink.patches import Patch, patches_of
from everypage.page.ink.plain_shapes import FLATTEST_EMS, overruled
from everypage.page.ink.sorter import HARMLESS, KINDS, ON_WORDS
from everypage.page.ink.view import View

MOST_PATCHES = 1500  # that are sorted on a page; a drawing or a spoilt scan has more
LARGE_EMS, SURE_FIGURE = 3.0, 0.9  # so large and sure a picture's own details need no sorting
MANY_DETAILS = 25
MAY_SPOIL = 0.2  # the chance of a smear on stored words; harmless ink there stays under it
ON_WORDS_SHARE = 0.4  # of a blot or a cross
FIGURE, WRITING, SMEAR = map(KINDS.index, ("figure", "writing", "smear"))


class Spot(NamedTuple):
    kind: str
    chance: float  # that it matters at all
    writing: float  # the chance that it is writing
    patch: Patch
    box: Box  # on the page


def spots_of(view: View, frame: Frame, doubts: Floats | None) -> list[Spot]:
    """Ink that touches none of `doubts`, which are boxes on the page, is known to be plain."""
    patches = sorted(patches_of(view), key=lambda patch: -min(patch.mask.shape))
    if doubts is not None:
        edges = edges_of(frame.on_page(*patch.box).grown(1) for patch in patches)
        patches = [patches[at] for at in np.flatnonzero(touching(edges, doubts).any(1))]
    large = sum(min(patch.mask.shape) > LARGE_EMS * view.em for patch in patches)
    chances, rest = sorter.chances(view, patches[:large]), patches[large:]
    for patch, each in zip(patches, chances, strict=False):
        if each[FIGURE] > SURE_FIGURE and len(rest) > MANY_DETAILS:
            inside = (
                shares_in(Box(*patch.box), np.array([other.box for other in rest], float)) > 0.99
            )
            if inside.sum() > MANY_DETAILS:
                rest = [other for other, is_in in zip(rest, inside, strict=True) if not is_in]
    unsorted = np.zeros((len(rest[MOST_PATCHES:]), len(KINDS)))
    unsorted[:, KINDS.index("smear")] = 1  # left over, until there is evidence
    chances = np.concatenate([chances, sorter.chances(view, rest[:MOST_PATCHES]), unsorted])
    spots = (
        _spot(*each, view, frame) for each in zip(patches[:large] + rest, chances, strict=True)
    )
    return [spot for spot in spots if spot.kind in ON_WORDS or not spot.patch.is_in_words]


def _spot(patch: Patch, chances: Floats, view: View, frame: Frame) -> Spot:
    harmless, meaningful = chances[: len(HARMLESS)], chances[len(HARMLESS) :]
    matters = float(meaningful.sum())
    kind = KINDS[len(HARMLESS) + meaningful.argmax() if matters > 0.5 else harmless.argmax()]
    if kind != "blackout" and chances[SMEAR] > MAY_SPOIL and _is_on_stored_words(patch, view):
        return Spot("smear", 1.0, 0.0, patch, frame.on_page(*patch.box))
    if instead := overruled(kind, patch, view):
        return Spot(instead, float(instead not in HARMLESS), 0.0, patch, frame.on_page(*patch.box))
    return Spot(kind, matters, float(chances[WRITING]), patch, frame.on_page(*patch.box))


def _is_on_stored_words(patch: Patch, view: View) -> bool:
    if len(patch.mask) < FLATTEST_EMS * view.em:  # a strike or an underline
        return False
    is_on = view.words[patch.area] > view.explained[patch.area]
    return bool(is_on[patch.mask].mean() > ON_WORDS_SHARE)
