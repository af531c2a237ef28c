"""Puts a line's words, which are given from left to right, in the order in which they are read."""

import re
from collections.abc import Sequence
from itertools import groupby, pairwise

from everypage.model.records import Word
from everypage.model.wording import is_right_to_left

ENDING_FIRST = re.compile(r"^([،؛,:;]|\.(?=\d{3}))(\d.*)")


def in_reading_direction(words: Sequence[Word]) -> Sequence[Word]:
    """The line runs as most of its letters do. A run of the other script keeps its own order."""
    if not is_right_to_left("".join([word.text for word in words])):
        return words
    backward = [is_right_to_left(word.text) for word in words]
    forward = [
        not back and any(map(str.isalpha, w.text)) for w, back in zip(words, backward, strict=True)
    ]
    letters = [
        sum(len(w.text) for w, own in zip(words, way, strict=True) if own)
        for way in (backward, forward)
    ]
    is_backward = letters[0] >= letters[1]
    against, along = (forward, backward) if is_backward else (backward, forward)
    strong = [at for at in range(len(words)) if against[at] or along[at]]
    for first, last in pairwise(strong):  # figures and signs between two such words join them
        if against[first] and against[last]:
            against[first:last] = [True] * (last - first)
    if is_backward:  # a figure's comma or full stop is drawn on its left
        words = [w._replace(text=ENDING_FIRST.sub(r"\2\1", w.text)) for w in words]
    ordered: list[Word] = []
    for is_against, run in groupby(zip(words, against, strict=True), lambda pair: pair[1]):
        some = [word for word, _ in run]
        ordered += some[::-1] if is_against else some
    return ordered[::-1] if is_backward else ordered
