"""Finds a table's columns, or its rows, from where its cells lie. Both are tracks."""

from typing import NamedTuple

import numpy as np

from everypage.model.pixels import Flags, Floats, Integers

WALLED_SHARE = 0.5  # of the cells beside a border, with a rule there, from which it is a ruled one


class Tracks(NamedTuple):
    cores: Floats  # each track's start and end, as far as its cells agree on them
    spans: Integers  # each cell's first track, and the one after its last
    is_ruled: Flags  # each border between two tracks


def tracks_of(
    along: Floats, lanes: Integers, walls: Floats, is_wide: Flags, may_drift: bool
) -> Tracks:
    """Return the fewest tracks that keep apart the cells which share a lane the other way.

    `along`, `lanes` and `walls` give each cell's start and end. A cell that `is_wide` makes no
    track of its own. With `may_drift`, cells can share a track though nothing overlaps both.
    """
    cores = cores_of(along[~is_wide] if not is_wide.all() else along)
    for _ in range(len(cores) - 1):
        spans, gaps = spans_in(cores, along), cores[1:, 0] - cores[:-1, 1]
        ruled = _ruled_shares(cores, spans, walls)
        unruled = (at for at in np.argsort(gaps, kind="stable") if ruled[at] < WALLED_SHARE)
        plain = spans[~is_wide], lanes[~is_wide]
        spare = (at for at in unruled if _is_spare(at + 1, *plain, may_drift))
        if (at := next(spare, None)) is None:
            break
        cores = np.r_[cores[:at], [[cores[at, 0], cores[at + 1, 1]]], cores[at + 2 :]]
    spans = spans_in(cores, along)
    return Tracks(cores, spans, _ruled_shares(cores, spans, walls) >= WALLED_SHARE)


def cores_of(along: Floats) -> Floats:
    """Return the stretches at which one cell has just started and another is about to end."""
    order = np.argsort(along.ravel(), kind="stable")
    edges, is_end = along.ravel()[order], order % 2 == 1
    turns = np.flatnonzero(~is_end[:-1] & is_end[1:])
    return np.asarray(np.c_[edges[turns], edges[turns + 1]])


def spans_in(cores: Floats, along: Floats) -> Integers:
    """A cell between two tracks is given the nearer."""
    first, stop = (
        np.searchsorted(cores[:, 1], along[:, 0]),
        np.searchsorted(cores[:, 0], along[:, 1], "right"),
    )
    nearest = np.searchsorted((cores[:-1, 1] + cores[1:, 0]) / 2, along.mean(1))
    is_on_one = (first < stop)[:, None]
    covered: Integers = np.c_[first, stop]
    beside: Integers = np.c_[nearest, nearest + 1]
    return np.where(is_on_one, covered, beside)


def _ruled_shares(cores: Floats, spans: Integers, walls: Floats) -> Floats:
    """Return, for each border, the share of the cells beside it that have their wall on it."""
    borders = spans.ravel()
    is_on_it = np.searchsorted(cores.mean(1), walls.ravel()) == borders
    total, walled = (np.bincount(borders, each, len(cores) + 1)[1:-1] for each in (None, is_on_it))
    return np.asarray(walled / total.clip(1))


def _is_spare(border: int, spans: Integers, lanes: Integers, may_drift: bool) -> bool:
    """Say whether no two cells would meet if the tracks beside a border were one."""
    before, after = lanes[spans[:, 1] == border], lanes[spans[:, 0] == border]
    is_bridged = ((spans[:, 0] < border) & (spans[:, 1] > border)).any()
    meet = (before[:, None, 0] < after[:, 1]) & (before[:, None, 1] > after[:, 0])
    return bool((may_drift or is_bridged) and not meet.any())
