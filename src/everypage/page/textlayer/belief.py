"""Decides which of a page's stored words to believe: those that it shows, unless they lie."""

from itertools import islice, starmap

import numpy as np

from everypage.model.geometry import Box
from everypage.model.limits import MOST_OF_A_KIND
from everypage.model.pixels import (
    Flags,
    edges_of,
    shares_between,
)
from everypage.model.records import Finding, Word
from everypage.page.textlayer import faults
from everypage.page.textlayer.drawing import drawn
from everypage.page.textlayer.fonts import check_glyphs_against_pixels
from everypage.page.textlayer.overlaps import lying_on_others
from everypage.page.textlayer.proof import Proof, no_proof, proved
from everypage.page.textlayer.stored import Stored
from everypage.page.textlayer.visibility import printed_once, visible_characters
from everypage.page.textlayer.words import LayerWords, grouped
from everypage.sources.sheet import Sheet, TextLayer

BLANK_LEVEL = 252  # a picture with nothing darker shows nothing
MANY_WORDS = 30  # with more disbelieved, the page is read as a whole
WRONG_MAP = "a font's Unicode map is wrong, so its words were read from the pixels"
HIDDEN = "the text layer is hidden, so the pixels were read"
OVERFLOW = "A form field holds more than its box shows. Its whole value follows the page's text."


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
        return _believed_by(
            no_proof(sheet, layer)._replace(is_cut=proof.is_cut), sheet, layer, everything
        )
    return stored


def _believed_by(proof: Proof, sheet: Sheet, layer: TextLayer, everything: LayerWords) -> Stored:
    drawing, is_crossed = drawn(sheet, layer, proof), lying_on_others(everything, sheet)
    visible, is_covered = visible_characters(sheet, layer, drawing, everything.spread(is_crossed))
    if not visible.any():
        return Stored(HIDDEN, sheet.extras.choices)
    words = everything if visible.all() else grouped(layer, np.flatnonzero(visible))
    fonts = check_glyphs_against_pixels(
        sheet, layer, words, drawing.text_alone(sheet), drawing.scale
    )
    if fonts.repairs:
        words = grouped(layer, words.given, fonts.repairs)
    crossed = np.flatnonzero(lying_on_others(words, sheet)).tolist() if is_crossed.any() else []
    for at in (at for at in crossed if not words.words[at].text.strip("_")):
        words.words[at] = words.words[at]._replace(text="")  # a blank that has been typed over
    is_lying = np.array([font in fonts.lying for font in range(len(layer.font_names))])
    is_true = ~words.having(is_lying[layer.run_fonts][layer.run_of])
    kept, doubted = words.chosen(is_true), words.chosen(~is_true)
    backdrops = drawing.left_over(words.ink[is_true], proof.doubts)
    has_stray_text = any(each.doubts is None for each in backdrops)
    is_hidden = _wholly_believed(layer, words, is_true) & bool(doubted or not has_stray_text)
    overflowing = faults.overflowing(sheet, kept)
    is_lacking = is_covered | printed_once(layer, proof.is_cut)
    is_scan = sheet.has_scan() and not drawing.is_mostly_text(layer.boxes[words.members])
    return Stored(
        WRONG_MAP if doubted else "the text layer agrees with the pixels",
        _outside(kept, sheet.extras.choice_boxes) + sheet.extras.choices,
        len(doubted) > MANY_WORDS or is_scan,
        [each for each in backdrops if doubted or each.picture.pixels.min() < BLANK_LEVEL],
        np.flatnonzero(is_hidden).tolist(),
        [] if is_hidden.all() else words.chosen(is_true & words.having(~is_hidden[layer.run_of])),
        doubted,
        [
            *starmap(faults.disputed, fonts.disputed),
            *faults.lacking_a_letter(kept),
            *islice(faults.partly_hidden(layer, everything, visible, is_lacking), MOST_OF_A_KIND),
            *islice(faults.overprinted(words, crossed), MOST_OF_A_KIND),
            *(Finding("field-overflow", OVERFLOW, box) for _, box in overflowing),
        ],
        [value for value, _ in overflowing],
        proof.rules,
        everything.ink[~everything.having(~is_covered)],
    )


def _wholly_believed(layer: TextLayer, words: LayerWords, is_true: Flags) -> Flags:
    """Say of each run whether no word of it is disbelieved."""
    doubted = layer.run_of[words.spread(~is_true)]
    return np.asarray(np.bincount(doubted, minlength=len(layer.run_sizes)) == 0)


def _outside(words: list[Word], boxes: list[Box]) -> list[Word]:
    if not boxes:
        return words
    shares = shares_between(edges_of(words), edges_of(boxes)).max(1)
    return [words[at] for at in np.flatnonzero(shares < 0.5)]
