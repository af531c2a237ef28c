"""Writes raised and lowered characters as such, so that none passes for part of an amount."""

from itertools import groupby

import numpy as np

from everypage.model.pixels import Flags, Floats
from everypage.model.wording import LOWERED, ORDINALS, RAISED

SMALLER = 0.85  # than the text beside it
SHIFT_EMS = (0.07, 0.7)  # of its baseline from the text's: at least, and at most
NEAR_EMS = 0.23  # between ink and ink; a space is wider
LONGEST = 16  # characters; more are small print


def set_scripts(
    letters: list[str], parted: Flags, sizes: Floats, baselines: Floats, ink: Floats
) -> None:
    """Respell `letters`, and mend `parted`, which says where a word ends.

    `ink` has each character's start and end along its line. PDFium puts spaces around a script.
    """
    end = 0
    for start in (np.flatnonzero(sizes[1:] < SMALLER * sizes[:-1]) + 1).tolist():
        if start <= end and end:
            continue
        em, reach, end = sizes[start - 1], ink[start - 1, 1], start
        rises = ((baselines[start - 1] - baselines[start : start + LONGEST + 2]) / em).tolist()
        while end - start < len(rises) and -2 * em < ink[end, 0] - reach < NEAR_EMS * em:
            is_shifted = SHIFT_EMS[0] < abs(rises[end - start]) < SHIFT_EMS[1]
            if not is_shifted or sizes[end] >= SMALLER * em:
                if end > start and abs(rises[end - start]) <= SHIFT_EMS[0]:
                    parted[end - 1] &= letters[end].isalpha() and rises[0] > 0
                break
            reach, end = max(reach, ink[end, 1]), end + 1
        found = zip(range(start, end if end - start <= LONGEST else 0), rises, strict=False)
        for is_raised, run in groupby(found, lambda each: each[1] > 0):
            _respell(letters, parted, [at for at, _ in run], RAISED if is_raised else LOWERED)
    for end in (np.flatnonzero((sizes[:-1] < SMALLER * sizes[1:]) & ~parted) + 1).tolist():
        _open_note(
            letters, parted, end, baselines[end] - baselines[end - 1] > SHIFT_EMS[0] * sizes[end]
        )


def _respell(letters: list[str], parted: Flags, run: list[int], signs: dict[str, str]) -> None:
    """A raised letter that has no such form becomes a word of its own."""
    text = "".join(letters[run[0] : run[-1] + 1])
    parted[run[0] - 1 : run[-1]] = False
    if text in ORDINALS and letters[run[0] - 1].isdigit():
        return
    if all(c in signs or not c.isalnum() for c in text):
        letters[run[0] : run[-1] + 1] = [signs.get(letters[at], letters[at]) for at in run]
    else:
        parted[run[0] - 1] = signs is RAISED


def _open_note(letters: list[str], parted: Flags, end: int, is_raised: bool) -> None:
    """The raised figure that opens a footnote is a word of its own."""
    start = end - 1
    while start and not parted[start - 1] and end - start < LONGEST:
        start -= 1
    if is_raised and (mark := "".join(letters[start:end])).isascii() and mark.isdigit():
        letters[start:end] = [RAISED[digit] for digit in mark]
        parted[end - 1] = True
