"""Tells lines of text from the dust, ornaments, signatures and pictures that resemble them."""

import re

from everypage.ocr.find.straighten import Track
from everypage.ocr.find.survey import Survey
from everypage.ocr.find.trace import FoundLine
from everypage.ocr.read.alphabet import FOREIGN, ILLEGIBLE
from everypage.ocr.read.recognise import Guess

MEANINGFUL = re.compile(rf"[^\W_]|[{ILLEGIBLE}{FOREIGN}]")
SIGNS = re.compile(r"[•✓☐☒$€£%§&#<>≤≥±+=*†–—:@/-]{1,3}")  # that can stand alone beside text
SHORT_EMS = 2.5
SURE_FINDER = 0.78  # the strength of nearly every real line


def quality(guesses: list[Guess]) -> float:
    """Return the mean chance of a line's characters."""
    known = sum(g.chance * len(g.text) for g in guesses if ILLEGIBLE not in g.text)
    return known / max(1, sum(len(guess.text) for guess in guesses))


def not_text(survey: Survey, lines: list[list[Guess]]) -> list[bool]:
    """Say for each line whether it is to be ignored."""
    pairs = list(zip(survey.lines, lines, strict=True))
    ignored = [_reads_as_clutter(line, guesses) for line, guesses in pairs]
    is_sign = [
        bool(guesses) and not any(MEANINGFUL.search(g.text) for g in guesses) for guesses in lines
    ]
    text = [
        line.track
        for (line, _), *others in zip(pairs, ignored, is_sign, strict=True)
        if not any(others)
    ]
    for at, (line, guesses) in enumerate(pairs):
        if is_sign[at] and not ignored[at]:
            is_short = len(guesses) < 4 and all(SIGNS.fullmatch(guess.text) for guess in guesses)
            ignored[at] = not (is_short and any(_in_line(line.track, other) for other in text))
    return ignored


def _reads_as_clutter(line: FoundLine, guesses: list[Guess]) -> bool:
    is_short, read = line.track.length < SHORT_EMS * line.track.size, quality(guesses)
    if line.in_picture:
        return read < (0.9 if is_short else 0.6)
    if line.by_hand and len(guesses) <= 3 and not any(c.isdigit() for g in guesses for c in g.text):
        return read < 0.4  # a signature
    if line.strength < SURE_FINDER:
        return read < (0.8 if is_short else 0.5)
    return is_short and read < 0.35


def _in_line(sign: Track, text: Track) -> bool:
    down = (sign.y - text.y) * text.dx - (sign.x - text.x) * text.dy
    return abs(down) < 0.5 * text.size and 0.5 < sign.size / text.size < 1.7
