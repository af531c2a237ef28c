"""Reads the lines that the finder found, and sorts words from what only looks like them."""

import math

from everypage.model.geometry import Box, turn_between
from everypage.model.pixels import Picture
from everypage.model.records import Word
from everypage.ocr import confidence
from everypage.ocr.engine import Reading, box_at
from everypage.ocr.engines.builtin.clutter import not_text, quality
from everypage.ocr.engines.builtin.second_look import SURE_ODDITY, SURE_WORD, look_again
from everypage.ocr.engines.builtin.settle import settle
from everypage.ocr.engines.builtin.type_size import size_correction
from everypage.ocr.engines.builtin.vocabulary import Vocabulary
from everypage.ocr.find.straighten import Track
from everypage.ocr.find.survey import Survey
from everypage.ocr.find.trace import FoundLine, prevailing_angle
from everypage.ocr.read.alphabet import FOREIGN, ILLEGIBLE
from everypage.ocr.read.recognise import QUICK, Guess, Reader
from everypage.ocr.read.strip import Span

BOX_DROP_EMS = 0.03  # from a line's middle to that of a box with 0.8 em above the baseline
UNREADABLE, CLEARLY_BETTER = 0.3, 0.25  # in the mean chance of a line's characters
BOLD_WEIGHT = 1.27  # times the thickness of the page's regular strokes


class BuiltinEngine:
    def read(self, picture: Picture, survey: Survey) -> Reading:
        lines = read_lines(QUICK, survey)
        vocabulary = Vocabulary(g.text for line in lines for g in line if g.chance >= SURE_ODDITY)
        spans = [whole(line) for line in survey.lines]
        settle(look_again(survey.page, spans, lines, vocabulary), vocabulary)
        return gathered(picture, survey, lines, "quick")


def whole(line: FoundLine) -> Span:
    return Span(line.track, -line.before, line.track.length + line.after)


def read_lines(reader: Reader, survey: Survey) -> list[list[Guess]]:
    """Read every line. One that reads poorly is also tried the other way up."""
    guesses = reader.read(survey.page, [whole(line) for line in survey.lines])
    unsure = [
        at
        for at, line in enumerate(survey.lines)
        if quality(guesses[at])
        < (SURE_WORD if _goes_against(line.track, survey.angle) else UNREADABLE)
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
    survey.angle = prevailing_angle(lines)
    for at, line in turned.items():
        if gains[at] > _gain_needed(line.track, survey.angle):
            survey.lines[at], guesses[at] = line, readings[at]
    return guesses


def _gain_needed(turned: Track, page_angle: float) -> float:
    """A line is taken to run as the page does, unless it reads clearly better the other way."""
    if not _goes_against(turned, page_angle):
        return -CLEARLY_BETTER
    return CLEARLY_BETTER if turned.length > 3 * turned.size else 0.75


def _goes_against(track: Track, page_angle: float) -> bool:
    return abs(turn_between(page_angle, math.degrees(math.atan2(track.dy, track.dx)))) > 45


def gathered(picture: Picture, survey: Survey, lines: list[list[Guess]], curve: str) -> Reading:
    reading = Reading()
    weights = sorted(guess.weight for line in lines for guess in line)
    bold_from = BOLD_WEIGHT * weights[len(weights) // 3] if weights else 0.0
    for line, guesses, is_ignored in zip(survey.lines, lines, not_text(survey, lines), strict=True):
        track = line.track
        if is_ignored:
            if line.by_hand or quality(guesses) > UNREADABLE:  # the rest may yet be smears
                reading.ignored.append(line_box(picture, track))
            continue
        if not guesses:
            reading.illegible.append(line_box(picture, track))
        angle = round(math.degrees(math.atan2(track.dy, track.dx)), 1)
        size = round(track.size * size_correction(guesses) / picture.scale, 2)
        for guess in guesses:
            box, text = _box(picture, track, guess.start, guess.end), guess.text
            if text.count(FOREIGN) * 2 > len(text):
                reading.foreign.append(box)
            elif ILLEGIBLE in text or FOREIGN in text:
                reading.illegible.append(box)
                if any(map(str.isalnum, text)):
                    reading.words.append(
                        Word(text.replace(FOREIGN, ILLEGIBLE), *box, 0.0, "ocr", size, angle)
                    )
            else:
                bold = guess.weight > bold_from
                reading.words.append(
                    Word(text, *box, _confidence(guess, curve), "ocr", size, angle, bold)
                )
    return reading


def _confidence(guess: Guess, curve: str) -> float:
    if guess.evidence:
        return confidence.calibrated("careful", guess.evidence)
    return confidence.calibrated(curve, [confidence.log_odds(guess.chance)])


def line_box(picture: Picture, track: Track) -> Box:
    return _box(picture, track, 0, track.length)


def _box(picture: Picture, track: Track, start: float, end: float) -> Box:
    along = (start + end) / 2
    down = track.sag(along) + BOX_DROP_EMS * track.size
    x, y = (
        track.x + along * track.dx - down * track.dy,
        track.y + along * track.dy + down * track.dx,
    )
    return box_at(picture, x, y, end - start, track.size, math.atan2(track.dy, track.dx))
