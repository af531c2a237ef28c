"""Says what each patch of ink is, with a small network. Training describes its samples here too."""

import math
from collections.abc import Sequence

import cv2
import numpy as np

from everypage.model.pixels import Floats, Grey
from everypage.ocr.runtime import network
from everypage.ocr.weights import WEIGHTS
from everypage.page.ink.patches import Patch
from everypage.page.ink.view import View

HARMLESS = ("clutter", "rule", "figure", "signature")
KINDS = (*HARMLESS, "writing", "smear", "blackout", "box", "ticked", "bullet", "dash", "ring")
SIDE = 40  # pixels of each look
NEAR_EMS, FAR_MARGINS_EMS = 3.4, (4.0, 2.5)
LOOKS, FACTS = 6, 7  # a near and a far look, each of the page, its words and the patch alone
AT_ONCE = 64


def chances(view: View, patches: Sequence[Patch]) -> Floats:
    """Return each patch's probability of being each of `KINDS`."""
    run, found = network(WEIGHTS / "sorter.onnx"), [np.zeros((0, len(KINDS)), np.float32)]
    for first in range(0, len(patches), AT_ONCE):
        found += run(np.stack([described(view, each) for each in patches[first : first + AT_ONCE]]))
    return np.concatenate(found)


def described(view: View, patch: Patch) -> Grey:
    """Return a patch's looks, one after another, followed by its facts."""
    x0, top, x1, bottom = patch.box
    depth = 255 - view.lightness[patch.area] if patch.is_solid else view.strokes[patch.area]
    strength = max(1, int((own := depth * patch.mask).max()))
    own = np.asarray(cv2.convertScaleAbs(own, alpha=255 / strength))
    x, y = _inked_middle(patch)
    near, across, down = (ems * view.em for ems in (NEAR_EMS / 2, *FAR_MARGINS_EMS))
    looks = []
    for window in (
        (x - near, y - near, x + near, y + near),
        (x0 - across, top - down, x1 + across, bottom + down),
    ):
        looks.append(255 - _look(view.lightness, window, 0, 0, 255))
        looks.append(_look(view.words, window, 0, 0, 0, 255))
        looks.append(_look(own, window, x0, top, 0))
    rows, columns = view.lightness.shape
    facts = (
        *(100 + 35 * math.log(side / view.em) for side in patch.mask.shape),
        45 * math.log(strength),
        45 * math.log(view.grain),
        255 * patch.is_solid,
        255 * (not len(view.recognised)),
        100 * min(x0, top, columns - x1, rows - bottom) / view.em,
    )
    return np.concatenate([*looks, np.clip(facts, 0, 255).astype(np.uint8)], axis=None)


def _inked_middle(patch: Patch) -> tuple[float, float]:
    """A large patch's own middle can be empty, as a frame's is."""
    height, width = patch.mask.shape
    if height * width <= 4 * SIDE**2:
        return patch.x + width / 2, patch.y + height / 2
    rows, columns = np.nonzero(patch.mask[::2, ::2])
    at = np.argmin(abs(rows - height / 4) + abs(columns - width / 4)) if len(rows) else None
    return (patch.x, patch.y) if at is None else (patch.x + 2 * columns[at], patch.y + 2 * rows[at])


def _look(
    pixels: Grey, window: tuple[float, ...], left: int, top: int, outside: int, gain: int = 1
) -> Grey:
    """Return a window on a picture that lies at (left, top), squeezed into a square."""
    x0, y0 = round(window[0]) - left, round(window[1]) - top
    x1, y1 = x0 + round(window[2] - window[0]), y0 + round(window[3] - window[1])
    rows, columns = pixels.shape
    part = pixels[max(0, y0) : y1, max(0, x0) : x1]
    borders = (max(0, -y0), max(0, y1 - rows), max(0, -x0), max(0, x1 - columns))
    whole = cv2.copyMakeBorder(
        part * np.uint8(gain), *borders, cv2.BORDER_CONSTANT, value=(outside,)
    )
    how = cv2.INTER_AREA if max(whole.shape) > 2 * SIDE else cv2.INTER_LINEAR
    return np.asarray(cv2.resize(whole, (SIDE, SIDE), interpolation=how))
