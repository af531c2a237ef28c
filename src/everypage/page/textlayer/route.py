"""Splits a page into the stored words that its pixels support, and the ink that is left to read."""

import re
from dataclasses import dataclass, field

import cv2
import numpy as np

from everypage.model.geometry import Box, around, holds_centre, overlap
from everypage.model.pixels import Flags, Floats, Grey, Picture
from everypage.model.records import Finding, Word
from everypage.page.ink.patches import Ink
from everypage.page.textlayer import visibility
from everypage.page.textlayer.fonts import Glyph, check_fonts
from everypage.page.textlayer.words import LayerWords
from everypage.sources.sheet import Sheet, TextLayer

CHECK_SCALE = 1.0  # pixels a point
CHECK_PIXELS = 8_000_000
STRAY_LEVEL, STRAY_PIXELS = 60, 12  # this much text ink outside every believed word is looked at
BLUR = np.array([-1.5, -1.5, 2.5, 2.5])  # pixels by which drawn ink can pass its stated box
NOISE = re.compile("[\x00-\x1f\x7f-\x9f\ue000-\uf8ff\ufffd-\uffff\U000f0000-\U0010ffff]")


@dataclass(slots=True)
class Route:
    reason: str
    words: list[Word] = field(default_factory=list)
    to_read: list[Box] = field(default_factory=list)
    hiding: list[int] = field(default_factory=list)  # runs to leave out of what is recognised
    ink: Ink | None = None  # what the page draws besides text
    findings: list[Finding] = field(default_factory=list)
    disbelieved: list[Word] = field(default_factory=list)

    def must_read(self, area: Box) -> bool:
        """Say whether an area is known to hold text, because the layer draws some there."""
        return any(holds_centre(area, word) and len(word.text) > 1 for word in self.disbelieved)


@dataclass(slots=True)
class Learnt:
    """What earlier pages of a document have shown, so that it is not checked again."""

    glyphs: set[Glyph] = field(default_factory=set)  # that are what they claim to be
    graphics: set[bytes] = field(default_factory=set)  # digests of those that hold no text


def route(sheet: Sheet, force_ocr: bool, learnt: Learnt) -> Route:
    whole = [Box(0, 0, sheet.width, sheet.height)]
    if force_ocr:
        return Route("recognition was forced", to_read=whole)
    layer = sheet.text_layer()
    if layer is None and not sheet.extras.checkboxes:
        return Route("the page has no text layer", to_read=whole)
    if layer is None:
        return Route("only form fields are stored", sheet.extras.checkboxes, whole)
    scale = min(CHECK_SCALE, (CHECK_PIXELS / (sheet.width * sheet.height)) ** 0.5)
    page = visibility.shown(sheet, layer, scale)
    if not (words := visibility.visible_words(sheet, layer, page)):
        return Route(
            "the text layer is hidden, so the pixels were read", sheet.extras.checkboxes, whole
        )
    fonts = check_fonts(sheet, layer, words, learnt.glyphs)
    lying = words.having(np.isin(layer.run_fonts[layer.run_of], list(fonts.lying)))
    believed = ~lying & [not NOISE.search(word.text) for word in words.words]
    kept = [
        word for word, is_kept in zip(words.words, believed, strict=True) if is_kept and word.text
    ]
    boxes = sheet.extras.checkboxes
    found = Route(
        "the text layer agrees with the pixels",
        [w for w in kept if not any(holds_centre(b, w) for b in boxes)] + boxes if boxes else kept,
    )
    found.disbelieved = [words.words[at] for at in np.flatnonzero(~believed).tolist()]
    stray = _stray_text(page.text_ink, words.ink[believed] * scale)
    unexplained = (
        page.backdrop.pixels
        if stray is None
        else np.where(stray, page.whole.pixels, page.backdrop.pixels)
    )
    if stray is not None or found.disbelieved or sheet.has_drawing():
        found.ink = Ink(Picture(unexplained, scale), boxes)
        found.words = found.words + found.ink.markers(kept)
        patches = (
            p
            for p in found.ink.patches(found.disbelieved)
            if found.ink.digest(p) not in learnt.graphics
        )
        found.to_read = whole if sheet.has_scan() else list(patches)
    if found.to_read:
        found.hiding = (
            _wholly_believed(layer, words, believed) if stray is None or not believed.all() else []
        )
    if any(len(word.text) > 1 for word in found.disbelieved):
        found.reason = "a font's Unicode map is wrong, so its words were read from the pixels"
    found.findings = [_disputed(word, reading) for word, reading in fonts.disputed]
    found.findings += _clipped_values(sheet, kept)
    return found


def _stray_text(text_ink: Grey, explained: Floats) -> Flags | None:
    """Return where the text layer draws outside the believed words, if it does."""
    stray = (text_ink > visibility.VISIBLE_CHANGE).view(np.uint8)
    for x0, top, x1, bottom in (explained + BLUR).clip(0).astype(int).tolist():
        stray[top:bottom, x0:x1] = 0
    if (
        cv2.countNonZero(stray) < STRAY_PIXELS
        or np.count_nonzero(text_ink[stray > 0] > STRAY_LEVEL // 3) < STRAY_PIXELS
    ):
        return None
    return stray.view(np.bool_)


def _wholly_believed(layer: TextLayer, words: LayerWords, believed: Flags) -> list[int]:
    kept, dropped = (
        set(layer.run_of[words.spread(each)].tolist()) for each in (believed, ~believed)
    )
    return sorted(kept - dropped)


def _disputed(word: Word, reading: str) -> Finding:
    message = f'The file stores "{word.text}" where the page seems to show "{reading}".'
    return Finding("text-layer-mismatch", message, around([word]))


def _clipped_values(sheet: Sheet, words: list[Word]) -> list[Finding]:
    """Hold a page on which a field holds more than its box shows, and keep the whole value."""
    findings = []
    for value, box in sheet.extras.field_values:
        seen = sum(len(word.text) for word in words if overlap(box, word) > 0.3)
        if seen < sum(map(str.isalnum, value)):
            sheet.extras.unshown.append(value)
            message = (
                "A form field holds more than its box shows. "
                "Its whole value follows the page's text."
            )
            findings.append(Finding("field-overflow", message, box))
    return findings
