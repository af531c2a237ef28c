"""Reads what a page's list of objects says of how each is painted."""

import ctypes
from collections.abc import Callable, Iterable
from ctypes import c_int, c_void_p
from itertools import repeat
from statistics import mode
from typing import Any

import numpy as np
import pypdfium2.raw as raw

from everypage.model.pixels import Flags, Floats, Integers
from everypage.sources.pdf.calls import pointers, unchecked, written_by
from everypage.sources.pdf.paths import FAR, Point, clips_of, level_shape, segment_count
from everypage.sources.sheet import Painting

MOST_PATHS = 1500  # a page with more is a drawing, and is sooner drawn than measured
THIN_POINTS = 1.5  # a shape this thin is a line, whatever its outline
BLANK_POINTS = 0.05  # the height of a run of spaces
SAMPLED_TEXTS = 15
MOST_BAR_SEGMENTS = 6  # a thin path with more may be several dashes
FILLED, FILLED_AND_STROKED = raw.FPDF_TEXTRENDERMODE_FILL, raw.FPDF_TEXTRENDERMODE_FILL_STROKE

_object_at = unchecked(raw.FPDFPage_GetObject, c_void_p)
_type = unchecked(raw.FPDFPageObj_GetType, c_int, c_void_p)
_bounds = unchecked(raw.FPDFPageObj_GetBounds, None)
_is_blended = unchecked(raw.FPDFPageObj_HasTransparency, c_int, c_void_p)
_text_mode = unchecked(raw.FPDFTextObj_GetTextRenderMode, c_int, c_void_p)
_fill = unchecked(raw.FPDFPageObj_GetFillColor, None)
_stroke = unchecked(raw.FPDFPageObj_GetStrokeColor, None)
_matrix = unchecked(raw.FPDFPageObj_GetMatrix, None)
_draw_mode = unchecked(raw.FPDFPath_GetDrawMode, None)


def objects_on(page: Any) -> tuple[Integers, Integers]:
    """Return the address and the type of each top-level object, in the order of painting."""
    owner, total = ctypes.byref(page.contents), raw.FPDFPage_CountObjects(page)
    objects = list(map(_object_at, repeat(owner), range(total)))
    return np.array(objects, np.uintp), np.fromiter(map(_type, objects), int, len(objects))


def fill_colours(objects: list[c_void_p]) -> Integers:
    """Return red, green, blue and opacity."""
    return written_by(_fill, objects, 4, np.int32)


def upright_rotation(texts: Integers) -> int | None:
    """Return the page's rotation at which most of these text objects read from left to right."""
    sample = pointers(texts[:: 1 + len(texts) // SAMPLED_TEXTS].tolist())
    ways = written_by(_matrix, sample, 6, np.float32, as_one=True)[:, :2].tolist()
    turns = [(0 if x > 0 else 180) if abs(x) > abs(y) else (90 if y > 0 else 270) for x, y in ways]
    return mode(turns) if turns else None


def are_unpainted(runs: list[int]) -> bool:
    return all(_text_mode(run) == raw.FPDF_TEXTRENDERMODE_INVISIBLE for run in runs)


def painting_of(
    objects: Integers, kinds: Integers, runs: Integers, to_view: Floats, size: Point
) -> Painting | None:
    """`runs` are the addresses of the text layer's runs, in rising order."""
    if np.count_nonzero(kinds == raw.FPDF_PAGEOBJ_PATH) > MOST_PATHS:
        return None
    places = np.searchsorted(runs, objects).clip(max=len(runs) - 1)
    is_run, run_turns = runs[places] == objects, np.full(len(runs), -1)
    run_turns[places[is_run]] = np.flatnonzero(is_run)  # one within a form keeps -1
    addresses = runs.tolist()
    windows, is_plain = clips_of(addresses)
    modes = np.fromiter(map(_text_mode, addresses), int, len(runs))
    is_plain &= (modes == FILLED) | (modes == FILLED_AND_STROKED)
    is_plain &= (run_turns >= 0) & ~_flags(_is_blended, addresses)

    turns = np.flatnonzero(~is_run)
    edges = written_by(_bounds, pointers(objects[turns].tolist()), 4, np.float32)
    is_drawn = (kinds[turns] != raw.FPDF_PAGEOBJ_TEXT) | (edges[:, 3] - edges[:, 1] > BLANK_POINTS)
    turns, edges = turns[is_drawn], edges[is_drawn]
    clips, is_level = clips_of(objects[turns].tolist())
    paths = np.flatnonzero(kinds[turns] == raw.FPDF_PAGEOBJ_PATH)
    parts = _rectangles(objects[turns[paths]].tolist(), edges[paths], is_level[paths])
    owners, is_other = paths[parts[:, 7].astype(int)], np.ones(len(turns), np.bool_)
    is_other[owners], is_text = False, kinds[turns] == raw.FPDF_PAGEOBJ_TEXT

    def shown(edges: Floats, clips: Floats) -> tuple[Floats, Flags]:
        cut = np.maximum(edges, clips[:, [0, 1, 0, 1]])
        cut = np.minimum(cut, clips[:, [2, 3, 2, 3]])
        boxes = in_view(cut, to_view).clip(0, size * 2)
        return boxes, (boxes[:, 2] > boxes[:, 0]) & (boxes[:, 3] > boxes[:, 1])

    (rectangles, kept), (others, shows) = shown(parts[:, :4], clips[owners]), shown(edges, clips)
    return Painting(
        is_plain,
        run_turns,
        in_view(windows, to_view).clip(0, size * 2),
        rectangles[kept],
        parts[kept, 4:7],
        turns[owners[kept]],
        others[is_other & shows & ~is_text],
        turns[is_other & shows & ~is_text],
        others[shows & is_text],
    )


def _rectangles(paths: list[int], edges: Floats, is_level_clip: Flags) -> Floats:
    """Return a row for each rectangle of the plain paths: its edges, colour and path's number."""
    if not paths:
        return np.zeros((0, 8))
    own = pointers(paths)
    fills, strokes = fill_colours(own), written_by(_stroke, own, 4, np.int32)
    is_filled, is_stroked = written_by(_draw_mode, own, 2, np.int32).T > 0
    is_opaque = ~_flags(_is_blended, paths) & (~is_stroked | (strokes[:, 3] == 255))
    is_thin = (edges[:, 2:] - edges[:, :2]).min(1) < THIN_POINTS
    is_simple = np.fromiter(map(segment_count, paths), int, len(paths)) <= MOST_BAR_SEGMENTS
    # A browser clips an underline around each descender, which leaves it a line.
    is_bar = is_opaque & is_thin & is_simple & is_filled & ~is_stroked
    rows: list[list[float]] = []
    for at in np.flatnonzero(is_opaque & is_level_clip & ~is_bar).tolist():
        if shape := level_shape(paths[at]):
            rows += [[*shape[0], *fills[at, :3].tolist(), at]] * bool(is_filled[at])
            rows += [[*side, *strokes[at, :3].tolist(), at] for side in shape[1] if is_stroked[at]]
    bars = np.column_stack([edges, fills[:, :3], np.arange(len(paths))])[is_bar]
    found = np.concatenate([bars, np.reshape(rows, (-1, 8))])
    order = np.argsort(found[:, 7], kind="stable")
    return np.asarray(found[order])


def _flags(function: Callable[[int], int], objects: Iterable[int]) -> Flags:
    return np.fromiter(map(function, objects), int) > 0


def finite(values: Floats) -> Floats:
    """A damaged page can give any number, or none."""
    return values if np.abs(values).max(initial=0) <= FAR else np.nan_to_num(values).clip(-FAR, FAR)


def in_view(edges: Floats, to_view: Floats) -> Floats:
    """Return boxes as they lie on the page as shown."""
    corners = to_view[:, :2] @ finite(edges).T.reshape(2, 2, -1) + to_view[:, 2:]
    return np.concatenate([np.minimum(*corners), np.maximum(*corners)]).T
