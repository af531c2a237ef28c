"""Decides which of a page's stored words to believe: those that it shows, unless they lie."""

import re
from dataclasses import dataclass, field, replace

import cv2
import numpy as np

from everypage.model.geometry import Box, around
from everypage.model.pixels import Flags, Floats, Picture, edges_of, shares_in
from everypage.model.records import Finding, Word
from everypage.page.textlayer import visibility
from everypage.page.textlayer.fonts import check_glyphs_against_pixels
from everypage.page.textlayer.proof import Proof, no_proof, proved
from everypage.page.textlayer.spelling import UNKNOWN
from everypage.page.textlayer.words import LayerWords, grouped
from everypage.sources.sheet import Sheet, TextLayer

CHECK_SCALE = 1.5  # pixels a point: enough to read ordinary type, and to see into a tick box
CHECK_PIXELS = 12_000_000
STRAY_LEVEL, STRAY_PIXELS = 20, 20  # this much text ink outside every believed word is looked at
BLUR = np.array([-2, -2, 3, 3])  # pixels by which drawn ink can pass its stated box
MOSTLY_TEXT = 8  # times as much ink as all else on the page
MANY_WORDS = 30  # with more disbelieved, the page is read as a whole
IN_A_WORD = re.compile(rf"{UNKNOWN}(\d|[a-z]{{3}})|(\d|[a-z]{{3}}){UNKNOWN}", re.IGNORECASE)
OVERFLOW = "A form field holds more than its box shows. Its whole value follows the page's text."


@dataclass(frozen=True, slots=True)
class Stored:
    reason: str
    words: list[Word]
    is_scan: bool = True  # so it is to be recognised as a whole
    pictures: tuple[Picture, Picture] | None = (
        None  # of the band in doubt, with and without the words
    )
    hiding: list[int] = field(default_factory=list)  # runs to leave out of what is recognised
    still_drawn: list[Word] = field(default_factory=list)  # believed words of the other runs
    disbelieved: list[Word] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)
    unshown: list[str] = field(default_factory=list)
    rules: list[Box] = field(default_factory=list)  # that are known without the pictures


def believed(sheet: Sheet, force_ocr: bool) -> Stored:
    choices = sheet.extras.choices
    if force_ocr:
        return Stored("recognition was forced", choices)
    if not (layer := sheet.text_layer()):
        return Stored(
            "only form fields are stored" if choices else "the page has no text layer", choices
        )
    scale = min(CHECK_SCALE, (CHECK_PIXELS / (sheet.width * sheet.height)) ** 0.5)
    everything = grouped(layer, np.arange(len(layer.text)))
    proof = proved(sheet, layer, everything)
    stored = _believed_by(proof, sheet, layer, everything, scale)
    if stored.disbelieved and proof.is_sure.any():  # their ink is to be accounted for too
        return _believed_by(no_proof(sheet, layer), sheet, layer, everything, scale)
    return stored


def _believed_by(
    proof: Proof, sheet: Sheet, layer: TextLayer, everything: LayerWords, scale: float
) -> Stored:
    choices = sheet.extras.choices
    page = visibility.shown(sheet, layer, scale, proof.doubt) if proof.doubt else None
    if not (
        words := visibility.visible_words(sheet, layer, everything, proof.is_sure, page, scale)
    ):
        return Stored("the text layer is hidden, so the pixels were read", choices)
    alone = (
        replace(page.whole, pixels=255 - page.text_ink)
        if page and not proof.is_sure.any()
        else None
    )
    fonts = check_glyphs_against_pixels(sheet, layer, words, alone, scale)
    if fonts.repairs:
        words = grouped(layer, words.given, fonts.repairs)
    is_true = ~words.having(np.isin(layer.run_fonts[layer.run_of], list(fonts.lying)))
    kept, doubted = words.chosen(is_true), words.chosen(~is_true)
    stray = _stray_text(page, words.ink[is_true]) if page else None
    is_hidden = _wholly_believed(layer, words, is_true) & (stray is None or bool(doubted))
    has_more = stray is not None or doubted or sheet.has_drawing()
    overflowing = _overflowing(sheet, kept)
    return Stored(
        "a font's Unicode map is wrong, so its words were read from the pixels"
        if doubted
        else "the text layer agrees with the pixels",
        _outside(kept, sheet.extras.choice_boxes) + choices,
        len(doubted) > MANY_WORDS or bool(page and sheet.has_scan() and not _is_mostly_text(page)),
        (page.whole, _without_words(page, stray)) if page and has_more else None,
        np.flatnonzero(is_hidden).tolist(),
        words.chosen(is_true & words.having(~is_hidden[layer.run_of])),
        doubted,
        [
            *(_disputed(word, reading) for word, reading in fonts.disputed),
            *(_unknown(word) for word in kept if _lacks_a_letter(word)),
            *(Finding("field-overflow", OVERFLOW, box) for _, box in overflowing),
        ],
        [value for value, _ in overflowing],
        proof.rules,
    )


def _is_mostly_text(page: visibility.Shown) -> bool:
    """A picture of the whole page may be only the paper behind typed text."""
    other_ink = np.count_nonzero(page.backdrop.in_grey().pixels < 255 - STRAY_LEVEL)
    return bool(np.count_nonzero(page.text_ink > STRAY_LEVEL) > MOSTLY_TEXT * other_ink)


def _stray_text(page: visibility.Shown, explained: Floats) -> Flags | None:
    """Return where the text layer draws outside the believed words, if it does."""
    stray = (page.text_ink > STRAY_LEVEL).view(np.uint8)
    explained = (explained - [0, page.whole.top] * 2) * page.whole.scale
    for x0, top, x1, bottom in (explained + BLUR).clip(0).astype(int).tolist():
        stray[top:bottom, x0:x1] = 0
    return stray.view(np.bool_) if cv2.countNonZero(stray) >= STRAY_PIXELS else None


def _without_words(page: visibility.Shown, stray: Flags | None) -> Picture:
    if stray is None:
        return page.backdrop
    pixels = page.backdrop.pixels.copy()
    pixels[stray] = page.whole.pixels[stray]
    return replace(page.whole, pixels=pixels)


def _wholly_believed(layer: TextLayer, words: LayerWords, is_true: Flags) -> Flags:
    """Say of each run whether no word of it is disbelieved."""
    doubted = layer.run_of[words.spread(~is_true)]
    return np.asarray(np.bincount(doubted, minlength=len(layer.run_sizes)) == 0)


def _outside(words: list[Word], boxes: list[Box]) -> list[Word]:
    edges = edges_of(boxes)
    return [word for word in words if shares_in(word, edges).max() < 0.5] if boxes else words


def _disputed(word: Word, reading: str) -> Finding:
    message = f'The file stores "{word.text}" where the page seems to show "{reading}".'
    return Finding("text-layer-mismatch", message, around([word]))


def _lacks_a_letter(word: Word) -> bool:
    """An unknown sign of a formula says so by itself. In a word or a figure, something is lost."""
    return UNKNOWN in word.text and bool(IN_A_WORD.search(word.text))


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
