"""Measures a line's type size from its ink. The finder's guess is too rough to rank headings."""

from statistics import median

from everypage.ocr.read.recognise import Guess

CAPITALS, ASCENDERS = frozenset("ABCDEFGHIKLMNOPRSTUVWXYZ"), frozenset("bdfhkl0123456789")
CAPITAL_EMS, ASCENDER_EMS = 0.70, 0.73
LARGEST_CORRECTION = 1.3


def size_correction(guesses: list[Guess]) -> float:
    """Return by how much the line's type is larger than its track says."""
    measures = [g.initial / CAPITAL_EMS for g in guesses if g.text[0] in CAPITALS] or [
        g.initial / ASCENDER_EMS for g in guesses if g.text[0] in ASCENDERS
    ]
    likely = [each for each in measures if 1 / LARGEST_CORRECTION < each < LARGEST_CORRECTION]
    return median(likely) if likely else 1.0
