"""A page as the layout sees it: level phrases, figures and rules."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from everypage.layout.page.phrases import (
    Phrase,
    Token,
    by_direction,
    chains_in,
    levelled,
    phrase_of,
    turned_back,
)
from everypage.layout.page.rules import Rules
from everypage.model.geometry import Box, around
from everypage.model.records import Word

# Phrases are cut wherever a cell could end, and the network says which to join again.
CUT_EMS, CUT_FIGURES_EMS = 0.62, 0.3  # between words of proportional type, and between figures
FIGURE_END, FIGURE_START = re.compile(r".*[\d%)*†—]"), re.compile(r"[-–—(+$€£.*†]*(\d|$)")


@dataclass(frozen=True, slots=True)
class Scene:
    words: list[Word]  # as they were given
    phrases: list[Phrase]  # from the top down
    rules: Rules
    page: Box
    em: float  # the size of the middle word


def scene_of(words: list[Word], rules: Rules, figures: Sequence[Box], page: Box) -> Scene:
    """`rules` are level with most of the words, and the rest is as on the page."""
    (angle, most), *others = by_direction(words)
    em = sorted([word.size for word in most])[len(most) // 2]
    phrases = list(_cut(chains_in(levelled(most, angle)), rules))
    for own_angle, turned in others:
        for phrase in map(phrase_of, chains_in(levelled(turned, own_angle))):
            box = turned_back(around(phrase.words), angle)
            phrases.append(replace(phrase, **box._asdict(), is_turned=True))
    phrases += [Phrase(*turned_back(box, angle), em, []) for box in figures]
    phrases.sort(key=lambda phrase: (phrase.top + phrase.bottom, phrase.x0))
    return Scene(words, phrases, rules, turned_back(page, angle), em)


def _cut(chains: list[list[Token]], rules: Rules) -> Iterator[Phrase]:
    gaps = [(a.x1, b.x0, (b.top + b.bottom) / 2) for chain in chains for a, b in pairwise(chain)]
    is_ruled = iter(rules.part(*np.array(gaps, np.float32).reshape(-1, 3).T))
    for chain in chains:
        start = 0
        for at, (last, token) in enumerate(pairwise(chain), start=1):
            if next(is_ruled) or _is_wide(last, token):
                yield phrase_of(chain[start:at])
                start = at
        yield phrase_of(chain[start:])


def _is_wide(last: Token, token: Token) -> bool:
    gap = (token.x0 - last.x1) / token.word.size
    if gap < CUT_FIGURES_EMS:
        return False
    if gap > CUT_EMS and not (last.word.fixed_pitch and token.word.fixed_pitch):
        return True
    return bool(FIGURE_END.fullmatch(last.word.text) and FIGURE_START.match(token.word.text))
