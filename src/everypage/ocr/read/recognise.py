"""Reads stretches of lines with one network, side by side in long strips so that none is padded."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from everypage.model.pixels import Floats, Grey, Integers
from everypage.ocr.find.straighten import (
    Pyramid,
    cut,
    ink_on_paper,
)
from everypage.ocr.read import ctc
from everypage.ocr.read.alphabet import ALPHABET, COMMON, STYLES
from everypage.ocr.read.strip import Span, Strip
from everypage.ocr.runtime import network
from everypage.ocr.weights import WEIGHTS

HEIGHT, STYLE_STRIDE = 24, 4
RUN_COLUMNS = 1536  # a network's features for this many stay in the CPU's cache
STRIP_COLUMNS = 40_000  # about a page; bounds the probabilities held at once
BESIDE_A_FIGURE = re.compile(
    r"\d[.,;:)]? ([^\W\d]{2}|[-–—&]$|\([^\W\d])|([^\W\d][^\W\d.,]|[^\W\d][:;)]) [($]?\d"
)
WIDEST_CROP = 30_000  # OpenCV's warps stop at 32,767


@dataclass(slots=True)
class Guess:
    """A word, its ink's extent along the track, and the frames in which it was read."""

    text: str
    start: float
    end: float
    chance: float
    frames: Floats
    weight: float = 0.0  # its strokes' thickness, in ems
    initial: float = 0.0  # its first letter's height, in the track's ems
    struck: float = 0.0  # the chance of that, and of the rest of STYLES
    bold: float = 0.0
    italic: float = 0.0
    fixed_pitch: float = 0.0
    crossed: float = 0.0  # the share of its length that a level line through it could cover
    evidence: tuple[float, ...] = ()  # for its confidence, once two readers have had their say


@dataclass(frozen=True)
class Reader:
    """`run` maps a strip to probabilities, one frame for every `stride` columns.

    It also gives the logits of `STYLES`, for every `STYLE_STRIDE` columns, if it knows them.
    """

    run: Callable[[Grey], tuple[Floats, Floats | None]]
    alphabet: Sequence[str]
    height: int
    stride: int
    run_columns: int = RUN_COLUMNS
    strip_columns: int = STRIP_COLUMNS

    def read(self, page: Pyramid, spans: Sequence[Span], looks: bool = True) -> list[list[Guess]]:
        """Without `looks`, the words' weight, height and styles are not measured."""
        guesses: list[list[Guess]] = [[] for _ in spans]
        crops = [self._crop(page, span) for span in spans]
        for batch in batches([crop.shape[1] for crop in crops], self.strip_columns):
            for at, guess in self._guesses(Strip(spans[batch], crops[batch]), looks):
                guesses[batch.start + at].append(guess)
        return guesses

    def _crop(self, page: Pyramid, span: Span) -> Grey:
        start = span.start - span.margin_before
        end = min(span.end + span.margin_after, start + WIDEST_CROP * span.track.step(self.height))
        return ink_on_paper(cut(page, span.track, self.height, start, end))

    def _chances(self, strip: Strip, space: int) -> tuple[Floats, Floats | None]:
        frames, styles = strip.edges // self.stride, []
        chances = np.empty((frames[-1], len(self.alphabet) + 1), np.float32)
        for part in batches(strip.slots, self.run_columns):
            pixels = strip.pixels[:, strip.edges[part.start] : strip.edges[part.stop]]
            own = slice(frames[part.start], frames[part.stop])
            chances[own], style = self.run(np.ascontiguousarray(pixels))
            styles += [] if style is None else [style]
        unread = strip.margins(self.stride)
        chances[unread] = 0
        chances[unread, space] = 1
        return chances, np.concatenate(styles, 1) if styles else None

    def _guesses(self, strip: Strip, looks: bool) -> Iterator[tuple[int, Guess]]:
        """Yield each word, with the place of its span in the strip."""
        space = self.alphabet.index(" ") + 1
        chances, styles = self._chances(strip, space)
        words, firsts, lasts = ctc.best_path(chances, space)
        letters = list(map(self.alphabet.__getitem__, (words.classes - 1).tolist()))
        ends = pairwise([0, *np.cumsum(words.lengths).tolist()])
        texts = ["".join(letters[start:end]) for start, end in ends]
        gaps = _with_prior(ctc.separations(chances, firsts, lasts, space), texts)
        sure = ctc.probabilities(chances, words, space) * gaps[:-1] * gaps[1:]
        firsts, lasts = (frames * self.stride + self.stride // 2 for frames in (firsts, lasts))
        owners = np.searchsorted(strip.edges, firsts, "right") - 1
        lefts, rights = strip.extents(firsts, lasts)
        facts = [owners, words.starts, words.ends, sure]
        facts += [strip.along(lefts, owners), strip.along(rights, owners)]
        if looks:
            facts += [strip.stroke_widths(lefts, rights, owners), strip.initial_heights(lefts)]
            facts += [*_style_shares(styles, lefts, rights), strip.crossed_shares(lefts, rights)]
        for text, owner, since, until, chance, start, end, *shape in zip(
            texts, *(each.tolist() for each in facts), strict=True
        ):
            yield owner, Guess(text, start, end, chance, chances[since:until], *shape)


def _style_shares(logits: Floats | None, lefts: Integers, rights: Integers) -> Floats:
    """Return the mean chance of each style over each word's columns."""
    if logits is None:
        return np.zeros((len(STYLES), len(lefts)))
    totals = np.zeros((len(STYLES), logits.shape[1] + 1))
    np.cumsum(0.5 + 0.5 * np.tanh(logits / 2), 1, out=totals[:, 1:])
    starts = lefts // STYLE_STRIDE
    ends = np.maximum(rights // STYLE_STRIDE, starts + 1)
    return np.asarray((totals[:, ends] - totals[:, starts]) / (ends - starts))


def _with_prior(gaps: Floats, texts: list[str]) -> Floats:
    """Be surer of a narrow space between a figure and a word or a dash, which leaves it whole."""
    for at in np.flatnonzero(gaps[1:-1] < 0.99).tolist():
        if BESIDE_A_FIGURE.search(f"{texts[at][-2:]} {texts[at + 1][:2]}"):
            gaps[at + 1] = 1 - (1 - gaps[at + 1]) / 10
    return gaps


def batches(widths: list[int], most: int) -> Iterator[slice]:
    first = total = 0
    for at, width in enumerate(widths):
        if total and total + width > most:
            yield slice(first, at)
            first, total = at, 0
        total += width
    if total:
        yield slice(first, len(widths))


def _ours(name: str, alphabet: str, stride: int) -> Reader:
    def run(strip: Grey) -> tuple[Floats, Floats]:
        chances, styles = network(WEIGHTS / name)(strip[None, None])
        return chances[0], styles[0]

    return Reader(run, alphabet, HEIGHT, stride)


QUICK, CAREFUL = _ours("quick.onnx", COMMON, 4), _ours("careful.onnx", ALPHABET, 2)
