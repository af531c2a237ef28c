"""Recognises what routing left of a page, and accounts for the ink that gave no words."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from everypage.model import limits
from everypage.model.geometry import Box, Placed, around, overlap
from everypage.model.pixels import Picture
from everypage.model.records import Word
from everypage.ocr.engine import Engine, Reading
from everypage.ocr.find.straighten import Pyramid
from everypage.ocr.find.survey import Survey, find
from everypage.page.ink.lost_text import lost_text
from everypage.page.ink.patches import Ink
from everypage.page.textlayer.route import Route
from everypage.sources.sheet import PageError, Sheet

COARSEST_SCALE = 100 / 72  # a page is not shrunk below this to fit a limit
LOGO_LINE_EMS, LOGO_EMS = 12, 60  # the longest line of a logo or seal, and all its lines together
STAMP_WORDS = 30  # with more stored words, a page is a typed one and its pictures are graphics
SURE = 80  # a logo's other words are its shapes, misread


@dataclass(slots=True)
class Recognised(Reading):
    ink: Ink | None = None  # of the whole page, where that was read
    shrunk_to_dpi: int = 0
    graphics: list[bytes] = field(default_factory=list)  # digests of patches with no text


def recognise(sheet: Sheet, route: Route, engine: Engine, longest_side: int) -> Recognised:
    found = Recognised()
    for area in route.to_read:
        is_whole = area == (0, 0, sheet.width, sheet.height)
        scale = _scale(sheet, area, longest_side)
        if scale < sheet.own_scale():
            found.shrunk_to_dpi = round(scale * 72)
        picture = sheet.picture(scale, None if is_whole else area, route.hiding)
        survey = find(Pyramid(picture.pixels), scale)
        reading = engine.read(picture, survey) if survey.lines else Reading()
        if is_whole:
            _account_for_ink(found, picture, survey, reading, route.words)
        if (not is_whole or len(route.words) > STAMP_WORDS) and _is_graphic(survey, route, area):
            reading = _worth_keeping(reading)
            found.graphics += [route.ink.digest(area)] if route.ink and reading == Reading() else []
        known = [word for word in route.words if overlap(area, word) > 0]
        found.words += [word for word in reading.words if not _is_known(word, known, route.hiding)]
        found.illegible += [
            box for box in reading.illegible if not any(overlap(box, w) > 0.3 for w in known)
        ]
        found.foreign += [
            box for box in reading.foreign if not any(overlap(box, w) > 0.3 for w in known)
        ]
    accounted: list[Placed] = [*found.words, *found.illegible, *found.foreign]
    dropped = (around([word]) for word in route.disbelieved if len(word.text) > 1)
    found.illegible += [
        box for box in dropped if not any(overlap(box, other) > 0.2 for other in accounted)
    ]
    return found


def _scale(sheet: Sheet, area: Box, longest_side: int) -> float:
    width, height, own = area.x1 - area.x0, area.bottom - area.top, sheet.own_scale()
    allowed = longest_side / max(width, height)
    if allowed < min(own, COARSEST_SCALE) and longest_side < limits.RECOGNISED_SIDE:
        message = (
            f"At --ocr-max-dim {longest_side} this page would be too coarse to read. "
            "Raise the limit."
        )
        raise PageError("size-limit", message)
    return float(min(own, allowed, (limits.RECOGNISED_PIXELS / (width * height)) ** 0.5))


def _account_for_ink(
    found: Recognised, picture: Picture, survey: Survey, reading: Reading, stored: list[Word]
) -> None:
    small = Picture(survey.small, picture.scale * survey.zoom)
    explained: list[Placed] = [*reading.words, *reading.illegible, *reading.foreign, *stored]
    found.ink = Ink(small, explained)
    found.illegible += lost_text(small, survey, reading.words, explained + list(reading.ignored))


def _is_graphic(survey: Survey, route: Route, area: Box) -> bool:
    ems = [line.track.length / line.track.size for line in survey.lines]
    return max(ems, default=0) < LOGO_LINE_EMS and sum(ems) < LOGO_EMS and not route.must_read(area)


def _worth_keeping(reading: Reading) -> Reading:
    """Keep a graphic's sure words and its figures, with what stands beside them."""
    anchors = [
        around([word]).grown(word.size / 4)
        if word.text in "☐☒"
        else Box(word.x0 - word.size, word.top, word.x1 + word.size, word.bottom)
        for word in reading.words
        if (word.confidence >= SURE and (len(word.text) > 1 or word.text in "☐☒"))
        or sum(map(str.isdigit, word.text)) > 2
    ]

    def is_anchored(thing: Placed) -> bool:
        return any(overlap(anchor, thing) > 0.05 for anchor in anchors)

    foreign = reading.foreign if len(reading.foreign) > 1 else []
    return Reading(
        list(filter(is_anchored, reading.words)),
        list(filter(is_anchored, reading.illegible)),
        foreign,
    )


def _is_known(word: Word, stored: Sequence[Word], hidden_runs: Sequence[int]) -> bool:
    """Say whether the text layer has given this word already."""
    return any(
        overlap(word, other) > 0.5
        and (not hidden_runs or word.text == other.text or other.text in "•☐☒")
        for other in stored
    )
