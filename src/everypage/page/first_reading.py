"""Recognises a whole page, at its own resolution or as near it as the limits allow."""

from dataclasses import replace
from typing import NamedTuple

from everypage.model import limits
from everypage.model.pixels import Picture, edges_of, shares_in
from everypage.ocr.engine import Engine, Reading
from everypage.ocr.find.straighten import Pyramid
from everypage.ocr.find.survey import find
from everypage.page.textlayer.stored import Stored
from everypage.sources.sheet import PageError, Sheet

COARSEST_SCALE = 100 / 72  # a page is not shrunk below this to fit a limit
SAME_WORD = 0.5  # the overlap from which a recognised word is a stored one


class FirstReading(NamedTuple):
    picture: Picture  # in colour, without the stored words that could be hidden
    reading: Reading


def found_and_read(grey: Picture, engine: Engine) -> Reading:
    survey = find(Pyramid(grey.pixels), grey.scale)
    return engine.read(grey, survey) if survey.lines else Reading()


def read_whole(sheet: Sheet, stored: Stored, engine: Engine, scale: float) -> FirstReading:
    picture = sheet.picture(scale, None, stored.hiding, colour=True)
    reading = found_and_read(picture.in_grey(), engine)
    if len(known := edges_of([*stored.still_drawn, *sheet.extras.choice_boxes])):
        reading = Reading(
            [word for word in reading.words if shares_in(word, known).max() < SAME_WORD],
            [box for box in reading.illegible if shares_in(box, known).max() < SAME_WORD],
            reading.foreign,
            reading.doubtful,
        )
    if stored.words:  # what is drawn round a stored word can pass for a box or an O
        hidden = edges_of(stored.words)
        apart = [
            w for w in reading.words if len(w.text) > 1 or shares_in(w, hidden).max() < SAME_WORD
        ]
        reading = replace(reading, words=apart)
    return FirstReading(picture, reading)


def reading_scale(sheet: Sheet, longest_side: int, is_whole: bool) -> float:
    """Return the pixels a point at which to read. A typed page's leftovers are never refused."""
    own, allowed = sheet.own_scale(), longest_side / max(sheet.width, sheet.height)
    if allowed < min(own, COARSEST_SCALE) and longest_side < limits.RECOGNISED_SIDE:
        if is_whole:
            message = (
                f"At --ocr-max-dim {longest_side} this page would be too coarse to read. "
                "Raise the limit."
            )
            raise PageError("size-limit", message)
        allowed = COARSEST_SCALE
    return float(
        min(own, allowed, (limits.RECOGNISED_PIXELS / (sheet.width * sheet.height)) ** 0.5)
    )
