"""Chains words into phrases and phrases into rows, on the page turned so that they are level."""

import math
import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple, TypeVar

from everypage.model.geometry import Box, Placed
from everypage.model.records import Word

PHRASE_GAP_EMS = 0.95  # wider than a typewriter's space, narrower than a gutter
MARKER_GAP_EMS = 4.0  # a list's marker belongs to the text this far after it
SAME_ROW_EMS = 0.42  # between middles
BULLETS = "•●▪■◦○►➢◆❖‣·☐☒□✓"
MARKER = re.compile(
    rf"[{BULLETS}o*–−-]|\(?(\d{{1,3}}|[a-zA-Z]|[ivxl]{{1,5}}|[IVXL]{{1,5}})[.)]|\d{{1,2}}(\.\d{{1,2}})+\.?"
)
FIGURE = re.compile(r"[\W_]*\d[\d\W_]*[a-zA-Z]{0,2}\W*|[—–*†‡#-]+|\(?(?i:n/?a|x|z)\)?")

Thing = TypeVar("Thing", bound=Placed)


class Token(NamedTuple):
    x0: float
    top: float
    x1: float
    bottom: float
    word: Word


@dataclass(slots=True, eq=False)
class Phrase:
    """Words on one line with no wide gap or rule between them."""

    tokens: list[Token]
    x0: float
    top: float
    x1: float
    bottom: float
    size: float
    text: str
    is_gappy: bool = False  # a line put together from several phrases

    @property
    def middle(self) -> float:
        return (self.top + self.bottom) / 2

    @property
    def is_figure(self) -> bool:
        return all(
            FIGURE.fullmatch(token.word.text) or token.word.text in "$€£" for token in self.tokens
        )


class Rules:
    """A page's straight lines: `across` from top to bottom, and `down` from left to right."""

    def __init__(self, boxes: Iterable[Box] = ()) -> None:
        boxes = list(boxes)
        self.across = _joined([b for b in boxes if b.x1 - b.x0 > b.bottom - b.top])
        flipped = [
            Box(b.top, b.x0, b.bottom, b.x1) for b in boxes if b.x1 - b.x0 <= b.bottom - b.top
        ]
        self.down = [Box(b.top, b.x0, b.bottom, b.x1) for b in _joined(flipped)]
        self._ys, self._xs = [r.top for r in self.across], [r.x0 for r in self.down]

    def across_between(self, top: float, bottom: float) -> list[Box]:
        return self.across[bisect_left(self._ys, top) : bisect_right(self._ys, bottom)]

    def down_between(self, left: float, right: float) -> list[Box]:
        return self.down[bisect_left(self._xs, left) : bisect_right(self._xs, right)]

    def part(self, left: float, right: float, y: float) -> bool:
        """Say whether a rule stands between `left` and `right` at height `y`."""
        return bool(self.down) and any(
            r.top <= y <= r.bottom for r in self.down_between(left, right)
        )


def _joined(pieces: list[Box]) -> list[Box]:
    """Reduce level strips to their middle lines, joining broken and doubled ones."""
    done: list[Box] = []
    for piece in sorted(pieces, key=lambda p: p.top + p.bottom):
        y, x0, x1 = (piece.top + piece.bottom) / 2, piece.x0, piece.x1
        at = len(done) - 1
        while at >= 0 and y - done[at].top < 3.5:
            if done[at].x0 - 4 < x1 and x0 < done[at].x1 + 4:
                other = done.pop(at)
                x0, x1 = min(x0, other.x0), max(x1, other.x1)
            at -= 1
        done.append(Box(x0, y, x1, y))
    return done


def levelled(words: Iterable[Word], angle: float) -> list[Token]:
    if not angle:
        return [Token(w.x0, w.top, w.x1, w.bottom, w) for w in words]
    cos, sin = math.cos(math.radians(angle)), math.sin(math.radians(angle))
    tokens = []
    for word in words:
        x, y = (word.x0 + word.x1) / 2, (word.top + word.bottom) / 2
        x, y, half, tall = x * cos + y * sin, y * cos - x * sin, word.length / 2, word.size / 2
        tokens.append(Token(x - half, y - tall, x + half, y + tall, word))
    return tokens


def phrase_of(tokens: list[Token]) -> Phrase:
    lefts, tops, rights, bottoms, words = zip(*tokens, strict=True)
    size = sorted([word.size for word in words])[len(words) // 2]
    middle = (sum(tops) + sum(bottoms)) / 2 / len(tokens)
    text = " ".join([word.text for word in words])
    return Phrase(tokens, lefts[0], middle - size / 2, max(rights), middle + size / 2, size, text)


def phrases_in(tokens: Sequence[Token]) -> list[Phrase]:
    """Follow each line from the left, so that a curled one stays whole."""
    band = max(2.0, sorted([t.word.size for t in tokens])[len(tokens) // 2])
    chains: list[list[Token]] = []
    ending: dict[int, list[list[Token]]] = {}
    for run in sorted(_runs(tokens)):
        slot = int((run[0].top + run[0].bottom) / 2 // band)
        near = [
            (at, chain) for at in (slot - 1, slot, slot + 1) for chain in ending.get(at, ())[-6:]
        ]
        fitting = [each for each in near if _follows(each[1], run[0])]
        if fitting:
            at, chain = max(fitting, key=lambda each: each[1][-1].x1)
            ending[at] = [other for other in ending[at] if other is not chain]
            chain += run
        else:
            chains.append(chain := run)
        ending.setdefault(int((chain[-1].top + chain[-1].bottom) / 2 // band), []).append(chain)
    return [phrase_of(chain) for chain in chains]


def _runs(tokens: Sequence[Token]) -> list[list[Token]]:
    """Words mostly arrive line by line, so most neighbours are found without a search."""
    runs = [[tokens[0]]]
    for last, token in pairwise(tokens):
        em = token.bottom - token.top
        if (
            0 <= token.x0 - last.x1 < 0.6 * em
            and abs(token.top - last.top) + abs(token.bottom - last.bottom) < 0.3 * em
        ):
            runs[-1].append(token)
        else:
            runs.append([token])
    return runs


def _follows(chain: list[Token], token: Token) -> bool:
    last = chain[-1]
    smaller, em = sorted((token.word.size, last.word.size))
    gap, off = token.x0 - last.x1, abs(token.top + token.bottom - last.top - last.bottom) / 2
    if off >= SAME_ROW_EMS * em or em > 2.2 * smaller or token.x0 < last.x0:
        return False
    if gap <= PHRASE_GAP_EMS * em:
        return gap > -0.6 * em or em < 1.3 * smaller
    if len(chain) == 1:
        is_marker = MARKER.fullmatch(last.word.text) and not FIGURE.fullmatch(token.word.text)
        return gap < MARKER_GAP_EMS * em and bool(is_marker)
    ends_sentence = last.word.text[-1] in ".:?" and last.word.text[-2:-1].isalpha()
    return gap < 1.5 * em and ends_sentence and _is_typewritten(last)


def cut_at_rules(phrase: Phrase, rules: Rules) -> list[Phrase]:
    if not rules.part(phrase.x0, phrase.x1, phrase.middle):
        return [phrase]
    pieces = [[phrase.tokens[0]]]
    for last, token in pairwise(phrase.tokens):
        if rules.part(last.x1 - 1, token.x0 + 1, phrase.middle):
            pieces.append([])
        pieces[-1].append(token)
    return [phrase_of(piece) for piece in pieces]


def _is_typewritten(token: Token) -> bool:
    return token.x1 - token.x0 > 0.53 * token.word.size * len(token.word.text)


def rows_of(things: Iterable[Thing]) -> list[list[Thing]]:
    """Group things whose middles are level, each row from left to right."""
    rows: list[list[Thing]] = []
    level = height = 0.0
    for thing in sorted(things, key=lambda t: t.top + t.bottom):
        middle, tall = (thing.top + thing.bottom) / 2, thing.bottom - thing.top
        stacked = rows and any(
            min(o.x1, thing.x1) - max(o.x0, thing.x0) > tall for o in rows[-1][-30:]
        )
        if rows and middle - level < SAME_ROW_EMS * max(height, tall) and not stacked:
            rows[-1].append(thing)
        else:
            rows.append([thing])
            level, height = middle, tall
    return [sorted(row, key=lambda t: t.x0) for row in rows]


def usual_size(phrases: Sequence[Phrase]) -> float:
    """Return the size of the middle word."""
    sizes = sorted(phrase.size for phrase in phrases for _ in phrase.tokens)
    return sizes[len(sizes) // 2]


def flows(phrases: Sequence[Phrase]) -> bool:
    """Say whether a column is running text, whose lines lead on to each other."""
    rows = rows_of(phrases)
    if len(rows) < 3:
        return False
    words = sum(not FIGURE.fullmatch(t.word.text) for p in phrases for t in p.tokens) / len(rows)
    left, right = min(p.x0 for p in phrases), max(p.x1 for p in phrases)
    full = sum(row[-1].x1 - row[0].x0 > 0.75 * (right - left) for row in rows) / len(rows)
    running_on = sum(row[0].text[0].islower() for row in rows) / len(rows)
    return (words >= 2.5 and running_on > 0.35 and full > 0.3) or (words >= 5 and full > 0.65)
