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
from everypage.model.pixels import edges_of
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
    tokens = [token for chain in chains for token in chain]
    x0, top, x1, bottom = edges_of(tokens).T
    ems = (x0[1:] - x1[:-1]) / [token.word.size for token in tokens[1:]]
    is_cut = rules.part(x1[:-1], x0[1:], (top[1:] + bottom[1:]) / 2)
    is_cut[np.cumsum([len(chain) for chain in chains], dtype=int)[:-1] - 1] = True
    for at in np.flatnonzero(~is_cut & (ems >= CUT_FIGURES_EMS)).tolist():
        is_cut[at] = _is_wide(ems[at], tokens[at].word, tokens[at + 1].word)
    for start, end in pairwise([0, *(np.flatnonzero(is_cut) + 1).tolist(), len(tokens)]):
        yield phrase_of(tokens[start:end])


def _is_wide(ems: float, last: Word, word: Word) -> bool:
    if ems > CUT_EMS and not (last.fixed_pitch and word.fixed_pitch):
        return True
    return bool(FIGURE_START.match(word.text) and FIGURE_END.fullmatch(last.text))
