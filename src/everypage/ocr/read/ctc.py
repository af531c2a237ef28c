"""Reads words off a reader's class probabilities, and says how probable a spelling is."""

from typing import NamedTuple

import numpy as np

from everypage.model.pixels import Floats, Integers, after

BLANK = 0
STEPS_AT_ONCE = 8  # frames whose chances are looked up together


class Spellings(NamedTuple):
    """Words as one run of classes. Word n has `lengths[n]`, in frames `starts` to `ends`."""

    classes: Integers
    lengths: Integers
    starts: Integers
    ends: Integers


def best_path(chances: Floats, space: int) -> tuple[Spellings, Integers, Integers]:
    """Return the likeliest words, and the frames of their first and last letters.

    The first and last frames must be spaces.
    """
    best = chances.argmax(1)
    # A space that is spread over two frames wins neither, though it is likelier than not.
    spaces = chances[:, space]
    shared = (spaces[:-1] + spaces[1:] > 0.55) & (best[:-1] == BLANK) & (best[1:] == BLANK)
    best[:-1][shared] = space
    frames = np.flatnonzero((best != BLANK) & (best != after(BLANK, best[:-1])))
    emitted = best[frames]
    is_letter = emitted != space
    edges = np.diff(is_letter.view(np.int8))
    firsts, lasts = np.flatnonzero(edges == 1) + 1, np.flatnonzero(edges == -1)
    starts, ends = frames[firsts - 1] + 1, frames[lasts + 1]
    return (
        Spellings(emitted[is_letter], lasts - firsts + 1, starts, ends),
        frames[firsts],
        frames[lasts],
    )


def probabilities(chances: Floats, words: Spellings, space: int) -> Floats:
    """Return each word's probability over all its alignments; spaces may pad its ends.

    This is CTC's forward pass, with the states of all words in one array, longest word first.
    """
    if not len(words.lengths):
        return np.zeros(0)
    order = np.argsort(words.starts - words.ends)
    durations, states = (words.ends - words.starts)[order], 2 * words.lengths[order] + 1
    last = np.cumsum(states) - 1
    first = last - states + 1
    word = np.repeat(order, states)
    place = np.arange(last[-1] + 1) - np.repeat(first, states)
    is_letter = place % 2 == 1
    classes = np.zeros(len(place), np.intp)
    classes[is_letter] = words.classes[
        ((np.cumsum(words.lengths) - words.lengths)[word] + place // 2)[is_letter]
    ]
    may_skip = (is_letter & (place > 1) & (classes != np.roll(classes, 2))).astype(np.float32)
    may_step, frame = (place > 0).astype(np.float32), words.starts[word]
    reached = np.zeros(len(place) + 2, np.float32)  # two leading zeros stand before state 0
    reached[first + 2] = 1
    running = np.searchsorted(-durations, -np.arange(durations[0]))
    counts, flat, width = (last[running - 1] + 1).tolist(), chances.ravel(), chances.shape[1]
    cells, ends = frame * width, np.sort(np.concatenate([first, last]))
    for start in range(0, len(counts), STEPS_AT_ONCE):
        later = width * np.arange(start, start + STEPS_AT_ONCE)[:, None]
        emits = flat.take((cells + classes)[: counts[start]] + later, mode="clip")
        own = ends[: 2 * running[start]]
        emits[:, own] += flat.take(cells[own] + space + later, mode="clip")
        for count, emit in zip(counts[start : start + STEPS_AT_ONCE], emits, strict=False):
            came = reached[1 : count + 1] * may_step[:count]
            came += reached[:count] * may_skip[:count]
            came += (now := reached[2 : count + 2])
            np.multiply(came, emit[:count], out=now)
    result = np.empty(len(order))
    result[order] = reached[last + 2] + reached[last + 1]
    return result.clip(0, 1)


def separations(chances: Floats, firsts: Integers, lasts: Integers, space: int) -> Floats:
    """Return the probability of a space before each word, and after the last."""
    unspaced = after(0, np.cumsum(np.log(np.maximum(1e-9, 1 - chances[:, space].astype(float)))))
    return np.asarray(
        1 - np.exp(unspaced[np.append(firsts, len(chances))] - unspaced[after(0, lasts + 1)])
    )
