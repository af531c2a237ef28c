"""Gives each word the address that a click on it would open."""

import numpy as np

from everypage.model.geometry import Box
from everypage.model.pixels import edges_of, shares_in
from everypage.model.records import Word

LINKED_SHARE = 0.45  # of a word or of a link; the lines above and below reach less far into it


def linked(words: list[Word], links: list[tuple[str, Box]]) -> list[Word]:
    if not links:
        return words
    words, edges = list(words), edges_of(words)
    for target, box in links:
        for at in np.flatnonzero(shares_in(box, edges) > LINKED_SHARE).tolist():
            words[at] = words[at]._replace(link=target)
    return words
