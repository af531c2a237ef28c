"""Sorts a page's patches."""

from typing import NamedTuple

import cv2
import numpy as np

from everypage.model.geometry import Box
from everypage.model.pixels import Flags, Floats, shares_in
from everypage.page.ink import sorter
from everypage.page.ink.frame import Frame
from everypage.page.ink.patches import Patch, patches_of
from everypage.page.ink.sorter import HARMLESS, KINDS
from everypage.page.ink.view import View

MOST_PATCHES = 1500  # that are sorted on a page; a drawing or a spoilt scan has more
LARGE_EMS, SURE_FIGURE = 3.0, 0.9  # so large and sure a picture's own details need no sorting
FLATTEST_EMS = 0.3  # the height of the smallest print
GROUND_SHARE = 0.05  # of a solid, under words
FEWEST_DOTS, UNROUND = 5, 0.12  # in a row; and the share by which their sides may differ
SYMMETRIC = 0.8
DARKEST_COLOUR = 90  # in its lightest channel; a coloured bar is no blackout
MANY_DETAILS = 25
FIGURE, WRITING = KINDS.index("figure"), KINDS.index("writing")


class Spot(NamedTuple):
    kind: str
    chance: float  # that it matters at all
    writing: float  # the chance that it is writing
    patch: Patch
    box: Box  # on the page


def spots_of(view: View, frame: Frame) -> list[Spot]:
    patches = sorted(patches_of(view), key=lambda patch: -min(patch.mask.shape))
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
    return [spot for spot in spots if spot.kind == "ring" or not spot.patch.is_in_words]


def _spot(patch: Patch, chances: Floats, view: View, frame: Frame) -> Spot:
    harmless, meaningful = chances[: len(HARMLESS)], chances[len(HARMLESS) :]
    matters = float(meaningful.sum())
    kind = KINDS[len(HARMLESS) + meaningful.argmax() if matters > 0.5 else harmless.argmax()]
    if kind in ("writing", "smear") and (shape := _plain_shape(patch, view)):
        return Spot(shape, 0.0, 0.0, patch, frame.on_page(*patch.box))
    if (
        kind == "blackout"
        and np.median(view.rest[patch.area][patch.mask], 0).max() > DARKEST_COLOUR
    ):
        return Spot("clutter", 0.0, 0.0, patch, frame.on_page(*patch.box))
    return Spot(kind, matters, float(chances[WRITING]), patch, frame.on_page(*patch.box))


def _plain_shape(patch: Patch, view: View) -> str | None:
    """Name what cannot be writing, whatever it looks like from afar."""
    if patch.is_solid:
        return "clutter" if view.words[patch.area][patch.mask].mean() > GROUND_SHARE else None
    if len(patch.mask) < FLATTEST_EMS * view.em:
        return "rule"
    sides = cv2.connectedComponentsWithStats(patch.mask.view(np.uint8))[2][1:, 2:4]
    is_dots = len(sides) >= FEWEST_DOTS and np.ptp(sides) <= max(1, UNROUND * sides.max())
    return "clutter" if is_dots and _are_mirror_images(patch.mask) else None


def _are_mirror_images(mask: Flags) -> bool:
    """Square letters, such as Chinese ones, are not the same upside down."""
    return bool((mask & mask[::-1]).sum() > SYMMETRIC * mask.sum())
