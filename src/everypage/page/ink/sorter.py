"""Says what each patch of ink is, with a small network. Training describes its samples here too."""

import math
from collections.abc import Sequence
from itertools import batched

import cv2
import numpy as np

from everypage.model.pixels import Floats, Grey
from everypage.ocr.find.straighten import Pyramid
from everypage.ocr.runtime import network
from everypage.ocr.weights import WEIGHTS
from everypage.page.ink.patches import Patch
from everypage.page.ink.view import View

HARMLESS = ("clutter", "rule", "figure", "signature")
KINDS = (*HARMLESS, "writing", "smear", "blackout", "box", "ticked", "bullet", "dash", "ring")
ON_WORDS = ("ring", "smear")  # the kinds that count among recognised words' own ink
SIDE = 40  # pixels of each look
NEAR_EMS, FAR_MARGINS_EMS = 3.4, (4.0, 2.5)
LOOKS, FACTS = 6, 8  # a near and a far look, each of the page, its words and the patch alone
AT_ONCE = 64


def chances(view: View, patches: Sequence[Patch]) -> Floats:
    """Return each patch's probability of being each of `KINDS`."""
    run = network(WEIGHTS / "sorter.onnx")
    found: list[Floats] = [np.zeros((0, len(KINDS)), np.float32)]
    for some in batched(patches, AT_ONCE, strict=False):
        found += run(np.stack([described(view, each) for each in some]))
    return np.concatenate(found)


def described(view: View, patch: Patch) -> Grey:
    """Return a patch's looks, one after another, followed by its facts."""
    x0, top, x1, bottom = patch.box
    depth = 255 - view.lightness[patch.area] if patch.is_solid else view.strokes[patch.area]
    strength = max(1, int((own := depth * patch.mask).max()))
    alone = Pyramid(np.asarray(cv2.convertScaleAbs(own, alpha=255 / strength)))
    x, y = _inked_middle(patch)
    near, across, down = (ems * view.em for ems in (NEAR_EMS / 2, *FAR_MARGINS_EMS))
    looks = []
    for window in (
        (x - near, y - near, x + near, y + near),
        (x0 - across, top - down, x1 + across, bottom + down),
    ):
        looks += [_look(each, window, 0, 0) for each in view.at_any_scale]
        looks.append(_look(alone, window, x0, top))
    rows, columns = view.lightness.shape
    facts = (
        *(100 + 35 * math.log(side / view.em) for side in patch.mask.shape),
        45 * math.log(strength),
        45 * math.log(view.grain),
        255 * patch.is_solid,
        255 * patch.is_in_words,
        255 * (not len(view.recognised)),
        100 * min(x0, top, columns - x1, rows - bottom) / view.em,
    )
    return np.concatenate([*looks, np.clip(facts, 0, 255).astype(np.uint8)], axis=None)


def _inked_middle(patch: Patch) -> tuple[float, float]:
    """A large patch's own middle can be empty, as a frame's is."""
    height, width = patch.mask.shape
    if height * width <= 4 * SIDE**2:
        return patch.x + width / 2, patch.y + height / 2
    step = 2 + min(height, width) // (2 * SIDE)
    rows, columns = (step * each for each in np.nonzero(patch.mask[::step, ::step]))
    at = np.argmin(abs(rows - height / 2) + abs(columns - width / 2)) if len(rows) else None
    return (patch.x, patch.y) if at is None else (patch.x + columns[at], patch.y + rows[at])


def _look(picture: Pyramid, window: tuple[float, ...], left: int, top: int) -> Grey:
    """Return a window on a picture that lies at (left, top), squeezed into a square."""
    across, down = (window[2] - window[0]) / SIDE, (window[3] - window[1]) / SIDE
    pixels, scale = picture.at(math.sqrt(across * down))
    x, y = window[0] - left + across / 2, window[1] - top + down / 2
    place = np.array([[across * scale, 0, x * scale - 0.5], [0, down * scale, y * scale - 0.5]])
    how = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    return np.asarray(cv2.warpAffine(pixels, place, (SIDE, SIDE), None, how))
