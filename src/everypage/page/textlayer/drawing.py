"""Draws the areas of a typed page that are in doubt: without their text, and with it if need be."""

from dataclasses import replace
from typing import NamedTuple

import cv2
import numpy as np

from everypage.model.geometry import Box
from everypage.model.pixels import Flags, Floats, Grey, Picture, areas_of, by_pixel, touching
from everypage.page.textlayer.cover import standing_out
from everypage.page.textlayer.proof import Proof
from everypage.page.textlayer.stored import Backdrop
from everypage.sources.sheet import Sheet, TextLayer

CHECK_SCALE = 1.5  # pixels a point: enough to read ordinary type, and to see into a tick box
CHECK_PIXELS = 12_000_000
STRAY_LEVEL, STRAY_PIXELS = 20, 20  # this much text ink outside every believed word is looked at
BLUR = np.array([-2, -2, 3, 3])  # pixels by which drawn ink can pass its stated box
MOSTLY_TEXT = 8  # times as much ink as all else on the page
INKED_SHARE = 0.7  # of a character's box, blur included


class Shown(NamedTuple):
    whole: Picture
    backdrop: Picture  # the same without the text layer
    text_ink: Grey  # the difference


class Drawing(NamedTuple):
    scale: float
    backdrops: dict[Box, Picture]
    parts: dict[Box, Shown]  # the areas that hold text in doubt
    is_sure: Flags  # for each character, that it shows

    def text_alone(self, sheet: Sheet) -> Picture | None:
        page = self.parts.get(Box(0, 0, sheet.width, sheet.height))
        return replace(page.whole, pixels=255 - page.text_ink) if page else None

    def left_over(self, explained: Floats, doubts: Floats) -> list[Backdrop]:
        """Return each area without the words that have these boxes. `doubts` are the proof's."""
        strays = {area: _with_stray_text(part, explained) for area, part in self.parts.items()}
        return [
            Backdrop(stray, None) if (stray := strays.get(area)) else Backdrop(picture, doubts)
            for area, picture in self.backdrops.items()
        ]

    def is_mostly_text(self, characters: Floats) -> bool:
        """A picture of the whole page may be only the paper behind typed text."""
        greys = (each.in_grey().pixels for each in self.backdrops.values())
        other_ink = (
            sum(np.count_nonzero(each < 255 - STRAY_LEVEL) for each in greys) / self.scale**2
        )
        return bool(INKED_SHARE * areas_of(characters).sum() > MOSTLY_TEXT * other_ink)


def drawn(sheet: Sheet, layer: TextLayer, proof: Proof) -> Drawing:
    scale = min(CHECK_SCALE, (CHECK_PIXELS / (sheet.width * sheet.height)) ** 0.5)
    runs, colour, is_sure = range(len(layer.run_sizes)), sheet.has_drawing(), proof.is_sure.copy()
    backdrops, parts = {area: sheet.picture(scale, area, runs, colour) for area in proof.areas}, {}
    for backdrop in backdrops.values():
        is_sure[standing_out(layer, np.flatnonzero(proof.is_on_drawing), backdrop)] = True
    unsure = np.concatenate([layer.boxes[~is_sure], proof.unknown_text])
    for area, backdrop in backdrops.items():
        if touching(np.array([area]), unsure).any():
            whole = sheet.picture(scale, area, (), colour)
            parts[area] = Shown(whole, backdrop, difference(whole, backdrop))
    return Drawing(scale, backdrops, parts, is_sure)


def difference(first: Picture, second: Picture) -> Grey:
    return by_pixel(cv2.max, np.asarray(cv2.absdiff(first.pixels, second.pixels)))


def _with_stray_text(part: Shown, explained: Floats) -> Picture | None:
    """Return the backdrop with what the text layer draws outside the believed words, if it does."""
    stray, whole = (part.text_ink > STRAY_LEVEL).view(np.uint8), part.whole
    explained = (explained - [whole.left, whole.top] * 2) * whole.scale + BLUR
    is_near = touching(np.array([[0, 0, *stray.shape[::-1]]], float), explained)[0]
    for x0, top, x1, bottom in explained[is_near].clip(0).astype(int).tolist():
        stray[top:bottom, x0:x1] = 0
    if cv2.countNonZero(stray) < STRAY_PIXELS:
        return None
    pixels = part.backdrop.pixels.copy()
    pixels[stray > 0] = whole.pixels[stray > 0]
    return replace(whole, pixels=pixels)
