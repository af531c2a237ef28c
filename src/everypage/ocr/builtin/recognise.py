"""Reads stretches of lines with one network, side by side in long strips so that none is padded."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from everypage.ocr.builtin import WEIGHTS, ctc
from everypage.ocr.builtin.alphabet import ALPHABET
from everypage.ocr.builtin.straighten import (
    CROP_EMS,
    PAPER_LEVEL,
    Pyramid,
    Track,
    cut,
    ink_on_paper,
)
from everypage.ocr.runtime import network
from everypage.pixels import Floats, Grey, Integers

RUN_COLUMNS = 1536  # a network's features for this many stay in the CPU's cache
STRIP_COLUMNS = 40_000  # about a page; bounds the probabilities held at once
WIDEST_CROP = 30_000  # OpenCV's warps stop at 32,767
INK_LEVEL = 140  # between paper and ink in a normalised crop


class Span(NamedTuple):
    """Part of a track, in pixels along it. The margins are shown to the reader but not read."""

    track: Track
    start: float
    end: float
    margin_before: float = 0.0
    margin_after: float = 0.0


@dataclass(slots=True)
class Guess:
    """A word, its ink's extent along the track, and the frames in which it was read."""

    text: str
    start: float
    end: float
    chance: float
    frames: Floats
    weight: float = 0.0  # the share of its box that is ink
    evidence: tuple[float, ...] = ()  # for its confidence, once two readers have had their say


@dataclass(frozen=True)
class Reader:
    """`run` maps a strip to probabilities, one frame for every `stride` columns."""

    run: Callable[[Grey], Floats]
    alphabet: Sequence[str]
    height: int
    stride: int = 4
    run_columns: int = RUN_COLUMNS
    strip_columns: int = STRIP_COLUMNS

    def read(self, page: Pyramid, spans: Sequence[Span]) -> list[list[Guess]]:
        guesses: list[list[Guess]] = []
        crops = [self._crop(page, span) for span in spans]
        for batch in _batches([crop.shape[1] for crop in crops], self.strip_columns):
            guesses += self._read_strip(spans[batch], crops[batch])
        return guesses

    def _crop(self, page: Pyramid, span: Span) -> Grey:
        start = span.start - span.margin_before
        end = min(span.end + span.margin_after, start + WIDEST_CROP * span.track.step(self.height))
        return ink_on_paper(cut(page, span.track, self.height, start, end))

    def _read_strip(self, spans: Sequence[Span], crops: list[Grey]) -> list[list[Guess]]:
        stride, space = self.stride, self.alphabet.index(" ") + 1
        lead = self.height // 4 // stride * stride + stride
        slots = [(crop.shape[1] + self.height // 2 + stride) // stride * stride for crop in crops]
        edges = np.r_[0, np.cumsum(slots)]
        strip = np.full((self.height, edges[-1]), PAPER_LEVEL, np.uint8)
        for crop, edge in zip(crops, edges.tolist(), strict=False):
            strip[:, edge + lead : edge + lead + crop.shape[1]] = crop
        runs = (strip[:, edges[b.start] : edges[b.stop]] for b in _batches(slots, self.run_columns))
        chances = np.concatenate([self.run(np.ascontiguousarray(run)) for run in runs])
        steps = np.array([span.track.step(self.height) for span in spans])
        zeros = edges[:-1] + lead - np.array([s.start - s.margin_before for s in spans]) / steps
        outside = np.ones(len(chances), np.bool_)
        for span, zero, step, left, right in zip(
            spans, zeros, steps, edges, edges[1:], strict=False
        ):
            first = zero + span.start / step if span.margin_before else left + stride
            last = zero + span.end / step if span.margin_after else right - stride
            outside[
                max(round(first / stride), left // stride + 1) : min(
                    round(last / stride), right // stride - 1
                )
            ] = False
        chances[outside] = 0
        chances[outside, space] = 1
        words, firsts, lasts = ctc.best_path(chances, space)
        sure = ctc.probabilities(chances, words, space) * ctc.separations(
            chances, firsts, lasts, space
        )
        owner = np.searchsorted(edges, firsts * stride, "right") - 1
        lefts, rights = _ink_extents(
            strip, firsts * stride + stride // 2, lasts * stride + stride // 2
        )
        inked = np.r_[
            0,
            np.cumsum(np.maximum(strip, PAPER_LEVEL).sum(0, np.int32) - PAPER_LEVEL * self.height),
        ]
        weights = (inked[rights] - inked[lefts]) / (
            (rights - lefts) * self.height * (255 - PAPER_LEVEL)
        )
        starts, ends = ((columns - zeros[owner]) * steps[owner] for columns in (lefts, rights))
        letters = [self.alphabet[number - 1] for number in words.classes.tolist()]
        stops = np.cumsum(words.lengths)
        facts = (
            owner,
            stops - words.lengths,
            stops,
            starts,
            ends,
            sure,
            words.starts,
            words.ends,
            weights,
        )
        guesses: list[list[Guess]] = [[] for _ in spans]
        for at, first, last, start, end, chance, since, until, weight in zip(
            *(f.tolist() for f in facts), strict=True
        ):
            guesses[at].append(
                Guess(
                    "".join(letters[first:last]), start, end, chance, chances[since:until], weight
                )
            )
        return guesses


def _batches(widths: list[int], most: int) -> Iterator[slice]:
    first = total = 0
    for at, width in enumerate(widths):
        if total and total + width > most:
            yield slice(first, at)
            first, total = at, 0
        total += width
    if total:
        yield slice(first, len(widths))


def _ink_extents(strip: Grey, firsts: Integers, lasts: Integers) -> tuple[Integers, Integers]:
    """Return the columns at which words start and end, given those of their outer letters.

    A word's ink reaches to the widest clear gap near each of its ends.
    """
    height, width = strip.shape
    reach = int(height / CROP_EMS * 0.75)
    clear = strip[height // 5 : height * 3 // 4].max(0) < INK_LEVEL
    columns = np.arange(width)
    gap_starts = np.maximum.accumulate(np.where(clear, 0, columns + 1))
    gap_ends = np.minimum.accumulate(np.where(clear, width, columns)[::-1])[::-1]
    gap_widths = np.where(clear, np.minimum(gap_ends - gap_starts, reach // 2), 0)
    away = np.arange(-2, reach)

    def widest_gap(letters: Integers, neighbours: Integers, side: int) -> tuple[Integers, Integers]:
        near = (letters[:, None] + side * away).clip(0, width - 1)
        allowed = away <= np.abs(neighbours - letters)[:, None] + 2
        best = near[np.arange(len(near)), (gap_widths[near] * allowed).argmax(1)]
        guessed = letters + side * np.minimum(reach // 3, np.abs(neighbours - letters) // 3)
        return best, guessed

    best, guessed = widest_gap(firsts, np.r_[0, lasts[:-1]][: len(firsts)], -1)
    lefts = np.where(clear[best], np.minimum(gap_ends[best], firsts + reach // 2), guessed)
    best, guessed = widest_gap(lasts, np.r_[firsts[1:], width][: len(lasts)], 1)
    rights = np.where(clear[best], np.maximum(gap_starts[best], lasts - reach // 2), guessed)
    lefts = lefts.clip(0, width - 3)
    return lefts, np.maximum(rights, lefts + 2).clip(0, width)


def _ours(name: str, height: int) -> Reader:
    return Reader(lambda strip: network(WEIGHTS / name)(strip[None, None])[0][0], ALPHABET, height)


QUICK, CAREFUL = _ours("quick.onnx", 24), _ours("careful.onnx", 24)
