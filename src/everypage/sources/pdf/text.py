"""Reads a PDF page's characters out of PDFium, a whole page to each kind of call."""

import ctypes
import math
import re
from ctypes import c_int, c_uint, c_void_p
from functools import lru_cache
from itertools import repeat
from typing import Any

import numpy as np
import pypdfium2.raw as raw

from everypage.model import limits
from everypage.model.pixels import Flags, Floats, Integers, after
from everypage.sources.pdf.calls import pointers, unchecked, written_by
from everypage.sources.pdf.fonts import Fonts
from everypage.sources.pdf.objects import BLANK_POINTS, are_unpainted, fill_colours, finite, in_view
from everypage.sources.pdf.symbols import is_pictorial, symbol_meant
from everypage.sources.sheet import PageError, TextLayer

LINE_END_HYPHEN = 2  # PDFium's code for one; no space follows it
SPACES = [9, 10, 13, 32, 0xA0, *range(0x2000, 0x200C), 0x202F, 0x3000, 0xFEFF]
IS_SPACE = np.bincount(SPACES, minlength=0x10000) > 0
BOLD_NAME = re.compile(
    r"(?i:bold|black|heavy|demi|[-,]bd|(cm|sf)(ss)?bx|medi(?!um))|[a-z][TO]?BI?$"
)
ITALIC_NAME = re.compile(r"(?i:ital|oblique|[-,](bold)?it\b|(cm|sf)ti)|[a-z][TO]?B?I$")
NARROWEST_SPACE_EMS = 0.14  # justified Calibri's; kerning stays under 0.1
FORCE_BOLD = 1 << 18


_unicode = unchecked(raw.FPDFText_GetUnicode, c_uint)
_text_object = unchecked(raw.FPDFText_GetTextObject, ctypes.c_size_t)
_box = unchecked(raw.FPDFText_GetCharBox, None)
_cell = unchecked(raw.FPDFText_GetLooseCharBox, None)
_origin = unchecked(raw.FPDFText_GetCharOrigin, None)
_matrix = unchecked(raw.FPDFText_GetMatrix, None)
_font_size = unchecked(raw.FPDFText_GetFontSize, ctypes.c_double)
_font = unchecked(raw.FPDFTextObj_GetFont, ctypes.c_size_t, c_void_p)


def text_layer(text_page: Any, to_view: Floats, kept: Fonts) -> tuple[TextLayer, Integers] | None:
    """Return the layer and its runs' objects. `to_view` maps PDF space to the page as shown."""
    count, page = max(0, raw.FPDFText_CountChars(text_page)), ctypes.byref(text_page.contents)
    if count > limits.PAGE_CHARACTERS:
        message = (
            f"This page holds {count:,} characters and the limit is {limits.PAGE_CHARACTERS:,}."
        )
        raise PageError("too-large", message)
    codes = _codes(text_page, page, count)
    is_space = IS_SPACE[np.minimum(codes, 0xFFFF)]
    if not len(printed := np.flatnonzero(~is_space)):
        return None
    inked_spaces = _inked_spaces(page, np.flatnonzero(is_space & (codes > 13)), to_view)
    indices, codes = printed.tolist(), codes[printed]
    after_space = after(True, (np.diff(printed) > 1) | (codes[:-1] == LINE_END_HYPHEN))
    objects = np.fromiter(map(_text_object, repeat(page), indices), np.uintp, len(indices))
    stretches = np.flatnonzero(opens_run := after(True, objects[1:] != objects[:-1]))
    objects, firsts, run_of = np.unique(objects[stretches], True, True)
    firsts, run_of = stretches[firsts], run_of[np.cumsum(opens_run) - 1]
    turn, shift = to_view[:, :2].T, to_view[:, 2]
    boxes = in_view(written_by(_box, indices, 4, float, owner=page)[:, [0, 2, 1, 3]], to_view)
    sizes, angles = _sizes_and_angles(page, printed[firsts].tolist(), turn)
    if not to_view[0, 1]:
        after_space[
            _after_lost_spaces(
                page, printed, boxes, after_space, run_of, sizes * (angles == 0), abs(to_view[0, 0])
            )
        ] = True
    starts = np.flatnonzero(after_space | opens_run)
    origins = np.full((len(indices), 2), np.nan)
    origins[starts] = (
        written_by(_origin, printed[starts].tolist(), 2, float, owner=page) @ turn + shift
    )
    fonts = np.fromiter(map(_font, objects.tolist()), np.uintp, len(objects))
    _, font_runs, run_fonts = np.unique(fonts, return_index=True, return_inverse=True)
    names, bold, italic = zip(
        *(_font_facts(text_page, indices[at]) for at in firsts[font_runs]), strict=True
    )
    codes[(codes == LINE_END_HYPHEN) | (codes == 0xAD)] = ord("-")
    codes[(codes > 0x10FFFF) | (codes == 0)] = 0xFFFD
    is_picture = np.array(list(map(is_pictorial, names)))[run_fonts]
    for at in np.flatnonzero((codes >= 0xF020) & (codes <= 0xF0FF) | is_picture[run_of]):
        codes[at] = ord(symbol_meant(names[run_fonts[run_of[at]]], chr(codes[at])))
    text = codes.tobytes().decode("utf-32-le", "surrogatepass")
    layer = TextLayer(
        text,
        boxes,
        origins,
        after_space,
        run_of,
        sizes,
        angles,
        run_fonts,
        fill_colours(pointers(objects.tolist()))[:, :3],
        list(names),
        list(bold),
        list(italic),
        list(map(kept.notes_on, fonts[font_runs].tolist())),
        inked_spaces,
        are_unpainted(objects.tolist()),
    )
    return layer, objects


def _after_lost_spaces(
    page: Any,
    printed: Integers,
    boxes: Floats,
    after_space: Flags,
    run_of: Integers,
    sizes: Floats,
    unit: float,
) -> Integers:
    """PDFium misses a narrow space that is only a step. It shows between the letters' own widths.

    A run whose size is given as 0 is passed over.
    """
    ems = np.where(sizes > 0, sizes, np.inf)[run_of[1:]]
    gaps = np.where(after_space[1:], 0, (boxes[1:, 0] - boxes[:-1, 2]) / ems)
    padded = np.concatenate([[0], gaps, [0]])
    narrower = np.minimum(padded[2:], padded[:-2])
    beside = np.maximum(narrower, 0)  # wide in spaced type
    is_wide = gaps - beside > np.where(
        np.diff(run_of) != 0, NARROWEST_SPACE_EMS / 3, NARROWEST_SPACE_EMS
    )
    is_spaced_out = np.maximum(padded[2:], padded[:-2]) > 0.8 * gaps
    suspects = np.flatnonzero(is_wide & ~is_spaced_out)
    pairs = printed[np.column_stack([suspects, suspects + 1])].ravel().tolist()
    cells = written_by(_cell, pairs, 4, np.float32, as_one=True, owner=page)
    return np.asarray(
        suspects[(cells[1::2, 0] - cells[::2, 2]) * unit / ems[suspects] > NARROWEST_SPACE_EMS] + 1
    )


def _codes(text_page: Any, page: Any, count: int) -> Integers:
    """Take the page's text in one call, and ask again wherever that differs from its characters."""
    units = np.zeros(count + 2, np.uint16)
    buffer = units.ctypes.data_as(ctypes.POINTER(ctypes.c_ushort))
    in_step = raw.FPDFText_GetText(text_page, 0, count, buffer) == count + 1
    codes = units[:count].astype(np.uint32)
    in_step &= not ((codes >> 11) == 0x1B).any()  # surrogates
    again = np.flatnonzero(codes == 0xFFFE).tolist() if in_step else range(count)
    codes[again] = list(map(_unicode, repeat(page), again))
    return codes


def _inked_spaces(page: Any, spaces: Integers, to_view: Floats) -> Floats:
    """Return the middle of each glyph that claims to be a space and has an outline."""
    left, right, bottom, top = written_by(_box, spaces.tolist(), 4, float, owner=page).T
    has_ink = np.minimum(right - left, top - bottom) > BLANK_POINTS
    middles = np.column_stack([left + right, bottom + top])[has_ink] / 2
    return np.asarray(middles @ to_view[:, :2].T + to_view[:, 2])


def _sizes_and_angles(page: Any, indices: list[int], turn: Floats) -> tuple[Floats, Floats]:
    matrices = written_by(_matrix, indices, 6, np.float32, as_one=True, owner=page)
    nominal = np.fromiter(map(_font_size, repeat(page), indices), float, len(indices))
    axes = finite(matrices[:, :4] * nominal[:, None])
    along, up = axes[:, :2] @ turn, axes[:, 2:] @ turn
    angles = np.arctan2(along[:, 1], along[:, 0])
    sizes = np.abs(up[:, 0] * np.sin(angles) - up[:, 1] * np.cos(angles))
    return sizes.clip(0.1, 1e4), np.round(angles * (180 / math.pi), 1)


def _font_facts(text_page: Any, index: int) -> tuple[str, bool, bool]:
    buffer, flags = ctypes.create_string_buffer(256), c_int()
    raw.FPDFText_GetFontInfo(text_page, index, buffer, len(buffer), flags)
    return _looks(buffer.value.decode("latin-1"), flags.value)


@lru_cache(maxsize=1000)
def _looks(name: str, flags: int) -> tuple[str, bool, bool]:
    heavy = flags > 0 and bool(flags & FORCE_BOLD)
    return name, heavy or bool(BOLD_NAME.search(name)), bool(ITALIC_NAME.search(name))
