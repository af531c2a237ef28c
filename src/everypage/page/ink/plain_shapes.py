"""Overrules the sorter where a patch's own measurements settle what it is."""

import cv2
import numpy as np

from everypage.model.geometry import Box
from everypage.model.pixels import Flags, shares_in
from everypage.page.ink.choices import is_black_square
from everypage.page.ink.patches import BLACK, Patch
from everypage.page.ink.sorter import HARMLESS
from everypage.page.ink.view import View

FLATTEST_EMS = 0.3  # the height of the smallest print
GROUND_SHARE = 0.05  # of a solid, under words
FEWEST_DOTS, UNROUND = 5, 0.12  # in a row; and the share by which their sides may differ
SYMMETRIC = 0.8
DARKEST_COLOUR = 90  # in its lightest channel; a coloured bar is no blackout
PALEST_SMEAR, MOTTLED = 20, 0.15  # grey levels below the paper; and their spread, as a share
THINNEST_SMEAR_EMS = 0.6
LARGEST_BOX_EMS = 1.5
BLOT_EMS = (0.3, 2.5)  # thicker than any stroke of a pen; and lower than a picture behind the text


def overruled(kind: str, patch: Patch, view: View) -> str | None:
    """Return what a patch is instead, if it cannot be of this kind."""
    if kind in HARMLESS and _is_blot(patch, view):
        return "smear"
    if kind in HARMLESS and _is_small_black_square(patch, view):
        return "bullet"  # or a box that is filled in; with no word after it, nothing is written
    if kind == "smear" and not patch.is_solid and len(patch.mask) < THINNEST_SMEAR_EMS * view.em:
        return "clutter"
    if kind in ("writing", "smear"):
        return _plain_shape(patch, view)
    if (
        kind == "blackout"
        and np.median(view.rest[patch.area][patch.mask], 0).max() > DARKEST_COLOUR
    ):
        return "clutter"
    return "smear" if kind == "clutter" and patch.is_solid and _is_mottled(patch, view) else None


def _is_blot(patch: Patch, view: View) -> bool:
    """A thick dark mass against a stored word, with no word on it, hides part of that word."""
    if not len(view.stored) or not BLOT_EMS[0] < len(patch.mask) / view.em < BLOT_EMS[1]:
        return False
    is_dark = (view.lightness[patch.area] < DARKEST_COLOUR).view(np.uint8)
    core = cv2.erode(is_dark, view.kernel(*[BLOT_EMS[0]] * 2), borderValue=(0,))
    if not core.any() or view.words[patch.area][core > 0].mean() > GROUND_SHARE:
        return False
    x, y, width, height = cv2.boundingRect(core)
    left, top, reach = patch.x + x, patch.y + y, BLOT_EMS[0] * view.em  # past the mass's own edge
    mass = Box(left - reach, top, left + width + reach, top + height)
    x0, top, x1, bottom = (max(0, round(edge)) for edge in mass.grown(view.em))
    is_on_paper = np.median(view.lightness[top:bottom, x0:x1]) > DARKEST_COLOUR
    return bool(is_on_paper and shares_in(mass, view.stored).any())


def _is_small_black_square(patch: Patch, view: View) -> bool:
    if not patch.is_solid or max(patch.mask.shape) > LARGEST_BOX_EMS * view.em:
        return False
    x0, top, x1, bottom = (max(0, round(edge)) for edge in Box(*patch.box).grown(view.em / 5))
    is_unread = view.words[patch.area].mean() < GROUND_SHARE
    return bool(is_unread) and is_black_square(view.lightness[top:bottom, x0:x1], view.em)


def _is_mottled(patch: Patch, view: View) -> bool:
    """A tint is even. An uneven grey among the words, with none on it, was words."""
    x0, top, x1, bottom = patch.box
    reach, (rows, columns) = round(view.em), view.words.shape
    if min(x0, top, columns - x1, rows - bottom) < reach or min(patch.mask.shape) < view.em / 2:
        return False
    around = np.s_[top - reach : bottom + reach, x0 - reach : x1 + reach]
    if view.words[patch.area][patch.mask].mean() > GROUND_SHARE or not view.words[around].any():
        return False
    inner = cv2.erode(np.pad(patch.mask, 1).view(np.uint8), np.ones((5, 5), np.uint8))[1:-1, 1:-1]
    levels = cv2.blur(view.lightness[patch.area], (3, 3))[inner > 0].astype(float)
    if len(levels) < view.em or levels.min() < BLACK:
        return False
    depth = int(view.lightness[around].max()) - levels.mean()
    is_smooth = view.strokes[patch.area][patch.mask].max() < depth
    return bool(depth > PALEST_SMEAR and levels.std() > MOTTLED * depth and is_smooth)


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
