"""What every block needs: a style of its own, and a way to put words in a place."""

from collections.abc import Iterable
from random import uniform

from training.synth.dice import chance, weighted
from training.synth.sheet import Sheet
from training.synth.typeset import SetLine, Style, random_style, set_line

ROLES = {"office": 43, "text": 27, "typewriter": 13, "dots": 12, "hinted": 5}


def block_style(sheet: Sheet, scale: float = 1.0) -> Style:
    role = sheet.role if chance(0.7) else weighted(ROLES)
    return random_style(sheet.em * scale * (1 if chance(0.6) else uniform(0.8, 1.25)), role)


def width_of(line: SetLine) -> float:
    return line.words[-1].end - line.words[0].start


def put(
    sheet: Sheet,
    words: str | Iterable[str],
    style: Style,
    left: float,
    right: float,
    baseline: float,
    align: float = 0,
) -> float:
    """Write what fits, aligned left (0), centred (0.5) or right (1), and return where it ends."""
    if right - left < style.size * 0.5:
        return left
    line = set_line(words.split() if isinstance(words, str) else words, style, right - left)
    return (
        sheet.write(line, style, left + align * (right - left - width_of(line)), baseline)
        if line
        else left
    )
