"""Reads a page's lines, each the way up in which it reads best."""

import math
from dataclasses import replace

from everypage.model.geometry import turn_between
from everypage.ocr.find.straighten import Track
from everypage.ocr.find.survey import Survey
from everypage.ocr.find.trace import FoundLine, prevailing_angle
from everypage.ocr.read.alphabet import ILLEGIBLE
from everypage.ocr.read.recognise import Guess, Reader
from everypage.ocr.read.strip import Span

UNREADABLE, CLEARLY_BETTER, SURE_LINE = 0.3, 0.25, 0.9  # in the mean chance of its characters
SIDEWAYS, UPSIDE_DOWN = 45, 135  # degrees


def quality(guesses: list[Guess]) -> float:
    """Return the mean chance of a line's characters."""
    known = sum(g.chance * len(g.text) for g in guesses if ILLEGIBLE not in g.text)
    return known / max(1, sum(len(guess.text) for guess in guesses))


def whole(line: FoundLine) -> Span:
    return Span(line.track, -line.before, line.track.length + line.after)


def read_lines(reader: Reader, survey: Survey) -> tuple[Survey, list[list[Guess]]]:
    """Return the survey with its lines as they were read, and their words."""
    guesses = reader.read(survey.page, [whole(line) for line in survey.lines])
    unsure = [
        at
        for at, line in enumerate(survey.lines)
        # "qp" upside down is a sure "db".
        if _turn_from(line.track, survey.angle) > UPSIDE_DOWN
        or quality(guesses[at])
        < (SURE_LINE if _goes_against(line.track, survey.angle) else UNREADABLE)
    ]
    turned = {at: survey.lines[at].reversed() for at in unsure}
    readings = dict(
        zip(unsure, reader.read(survey.page, [whole(t) for t in turned.values()]), strict=True)
    )
    gains = {at: quality(reading) - quality(guesses[at]) for at, reading in readings.items()}
    lines = [
        turned[at] if gains.get(at, 0) > CLEARLY_BETTER else line
        for at, line in enumerate(survey.lines)
    ]
    angle, lines = prevailing_angle(lines), list(survey.lines)
    for at, line in turned.items():
        if gains[at] > _gain_needed(line.track, angle):
            lines[at], guesses[at] = line, readings[at]
    return replace(survey, lines=lines, angle=angle), guesses


def _gain_needed(turned: Track, page_angle: float) -> float:
    """A line is taken to run as the page does, unless it reads clearly better the other way."""
    if not _goes_against(turned, page_angle):
        return -CLEARLY_BETTER
    return CLEARLY_BETTER if turned.length > 3 * turned.size else 0.75


def _goes_against(track: Track, page_angle: float) -> bool:
    return _turn_from(track, page_angle) > SIDEWAYS


def _turn_from(track: Track, page_angle: float) -> float:
    return abs(turn_between(page_angle, math.degrees(math.atan2(track.dy, track.dx))))
