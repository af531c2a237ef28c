"""Chains words into phrases and phrases into rows, on the page turned so that they are level."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from operator import attrgetter
from typing import NamedTuple

from everypage.model.geometry import Box, Placed, turn_between
from everypage.model.records import Word

SAME_DIRECTION = 12.0  # degrees
PHRASE_GAP_EMS = 1.1  # wider than a typewriter's space
OVERLAP_EMS = 0.6  # of neighbours on a line; more, and one is printed over the other
SAME_ROW_EMS = 0.42  # between middles
SIZES_IN_A_LINE = 2.2  # the ratio from which a word is a drop capital, or of another line
MOST_ANGLES, MOST_CHAINS = 8, 6  # that are tried, so that scattered words cost no more


class Token(NamedTuple):
    x0: float
    top: float
    x1: float
    bottom: float
    word: Word


@dataclass(slots=True, eq=False)
class Phrase:
    """Words that follow each other closely on one line. A figure is a phrase of no words."""

    x0: float
    top: float
    x1: float
    bottom: float
    size: float
    tokens: list[Token]
    is_turned: bool = False  # from the rest; its tokens are then level in their own direction

    @property
    def words(self) -> list[Word]:
        return [token.word for token in self.tokens]


def by_direction(words: list[Word]) -> Iterator[tuple[float, list[Word]]]:
    """Yield the words that run each way, with their angle, starting with the most."""
    if len(angles := set(map(attrgetter("angle"), words))) == 1:
        yield round(angles.pop(), 1) + 0.0, words
        return
    while words:
        letters: dict[float, int] = {}
        for word in words:
            letters[word.angle] = letters.get(word.angle, 0) + len(word.text)
        near = {
            a: [b for b in letters if abs(turn_between(a, b)) < SAME_DIRECTION]
            for a in sorted(letters, key=letters.__getitem__)[-MOST_ANGLES:]
        }
        seed = max(near, key=lambda a: sum(letters[b] for b in near[a]))
        members = set(near[seed])
        group = [word for word in words if word.angle in members]
        turns = sorted(turn_between(seed, w.angle) for w in group) if len(members) > 1 else [0.0]
        yield round(seed + turns[len(turns) // 2], 1) + 0.0, group
        words = [word for word in words if word.angle not in members]


def main_angle(words: list[Word]) -> float:
    return next(by_direction(words), (0.0,))[0]


def levelled(words: Iterable[Word], angle: float) -> list[Token]:
    if not angle:
        return [tuple.__new__(Token, (w.x0, w.top, w.x1, w.bottom, w)) for w in words]
    cos, sin = math.cos(math.radians(angle)), math.sin(math.radians(angle))
    tokens = []
    for word in words:
        x, y = (word.x0 + word.x1) / 2, (word.top + word.bottom) / 2
        x, y, half, tall = x * cos + y * sin, y * cos - x * sin, word.length / 2, word.size / 2
        tokens.append(Token(x - half, y - tall, x + half, y + tall, word))
    return tokens


def turned_back(box: Placed, angle: float) -> Box:
    cos, sin = math.cos(math.radians(angle)), math.sin(math.radians(angle))
    corners = [(x, y) for x in (box.x0, box.x1) for y in (box.top, box.bottom)]
    xs, ys = [x * cos + y * sin for x, y in corners], [y * cos - x * sin for x, y in corners]
    return Box(min(xs), min(ys), max(xs), max(ys))


def phrase_of(tokens: list[Token]) -> Phrase:
    lefts, tops, rights, bottoms, words = zip(*tokens, strict=True)
    size = sorted([word.size for word in words])[len(words) // 2]
    middle = (sum(tops) + sum(bottoms)) / 2 / len(tokens)
    return Phrase(lefts[0], middle - size / 2, max(rights), middle + size / 2, size, tokens)


def chains_in(tokens: Sequence[Token]) -> list[list[Token]]:
    """Follow each line from the left, so that a curled one stays whole."""
    band = max(2.0, sorted([t.word.size for t in tokens])[len(tokens) // 2])
    chains: list[list[Token]] = []
    ending: dict[int, list[list[Token]]] = {}
    for run in sorted(_runs(tokens), key=lambda run: run[0][:4]):
        slot = int((run[0].top + run[0].bottom) / 2 // band)
        near = [
            (at, c) for at in (slot - 1, slot, slot + 1) for c in ending.get(at, ())[-MOST_CHAINS:]
        ]
        if fitting := [each for each in near if _follows(each[1][-1], run[0])]:
            at, chain = max(fitting, key=lambda each: each[1][-1].x1)
            ending[at] = [other for other in ending[at] if other is not chain]
            chain += run
        else:
            chains.append(chain := run)
        ending.setdefault(int((chain[-1].top + chain[-1].bottom) / 2 // band), []).append(chain)
    return chains


def _runs(tokens: Sequence[Token]) -> list[list[Token]]:
    """Words mostly arrive line by line, so most neighbours are found without a search."""
    runs: list[list[Token]] = []
    end = upper = lower = math.inf
    for token in tokens:
        x0, top, x1, bottom, _ = token
        em, off = bottom - top, abs(top - upper) + abs(bottom - lower)
        if 0 <= x0 - end < PHRASE_GAP_EMS * em and off < SAME_ROW_EMS * em:
            runs[-1].append(token)
        else:
            runs.append([token])
        end, upper, lower = x1, top, bottom
    return runs


def _follows(last: Token, token: Token) -> bool:
    smaller, em = sorted((token.word.size, last.word.size))
    gap, off = token.x0 - last.x1, abs(token.top + token.bottom - last.top - last.bottom) / 2
    is_level = off < SAME_ROW_EMS * em and em <= SIZES_IN_A_LINE * smaller
    return is_level and token.x0 >= last.x0 and -OVERLAP_EMS * em < gap <= PHRASE_GAP_EMS * em


def rows_of[Thing: Placed](things: Iterable[Thing]) -> list[list[Thing]]:
    """Group things whose middles are level, each row from left to right."""
    rows: list[list[Thing]] = []
    level = height = 0.0
    for thing in sorted(things, key=lambda t: t.top + t.bottom):
        middle, tall = (thing.top + thing.bottom) / 2, thing.bottom - thing.top
        if rows and middle - level < SAME_ROW_EMS * max(height, tall):
            rows[-1].append(thing)
        else:
            rows.append([thing])
            level, height = middle, tall
    return [sorted(row, key=lambda t: t.x0) for row in rows]
