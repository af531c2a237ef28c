"""Reads what a page's list of objects says of how each is painted."""

import ctypes
import math
from collections.abc import Callable, Iterable
from ctypes import c_int, c_void_p
from itertools import count, pairwise, repeat
from typing import Any

import numpy as np
import pypdfium2.raw as raw

from everypage.model.pixels import Flags, Floats, Integers
from everypage.sources.pdf.calls import address, unchecked, written_by
from everypage.sources.sheet import Painting

MOST_PATHS = 1500  # a page with more is a drawing, and is sooner drawn than measured
THIN_POINTS = 1.5  # a shape this thin is a line, whatever its outline
BLANK_POINTS = 0.05  # the height of a run of spaces
CORNER_POINTS, FAR = 0.02, 1e7
Point = tuple[float, float]
FILLED_TEXT = (raw.FPDF_TEXTRENDERMODE_FILL, raw.FPDF_TEXTRENDERMODE_FILL_STROKE)

_object_at = unchecked(raw.FPDFPage_GetObject, c_void_p, c_void_p, c_int)
_type = unchecked(raw.FPDFPageObj_GetType, c_int, c_void_p)
_bounds = unchecked(raw.FPDFPageObj_GetBounds, c_int, *[c_void_p] * 5)
_is_blended = unchecked(raw.FPDFPageObj_HasTransparency, c_int, c_void_p)
_clip = unchecked(raw.FPDFPageObj_GetClipPath, c_void_p, c_void_p)
_clip_paths = unchecked(raw.FPDFClipPath_CountPaths, c_int, c_void_p)
_clip_segments = unchecked(raw.FPDFClipPath_CountPathSegments, c_int, c_void_p, c_int)
_clip_segment = unchecked(raw.FPDFClipPath_GetPathSegment, c_void_p, c_void_p, c_int, c_int)
_text_mode = unchecked(raw.FPDFTextObj_GetTextRenderMode, c_int, c_void_p)
_fill = unchecked(raw.FPDFPageObj_GetFillColor, c_int, *[c_void_p] * 5)
_stroke = unchecked(raw.FPDFPageObj_GetStrokeColor, c_int, *[c_void_p] * 5)
_stroke_width = unchecked(raw.FPDFPageObj_GetStrokeWidth, c_int, c_void_p, c_void_p)
_draw_mode = unchecked(raw.FPDFPath_GetDrawMode, c_int, *[c_void_p] * 3)
_matrix = unchecked(raw.FPDFPageObj_GetMatrix, c_int, c_void_p, c_void_p)
_segments = unchecked(raw.FPDFPath_CountSegments, c_int, c_void_p)
_segment = unchecked(raw.FPDFPath_GetPathSegment, c_void_p, c_void_p, c_int)
_point = unchecked(raw.FPDFPathSegment_GetPoint, c_int, *[c_void_p] * 3)
_segment_type = unchecked(raw.FPDFPathSegment_GetType, c_int, c_void_p)
_is_closed = unchecked(raw.FPDFPathSegment_GetClose, c_int, c_void_p)


def objects_on(page: Any) -> tuple[Integers, Integers]:
    """Return the address and the type of each top-level object, in the order of painting."""
    objects = list(map(_object_at, repeat(address(page)), range(raw.FPDFPage_CountObjects(page))))
    return np.array(objects, np.uintp), np.fromiter(map(_type, objects), int, len(objects))


def fill_colours(objects: list[int]) -> Integers:
    """Return red, green, blue and opacity."""
    return written_by(_fill, [objects], (len(objects), 4), np.int32)


def painting_of(
    objects: Integers, kinds: Integers, runs: Integers, to_view: Floats, size: Point
) -> Painting | None:
    """`runs` are the addresses of the text layer's runs, in rising order."""
    if np.count_nonzero(is_path := kinds == raw.FPDF_PAGEOBJ_PATH) > MOST_PATHS:
        return None
    places = np.searchsorted(runs, objects).clip(max=len(runs) - 1)
    is_run, run_turns = runs[places] == objects, np.full(len(runs), -1)
    run_turns[places[is_run]] = np.flatnonzero(is_run)  # one within a form keeps -1
    addresses = runs.tolist()
    modes = np.fromiter(map(_text_mode, addresses), int, len(runs))
    is_plain = np.isin(modes, FILLED_TEXT) & (run_turns >= 0) & ~_flags(_is_blended, addresses)
    is_plain &= ~_flags(_clip_paths, map(_clip, addresses))  # PDFium drops one that cuts nothing
    turns = np.flatnonzero(~is_run)
    edges = written_by(_bounds, [objects[turns].tolist()], (len(turns), 4), np.float32)
    boxes, is_other = _in_view(edges, to_view).clip(0, size * 2), ~is_path[turns]
    is_other &= (kinds[turns] != raw.FPDF_PAGEOBJ_TEXT) | (edges[:, 3] - edges[:, 1] > BLANK_POINTS)
    rows, paths = list[list[float]](), np.flatnonzero(is_path[turns])
    own = objects[turns[paths]].tolist()
    fills, strokes = fill_colours(own), written_by(_stroke, [own], (len(own), 4), np.int32)
    modes = written_by(_draw_mode, [own], (len(own), 2), np.int32)
    is_opaque = ~_flags(_is_blended, own) & (np.where(modes[:, 1], strokes[:, 3], 255) == 255)
    is_thin = (edges[paths, 2:] - edges[paths, :2]).min(1) < THIN_POINTS
    facts = zip(paths.tolist(), own, modes.tolist(), is_opaque, is_thin, strict=True)
    for (at, path, (is_filled, is_stroked), opaque, thin), fill, stroke in zip(
        facts, fills[:, :3].tolist(), strokes[:, :3].tolist(), strict=True
    ):
        is_bar = thin and is_filled and not is_stroked and _segments(path) <= 6
        shape = (edges[at].tolist(), []) if is_bar else _level_shape(path)
        if opaque and shape and (clip := _level_clip(path)):
            parts = [(shape[0], fill)] * bool(is_filled)
            parts += [(side, stroke) for side in shape[1] if is_stroked]
            rows += [[*box, *colour, turns[at], *clip] for box, colour in parts]
        else:
            is_other[at] = True
    found = np.array(rows, float).reshape(-1, 12)
    found[:, :4] = found[:, :4].clip(found[:, [8, 9, 8, 9]], found[:, [10, 11, 10, 11]])
    found[:, :4] = _in_view(found[:, :4], to_view).clip(0, size * 2)
    found = found[(found[:, 2:4] > found[:, :2]).all(1)]
    is_other &= (boxes[:, 2:] > boxes[:, :2]).all(1)
    return Painting(is_plain, run_turns, found[:, :4], found[:, 4:7], found[:, 7], boxes[is_other])


def _flags(function: Callable[[int], int], objects: Iterable[int]) -> Flags:
    return np.fromiter(map(function, objects), int) > 0


def _level_clip(drawn: int) -> list[float] | None:
    """Return the edges to which an object is clipped, unless that is no level rectangle."""
    edges, clip = [-FAR, -FAR, FAR, FAR], _clip(drawn)
    for path in range(_clip_paths(clip)):
        length = _clip_segments(clip, path)
        points = _corners(
            [_clip_segment(clip, path, at) for at in range(length * (length in (4, 5)))]
        )
        if len(points) < 4 or not _is_level([*points, points[0]]):
            return None
        (xs, ys), (x0, y0, x1, y1) = zip(*points, strict=True), edges
        edges = [max(x0, min(xs)), max(y0, min(ys)), min(x1, max(xs)), min(y1, max(ys))]
    return edges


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


def _in_view(edges: Floats, to_view: Floats) -> Floats:
    corners = np.nan_to_num(edges).reshape(-1, 2) @ to_view[:, :2].T + to_view[:, 2]
    return np.sort(corners.reshape(-1, 2, 2), axis=1).reshape(-1, 4)


def _level_shape(path: int) -> tuple[list[float], list[list[float]]] | None:
    """Return a level rectangle's or line's edges, and those of its strokes; else None."""
    if (length := _segments(path)) not in (2, 4, 5):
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
