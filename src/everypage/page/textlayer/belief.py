"""Decides which of a page's stored words to believe: those that it shows, unless they lie."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import NamedTuple

import cv2
import numpy as np

from everypage.model.geometry import Box, around
from everypage.model.limits import MOST_OF_A_KIND
from everypage.model.pixels import (
    Flags,
    Floats,
    Picture,
    areas_of,
    edges_of,
    shares_between,
    shares_in,
    touching,
)
from everypage.model.records import Finding, Word
from everypage.page.textlayer import visibility
from everypage.page.textlayer.cover import standing_out
from everypage.page.textlayer.fonts import check_glyphs_against_pixels
from everypage.page.textlayer.overlaps import lying_on_others, overprinted, partly_hidden
from everypage.page.textlayer.proof import Proof, no_proof, proved
from everypage.page.textlayer.spelling import UNKNOWN
from everypage.page.textlayer.words import LayerWords, grouped
from everypage.sources.sheet import Sheet, TextLayer

CHECK_SCALE = 1.5  # pixels a point: enough to read ordinary type, and to see into a tick box
CHECK_PIXELS = 12_000_000
STRAY_LEVEL, STRAY_PIXELS = 20, 20  # this much text ink outside every believed word is looked at
BLUR = np.array([-2, -2, 3, 3])  # pixels by which drawn ink can pass its stated box
MOSTLY_TEXT = 8  # times as much ink as all else on the page
INKED_SHARE = 0.7  # of a character's box, blur included
BLANK_LEVEL = 252  # a picture with nothing darker shows nothing
MANY_WORDS = 30  # with more disbelieved, the page is read as a whole
IN_A_WORD = re.compile(rf"{UNKNOWN}(\d|[a-z]{{3}})|(\d|[a-z]{{3}}){UNKNOWN}", re.IGNORECASE)
HIDDEN = "the text layer is hidden, so the pixels were read"
OVERFLOW = "A form field holds more than its box shows. Its whole value follows the page's text."


class Backdrop(NamedTuple):
    """An area that is in doubt, without its believed words."""

    picture: Picture
    doubts: Floats | None  # the boxes outside which its ink is plain rules, if that is known


@dataclass(frozen=True, slots=True)
class Stored:
    reason: str
    words: list[Word]
    is_scan: bool = True  # so it is to be recognised as a whole
    backdrops: list[Backdrop] = field(default_factory=list)
    hiding: list[int] = field(default_factory=list)  # runs to leave out of what is recognised
    still_drawn: list[Word] = field(default_factory=list)  # believed words of the other runs
    disbelieved: list[Word] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)
    unshown: list[str] = field(default_factory=list)
    rules: list[Box] = field(default_factory=list)  # that are known without the backdrops
    covered: Floats = field(default_factory=lambda: np.zeros((0, 4)))  # the hidden words' boxes


def believed(sheet: Sheet, force_ocr: bool) -> Stored:
    choices = sheet.extras.choices
    if force_ocr:
        return Stored("recognition was forced", choices)
    if not (layer := sheet.text_layer()):
        return Stored(
            "only form fields are stored" if choices else "the page has no text layer", choices
        )
    if layer.is_unpainted:
        return Stored(HIDDEN, choices)
    everything = grouped(layer, np.arange(len(layer.text)))
    proof = proved(sheet, layer, everything)
    stored = _believed_by(proof, sheet, layer, everything)
    if stored.disbelieved and (proof.areas[1:] or (proof.is_sure | proof.is_on_drawing).any()):
        # Their ink is to be accounted for too.
        return _believed_by(no_proof(sheet, layer), sheet, layer, everything)
    return stored


def _believed_by(proof: Proof, sheet: Sheet, layer: TextLayer, everything: LayerWords) -> Stored:
    choices, scale = sheet.extras.choices, (CHECK_PIXELS / (sheet.width * sheet.height)) ** 0.5
    scale, is_sure = min(CHECK_SCALE, scale), proof.is_sure.copy()
    pictures = {area: visibility.backdrop_of(sheet, layer, scale, area) for area in proof.areas}
    for picture in pictures.values():
        is_sure[standing_out(layer, np.flatnonzero(proof.is_on_drawing), picture)] = True
    unsure = np.concatenate([layer.boxes[~is_sure], proof.unknown_text])
    parts = {
        area: visibility.shown(sheet, area, picture)
        for area, picture in pictures.items()
        if touching(np.array([area]), unsure).any()
    }
    is_crossed = lying_on_others(everything, sheet)
    visible, is_covered = visibility.visible_characters(
        sheet, layer, everything.spread(is_crossed), is_sure, [*parts.values()], scale
    )
    if not visible.any():
        return Stored(HIDDEN, choices)
    words = everything if visible.all() else grouped(layer, np.flatnonzero(visible))
    whole = parts.get(Box(0, 0, sheet.width, sheet.height))
    alone = replace(whole.whole, pixels=255 - whole.text_ink) if whole else None
    fonts = check_glyphs_against_pixels(sheet, layer, words, alone, scale)
    if fonts.repairs:
        words = grouped(layer, words.given, fonts.repairs)
    crossed = np.flatnonzero(lying_on_others(words, sheet)).tolist() if is_crossed.any() else []
    for at in (at for at in crossed if not words.words[at].text.strip("_")):
        words.words[at] = words.words[at]._replace(text="")  # a blank that has been typed over
    is_true = np.ones(len(words.words), np.bool_)
    if fonts.lying:
        is_true = ~words.having(np.isin(layer.run_fonts[layer.run_of], list(fonts.lying)))
    kept, doubted = words.chosen(is_true), words.chosen(~is_true)
    strays = {area: _with_stray_text(part, words.ink[is_true]) for area, part in parts.items()}
    backdrops = [
        Backdrop(stray, None) if (stray := strays.get(area)) else Backdrop(picture, proof.doubts)
        for area, picture in pictures.items()
    ]
    is_hidden = _wholly_believed(layer, words, is_true) & bool(doubted or not any(strays.values()))
    overflowing = _overflowing(sheet, kept)
    is_scan = sheet.has_scan() and not _is_mostly_text(
        layer.boxes[words.members], pictures.values()
    )
    return Stored(
        "a font's Unicode map is wrong, so its words were read from the pixels"
        if doubted
        else "the text layer agrees with the pixels",
        _outside(kept, sheet.extras.choice_boxes) + choices,
        len(doubted) > MANY_WORDS or is_scan,
        [each for each in backdrops if doubted or each.picture.pixels.min() < BLANK_LEVEL],
        np.flatnonzero(is_hidden).tolist(),
        [] if is_hidden.all() else words.chosen(is_true & words.having(~is_hidden[layer.run_of])),
        doubted,
        [
            *(_disputed(word, reading) for word, reading in fonts.disputed),
            *(_unknown(word) for word in kept if UNKNOWN in word.text and _lacks_a_letter(word)),
            *islice(partly_hidden(layer, everything, visible, is_covered), MOST_OF_A_KIND),
            *islice(overprinted(words, crossed), MOST_OF_A_KIND),
            *(Finding("field-overflow", OVERFLOW, box) for _, box in overflowing),
        ],
        [value for value, _ in overflowing],
        proof.rules,
        everything.ink[~everything.having(~is_covered)],
    )


def _is_mostly_text(characters: Floats, backdrops: Iterable[Picture]) -> bool:
    """A picture of the whole page may be only the paper behind typed text."""
    other_ink = sum(
        np.count_nonzero(each.in_grey().pixels < 255 - STRAY_LEVEL) / each.scale**2
        for each in backdrops
    )
    return bool(INKED_SHARE * areas_of(characters).sum() > MOSTLY_TEXT * other_ink)


def _with_stray_text(part: visibility.Shown, explained: Floats) -> Picture | None:
    """Return the backdrop with what the text layer draws outside the believed words, if it does."""
    stray, whole = (part.text_ink > STRAY_LEVEL).view(np.uint8), part.whole
    explained = (explained - [whole.left, whole.top] * 2) * whole.scale + BLUR
    is_near = touching(np.array([[0, 0, *stray.shape[::-1]]]), explained)[0]
    for x0, top, x1, bottom in explained[is_near].clip(0).astype(int).tolist():
        stray[top:bottom, x0:x1] = 0
    if cv2.countNonZero(stray) < STRAY_PIXELS:
        return None
    pixels = part.backdrop.pixels.copy()
    pixels[stray > 0] = whole.pixels[stray > 0]
    return replace(whole, pixels=pixels)


def _wholly_believed(layer: TextLayer, words: LayerWords, is_true: Flags) -> Flags:
    """Say of each run whether no word of it is disbelieved."""
    doubted = layer.run_of[words.spread(~is_true)]
    return np.asarray(np.bincount(doubted, minlength=len(layer.run_sizes)) == 0)


def _outside(words: list[Word], boxes: list[Box]) -> list[Word]:
    if not boxes:
        return words
    shares = shares_between(edges_of(words), edges_of(boxes)).max(1)
    return [words[at] for at in np.flatnonzero(shares < 0.5)]


def _disputed(word: Word, reading: str) -> Finding:
    message = f'The file stores "{word.text}" where the page seems to show "{reading}".'
    return Finding("text-layer-mismatch", message, around([word]))


def _lacks_a_letter(word: Word) -> bool:
    """An unknown sign of a formula says so by itself. In a word or a figure, something is lost."""
    return bool(IN_A_WORD.search(word.text))


def _unknown(word: Word) -> Finding:
    message = f'The file does not say what a character of "{word.text}" is.'
    return Finding("text-layer-mismatch", message, around([word]))


def _overflowing(sheet: Sheet, words: list[Word]) -> list[tuple[str, Box]]:
    """Return the fields that hold more than their boxes show."""
    if not sheet.extras.field_values:
        return []
    edges, lengths = edges_of(words), np.array([len(word.text) for word in words], int)
    return [
        (value, box)
        for value, box in sheet.extras.field_values
        if lengths[shares_in(box, edges) > 0.3].sum() < sum(map(str.isalnum, value))
    ]
