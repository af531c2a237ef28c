"""Reads the outlines of paths and clips, as far as they are level rectangles and lines."""

import ctypes
import math
from ctypes import c_int, c_void_p
from itertools import count, pairwise, repeat

import numpy as np
import pypdfium2.raw as raw

from everypage.model.pixels import Flags, Floats
from everypage.sources.pdf.calls import unchecked

CORNER_POINTS, FAR = 0.02, 1e6
UNCLIPPED = (-FAR, -FAR, FAR, FAR)
Point = tuple[float, float]

_clip = unchecked(raw.FPDFPageObj_GetClipPath, c_void_p, c_void_p)
_clip_paths = unchecked(raw.FPDFClipPath_CountPaths, c_int, c_void_p)
_clip_segments = unchecked(raw.FPDFClipPath_CountPathSegments, c_int, c_void_p, c_int)
_clip_segment = unchecked(raw.FPDFClipPath_GetPathSegment, c_void_p, c_void_p, c_int, c_int)
_stroke_width = unchecked(raw.FPDFPageObj_GetStrokeWidth, c_int, c_void_p, c_void_p)
_matrix = unchecked(raw.FPDFPageObj_GetMatrix, c_int, c_void_p, c_void_p)
segment_count = unchecked(raw.FPDFPath_CountSegments, c_int, c_void_p)
_segment = unchecked(raw.FPDFPath_GetPathSegment, c_void_p, c_void_p, c_int)
_point = unchecked(raw.FPDFPathSegment_GetPoint, c_int, *[c_void_p] * 3)
_segment_type = unchecked(raw.FPDFPathSegment_GetType, c_int, c_void_p)
_is_closed = unchecked(raw.FPDFPathSegment_GetClose, c_int, c_void_p)


def level_shape(path: int) -> tuple[list[float], list[list[float]]] | None:
    """Return a level rectangle's or line's edges, and those of its strokes; else None."""
    if (length := segment_count(path)) not in (2, 4, 5):
        return None
    segments, values = list(map(_segment, repeat(path), range(length))), (ctypes.c_float * 7)()
    _matrix(path, ctypes.addressof(values))
    _stroke_width(path, ctypes.addressof(values) + 24)
    a, b, c, d, e, f, width = values[:]
    points = [(a * x + c * y + e, b * x + d * y + f) for x, y in _corners(segments)]
    points += points[: length == 4 and _is_closed(segments[-1])]
    is_closed = len(points) == 5 and math.dist(points[0], points[-1]) < CORNER_POINTS
    if not (is_closed or len(points) == 2) or not _is_level(points):
        return None
    half, (xs, ys) = max(0.1, width * abs(a * d - b * c) ** 0.5 / 2), zip(*points, strict=True)
    return [min(xs), min(ys), max(xs), max(ys)], [
        [min(x0, x1) - half, min(y0, y1) - half, max(x0, x1) + half, max(y0, y1) + half]
        for (x0, y0), (x1, y1) in pairwise(points)
    ]


def clips_of(objects: list[int]) -> tuple[Floats, Flags]:
    """Return the edges to which level rectangles clip each object, and if nothing else does."""
    edges, is_level = np.tile(UNCLIPPED, (len(objects), 1)), np.ones(len(objects), np.bool_)
    clips, known = list(map(_clip, objects)), dict[int, list[float] | None]()
    counts = np.fromiter(map(_clip_paths, clips), int, len(clips))
    for at in np.flatnonzero(counts > 0).tolist():  # PDFium drops one that cuts nothing
        x0, y0, x1, y1 = UNCLIPPED
        for path in range(counts[at]):
            if (first := _clip_segment(clips[at], path, 0)) not in known:  # objects share them
                known[first] = _level_clip(clips[at], path)
            if own := known[first]:
                x0, y0, x1, y1 = max(x0, own[0]), max(y0, own[1]), min(x1, own[2]), min(y1, own[3])
            else:
                is_level[at] = False
        edges[at] = x0, y0, max(x0, x1), max(y0, y1)
    return edges, is_level


def _level_clip(clip: int, path: int) -> list[float] | None:
    length = _clip_segments(clip, path)
    points = _corners([_clip_segment(clip, path, at) for at in range(length * (length in (4, 5)))])
    if len(points) < 4 or not _is_level([*points, points[0]]):
        return None
    xs, ys = zip(*points, strict=True)
    return [min(xs), min(ys), max(xs), max(ys)]


def _corners(segments: list[int]) -> list[Point]:
    """Return nothing for a path that has a curve or a gap."""
    if any(_segment_type(each) != raw.FPDF_SEGMENT_LINETO for each in segments[1:]):
        return []
    values = (ctypes.c_float * (2 * len(segments)))()
    for at, segment in zip(count(ctypes.addressof(values), 8), segments):
        _point(segment, at, at + 4)
    return list(zip(values[::2], values[1::2], strict=True))


def _is_level(points: list[Point]) -> bool:
    steps = pairwise(points)
    return all(min(abs(x1 - x0), abs(y1 - y0)) < CORNER_POINTS for (x0, y0), (x1, y1) in steps)
